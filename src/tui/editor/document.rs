//! A source file being edited, and its way to and from the disk.

use std::collections::{HashMap, VecDeque};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tui_textarea::{CursorMove, TextArea};

use crate::media::file;

const BOM: &[u8] = "\u{FEFF}".as_bytes();
const UNDO_STEPS: usize = 10_000;

pub struct Document {
    pub path: PathBuf,
    pub area: TextArea<'static>,
    /// The file as it was last read or written.
    saved: Vec<u8>,
    /// The text comes from a rescue, and the file has been written since.
    is_outdated: bool,
}

struct RawLine<'a> {
    text: &'a [u8],
    ending: &'a [u8],
}

impl Document {
    /// A file that does not exist is made when it is first saved.
    pub fn open(path: &Path) -> Result<Document, String> {
        let saved = match file::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| format!("cannot read {}: {error}", path.display()))?,
        };
        if saved.contains(&0) {
            return Err(format!(
                "{} is not UTF-8 text; save it as that to edit it here",
                path.display()
            ));
        }
        Ok(Document::holding(path, saved))
    }

    pub fn holding(path: &Path, saved: Vec<u8>) -> Document {
        let mut area = TextArea::new(lines_of(&saved));
        area.set_max_histories(UNDO_STEPS);
        Document { path: path.to_owned(), area, saved, is_outdated: false }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn is_unsaved(&self) -> bool {
        self.area.lines() != lines_of(&self.saved)
    }

    /// A file that has gone holds no change to lose.
    pub fn has_changed_outside(&self) -> bool {
        self.is_outdated || file::read(&self.path).is_ok_and(|bytes| bytes != self.saved)
    }

    pub fn save(&mut self) -> Result<(), String> {
        let old = lines_of(&self.saved);
        let loses_a_byte =
            |line: &String| line.contains(char::REPLACEMENT_CHARACTER) && !old.contains(line);
        if let Some(row) = self.area.lines().iter().position(loses_a_byte) {
            let place = format!("{}:{}", self.name(), row + 1);
            return Err(format!("{place} has a character that is not UTF-8; retype it, then save"));
        }
        let bytes = self.to_bytes();
        file::write_atomically(&self.path, &bytes)
            .map_err(|error| format!("cannot save {}: {error}", self.path.display()))?;
        (self.saved, self.is_outdated) = (bytes, false);
        Ok(())
    }

    /// Takes the file's present text as an edit, so that undo brings the old text back.
    pub fn reload(&mut self) -> Result<(), String> {
        self.saved = Document::open(&self.path)?.saved;
        self.replace_text(&self.saved.clone(), false);
        Ok(())
    }

    pub fn replace_text(&mut self, bytes: &[u8], is_outdated: bool) {
        let (row, column) = self.area.cursor();
        self.area.select_all();
        self.area.insert_str(lines_of(bytes).join("\n"));
        self.go_to(row, column);
        self.is_outdated = is_outdated;
    }

    /// Both count from 0.
    pub fn go_to(&mut self, row: usize, column: usize) {
        let clamped = |count| u16::try_from(count).unwrap_or(u16::MAX);
        self.area.cancel_selection();
        self.area.move_cursor(CursorMove::Jump(clamped(row), clamped(column)));
    }

    /// Untouched lines keep their very bytes, and new ones end as the file's first line does.
    pub fn to_bytes(&self) -> Vec<u8> {
        let old = raw_lines(&self.saved);
        let usual =
            old.first().map(|line| line.ending).filter(|it| !it.is_empty()).unwrap_or(b"\n");
        let mut untouched: HashMap<_, VecDeque<_>> = HashMap::new();
        for line in &old {
            untouched.entry(String::from_utf8_lossy(line.text)).or_default().push_back(line);
        }
        let mut bytes = if self.saved.starts_with(BOM) { BOM.to_vec() } else { Vec::new() };
        let mut ending: &[u8] = b"";
        for text in self.area.lines() {
            let kept = untouched.get_mut(text.as_str()).and_then(VecDeque::pop_front);
            bytes.extend([ending, kept.map_or(text.as_bytes(), |line| line.text)].concat());
            ending = kept.map(|line| line.ending).filter(|it| !it.is_empty()).unwrap_or(usual);
        }
        bytes
    }
}

/// The last line has no ending, and is empty if the file ends with one.
fn raw_lines(bytes: &[u8]) -> Vec<RawLine<'_>> {
    let mut rest = bytes.strip_prefix(BOM).unwrap_or(bytes);
    let mut lines = Vec::new();
    while let Some(end) = rest.iter().position(|byte| b"\r\n".contains(byte)) {
        let next = end + if rest[end..].starts_with(b"\r\n") { 2 } else { 1 };
        lines.push(RawLine { text: &rest[..end], ending: &rest[end..next] });
        rest = &rest[next..];
    }
    lines.push(RawLine { text: rest, ending: b"" });
    lines
}

fn lines_of(bytes: &[u8]) -> Vec<String> {
    raw_lines(bytes).iter().map(|line| String::from_utf8_lossy(line.text).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_leaves_every_other_byte_alone() {
        let before = b"\xEF\xBB\xBF( \xA3 )\r\n\t1\n2\r\n3";
        let mut document = Document::holding(Path::new("a.fth"), before.to_vec());
        document.go_to(2, 1);
        document.area.insert_str("0\nNEW");
        assert_eq!(document.to_bytes(), b"\xEF\xBB\xBF( \xA3 )\r\n\t1\n20\r\nNEW\r\n3");
        document.area.undo();
        assert!(!document.is_unsaved());
    }

    #[test]
    fn a_line_whose_bytes_cannot_be_shown_is_not_saved_changed() {
        let mut document = Document::holding(Path::new("a.fth"), b"1\n( \xA3 )".to_vec());
        document.go_to(1, 0);
        document.area.insert_str("2 ");
        assert!(document.save().unwrap_err().starts_with("a.fth:2 has a character"));
    }

    proptest::proptest! {
        #[test]
        fn an_untouched_file_is_written_back_exactly(
            bytes in proptest::collection::vec(proptest::sample::select(&b"a \t\r\n\xA3\xC2"[..]), 0..40)
        ) {
            assert_eq!(Document::holding(Path::new("a.fth"), bytes.clone()).to_bytes(), bytes);
        }
    }
}
