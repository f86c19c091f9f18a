//! Keys bound to command lines.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// The command that each key runs, and a few words for the help page. Keys that the Ace has no use
/// for also work while it has the keyboard.
const DEFAULTS: &[(&str, &str, &str)] = &[
    ("Tab", "focus", "keyboard: Ace or debugger"),
    ("Ctrl-C", "pause", "pause, or cancel long work"),
    ("c", "toggle", "run or pause"),
    ("f", "frame", "step one frame"),
    ("s", "step", "step into a word"),
    ("n", "next", "step over a word"),
    ("o", "finish", "step out of a word"),
    ("i", "stepi", "step one Z80 instruction"),
    ("C", "back continue", "back to the previous hit"),
    ("F", "back frame", "back one frame"),
    ("S", "back step", "back into a word"),
    ("N", "back next", "back over a word"),
    ("O", "back finish", "back out of a word"),
    ("I", "back stepi", "back one instruction"),
    (":", "console", "type a command"),
    ("e", "edit", "edit the source"),
    ("r", "rerun", "save, reset and reload"),
    ("R", "rerun replay", "the same, then replay the keys"),
    ("m", "mark", "restart lowest and profile"),
    ("+", "speed faster", "faster"),
    ("-", "speed slower", "slower"),
    ("=", "speed 1", "true speed"),
    ("v", "display", "next display mode"),
    ("t", "theme", "next theme"),
    ("]", "pane next", "next page of panes"),
    ("[", "pane previous", "previous page of panes"),
    ("1", "pane main", ""),
    ("2", "pane source", ""),
    ("3", "pane z80", ""),
    ("4", "pane stacks", ""),
    ("5", "pane timeline", ""),
    ("6", "pane race", ""),
    ("7", "pane words", ""),
    ("8", "pane profile", ""),
    ("9", "pane media", ""),
    ("0", "pane breaks", ""),
    ("?", "keys", "this help"),
    ("Ctrl-L", "redraw", "redraw"),
    ("Ctrl-Z", "suspend", "suspend"),
    ("q", "quit", "quit"),
];

const NAMED: [(&str, KeyCode); 16] = [
    ("Tab", KeyCode::Tab),
    ("Shift-Tab", KeyCode::BackTab),
    ("Enter", KeyCode::Enter),
    ("Esc", KeyCode::Esc),
    ("Space", KeyCode::Char(' ')),
    ("Backspace", KeyCode::Backspace),
    ("Delete", KeyCode::Delete),
    ("Insert", KeyCode::Insert),
    ("Up", KeyCode::Up),
    ("Down", KeyCode::Down),
    ("Left", KeyCode::Left),
    ("Right", KeyCode::Right),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("PageUp", KeyCode::PageUp),
    ("PageDown", KeyCode::PageDown),
];

/// A key as it is bound. Shift is part of the character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl From<KeyEvent> for Chord {
    fn from(key: KeyEvent) -> Chord {
        Chord { code: key.code, modifiers: key.modifiers - KeyModifiers::SHIFT }
    }
}

impl From<Chord> for KeyEvent {
    fn from(chord: Chord) -> KeyEvent {
        KeyEvent::new(chord.code, chord.modifiers)
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Chord, String> {
        let (mut name, mut modifiers) = (text, KeyModifiers::NONE);
        while let Some((prefix, rest)) = name.split_once(['-', '+']) {
            modifiers |= match prefix.to_ascii_lowercase().as_str() {
                "ctrl" | "control" => KeyModifiers::CONTROL,
                "alt" => KeyModifiers::ALT,
                _ => break,
            };
            name = rest;
        }
        let is_control = modifiers.contains(KeyModifiers::CONTROL);
        let character =
            |it: char| KeyCode::Char(if is_control { it.to_ascii_lowercase() } else { it });
        let named = || NAMED.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1);
        let function =
            || name.strip_prefix(['F', 'f'])?.parse().ok().filter(|it| (1..=12).contains(it));
        let code =
            name.parse().ok().map(character).or_else(named).or_else(|| function().map(KeyCode::F));
        code.map(|code| Chord { code, modifiers }).ok_or_else(|| {
            format!("there is no key {text} to bind; write a character, or a name such as Ctrl-X, F5 or PageUp")
        })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = |modifier, text| if self.modifiers.contains(modifier) { text } else { "" };
        let control = prefix(KeyModifiers::CONTROL, "Ctrl-");
        let name = match NAMED.iter().find(|it| it.1 == self.code) {
            Some((name, _)) => name.to_string(),
            None if control.is_empty() => self.code.to_string(),
            None => self.code.to_string().to_uppercase(),
        };
        f.pad(&[control, prefix(KeyModifiers::ALT, "Alt-"), &name].concat())
    }
}

pub struct Bindings(Vec<(Chord, String)>);

impl Bindings {
    /// The defaults with the user's changes. An empty command frees a key.
    pub fn with(changes: &BTreeMap<String, String>) -> Result<Bindings, String> {
        let defaults = DEFAULTS.iter().map(|&(key, command, _)| (key, command));
        let mut bound: Vec<(Chord, String)> = Vec::new();
        for (key, command) in defaults.chain(changes.iter().map(|it| (&**it.0, it.1.trim()))) {
            let chord = key.parse()?;
            bound.retain(|(other, _)| *other != chord);
            bound.extend((!command.is_empty()).then(|| (chord, command.to_owned())));
        }
        Ok(Bindings(bound))
    }

    pub fn command(&self, key: KeyEvent) -> Option<&str> {
        self.0.iter().find(|(chord, _)| *chord == key.into()).map(|(_, command)| &**command)
    }

    /// The user's own key for a command, or else the default.
    pub fn key_for(&self, command: &str) -> Option<Chord> {
        self.0.iter().rfind(|(_, bound)| bound == command).map(|&(chord, _)| chord)
    }

    /// Each key with what it does. The page keys are left to the tabs, which show them.
    pub fn described(&self) -> impl Iterator<Item = (Chord, &str)> {
        let described = self.0.iter().map(|(chord, command)| {
            (*chord, DEFAULTS.iter().find(|it| it.1 == command).map_or(&**command, |it| it.2))
        });
        described.filter(|(_, words)| !words.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bindings(changes: &[(&str, &str)]) -> Result<Bindings, String> {
        Bindings::with(&changes.iter().map(|&(key, line)| (key.into(), line.into())).collect())
    }

    #[test]
    fn default_keys_are_spelled_as_they_are_shown_and_documented() {
        let manual = include_str!("../../docs/keys.md");
        for (key, command, _) in DEFAULTS {
            assert_eq!(key.parse::<Chord>().unwrap().to_string(), *key);
            let names = |line: &str| line.contains(&format!("`{key}`")) && line.contains(command);
            assert!(manual.lines().any(names), "docs/keys.md lacks {key}");
        }
    }

    #[test]
    fn users_add_replace_and_free_keys() {
        let bound =
            bindings(&[("f5", "frame"), ("CTRL+X", "quit"), ("q", ""), ("s", "next")]).unwrap();
        let command = |key: &str| bound.command(key.parse::<Chord>().unwrap().into());
        assert_eq!(
            ["F5", "ctrl-x", "q", "s", "S"].map(command),
            [Some("frame"), Some("quit"), None, Some("next"), Some("back step")]
        );
        assert_eq!(bound.key_for("frame").unwrap().to_string(), "F5");
    }

    #[test]
    fn an_unknown_key_is_named() {
        assert!(bindings(&[("Hyper-x", "quit")]).is_err_and(|error| error.contains("Hyper-x")));
    }
}
