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
