//! Themes: a style for each role, read from TOML and fitted to the terminal's colours.

use std::collections::BTreeMap;
use std::path::Path;

use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use super::picture::Ink;
use super::terminal::{Abilities, Colours, Repertoire};
use crate::media::file;

pub const BUILT_IN: [(&str, &str); 5] = [
    ("dark", include_str!("../../themes/dark.toml")),
    ("light", include_str!("../../themes/light.toml")),
    ("green", include_str!("../../themes/green.toml")),
    ("amber", include_str!("../../themes/amber.toml")),
    ("mono", include_str!("../../themes/mono.toml")),
];
const COLOUR_NAMES: [&str; 8] =
    ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ThemeFile {
    base: Option<String>,
    ascii: Option<bool>,
    #[serde(default)]
    styles: BTreeMap<String, String>,
}

macro_rules! roles {
    ($($role:ident),*) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Theme {
            pub is_ascii: bool,
            $(pub $role: Style),*
        }

        impl Theme {
            const ROLES: &[&str] = &[$(stringify!($role)),*];

            fn role(&mut self, name: &str) -> Option<&mut Style> {
                match name {
                    $(stringify!($role) => Some(&mut self.$role),)*
                    _ => None,
                }
            }
        }
    };
}

roles!(
    text,
    faint,
    rule,
    title,
    accent,
    selection,
    caret,
    changed,
    good,
    warning,
    error,
    screen,
    word,
    keyword,
    number,
    string,
    comment,
    unrun,
    dictionary,
    data_stack,
    return_stack
);

impl Theme {
    /// A built-in theme by name, or a file by path. Without colours, every theme is styled as mono.
    pub fn load(name: &str, abilities: Abilities) -> Result<Theme, String> {
        let mut theme = Theme::read(name, abilities.colours)?;
        if abilities.colours == Colours::None {
            theme = Theme { is_ascii: theme.is_ascii, ..Theme::read("mono", Colours::None)? };
        }
        theme.is_ascii |= abilities.repertoire == Repertoire::Ascii;
        Ok(theme)
    }

    pub fn ink(&self) -> Ink {
        let Style { fg, bg, .. } = self.text.patch(self.screen);
        Ink { lit: fg.unwrap_or_default(), unlit: bg.unwrap_or_default(), ascii: self.is_ascii }
    }

    fn read(name: &str, colours: Colours) -> Result<Theme, String> {
        if let Some(text) = built_in(name) {
            return Theme::parse(text, colours, None);
        }
        let path = file::in_home(Path::new(name));
        if !path.is_file() {
            return Err(format!("there is no theme {name}; give {} or a .toml file", names()));
        }
        file::read(&path)
            .map_err(|error| error.to_string())
            .and_then(|text| Theme::parse(text, colours, Some("dark")))
            .map_err(|cause| format!("cannot use the theme {name}: {cause}"))
    }

    fn parse(
        text: impl AsRef<[u8]>,
        colours: Colours,
        usual_base: Option<&str>,
    ) -> Result<Theme, String> {
        let file: ThemeFile =
            file::parse_toml(text.as_ref()).map_err(|error| format!("line {error}"))?;
        let mut theme = match file.base.as_deref().or(usual_base) {
            None => Theme::default(),
            Some(base) if built_in(base).is_some() => Theme::read(base, colours)?,
            Some(base) => return Err(format!("its base {base} is not one of {}", names())),
        };
        theme.is_ascii = file.ascii.unwrap_or(theme.is_ascii);
        for (role, words) in &file.styles {
            let unknown = || format!("{role} is not one of {}", Theme::ROLES.join(", "));
            *theme.role(role).ok_or_else(unknown)? = parse_style(words, colours)?;
        }
        Ok(theme)
    }
}

fn built_in(name: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, text)| text)
}

fn names() -> String {
    BUILT_IN.map(|(name, _)| name).join(", ")
}

/// Such as `bold #ffaf00 on black`.
fn parse_style(words: &str, colours: Colours) -> Result<Style, String> {
    let mut style = Style::new();
    let mut is_background = false;
    for word in words.to_ascii_lowercase().split_whitespace() {
        match word {
            "bold" => style = style.add_modifier(Modifier::BOLD),
            "italic" => style = style.add_modifier(Modifier::ITALIC),
            "underline" => style = style.add_modifier(Modifier::UNDERLINED),
            "reverse" => style = style.add_modifier(Modifier::REVERSED),
            "on" => is_background = true,
            _ => {
                let colour = parse_colour(word).ok_or_else(|| {
                    format!(
                        "{word} is no colour; give #rrggbb, 0 to 255, or a name such as bright-red"
                    )
                })?;
                let colour = fit(colour, colours);
                style = if is_background { style.bg(colour) } else { style.fg(colour) };
            }
        }
    }
    Ok(style)
}

fn parse_colour(word: &str) -> Option<Color> {
    let named = |name| Some(COLOUR_NAMES.iter().position(|&known| known == name)? as u8);
    match word.strip_prefix("bright-") {
        Some(name) => Some(Color::Indexed(named(name)? + 8)),
        None if word == "default" => Some(Color::Reset),
        None if word.starts_with('#') && word.is_ascii() => word.parse().ok(),
        None => named(word).or(word.parse().ok()).map(Color::Indexed),
    }
}

fn fit(colour: Color, colours: Colours) -> Color {
    let rgb = match colour {
        Color::Rgb(red, green, blue) => [red, green, blue],
        Color::Indexed(index @ 16..) => palette(index),
        _ => return colour,
    };
    let distance = |index: &u8| -> u32 {
        palette(*index).iter().zip(rgb).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    let nearest = (16..=255).min_by_key(distance).unwrap_or_default();
    match colours {
        Colours::None => Color::Reset,
        Colours::Sixteen => Color::Indexed(by_hue(rgb)),
        // An index is the shorter sequence.
        Colours::Rgb if distance(&nearest) > 0 => colour,
        _ => Color::Indexed(nearest),
    }
}

/// xterm's colours from 16 up: a cube, then greys.
fn palette(index: u8) -> [u8; 3] {
    let level = |step| if step == 0 { 0 } else { 55 + 40 * step };
    match index.saturating_sub(16) {
        cube @ ..216 => [cube / 36, cube / 6 % 6, cube % 6].map(level),
        grey => [8 + 10 * (grey - 216); 3],
    }
}

/// One of sixteen colours. Going by distance would turn every pastel grey.
fn by_hue(rgb @ [red, green, blue]: [u8; 3]) -> u8 {
    let (low, high) = (red.min(green).min(blue), red.max(green).max(blue));
    let hue = (0..3).filter(|&channel| rgb[channel] > low.midpoint(high)).map(|it| 1 << it).sum();
    match (high - low, high) {
        (_, ..0x38) => 0,
        (..0x28, ..0xA0) => 8,
        (..0x28, ..0xE0) => 7,
        (..0x28, _) => 15,
        (_, ..0xE0) => hue,
        _ => hue + 8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn abilities(colours: Colours) -> Abilities {
        Abilities { colours, repertoire: Repertoire::Unicode, link_is_hidden: false }
    }

    #[test]
    fn every_role_of_every_theme_is_legible_at_every_depth() {
        for (name, _) in BUILT_IN {
            for colours in [Colours::Sixteen, Colours::Palette, Colours::Rgb] {
                let mut theme = Theme::load(name, abilities(colours)).unwrap();
                for role in Theme::ROLES {
                    let style = theme.text.patch(*theme.role(role).unwrap());
                    assert!(style.fg != style.bg || name == "mono", "{name} {role} {colours:?}");
                }
            }
        }
    }

    #[test]
    fn without_colour_a_theme_keeps_its_characters_and_loses_its_colours() {
        let theme = Theme::load("green", abilities(Colours::None)).unwrap();
        assert_eq!((theme.is_ascii, theme.text, theme.error.fg), (false, Style::new(), None));
    }

    #[test]
    fn a_file_changes_only_the_roles_it_names() {
        let text = "\u{FEFF}base = 'light'\r\n[styles]\r\nword = 'Bold #123456 on bright-red'";
        let word = Style::new().fg(Color::Rgb(0x12, 0x34, 0x56)).bg(Color::Indexed(9));
        let light = Theme::read("light", Colours::Rgb).unwrap();
        let expected = Theme { word: word.add_modifier(Modifier::BOLD), ..light };
        assert_eq!(Theme::parse(text, Colours::Rgb, Some("dark")), Ok(expected));
    }

    #[test]
    fn mistakes_are_named() {
        let error = |text| Theme::parse(text, Colours::Rgb, None).unwrap_err();
        assert!(error("[styles]\nwrod = 'red'").starts_with("wrod is not one of text, "));
        assert!(error("[styles]\nword = '#12£45'").starts_with("#12£45 is no colour"));
        assert!(error("ascii = true\nstyles = 3").starts_with("line 2: "));
    }
}
