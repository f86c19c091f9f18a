//! A thread's cells as words, numbers, strings and control structures.

use super::{Decompiler, structure};
use crate::forth::{Cell, Kind, Operand, Runtime, Word};
use crate::machine::charset;
use crate::z80::Addr;

impl Decompiler<'_> {
    /// Writes the thread and its `;`, and returns where the bytes after it start.
    pub(super) fn thread(&mut self, is_unfinished: bool) -> Addr {
        let word = self.word;
        let structures =
            || word.thread.iter().filter_map(Cell::runtime).filter(|&it| shape(it).is_some());
        let is_nested = structure::is_well_nested(&word.thread)
            && structures().all(|runtime| self.means_rom_word(runtime.spelling()));
        if structures().next().is_some() {
            self.out.end_line();
        }
        let divider = self.divider().map(|cell| cell.at);
        for cell in &word.thread {
            let is_plain = |runtime| match runtime {
                Runtime::Does | Runtime::Runs => divider == Some(cell.at),
                _ => is_nested,
            };
            match cell.runtime().and_then(|runtime| Some((runtime, shape(runtime)?))) {
                Some((runtime, shape)) if is_plain(runtime) => self.structure(cell, runtime, shape),
                Some(_) => self.raw(cell, "its branches are not the ROM compiler's".into()),
                None => self.cell(cell),
            }
        }
        let end = word.code_end().max(word.thread_start());
        if word.thread.last().is_some_and(|cell| cell.runtime() == Some(Runtime::Semicolon)) {
            return end;
        }
        if is_unfinished {
            self.out.note("this definition is unfinished".into());
            return word.end;
        }
        self.out.note(format!("the thread stops at {end} with no ;"));
        self.out.put("; -2 ALLOT", None);
        end
    }

    fn structure(&mut self, cell: &Cell, runtime: Runtime, (closes, opens): (bool, bool)) {
        if closes || runtime == Runtime::Begin {
            self.out.end_line();
        }
        self.out.depth -= usize::from(closes);
        self.out.put(runtime.spelling(), Some(cell.at));
        self.out.depth += usize::from(opens);
        let ends_word = self.word.code_end() == cell.end() + 2;
        if !ends_word {
            self.out.end_line();
        }
    }

    fn cell(&mut self, cell: &Cell) {
        let text = match (cell.runtime(), cell.operand) {
            (None, _) => return self.call(cell),
            (Some(Runtime::Semicolon), _) => Some(";".into()),
            (_, Operand::Number(value)) => Some(self.number(value)),
            (_, Operand::Character(code @ b'!'..=0x7F)) if self.means_rom_word("ASCII") => {
                Some(format!("ASCII {}", charset::to_char(code)))
            }
            (_, Operand::Float(float)) if float.is_normal() => {
                Some(self.unlike_any_word(float.to_string()))
            }
            (Some(Runtime::Print), _) => self.quoted(cell, ".\"", b'"'),
            (Some(Runtime::Comment), _) => self.quoted(cell, "(", b')'),
            _ => None,
        };
        match text {
            Some(text) => self.out.put(&text, Some(cell.at)),
            None => self.raw(cell, self.describe_untypeable(cell)),
        }
        if cell.runtime() == Some(Runtime::Comment) {
            self.out.end_line();
        }
    }

    fn text_of(&self, cell: &Cell) -> Vec<u8> {
        self.memory.span(cell.at + 4, usize::from(cell.size).saturating_sub(4)).collect()
    }

    fn quoted(&self, cell: &Cell, opener: &str, closer: u8) -> Option<String> {
        let codes = self.text_of(cell);
        let is_typeable = |&code: &u8| (b' '..=0x7F).contains(&code) && code != closer;
        (!codes.is_empty() && codes.iter().all(is_typeable) && self.means_rom_word(opener))
            .then(|| format!("{opener} {}{}", charset::to_text(&codes), char::from(closer)))
    }

    fn describe_untypeable(&self, cell: &Cell) -> String {
        let name = self.dictionary.name_of(cell.ca);
        match cell.operand {
            Operand::Counted => {
                format!("{} is {name} with: {}", cell.ca.0.0, charset::to_text(&self.text_of(cell)))
            }
            _ => format!("{} is {name}", cell.ca.0.0),
        }
    }

    fn call(&mut self, cell: &Cell) {
        let number = cell.ca.0.0;
        let Some(callee) = self.dictionary.referent(cell.ca) else {
            return self.raw(cell, format!("{number} is not a word"));
        };
        let name = &callee.name;
        let is_in_reach = self.is_visible(callee);
        if !is_in_reach && !self.is_visible_in(callee, callee.vocabulary) {
            let which = if callee.ca > self.word.ca { "the later word" } else { "an older" };
            return self.raw(cell, format!("{number} is {which} {name}"));
        }
        let (phrase, is_raw) = if self.compiles_by_name(cell, callee) {
            (name.clone(), false)
        } else if callee.ca == cell.ca {
            (format!("[ FIND {name} ,"), true)
        } else if self.memory.cell(callee.pf()) == number {
            (format!("[ FIND {name} 2+ @ ,"), true)
        } else {
            return self.raw(cell, format!("{number} is the RUNS> part of {name}"));
        };
        self.select(callee, is_in_reach);
        self.out.put(&phrase, Some(cell.at));
        if is_raw {
            self.operands(cell);
        }
        self.select(self.word, is_in_reach);
    }

    /// A COMPILER word's name gives its cell only if it does nothing else while compiling.
    fn compiles_by_name(&self, cell: &Cell, callee: &Word) -> bool {
        if callee.ca == cell.ca {
            let is_inert =
                !callee.immediate || callee.ca == self.word.ca && callee.kind != Kind::Compiler;
            return is_inert && callee.name != "\\";
        }
        let first = callee.thread.iter().find(|it| it.runtime() != Some(Runtime::Comment));
        cell.size == 2 && first.is_some_and(|first| first.end() == cell.ca.pf())
    }

    /// Switches to the vocabulary that holds `word`.
    fn select(&mut self, word: &Word, is_in_reach: bool) {
        if !is_in_reach {
            self.out.put(&format!("[ {} ]", self.path_to(word.vocabulary)), None);
        }
    }

    fn raw(&mut self, cell: &Cell, note: String) {
        self.out.put(&format!("[ {} ,", self.number(cell.ca.0.0)), Some(cell.at));
        self.operands(cell);
        self.out.note(note);
    }

    fn operands(&mut self, cell: &Cell) {
        let operand = if cell.operand == Operand::Counted { cell.at + 4 } else { cell.end() };
        self.data(cell.at + 2, operand);
        self.data(operand, cell.end());
        self.out.put("]", None);
        self.out.listing.raw_cells += 1;
    }

    fn means_rom_word(&self, name: &str) -> bool {
        self.dictionary.meaning(name, self.word.vocabulary, self.word).is_none_or(Word::is_in_rom)
    }
}

/// For a structure word: whether it closes an indented block, and whether it opens one.
fn shape(runtime: Runtime) -> Option<(bool, bool)> {
    use Runtime::*;
    match runtime {
        If | Begin | Do => Some((false, true)),
        Else | While | Does | Runs => Some((true, true)),
        Then | Until | Repeat | Loop | PlusLoop => Some((true, false)),
        _ => None,
    }
}
