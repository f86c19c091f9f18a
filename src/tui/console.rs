//! The console: a log of replies, and an input line with history and completion.

use std::cell::Cell;
use std::collections::VecDeque;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tui_textarea::{CursorMove, TextArea};

use super::panes::wrap;

const KEPT_LINES: usize = 5000;
const SCROLL_STEP: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Command,
    Reply,
    Notice,
    Error,
}

pub enum Request {
    Run(String),
    Complete,
    Close,
}

/// Tab again takes the next candidate.
struct Completing {
    stem: String,
    candidates: Vec<String>,
    chosen: Option<usize>,
}

#[derive(Default)]
pub struct Console {
    pub input: TextArea<'static>,
    log: VecDeque<(Tone, String)>,
    /// How many of the newest lines the user has yet to dismiss.
    fresh: usize,
    /// Screen rows scrolled back from the end. Drawing finds out how far that can go.
    pub scroll: Cell<usize>,
    history: Vec<String>,
    /// While going through the history: where, and what had been typed.
    recalled: Option<(usize, String)>,
    completing: Option<Completing>,
}

impl Console {
    pub fn say(&mut self, tone: Tone, text: &str) {
        for line in text.lines() {
            self.log.push_back((tone, line.replace('\t', "    ")));
            self.fresh += 1;
            self.scroll.set(0);
        }
        self.log.drain(..self.log.len().saturating_sub(KEPT_LINES));
    }

    pub fn dismiss(&mut self) {
        self.fresh = 0;
        self.scroll.set(0);
    }

    /// Keeps the first new notice on show, with what follows it.
    pub fn dismiss_all_but_notices(&mut self) {
        let mut fresh = self.log.iter().rev().take(self.fresh);
        self.fresh =
            fresh.rposition(|(tone, _)| *tone == Tone::Notice).map_or(0, |index| index + 1);
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &(Tone, String)> {
        self.log.iter().rev()
    }

    /// The rows that it needs to show all that is new, or many while it is scrolled or offers a choice.
    pub fn fresh_rows(&self, width: usize) -> usize {
        match &self.completing {
            Some(it) => it.candidates.len().div_ceil(3).min(SCROLL_STEP),
            None if self.scroll.get() > 0 => KEPT_LINES,
            None => {
                self.newest_first().take(self.fresh).map(|(_, text)| wrap(text, width).len()).sum()
            }
        }
    }

    /// Says whether the key was one that scrolls.
    pub fn scroll_key(&mut self, code: KeyCode) -> bool {
        match code {
            KeyCode::PageUp => self.scroll.update(|rows| rows + SCROLL_STEP),
            KeyCode::PageDown => self.scroll.update(|rows| rows.saturating_sub(SCROLL_STEP)),
            _ => return false,
        }
        true
    }

    pub fn line(&self) -> &str {
        self.input.lines().first().map_or("", String::as_str)
    }

    pub fn set_line(&mut self, text: &str) {
        self.input = TextArea::from([text]);
        self.input.move_cursor(CursorMove::End);
    }

    /// The candidates on offer, and which of them is in the line.
    pub fn candidates(&self) -> Option<(&[String], Option<usize>)> {
        self.completing.as_ref().map(|it| (&it.candidates[..], it.chosen))
    }

    pub fn key(&mut self, key: KeyEvent) -> Option<Request> {
        let completing = self.completing.take();
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Enter, _) => return Some(self.submit()),
            (KeyCode::Esc, _) => return Some(Request::Close),
            (KeyCode::Backspace, _) | (KeyCode::Char('d'), true) if self.line().is_empty() => {
                return Some(Request::Close);
            }
            (KeyCode::Tab | KeyCode::BackTab, _) => match completing {
                Some(completing) => self.cycle(completing, key.code == KeyCode::Tab),
                None => return Some(Request::Complete),
            },
            (KeyCode::Up, _) | (KeyCode::Char('p'), true) => self.recall(-1),
            (KeyCode::Down, _) | (KeyCode::Char('n'), true) => self.recall(1),
            (code, _) if self.scroll_key(code) => {}
            (KeyCode::Char('u'), true) => drop(self.input.delete_line_by_head()),
            (KeyCode::Char('m'), true) => {}
            _ => drop(self.input.input(key)),
        }
        None
    }

    fn submit(&mut self) -> Request {
        let line = self.line().trim_start().to_owned();
        self.set_line("");
        self.recalled = None;
        if line.is_empty() {
            return Request::Close;
        }
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        Request::Run(line)
    }

    fn recall(&mut self, step: isize) {
        let typed = || (self.history.len(), self.line().to_owned());
        let (place, typed) = self.recalled.clone().unwrap_or_else(typed);
        let place = place.saturating_add_signed(step).min(self.history.len());
        self.set_line(&self.history.get(place).unwrap_or(&typed).clone());
        self.recalled = (place < self.history.len()).then_some((place, typed));
    }

    /// Offers `candidates` for the line's last word.
    pub fn complete(&mut self, candidates: Vec<String>) {
        let stem = self.line().trim_end_matches(|it: char| !it.is_whitespace()).to_owned();
        match &candidates[..] {
            [] => {}
            [folder] if folder.len() > 1 && folder.ends_with('/') => {
                self.set_line(&(stem + folder))
            }
            [only] => self.set_line(&format!("{stem}{only} ")),
            [first, ..] => {
                let is_shared = |&(at, _): &(usize, char)| {
                    let end = first.ceil_char_boundary(at + 1);
                    candidates.iter().all(|other| other.starts_with(&first[..end]))
                };
                let shared: String =
                    first.char_indices().take_while(is_shared).map(|it| it.1).collect();
                if stem.len() + shared.len() >= self.line().len() {
                    self.set_line(&format!("{stem}{shared}"));
                }
                self.completing = Some(Completing { stem, candidates, chosen: None });
            }
        }
    }

    fn cycle(&mut self, completing: Completing, forwards: bool) {
        let count = completing.candidates.len();
        let chosen = match (completing.chosen, forwards) {
            (None, true) => 0,
            (Some(chosen), true) => (chosen + 1) % count,
            (chosen, false) => (chosen.unwrap_or(0) + count - 1) % count,
        };
        self.set_line(&format!("{}{}", completing.stem, completing.candidates[chosen]));
        self.completing = Some(Completing { chosen: Some(chosen), ..completing });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_after(console: &mut Console, code: KeyCode) -> String {
        console.key(code.into());
        console.line().to_owned()
    }

    #[test]
    fn history_comes_back_to_what_was_being_typed() {
        let mut console = Console::default();
        for line in ["one", "two", "one"] {
            console.set_line(line);
            console.key(KeyCode::Enter.into());
        }
        console.set_line("thr");
        let keys = [KeyCode::Up, KeyCode::Up, KeyCode::Up, KeyCode::Down, KeyCode::Down];
        assert_eq!(
            keys.map(|key| line_after(&mut console, key)),
            ["one", "two", "two", "one", "thr"]
        );
    }

    #[test]
    fn completion_fills_in_what_is_shared_then_cycles() {
        let mut console = Console::default();
        console.set_line("break d");
        console.complete(vec!["DPOLL".into(), "DPUT".into()]);
        assert_eq!(console.line(), "break DP");
        let keys = [KeyCode::Tab, KeyCode::Tab, KeyCode::BackTab];
        assert_eq!(
            keys.map(|key| line_after(&mut console, key)),
            ["break DPOLL", "break DPUT", "break DPOLL"]
        );
    }
}
