//! Compiled threads: compilation addresses, some of them followed by operands.

use super::entry::code;
use super::{Ca, Float};
use crate::machine::Memory;
use crate::z80::Addr;

/// An operand count that means "a length cell, then that many bytes".
const COUNTED: u8 = 0xFF;

/// The headerless ROM words that the compiler lays down. Each value is its compilation address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Runtime {
    Semicolon = 0x04B6,
    Zero = 0x0688,
    Literal = 0x1011,
    Ascii = 0x104B,
    Float = 0x1064,
    Does = 0x10E8,
    Runs = 0x1140,
    Else = 0x1271,
    Repeat = 0x1276,
    If = 0x1283,
    While = 0x1288,
    Until = 0x128D,
    Begin = 0x129F,
    Then = 0x12A4,
    Do = 0x1323,
    Loop = 0x1332,
    PlusLoop = 0x133C,
    Comment = 0x1379,
    Print = 0x1396,
    /// Machine code follows.
    EndForth = 0x1A0E,
}

impl Runtime {
    #[rustfmt::skip]
    const SPELLINGS: [(Runtime, &'static str); 20] = {
        use Runtime::*;
        [
            (Semicolon, ";"), (Zero, "0"), (Literal, "LITERAL"), (Ascii, "ASCII"),
            (Float, "FLITERAL"), (Does, "DOES>"), (Runs, "RUNS>"), (Else, "ELSE"),
            (Repeat, "REPEAT"), (If, "IF"), (While, "WHILE"), (Until, "UNTIL"), (Begin, "BEGIN"),
            (Then, "THEN"), (Do, "DO"), (Loop, "LOOP"), (PlusLoop, "+LOOP"), (Comment, "COMMENT"),
            (Print, ".\""), (EndForth, "END-FORTH"),
        ]
    };

    pub fn at(ca: Ca) -> Option<Runtime> {
        Self::SPELLINGS.iter().map(|&(runtime, _)| runtime).find(|runtime| runtime.ca() == ca)
    }

    pub const fn ca(self) -> Ca {
        Ca(Addr(self as u16))
    }

    /// Whether it only marks a place. Branches land just past these, so the code that follows one
    /// can run without it.
    pub fn is_marker(self) -> bool {
        matches!(self, Runtime::Begin | Runtime::Else | Runtime::Then | Runtime::Comment)
    }

    /// For a control structure, the word that compiles it.
    pub fn spelling(self) -> &'static str {
        Self::SPELLINGS.iter().find(|&&(runtime, _)| runtime == self).map_or("", |&(_, text)| text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    None,
    Number(u16),
    Character(u8),
    Float(Float),
    /// Where a branch goes.
    Target(Addr),
    /// A length cell, then that many bytes.
    Counted,
    /// Bytes that only the word itself understands.
    Opaque,
}

/// One step of a thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub at: Addr,
    pub ca: Ca,
    pub operand: Operand,
    /// In bytes, operands included.
    pub size: u16,
}

impl Cell {
    pub fn end(&self) -> Addr {
        self.at + self.size
    }

    pub fn runtime(&self) -> Option<Runtime> {
        Runtime::at(self.ca)
    }

    pub fn read(memory: &Memory, at: Addr) -> Cell {
        use Runtime::*;
        let ca = Ca(Addr(memory.cell(at)));
        let first = memory.cell(at + 2);
        let counted = (Operand::Counted, first.saturating_add(2));
        let (operand, length) = match Runtime::at(ca) {
            Some(Literal) => (Operand::Number(first), 2),
            Some(Ascii) => (Operand::Character(first as u8), 1),
            Some(Float) => {
                (Operand::Float(super::Float { low: first, high: memory.cell(at + 4) }), 4)
            }
            Some(Else | Repeat | If | While | Until | Loop | PlusLoop) => {
                (Operand::Target(at + 3 + first), 2)
            }
            Some(Comment | Print) => counted,
            Some(Does | Runs) => (Operand::Opaque, 5),
            None if !ca.is_in_rom() && memory.cell(ca.0) == code::RUNS.0 => {
                match memory.byte(ca.0 - 3) {
                    0 => (Operand::None, 0),
                    COUNTED => counted,
                    count => (Operand::Opaque, count.into()),
                }
            }
            _ => (Operand::None, 0),
        };
        Cell { at, ca, operand, size: length.saturating_add(2) }
    }
}

/// The cells from `start` to the one that ends the thread, or to the last that fits before `end`.
pub(super) fn decode(memory: &Memory, start: Addr, end: Addr) -> Vec<Cell> {
    let mut cells = Vec::new();
    let mut at = start;
    while at < end {
        let cell = Cell::read(memory, at);
        if cell.size > end.since(at) {
            break;
        }
        cells.push(cell);
        if matches!(cell.runtime(), Some(Runtime::Semicolon | Runtime::EndForth)) {
            break;
        }
        at = cell.end();
    }
    cells
}
