//! What the terminal can show, judged from the environment so that nothing waits for a probe.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    None,
    Sixteen,
    Palette,
    Rgb,
}

/// The characters that can be relied on, fewest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repertoire {
    Ascii,
    /// The Linux console's font: lines, shades and half blocks, but no quadrants or braille.
    Console,
    Unicode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    pub colours: Colours,
    pub repertoire: Repertoire,
    /// tmux or screen stands between us and an ssh link, and answers for the terminal at once.
    pub link_is_hidden: bool,
}

impl Abilities {
    pub fn from_environment(variable: impl Fn(&str) -> Option<String>) -> Abilities {
        let set = |name: &str| variable(name).filter(|value| !value.is_empty());
        let term = set("TERM").unwrap_or_default();
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set).unwrap_or_default();
        let colours = if set("NO_COLOR").is_some() || term.starts_with("vt") {
            Colours::None
        } else if term == "linux" {
            Colours::Sixteen
        } else if matches!(set("COLORTERM").as_deref(), Some("truecolor" | "24bit")) {
            Colours::Rgb
        } else if ["256", "direct", "kitty", "ghostty", "alacritty", "foot", "wezterm"]
            .iter()
            .any(|sign| term.contains(sign))
        {
            Colours::Palette
        } else {
            Colours::Sixteen
        };
        let repertoire = if !locale.to_ascii_lowercase().replace('-', "").contains("utf8") {
            Repertoire::Ascii
        } else if term == "linux" {
            Repertoire::Console
        } else {
            Repertoire::Unicode
        };
        let is_multiplexed = set("TMUX").or(set("STY")).is_some();
        let link_is_hidden = is_multiplexed && set("SSH_CONNECTION").is_some();
        Abilities { colours, repertoire, link_is_hidden }
    }
}

impl Repertoire {
    /// The nearest character that this repertoire has. Never a control character.
    pub fn nearest(self, wanted: char) -> char {
        let reorders_text = matches!(wanted, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if wanted.is_control() || reorders_text {
            return '?';
        }
        match self {
            _ if wanted.is_ascii() => wanted,
            Repertoire::Unicode => wanted,
            Repertoire::Console => match wanted {
                '▝' | '▘' => '▀',
                '▗' | '▖' | '▂' | '▃' | '▅' => '▄',
                '▚' | '▞' => '▒',
                '▜' | '▙' | '▟' | '▛' | '▆' | '▇' => '█',
                _ if "─│├┤┬┴┼┌┐└┘█▀▄▌▐░▒▓·£©↑↓←→".contains(wanted) => {
                    wanted
                }
                _ if wanted.is_alphabetic() => wanted,
                _ => plain(wanted),
            },
            Repertoire::Ascii => plain(wanted),
        }
    }
}

fn plain(wanted: char) -> char {
    match wanted {
        '─' | '–' | '▃' => '-',
        '│' => '|',
        '├' | '┤' | '┬' | '┴' | '┼' | '┌' | '┐' | '└' | '┘' => '+',
        '·' | '░' | '▗' | '▖' => '.',
        '▝' | '▘' => '\'',
        '▀' => '"',
        '▁' | '▂' => '_',
        '▄' | '▅' | '▓' => '=',
        '▒' => '%',
        '▌' => '[',
        '▐' => ']',
        '▚' => '\\',
        '▞' => '/',
        '\u{2580}'..='\u{259F}' => '#',
        '▶' | '›' | '→' => '>',
        '←' | '‹' => '<',
        '↑' | '▲' => '^',
        '↓' | '▼' => 'v',
        '●' | '◆' | '♪' => '*',
        '×' => 'x',
        '…' => '~',
        '£' => '`',
        '©' => 'c',
        _ => '?',
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(environment: &str) -> (Colours, Repertoire) {
        let found = found_in(environment);
        (found.colours, found.repertoire)
    }

    #[test]
    fn only_a_multiplexer_on_the_far_side_of_ssh_hides_the_link() {
        let environments = [
            "TMUX=1 SSH_CONNECTION=1",
            "STY=1 SSH_CONNECTION=1",
            "TMUX=1",
            "TERM=tmux SSH_CONNECTION=1",
        ];
        assert_eq!(environments.map(|it| found_in(it).link_is_hidden), [true, true, false, false]);
    }

    fn found_in(environment: &str) -> Abilities {
        Abilities::from_environment(|name| {
            let mut pairs = environment.split(' ').filter_map(|pair| pair.split_once('='));
            pairs.find(|(key, _)| *key == name).map(|(_, value)| value.to_owned())
        })
    }

    #[test]
    fn the_environment_decides_colours_and_characters() {
        use {Colours::*, Repertoire::*};
        assert_eq!(judged("TERM=xterm LANG=en_GB.UTF-8"), (Sixteen, Unicode));
        assert_eq!(judged("TERM=tmux-256color LANG=C.utf8 LC_ALL=C"), (Palette, Ascii));
        assert_eq!(judged("TERM=linux LC_ALL= LC_CTYPE=UTF-8"), (Sixteen, Console));
        assert_eq!(judged("TERM=xterm COLORTERM=truecolor NO_COLOR="), (Rgb, Ascii));
        assert_eq!(judged("TERM=xterm COLORTERM=truecolor NO_COLOR=1"), (None, Ascii));
    }

    #[test]
    fn no_character_becomes_a_control_and_ascii_stays_ascii() {
        for wanted in '\0'..='\u{3000}' {
            assert!(!Repertoire::Unicode.nearest(wanted).is_control());
            assert!(!Repertoire::Console.nearest(wanted).is_control());
            assert!(matches!(Repertoire::Ascii.nearest(wanted), ' '..='~'));
        }
    }
}
