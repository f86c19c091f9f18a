//! The source editor. Closing it keeps unsaved text; only quitting can lose any, and that asks.

mod document;

use std::path::{Path, PathBuf};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
pub use document::Document;
use tui_textarea::{CursorMove, TextArea};

pub const HINTS: [(&str, &str); 9] = [
    ("Esc", "close"),
    ("^O", "save"),
    ("^R", "rerun"),
    ("^P", "replay"),
    ("^F", "find"),
    ("^U", "undo"),
    ("^Y", "redo"),
    ("^T", "next file"),
    ("^K", "cut line"),
];

#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    Close,
    Save,
    NextFile,
    Run(&'static str),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// This file has changed both here and on disk.
    Conflict(PathBuf),
    Failure(String),
}

#[derive(Default)]
pub struct Editor {
    documents: Vec<Document>,
    current: usize,
    pub search: Option<TextArea<'static>>,
    /// Shown until the next key.
    pub message: Option<String>,
    /// The last key was a cut, so another adds to it.
    is_cutting: bool,
}

impl Editor {
    pub fn open(&mut self, path: &Path) -> Result<&mut Document, String> {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.current = match self.documents.iter().position(|open| open.path == path) {
            Some(index) => index,
            None => {
                self.documents.push(Document::open(&path)?);
                self.documents.len() - 1
            }
        };
        let document = &mut self.documents[self.current];
        if !document.is_unsaved() && document.has_changed_outside() {
            document.reload()?;
        }
        Ok(document)
    }

    pub fn document(&mut self) -> Option<&mut Document> {
        self.documents.get_mut(self.current)
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(|document| document.is_unsaved())
    }

    pub fn save_all(&mut self) -> Result<(), Obstacle> {
        for document in self.documents.iter_mut().filter(|document| document.is_unsaved()) {
            if document.has_changed_outside() {
                return Err(Obstacle::Conflict(document.path.clone()));
            }
            document.save().map_err(Obstacle::Failure)?;
        }
        Ok(())
    }

    pub fn paste(&mut self, text: &str) {
        match (&mut self.search, self.documents.get_mut(self.current)) {
            (Some(search), _) => drop(search.insert_str(text.lines().next().unwrap_or_default())),
            (None, Some(document)) => drop(document.area.insert_str(text)),
            (None, None) => {}
        }
    }

    pub fn key(&mut self, key: KeyEvent) -> Option<Request> {
        self.message = None;
        let was_cutting = std::mem::take(&mut self.is_cutting);
        if self.search.is_some() {
            self.search_key(key);
            return None;
        }
        let area = &mut self.documents.get_mut(self.current)?.area;
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Esc, _) | (KeyCode::Char('x'), true) => return Some(Request::Close),
            (KeyCode::Char('o' | 's'), true) => return Some(Request::Save),
            (KeyCode::Char('r'), true) => return Some(Request::Run("rerun")),
            (KeyCode::Char('p'), true) => return Some(Request::Run("rerun replay")),
            (KeyCode::Char('t'), true) => return Some(Request::NextFile),
            (KeyCode::Char('f'), true) => self.search = Some(TextArea::default()),
            (KeyCode::Char('n'), true) => drop(area.search_forward(false)),
            (KeyCode::Char('y'), true) => drop(area.redo()),
            (KeyCode::Char('v'), true) => drop(area.paste()),
            (KeyCode::Char('k'), true) => {
                cut_line(area, was_cutting);
                self.is_cutting = true;
            }
            _ => drop(area.input(key)),
        }
        None
    }

    fn search_key(&mut self, key: KeyEvent) -> Option<()> {
        let (search, area) =
            (self.search.as_mut()?, &mut self.documents.get_mut(self.current)?.area);
        let is_found = match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Esc | KeyCode::Enter, _) | (KeyCode::Char('m'), true) => {
                self.search = None;
                true
            }
            (KeyCode::Down, _) | (KeyCode::Char('f' | 'n'), true) => area.search_forward(false),
            (KeyCode::Up, _) => area.search_back(false),
            _ => {
                search.input(key);
                area.set_search_pattern(literal_pattern(&search.lines().concat())).ok()?;
                search.is_empty() || area.search_forward(true)
            }
        };
        self.message = (!is_found).then(|| "not found".to_owned());
        Some(())
    }
}

/// Cuts the selection, or else the cursor's line.
fn cut_line(area: &mut TextArea, adds_to_last: bool) {
    let earlier = if adds_to_last { area.yank_text() } else { String::new() };
    if !area.is_selecting() {
        area.move_cursor(CursorMove::Head);
        area.start_selection();
        area.move_cursor(CursorMove::End);
        area.move_cursor(CursorMove::Forward);
    }
    if area.cut() {
        area.set_yank_text(earlier + &area.yank_text());
    }
}

/// FORTH is full of `+`, `*` and `(`, and its names have no case.
fn literal_pattern(text: &str) -> String {
    let escaped: String = text.chars().map(|it| format!("\\x{{{:X}}}", u32::from(it))).collect();
    if text.is_empty() { escaped } else { format!("(?i){escaped}") }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn editing(text: &str) -> (tempfile::TempDir, PathBuf, Editor) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().canonicalize().unwrap().join("game.fth");
        fs::write(&path, text).unwrap();
        let mut editor = Editor::default();
        editor.open(&path).unwrap();
        (folder, path, editor)
    }

    fn control(editor: &mut Editor, letter: char) {
        editor.key(KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL));
    }

    #[test]
    fn an_outside_change_is_never_overwritten_unasked() {
        let (_folder, path, mut editor) = editing("1\n");
        editor.paste("ours ");
        fs::write(&path, "theirs\n").unwrap();
        assert_eq!(editor.save_all(), Err(Obstacle::Conflict(path.clone())));
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs\n");
        assert_eq!(editor.open(&path).unwrap().area.lines(), ["ours 1", ""]);
    }

    #[test]
    fn an_untouched_document_follows_its_file() {
        let (_folder, path, mut editor) = editing("1");
        fs::write(&path, "2").unwrap();
        assert_eq!(editor.open(&path).unwrap().area.lines(), ["2"]);
        assert_eq!(editor.unsaved().count(), 0);
    }

    #[test]
    fn a_new_file_is_made_only_once_it_has_text() {
        let (folder, _, mut editor) = editing("");
        let path = folder.path().join("new.fth");
        editor.open(&path).unwrap();
        editor.save_all().unwrap();
        assert!(!path.exists());
        editor.paste("1");
        editor.save_all().unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "1");
    }

    #[test]
    fn search_is_literal_and_ignores_case() {
        let (_folder, _, mut editor) = editing("RND\n1 (RND) +");
        control(&mut editor, 'f');
        for character in "(rnd) +".chars() {
            editor.key(KeyCode::Char(character).into());
        }
        assert_eq!(editor.document().unwrap().area.cursor(), (1, 2));
    }

    #[test]
    fn cut_lines_can_be_put_back_elsewhere() {
        let (_folder, path, mut editor) = editing("0\r\n1\r\n2\r\n");
        control(&mut editor, 'k');
        control(&mut editor, 'k');
        editor.key(KeyCode::Down.into());
        control(&mut editor, 'v');
        editor.save_all().unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "2\r\n0\r\n1\r\n");
    }
}
