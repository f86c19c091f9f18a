//! The 40-key matrix, and the names and characters that stand for its keys.

use std::fmt;
use std::ops::{BitOr, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::charset;

/// Half-rows A8 to A15, D0 first. A zero is a key with no such character.
const PLAIN: [&[u8; 5]; 8] =
    [b"\0\0zxc", b"asdfg", b"qwert", b"12345", b"09876", b"poiuy", b"\rlkjh", b" mnbv"];
const WITH_SYMBOL: [&[u8; 5]; 8] =
    [b"\0\0:`?", b"~|\\{}", b"\0\0\0<>", b"!@#$%", b"_)('&", b"\";\x7F][", b"\0=+-^", b"\0.,*/"];

/// A set of keys: one byte for each half-row, with a bit set for each key that is down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Keys(u64);

impl Keys {
    pub const NONE: Keys = Keys(0);
    pub const ALL: Keys = Keys(0x1F1F_1F1F_1F1F_1F1F);
    pub const SHIFT: Keys = Keys::at(0, 0);
    pub const SYMBOL: Keys = Keys::at(0, 1);
    pub const ENTER: Keys = Keys::at(6, 0);
    pub const SPACE: Keys = Keys::at(7, 0);
    pub const BREAK: Keys = Keys::shifted(7, 0);
    pub const DELETE_LINE: Keys = Keys::shifted(3, 0);
    pub const CAPS_LOCK: Keys = Keys::shifted(3, 1);
    pub const INVERSE: Keys = Keys::shifted(3, 3);
    pub const LEFT: Keys = Keys::shifted(3, 4);
    pub const DELETE: Keys = Keys::shifted(4, 0);
    pub const GRAPHICS: Keys = Keys::shifted(4, 1);
    pub const RIGHT: Keys = Keys::shifted(4, 2);
    pub const DOWN: Keys = Keys::shifted(4, 3);
    pub const UP: Keys = Keys::shifted(4, 4);

    pub const NAMED: [(&'static str, Keys); 14] = [
        ("ENTER", Keys::ENTER),
        ("SPACE", Keys::SPACE),
        ("BREAK", Keys::BREAK),
        ("SHIFT", Keys::SHIFT),
        ("SYMBOL", Keys::SYMBOL),
        ("DELETE", Keys::DELETE),
        ("DELETE-LINE", Keys::DELETE_LINE),
        ("CAPS-LOCK", Keys::CAPS_LOCK),
        ("INVERSE", Keys::INVERSE),
        ("GRAPHICS", Keys::GRAPHICS),
        ("LEFT", Keys::LEFT),
        ("RIGHT", Keys::RIGHT),
        ("UP", Keys::UP),
        ("DOWN", Keys::DOWN),
    ];

    const fn at(row: usize, column: usize) -> Keys {
        Keys(1 << (8 * row + column))
    }

    const fn shifted(row: usize, column: usize) -> Keys {
        Keys(Keys::at(row, column).0 | Keys::SHIFT.0)
    }

    /// The chord that types an Ace character code.
    pub fn for_code(code: u8) -> Option<Keys> {
        let find = |layer: [&[u8; 5]; 8], code: u8| {
            let index = layer.into_iter().flatten().position(|&it| it == code && code != 0)?;
            Some(Keys::at(index / 5, index % 5))
        };
        if code.is_ascii_uppercase() {
            return Some(find(PLAIN, code.to_ascii_lowercase())? | Keys::SHIFT);
        }
        find(PLAIN, code).or_else(|| Some(find(WITH_SYMBOL, code)? | Keys::SYMBOL))
    }

    pub fn for_char(character: char) -> Option<Keys> {
        Keys::for_code(charset::from_char(character)?)
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The keys of this set that a read of `port` sees, as bits D0-D4.
    #[inline(always)]
    pub fn seen_by(self, port: u16) -> u8 {
        let (mut rows, mut seen) = (!(port >> 8) as u8, 0);
        while rows != 0 && !self.is_empty() {
            seen |= (self.0 >> (8 * rows.trailing_zeros())) as u8;
            rows &= rows - 1;
        }
        seen & 0x1F
    }

    /// The chord without its shifts, unless it is nothing else.
    pub fn unshifted(self) -> Keys {
        let rest = self - Keys::SHIFT - Keys::SYMBOL;
        if rest.is_empty() { self } else { rest }
    }

    fn single(name: &str) -> Option<Keys> {
        let mut characters = name.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Keys::for_char(only);
        }
        let squeeze = |name: &str| name.replace(['-', '_'], "").to_ascii_uppercase();
        Keys::NAMED.iter().find(|(known, _)| squeeze(known) == squeeze(name)).map(|&(_, keys)| keys)
    }
}

impl BitOr for Keys {
    type Output = Keys;
    fn bitor(self, other: Keys) -> Keys {
        Keys(self.0 | other.0)
    }
}

impl Sub for Keys {
    type Output = Keys;
    fn sub(self, other: Keys) -> Keys {
        Keys(self.0 & !other.0)
    }
}

impl FromStr for Keys {
    type Err = String;

    /// A character, a key's name, or a chord such as `SHIFT+5`, in which a letter means its key alone.
    fn from_str(text: &str) -> Result<Keys, String> {
        let chord = || {
            let keys = text.split('+').map(|name| Keys::single(&name.to_ascii_lowercase()));
            keys.reduce(|all, next| Some(all? | next?))?
        };
        Keys::single(text).or_else(chord).ok_or_else(|| {
            let names = Keys::NAMED.map(|(name, _)| name).join(", ");
            format!("the Ace has no key {text}; give a character, a chord such as SHIFT+5, or one of {names}")
        })
    }
}

impl fmt::Display for Keys {
    /// The shortest spelling that parses back to the same keys.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |keys: Keys| {
            let named =
                Keys::NAMED.iter().find(|&&(_, it)| it == keys).map(|(name, _)| name.to_string());
            let code = || (b'!'..0x80).find(|&code| Keys::for_code(code) == Some(keys));
            named.or_else(|| Some(charset::to_char(code()?).to_string()))
        };
        let each_key =
            || (0..64).map(|bit| Keys(self.0 & 1 << bit)).filter_map(name).collect::<Vec<_>>();
        f.pad(&name(*self).unwrap_or_else(|| each_key().join("+")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printable_character_has_its_own_chord() {
        let chords: std::collections::HashSet<_> =
            (0x20..0x80).map(|code| Keys::for_code(code).unwrap()).collect();
        assert_eq!(chords.len(), 96);
    }

    #[test]
    fn a_port_read_sees_only_the_rows_it_selects() {
        let keys: Keys = "2+d".parse().unwrap();
        assert_eq!([0xF7FE, 0xFDFE, 0xF5FE, 0x7FFE].map(|port| keys.seen_by(port)), [2, 4, 6, 0]);
    }

    #[test]
    fn names_and_chords_parse() {
        assert_eq!("shift+5".parse(), Ok(Keys::LEFT));
        assert_eq!("SYMBOL+K".parse::<Keys>(), "+".parse());
        assert_eq!("delete_line".parse(), Ok(Keys::DELETE_LINE));
        assert!("F1".parse::<Keys>().is_err());
    }

    proptest::proptest! {
        #[test]
        fn spelling_round_trips(bits: u64, thinning: u64) {
            let keys = Keys(bits & thinning & Keys::ALL.0) | Keys::ENTER;
            assert_eq!(keys.to_string().parse(), Ok(keys));
        }
    }
}
