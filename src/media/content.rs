//! What a file is, going by its bytes first and its name second.

use std::path::Path;

use super::MediaError;
use super::snapshot::Snapshot;
use super::tape::{Tape, TapeFormat};

/// Room for a WAV of a whole side of a cassette.
pub const MAX_FILE_BYTES: usize = 256 << 20;
const MAX_TEXT_BYTES: usize = 4 << 20;
const ARCHIVE_SIGNATURES: [&[u8]; 4] = [b"PK\x03\x04", b"7z\xBC\xAF", b"\x1F\x8B", b"Rar!\x1A"];

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Content {
    /// Without its byte order mark. Bytes that are not text have become U+FFFD.
    Text(String),
    Tape(Tape),
    Snapshot(Snapshot),
}

impl Content {
    pub fn identify(path: &Path, bytes: &[u8]) -> Result<Content, MediaError> {
        let named_tape = TapeFormat::of_path(path);
        let named_snapshot = has_extension(path, "ace");
        if bytes.len() > MAX_FILE_BYTES {
            return Err(MediaError::TooLarge("256 MiB"));
        }
        if bytes.is_empty() && (named_tape.is_some() || named_snapshot) {
            return Err(MediaError::Empty);
        }
        if let Some(format) = TapeFormat::of_content(bytes) {
            return Tape::parse(format, bytes).map(Content::Tape);
        }
        if ARCHIVE_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
            return Err(MediaError::Archive);
        }
        if Snapshot::is_signed(bytes) {
            return Snapshot::parse(bytes).map(Content::Snapshot);
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(MAX_TEXT_BYTES)]);
        match named_tape {
            _ if reads_as_text(&text) && bytes.len() > MAX_TEXT_BYTES => {
                Err(MediaError::TooLarge("4 MiB of text"))
            }
            _ if reads_as_text(&text) => Ok(Content::Text(text.into_owned())),
            Some(format) => Tape::parse(format, bytes).map(Content::Tape),
            None if named_snapshot => Snapshot::parse(bytes).map(Content::Snapshot),
            None => Err(MediaError::Binary),
        }
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A few strange characters are slips in a text, which its reader can point at.
fn reads_as_text(text: &str) -> bool {
    let is_strange =
        |it: &char| *it == char::REPLACEMENT_CHARACTER || it.is_control() && !it.is_whitespace();
    // CP/M and XMODEM pad a text with 1A.
    let text = text.trim_end_matches('\x1A');
    !text.contains('\0') && text.chars().filter(is_strange).count() <= 2 + text.len() / 16
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::machine::{Memory, ROM_SIZE, Ram};
    use crate::media::tape::tests::file;
    use crate::z80::Registers;

    const NAMES: [&str; 6] = ["a.tap", "a.TZX", "a.wav", "a.ace", "a.fth", "a"];

    fn samples() -> Vec<(Vec<u8>, Content)> {
        let tape = Tape::of_blocks(&file(b"name", None, b"data"));
        let snapshot = Snapshot::of(&Memory::new(&[0; ROM_SIZE], Ram::K3), &Registers::default());
        let mut samples = vec![
            (snapshot.to_bytes(), Content::Snapshot(snapshot)),
            ("\u{FEFF}.\" £\"\r\n".into(), Content::Text(".\" £\"\r\n".into())),
        ];
        for format in [TapeFormat::Tap, TapeFormat::Tzx, TapeFormat::Wav] {
            samples.push((tape.to_bytes(format).unwrap(), Content::Tape(tape.clone())));
        }
        samples
    }

    #[test]
    fn content_wins_over_any_name() {
        for (bytes, content) in samples() {
            for name in NAMES {
                assert_eq!(Content::identify(name.as_ref(), &bytes).as_ref(), Ok(&content));
            }
        }
    }

    #[test]
    fn other_files_are_named_for_what_they_are() {
        let error = |name: &str, bytes: &[u8]| Content::identify(name.as_ref(), bytes).unwrap_err();
        assert_eq!(error("a.fth", b"\x7FELF\x02\x01\x00"), MediaError::Binary);
        assert_eq!(error("a.fth", &[0xC9; 100]), MediaError::Binary);
        assert_eq!(error("a.tap", b"PK\x03\x04"), MediaError::Archive);
        assert_eq!(error("a.tap", b""), MediaError::Empty);
        assert_eq!(error("a", b"\x13\x00\x00\x03"), MediaError::SpectrumTape);
        assert!(matches!(error("a", b"\x01\x80\xED\x05"), MediaError::CutOff { .. }));
        assert!(matches!(error("a.ace", b"\x00\xED\x00"), MediaError::Corrupt { .. }));
        assert!(matches!(error("a", &vec![b' '; 5 << 20]), MediaError::TooLarge(_)));
    }

    #[test]
    fn damage_gives_a_usable_value_or_one_plain_line() {
        let files: Vec<Vec<u8>> = samples().into_iter().map(|it| it.0).collect();
        let damage = vec((0..90usize, prop_oneof![Just(0), Just(0xFF), any::<u8>()]), 0..4);
        let cases = (select(files), select(&NAMES), damage, any::<Option<Index>>());
        proptest!(crate::media::seeded(600), |((mut bytes, name, damage, cut) in cases)| {
            let length = bytes.len();
            damage.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
            bytes.truncate(cut.map_or(length, |it| it.index(length)));
            match Content::identify(name.as_ref(), &bytes) {
                Ok(Content::Tape(tape)) => {
                    let pulses = tape.pulses().len();
                    prop_assert!(tape.files().iter().all(|it| it.pulses.end <= pulses));
                }
                Ok(Content::Snapshot(it)) => prop_assert_eq!(Snapshot::parse(&it.to_bytes()), Ok(it)),
                Ok(Content::Text(text)) => prop_assert!(!text.contains('\0')),
                Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
            }
        });
    }
}
