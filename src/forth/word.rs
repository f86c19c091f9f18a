//! One dictionary entry.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::dictionary::FORTH;
use super::entry::code;
use super::{Cell, Runtime, sysvar, thread};
use crate::machine::{Memory, ROM_SIZE, charset};
use crate::z80::Addr;

const NAME_LENGTH: u8 = 0x3F;
const IMMEDIATE: u8 = 0x40;
const LAST_LETTER: u8 = 0x80;
const Z80_CALL: u8 = 0xCD;

/// A compilation address: where a word's code field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ca(pub Addr);

impl Ca {
    pub fn pf(self) -> Addr {
        self.0 + 2
    }

    pub fn is_in_rom(self) -> bool {
        self.0.index() < ROM_SIZE
    }
}

impl fmt::Display for Ca {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Colon,
    Create,
    Variable,
    Constant,
    Vocabulary,
    Definer,
    Compiler,
    /// Made by a DEFINER word.
    Child,
    /// Machine code.
    Code,
}

impl Kind {
    fn of(memory: &Memory, code_field: Addr) -> Kind {
        let follows_does = memory.is_ram(code_field)
            && memory.byte(code_field) == Z80_CALL
            && memory.cell(code_field + 1) == code::VARIABLE.0;
        match code_field {
            code::COLON => Kind::Colon,
            code::CREATE => Kind::Create,
            code::VARIABLE => Kind::Variable,
            code::CONSTANT => Kind::Constant,
            code::VOCABULARY => Kind::Vocabulary,
            code::DEFINER => Kind::Definer,
            code::COMPILER => Kind::Compiler,
            _ if follows_does => Kind::Child,
            _ => Kind::Code,
        }
    }

    pub fn holds_data(self) -> bool {
        matches!(self, Kind::Variable | Kind::Constant | Kind::Create | Kind::Child)
    }

    pub fn has_thread(self) -> bool {
        matches!(self, Kind::Colon | Kind::Definer | Kind::Compiler)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub name: String,
    pub ca: Ca,
    /// The first letter of the name.
    pub start: Addr,
    /// One past the last byte. A ROM word is taken to end with its code field.
    pub end: Addr,
    pub kind: Kind,
    pub immediate: bool,
    /// What the code field holds.
    pub code: Addr,
    /// The vocabulary that holds it.
    pub vocabulary: Ca,
    /// The compiled cells in address order. Empty for data and for ROM words.
    pub thread: Vec<Cell>,
}

/// What a link can point at.
pub(super) enum Entry {
    Word(Word),
    /// A link with no word, which joins a vocabulary to its parent.
    Connector,
    Garbage,
}

impl Entry {
    /// Reads the header whose name-length byte is at `link`.
    pub(super) fn read(memory: &Memory, link: Addr, vocabulary: Ca) -> Entry {
        let flags = memory.byte(link);
        let length = u16::from(flags & NAME_LENGTH);
        let ca = Ca(link + 1);
        let name_end = link - if ca.is_in_rom() { 2 } else { 4 };
        let start = name_end - length;
        let fits = start < link && link < ca.pf();
        let is_placed = link.index() < ROM_SIZE || memory.is_ram(link) && link > sysvar::BASE;
        if !is_placed || flags & LAST_LETTER != 0 {
            return Entry::Garbage;
        }
        if length == 0 {
            return Entry::Connector;
        }
        if !fits || memory.byte(name_end - 1) & LAST_LETTER == 0 {
            return Entry::Garbage;
        }
        let letters = memory.span(start, length.into());
        let code = Addr(memory.cell(ca.0));
        Entry::Word(Word {
            name: letters.map(|letter| charset::to_char(letter & !LAST_LETTER)).collect(),
            ca,
            start,
            end: ca.pf(),
            kind: Kind::of(memory, code),
            immediate: flags & IMMEDIATE != 0,
            code,
            vocabulary,
            thread: Vec::new(),
        })
    }
}

impl Word {
    /// The word at `ca` as far as its header tells, with no walk of the dictionary.
    pub fn header_at(memory: &Memory, ca: Ca) -> Option<Word> {
        match Entry::read(memory, ca.0 - 1, FORTH) {
            Entry::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn pf(&self) -> Addr {
        self.ca.pf()
    }

    pub fn bytes(&self) -> u16 {
        self.end.since(self.start)
    }

    pub fn is_in_rom(&self) -> bool {
        self.ca.is_in_rom()
    }

    pub fn contains(&self, at: Addr) -> bool {
        (self.start..self.end).contains(&at)
    }

    /// The compilation addresses that run it: its own, and that of a COMPILER word's RUNS> part.
    pub fn entries(&self) -> impl Iterator<Item = Ca> {
        let runs = self.thread.iter().filter(|cell| cell.runtime() == Some(Runtime::Runs));
        std::iter::once(self.ca).chain(runs.map(|cell| Ca(cell.end() - 2)))
    }

    /// Where the first thread cell is, or would be.
    pub fn thread_start(&self) -> Addr {
        if self.kind == Kind::Colon { self.pf() } else { self.pf() + 2 }
    }

    /// One past the header and the thread; what follows is data.
    pub fn code_end(&self) -> Addr {
        self.thread.last().map_or(self.pf().min(self.end), Cell::end)
    }

    /// The thread cell that holds this byte, operands included.
    pub fn cell_containing(&self, at: Addr) -> Option<&Cell> {
        let index = self.thread.partition_point(|cell| cell.end() <= at);
        self.thread.get(index).filter(|cell| cell.at <= at)
    }

    pub(super) fn read_body(&mut self, memory: &Memory, end: Addr) {
        self.end = end.max(self.ca.0);
        if self.kind.has_thread() && self.thread_start() > self.ca.0 {
            self.thread = thread::decode(memory, self.thread_start(), self.end);
        }
    }
}
