//! A word back into source that compiles to the same bytes.

mod cells;
mod structure;

use super::dictionary::FORTH;
use super::listing::Layout;
use super::{Ca, Cell, Dictionary, Forth, Kind, Listing, Runtime, Word, entry, sysvar};
use crate::machine::{Memory, charset};
use crate::z80::Addr;

/// Cells from here up read better as negative numbers than as addresses.
const FIRST_NEGATIVE: u16 = 0xF000;

impl Forth<'_> {
    /// The source of a word in RAM, in lines of about `width` characters. It gives the same bytes
    /// when compiled at the same address, on top of the same older words.
    pub fn decompile(&self, dictionary: &Dictionary, word: &Word, width: usize) -> Listing {
        let is_unfinished = self.is_defining() && word.end == self.here();
        let out = Layout::new(width);
        let mut decompiler = Decompiler { memory: self.memory, dictionary, word, out };
        decompiler.definition(is_unfinished);
        decompiler.out.listing
    }
}

struct Decompiler<'a> {
    memory: &'a Memory,
    dictionary: &'a Dictionary,
    word: &'a Word,
    out: Layout,
}

impl<'a> Decompiler<'a> {
    fn definition(&mut self, is_unfinished: bool) {
        let word = self.word;
        if self.memory.byte(sysvar::BASE) != 10 {
            self.out.put("DECIMAL", None);
        }
        if word.vocabulary != FORTH {
            self.out.put(&format!("{} DEFINITIONS", self.path_to(word.vocabulary)), None);
        }
        self.out.end_line();

        let (header, body) = self.header(is_unfinished).unwrap_or_else(|| self.header_by_hand());
        self.out.put(&header, Some(word.start));
        if charset::from_text(&word.name).is_err()
            || word.name.contains(|it: char| it == ' ' || it.is_ascii_lowercase())
        {
            self.out.note("this word's name cannot be typed".into());
        }
        self.out.depth = 1;
        let is_compiled = word.kind.has_thread() && !header.starts_with("CREATE");
        let data = if is_compiled { self.thread(is_unfinished) } else { body };
        self.data(data, word.end);
        if word.immediate && (word.kind != Kind::Compiler || !is_compiled) {
            self.out.put("IMMEDIATE", None);
        }
    }

    /// The phrase that makes the word, and the first byte that it does not account for.
    fn header(&self, is_unfinished: bool) -> Option<(String, Addr)> {
        let Word { name, kind, .. } = self.word;
        let pf = self.word.pf();
        let first = || self.number(self.memory.cell(pf));
        let (phrase, length) = match kind {
            Kind::Colon => (format!(": {name}"), 0),
            Kind::Create => (format!("CREATE {name}"), 0),
            Kind::Variable => (format!("{} VARIABLE {name}", first()), 2),
            Kind::Constant => (format!("{} CONSTANT {name}", first()), 2),
            Kind::Vocabulary => (format!("VOCABULARY {name}"), 5),
            Kind::Definer if is_unfinished || self.divider().is_some() => {
                (format!("DEFINER {name}"), 2)
            }
            Kind::Compiler => {
                let count = self.memory.byte(self.divider()?.at + 2);
                let count = if count == u8::MAX { u16::MAX } else { count.into() };
                (format!("{} COMPILER {name}", self.number(count)), 2)
            }
            Kind::Child => self.child_header()?,
            Kind::Definer | Kind::Code => return None,
        };
        (pf + length <= self.word.end).then_some((phrase, pf + length))
    }

    /// A child is written with its DEFINER word when that only stores its arguments.
    fn child_header(&self) -> Option<(String, u16)> {
        let definer = self.dictionary.definer_of(self.word).filter(|it| self.is_visible(it))?;
        let mut phrase = format!("{} {}", definer.name, self.word.name);
        let mut length = 0;
        for cell in definer.thread.iter().take_while(|cell| cell.runtime() != Some(Runtime::Does)) {
            let at = self.word.pf() + length;
            let (value, size) = match cell.ca {
                entry::COMMA => (self.memory.cell(at), 2),
                entry::C_COMMA => (self.memory.byte(at).into(), 1),
                _ if cell.runtime() == Some(Runtime::Comment) => continue,
                _ => return None,
            };
            phrase = format!("{} {phrase}", self.number(value));
            length += size;
        }
        Some((phrase, length))
    }

    /// CREATE, and then the code field put right.
    fn header_by_hand(&self) -> (String, Addr) {
        let word = self.word;
        let code = match self.dictionary.definer_of(word) {
            Some(definer)
                if self.is_visible(definer) && self.memory.cell(definer.pf()) == word.code.0 =>
            {
                format!("FIND {} 2+ @", definer.name)
            }
            _ if word.code == word.pf() => "HERE".into(),
            _ => self.number(word.code.0),
        };
        (format!("CREATE {} {code} HERE 2- !", word.name), word.pf())
    }

    /// The DOES> or RUNS> cell, if it and the pointer to it are as the ROM makes them.
    fn divider(&self) -> Option<&'a Cell> {
        let (runtime, name_offset, pointee) = match self.word.kind {
            Kind::Definer => (Runtime::Does, 2, 4),
            Kind::Compiler => (Runtime::Runs, 3, 5),
            _ => return None,
        };
        let cell = self.word.thread.iter().find(|cell| cell.runtime() == Some(runtime))?;
        let offset = cell.at + name_offset;
        let is_intact = offset + 1 + self.memory.cell(offset) == self.word.start
            && self.memory.cell(self.word.pf()) == (cell.at + pointee).0;
        is_intact.then_some(cell)
    }

    /// Bytes as `,` and `C,` phrases: cells if their count is even, unless they are machine code.
    fn data(&mut self, start: Addr, end: Addr) {
        let length = if start < end { end.since(start) } else { 0 };
        let as_cells = length % 2 == 0 && self.word.kind != Kind::Code;
        for offset in (0..length).step_by(if as_cells { 2 } else { 1 }) {
            let phrase = match as_cells {
                true => format!("{} ,", self.number(self.memory.cell(start + offset))),
                false => format!("{} C,", self.number(self.memory.byte(start + offset).into())),
            };
            self.out.put(&phrase, None);
        }
    }

    fn number(&self, value: u16) -> String {
        let signed = if value >= FIRST_NEGATIVE { i32::from(value as i16) } else { value.into() };
        self.unlike_any_word(signed.to_string())
    }

    /// Programs may name a word `1`, and a leading zero then tells the number from it.
    fn unlike_any_word(&self, mut number: String) -> String {
        while self.dictionary.named_up_to(&number, self.word.ca).next().is_some() {
            number.insert(usize::from(number.starts_with('-')), '0');
        }
        number
    }

    /// Whether its name alone found `other` while this word was compiled.
    fn is_visible(&self, other: &Word) -> bool {
        self.is_visible_in(other, self.word.vocabulary)
    }

    fn is_visible_in(&self, other: &Word, context: Ca) -> bool {
        self.dictionary.meaning(&other.name, context, self.word).is_some_and(|it| it.ca == other.ca)
    }

    /// The names that select a vocabulary from any other.
    fn path_to(&self, vocabulary: Ca) -> String {
        let lineage = self.dictionary.lineage(vocabulary);
        let mut names: Vec<_> = lineage.map(|ca| self.dictionary.name_of(ca)).collect();
        if names.len() > 1 {
            names.pop();
        }
        names.reverse();
        names.join(" ")
    }
}
