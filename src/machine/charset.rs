//! The Ace's character codes as Unicode text.

const POUND: u8 = 0x60;
const COPYRIGHT: u8 = 0x7F;

/// Mosaic codes 0-7, then the same inverted.
const MOSAICS: [char; 16] =
    [' ', '▝', '▘', '▀', '▗', '▐', '▚', '▜', '█', '▙', '▟', '▄', '▛', '▌', '▞', '▖'];

/// What a code looks like in the ROM's font; never a control character. Mosaics honour the
/// inverse bit, and text leaves it to the caller.
pub fn to_char(code: u8) -> char {
    match code & 0x7F {
        POUND => '£',
        COPYRIGHT => '©',
        0..0x20 => MOSAICS[usize::from(code & 7 | code >> 4 & 8)],
        ascii => char::from(ascii),
    }
}

pub fn to_text(codes: &[u8]) -> String {
    codes.iter().map(|&code| to_char(code)).collect()
}

/// The code of a character that the keyboard has. A backquote is the ASCII spelling of `£`.
pub fn from_char(character: char) -> Option<u8> {
    match character {
        '£' => Some(POUND),
        '©' => Some(COPYRIGHT),
        '↑' => Some(b'^'),
        ' '..='~' => Some(character as u8),
        _ => None,
    }
}

/// The codes of `text`, or the first character that the Ace lacks.
pub fn from_text(text: &str) -> Result<Vec<u8>, char> {
    text.chars().map(|character| from_char(character).ok_or(character)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_code_is_a_control_character_and_text_round_trips() {
        assert!((0..=255).all(|code| !to_char(code).is_control()));
        assert!((0x20..0x80).all(|code| from_char(to_char(code)) == Some(code)));
        assert_eq!(to_text(&[0x11, 0x97, 0xC1]), "▝▖A");
    }
}
