//! Bytes from the terminal to keys, pastes and reports.
//!
//! crossterm's reader does not serve here: it keeps cursor reports to itself, drops the text that
//! comes with a kitty key, and spins after a hang-up.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

const ESC: u8 = 0x1B;
const PASTE_START: &[u8] = b"\x1B[200~";
const PASTE_END: &[u8] = b"\x1B[201~";
const LONGEST_SEQUENCE: usize = 128;
/// Twenty times the largest Ace.
const LONGEST_PASTE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub key: KeyEvent,
    /// The key without its shifts, which ties a release to its press.
    pub physical: KeyCode,
}

impl From<KeyEvent> for Stroke {
    fn from(key: KeyEvent) -> Stroke {
        Stroke { key, physical: key.code }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decoded {
    Key(Stroke),
    Paste(String),
    PasteTooLong,
    FocusLost,
    CursorReport,
    /// The terminal has agreed to report key releases.
    ReportsReleases,
}

#[derive(Default)]
pub struct Decoder {
    pending: Vec<u8>,
    paste: Option<Paste>,
    after_return: bool,
}

#[derive(Default)]
struct Paste {
    bytes: Vec<u8>,
    overflowed: bool,
}

impl Decoder {
    pub fn push(&mut self, byte: u8) -> impl Iterator<Item = Decoded> + use<> {
        let escape = if byte.is_ascii_graphic() { None } else { self.pause() };
        let next = if self.paste.is_some() { self.push_pasted(byte) } else { self.push_key(byte) };
        escape.into_iter().chain(next)
    }

    fn push_key(&mut self, byte: u8) -> Option<Decoded> {
        // Text pasted without brackets may end its lines with CR LF.
        if std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n' {
            return None;
        }
        match self.pending[..] {
            [ESC, ..] if byte.is_ascii_control() => self.pending.clear(),
            [0x80..=0xFF, ..] if !matches!(byte, 0x80..0xC0) => self.pending.clear(),
            _ => {}
        }
        self.pending.push(byte);
        if self.pending == PASTE_START {
            self.paste = Some(Paste::default());
        } else if is_unfinished(&self.pending) {
            return None;
        }
        decode(&std::mem::take(&mut self.pending))
    }

    /// Whether what is pending could be the Esc key, or else the start of a sequence.
    pub fn is_unsure(&self) -> bool {
        self.pending == [ESC]
    }

    /// Nothing has followed for a while.
    pub fn pause(&mut self) -> Option<Decoded> {
        self.is_unsure().then(|| {
            self.pending.clear();
            pressed(KeyCode::Esc, KeyModifiers::NONE)
        })
    }

    fn push_pasted(&mut self, byte: u8) -> Option<Decoded> {
        let paste = self.paste.as_mut()?;
        if paste.bytes.len() > LONGEST_PASTE {
            paste.bytes.drain(..LONGEST_PASTE - PASTE_END.len());
            paste.overflowed = true;
        }
        paste.bytes.push(byte);
        let text = String::from_utf8_lossy(paste.bytes.strip_suffix(PASTE_END)?);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let overflowed = self.paste.take()?.overflowed;
        Some(if overflowed { Decoded::PasteTooLong } else { Decoded::Paste(text) })
    }
}

fn is_unfinished(bytes: &[u8]) -> bool {
    match bytes {
        [ESC] | [ESC, b'[' | b'O'] | [ESC, b'[', b'['] => true,
        [ESC, b'[', .., last] => *last < 0x40 && bytes.len() < LONGEST_SEQUENCE,
        _ => str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none()),
    }
}

fn pressed(code: KeyCode, modifiers: KeyModifiers) -> Decoded {
    Decoded::Key(KeyEvent::new(code, modifiers).into())
}

fn decode(bytes: &[u8]) -> Option<Decoded> {
    let plain = |code| pressed(code, KeyModifiers::NONE);
    match *bytes {
        [ESC, b'[', b'[', letter @ b'A'..=b'E'] => Some(plain(KeyCode::F(letter - b'A' + 1))),
        [ESC, b'[', ref fields @ .., last] => control_sequence(str::from_utf8(fields).ok()?, last),
        [ESC, b'O', letter] => lettered_key(letter).map(plain),
        [ESC, byte] => Some(pressed(numbered_key(byte.into())?, KeyModifiers::ALT)),
        [b'\n'] => Some(plain(KeyCode::Enter)),
        [control @ (1..=7 | 11 | 12 | 14..=26)] => {
            Some(pressed(KeyCode::Char((control + 0x60).into()), KeyModifiers::CONTROL))
        }
        _ => numbered_key(str::from_utf8(bytes).ok()?.chars().next()?.into()).map(plain),
    }
}

/// `CSI key:shifted ; modifiers:kind ; text last`, in which every field is optional.
fn control_sequence(fields: &str, last: u8) -> Option<Decoded> {
    let number = |field: usize, part: usize| -> Option<u32> {
        fields.split(';').nth(field)?.split(':').nth(part)?.parse().ok()
    };
    let physical = match last {
        b'R' => return Some(Decoded::CursorReport),
        b'O' => return Some(Decoded::FocusLost),
        b'u' if fields.starts_with('?') => {
            let flags: u8 = fields.strip_prefix('?')?.parse().ok()?;
            return (flags & 2 != 0).then_some(Decoded::ReportsReleases);
        }
        b'u' => numbered_key(number(0, 0)?)?,
        b'~' => tilde_key(number(0, 0)?)?,
        _ => lettered_key(last)?,
    };
    let bits = number(1, 0).unwrap_or(1).saturating_sub(1);
    let mut modifiers = KeyModifiers::NONE;
    for (bit, modifier) in [
        (1, KeyModifiers::SHIFT),
        (2, KeyModifiers::ALT),
        (4, KeyModifiers::CONTROL),
        (8, KeyModifiers::SUPER),
    ] {
        modifiers.set(modifier, bits & bit != 0);
    }
    let shifted = modifiers.contains(KeyModifiers::SHIFT);
    // With a layout that is not Latin, Ctrl-C is known by where the key is.
    let by_place = number(0, 2)
        .filter(|_| modifiers.contains(KeyModifiers::CONTROL) && number(0, 0) > Some(127));
    let typed =
        by_place.or(number(2, 0)).or(number(0, 1).filter(|_| shifted)).and_then(numbered_key);
    let code = match typed.unwrap_or(physical) {
        KeyCode::Tab if shifted => KeyCode::BackTab,
        KeyCode::Char(letter) if shifted && typed.is_none() => {
            KeyCode::Char(letter.to_ascii_uppercase())
        }
        code => code,
    };
    let kind = match number(1, 1) {
        Some(2) => KeyEventKind::Repeat,
        Some(3) => KeyEventKind::Release,
        _ => KeyEventKind::Press,
    };
    Some(Decoded::Key(Stroke { key: KeyEvent::new_with_kind(code, modifiers, kind), physical }))
}

fn numbered_key(number: u32) -> Option<KeyCode> {
    use KeyCode::*;
    const KEYPAD: u32 = 57399;
    Some(match number {
        0 => Null,
        9 => Tab,
        13 | 57414 => Enter,
        27 => Esc,
        8 | 127 => Backspace,
        KEYPAD..=57416 => Char(b"0123456789./*-+ =,"[(number - KEYPAD) as usize].into()),
        57417..=57426 => [Left, Right, Up, Down, PageUp, PageDown, Home, End, Insert, Delete]
            [number as usize - 57417],
        // Shifts, locks and media keys.
        0xE000..=0xF8FF => return None,
        _ => Char(char::from_u32(number).filter(|it| !it.is_control())?),
    })
}

fn lettered_key(letter: u8) -> Option<KeyCode> {
    Some(match letter {
        b'A' => KeyCode::Up,
        b'B' => KeyCode::Down,
        b'C' => KeyCode::Right,
        b'D' => KeyCode::Left,
        b'F' => KeyCode::End,
        b'H' => KeyCode::Home,
        b'M' => KeyCode::Enter,
        b'P'..=b'S' => KeyCode::F(letter - b'P' + 1),
        b'Z' => KeyCode::BackTab,
        _ => return None,
    })
}

fn tilde_key(number: u32) -> Option<KeyCode> {
    Some(match u8::try_from(number).ok()? {
        1 | 7 => KeyCode::Home,
        2 => KeyCode::Insert,
        3 => KeyCode::Delete,
        4 | 8 => KeyCode::End,
        5 => KeyCode::PageUp,
        6 => KeyCode::PageDown,
        number @ 11..=15 => KeyCode::F(number - 10),
        number @ 17..=21 => KeyCode::F(number - 11),
        number @ 23..=24 => KeyCode::F(number - 12),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> Vec<Decoded> {
        let mut decoder = Decoder::default();
        let mut all: Vec<_> = bytes.iter().flat_map(|&byte| decoder.push(byte)).collect();
        all.extend(decoder.pause());
        all
    }

    fn plain(code: KeyCode) -> Decoded {
        pressed(code, KeyModifiers::NONE)
    }

    #[test]
    fn legacy_keys_decode() {
        use KeyCode::*;
        let keys = [Char('a'), Char('£'), Enter, Up, Left, Delete, F(5), F(1), Backspace, Esc, Esc];
        let bytes = "a£\r\n\x1B[A\x1BOD\x1B[3~\x1B[15~\x1B[[A\x7F\x1B\x1B";
        assert_eq!(decoded(bytes.as_bytes()), keys.map(plain));
    }

    #[test]
    fn ctrl_c_gets_through_a_broken_sequence() {
        let interrupt = pressed(KeyCode::Char('c'), KeyModifiers::CONTROL);
        for start in [&b"\x1B[12;"[..], b"\xE2\x96", b"\x1BO"] {
            assert_eq!(decoded(&[start, b"\x03"].concat()), std::slice::from_ref(&interrupt));
        }
    }

    #[test]
    fn a_kitty_release_names_the_key_that_went_down() {
        let [Decoded::Key(down), Decoded::Key(up)] = decoded(b"\x1B[49:33;2;33u\x1B[49;1:3u")[..]
        else {
            panic!("two keys")
        };
        assert_eq!((down.key.code, up.key.kind), (KeyCode::Char('!'), KeyEventKind::Release));
        assert_eq!(down.physical, up.physical);
    }

    #[test]
    fn reports_are_not_keys() {
        assert_eq!(
            decoded(b"\x1B[24;80R\x1B[?31u\x1B[?1u\x1B[?62;4c\x1B[I\x1B[57441;2u"),
            [Decoded::CursorReport, Decoded::ReportsReleases]
        );
    }

    #[test]
    fn a_paste_is_text_whatever_it_holds() {
        let pasted = decoded(b"\x1B[200~a\r\nb\r\x1B[A\x1B[201~q");
        assert_eq!(pasted, [Decoded::Paste("a\nb\n\x1B[A".into()), plain(KeyCode::Char('q'))]);
        let huge = [PASTE_START, &vec![b'x'; 3 * LONGEST_PASTE], PASTE_END].concat();
        assert_eq!(decoded(&huge), [Decoded::PasteTooLong]);
    }

    proptest::proptest! {
        #[test]
        fn no_noise_wedges_the_decoder(noise in "(\x1B|\\[|[0-9:;?]{1,9}|[uO~R]|.){0,40}") {
            let all = decoded(&[noise.as_bytes(), PASTE_END, b"\r"].concat());
            assert_eq!(all.last(), Some(&plain(KeyCode::Enter)));
        }
    }
}
