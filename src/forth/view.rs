//! The system variables, the data stack and the prompt.

use serde::{Deserialize, Serialize};

use super::{Ca, Dictionary, Word, entry, sysvar};
use crate::machine::{COLUMNS, Memory, ROWS, SCREEN, Service};
use crate::z80::{Addr, Registers};

/// Unused bytes between HERE and the bottom of the data stack.
pub const STACK_GAP: i32 = 12;
/// The ROM raises error 1 when the stacks are this close.
const LEAST_SEPARATION: i32 = 32;
const SCREEN_END: Addr = Addr(SCREEN.0 + (COLUMNS * ROWS) as u16);

const LONGEST_NAME: usize = 63;
const EDITOR_TAKES_KEYS: u8 = 0x01;
const ENTER_PRESSED: u8 = 0x20;
const DEFINITION_OPEN: u8 = 0x04;
const COMPILING: u8 = 0x40;
const QUESTION_CURSOR: u8 = 0xBF;
const CURSORS: [u8; 4] = [0x97, 0xC3, 0xC7, QUESTION_CURSOR];

/// Why the ROM is waiting for a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Prompt {
    Idle,
    UnknownWord,
    /// A word asked for input.
    Query,
    /// RETYPE, EDIT, or a string with no end.
    Retype,
}

#[derive(Clone, Copy)]
pub struct Forth<'a> {
    pub(super) memory: &'a Memory,
    pub(super) registers: &'a Registers,
    pub(super) service: Option<Service>,
}

impl<'a> Forth<'a> {
    pub fn new(memory: &'a Memory, registers: &'a Registers) -> Self {
        Forth { memory, registers, service: None }
    }

    /// Knowing of an interrupt in progress keeps its saved registers from passing for callers.
    pub fn during(self, service: Option<Service>) -> Self {
        Forth { service, ..self }
    }

    pub fn memory(&self) -> &'a Memory {
        self.memory
    }

    pub fn here(&self) -> Addr {
        self.pointer(sysvar::STKBOT)
    }

    /// False from power-on until the ROM has set up its variables.
    pub fn has_started(&self) -> bool {
        self.here() != Addr(0)
    }

    pub fn spare(&self) -> Addr {
        self.pointer(sysvar::SPARE)
    }

    pub fn ramtop(&self) -> u32 {
        self.pointer(sysvar::RAMTOP).as_limit()
    }

    pub fn frames(&self) -> u32 {
        let [low, high] = [sysvar::FRAMES, sysvar::FRAMES + 2].map(|at| self.memory.cell(at));
        u32::from(high) << 16 | u32::from(low)
    }

    /// Cells on the data stack; negative after an underflow.
    pub fn depth(&self) -> i32 {
        let bytes = i32::from(self.spare().0) - i32::from(self.here().0) - STACK_GAP;
        if self.has_started() { bytes.div_euclid(2) } else { 0 }
    }

    pub fn stack_bottom(&self) -> Addr {
        self.here() + STACK_GAP as u16
    }

    /// Bytes from HERE to RAMTOP, which the dictionary shares with both stacks.
    pub fn free(&self) -> u32 {
        self.ramtop().saturating_sub(self.here().0.into())
    }

    /// The data stack, bottom first.
    pub fn stack(&self) -> Vec<u16> {
        self.stack_top(usize::MAX)
    }

    /// At most `count` cells from the top of the data stack, bottom first.
    pub fn stack_top(&self, count: usize) -> Vec<u16> {
        let depth = self.depth().max(0) as usize;
        let cell = |index: usize| self.memory.cell(self.stack_bottom() + 2 * index as u16);
        (depth.saturating_sub(count)..depth).map(cell).collect()
    }

    /// Bytes between the two stacks; negative once they have collided.
    pub fn separation(&self) -> i32 {
        Addr(self.registers.sp).as_limit() as i32 - i32::from(self.spare().0)
    }

    /// How much closer the stacks must come for error 1.
    pub fn headroom(&self) -> i32 {
        self.separation() - LEAST_SEPARATION
    }

    pub fn is_compiling(&self) -> bool {
        self.memory.byte(sysvar::FLAGS) & COMPILING != 0
    }

    /// True from `:` to `;`, also between `[` and `]`.
    pub fn is_defining(&self) -> bool {
        self.memory.byte(sysvar::FLAGS) & DEFINITION_OPEN != 0
    }

    /// `None` while FORTH runs.
    pub fn prompt(&self) -> Option<Prompt> {
        let status = self.memory.byte(sysvar::STATIN) & (EDITOR_TAKES_KEYS | ENTER_PRESSED);
        let cursor = self.pointer(sysvar::CURSOR);
        if status != EDITOR_TAKES_KEYS || !(SCREEN..SCREEN_END).contains(&cursor) {
            return None;
        }
        let bottom = self.return_stack_bottom()?;
        Some(if self.pointer(bottom) == entry::IDLE_IP {
            Prompt::Idle
        } else if self.pointer(bottom - 2) == entry::UNKNOWN_WORD_IP {
            Prompt::UnknownWord
        } else if self.memory.byte(cursor) == QUESTION_CURSOR {
            Prompt::Retype
        } else {
            Prompt::Query
        })
    }

    /// Whether the prompt waits at an unknown word with a definition open.
    pub fn is_stuck_in_definition(&self) -> bool {
        self.is_defining() && self.prompt() == Some(Prompt::UnknownWord)
    }

    /// Whether LIST has filled the screen and waits for any key.
    pub fn is_pausing_list(&self) -> bool {
        entry::LIST_PAUSE.contains(&Addr(self.registers.pc))
    }

    /// What is in the input buffer, without the cursor or outer blanks.
    pub fn input_text(&self) -> Vec<u8> {
        let cursor = self.pointer(sysvar::CURSOR);
        let start = self.pointer(sysvar::L_HALF).max(SCREEN);
        let text: Vec<u8> = (start.0..SCREEN_END.0)
            .map(|at| (Addr(at), self.memory.byte(Addr(at))))
            .filter(|(at, code)| *at != cursor || !CURSORS.contains(code))
            .map(|(_, code)| if code == 0 { b' ' } else { code })
            .collect();
        text.trim_ascii().to_vec()
    }

    /// The newest word of the vocabulary that gets new words, without its thread.
    pub fn newest_word(&self) -> Option<Word> {
        let current = self.pointer(sysvar::CURRENT);
        let word = Word::header_at(self.memory, Ca(self.pointer(current) + 1))?;
        Some(Word { end: self.here().max(word.ca.0), vocabulary: Ca(current - 2), ..word })
    }

    /// The words made after `older`, newest first, if the links lead straight back to it.
    pub fn words_after(&self, older: Ca) -> Option<Vec<Word>> {
        let (mut words, mut word) = (Vec::new(), self.newest_word()?);
        while word.ca != older {
            let previous = Ca(self.pointer(word.ca.0 - 3) + 1);
            let previous = Word::header_at(self.memory, previous).filter(|it| it.ca < word.ca)?;
            words.push(std::mem::replace(&mut word, previous));
        }
        Some(words)
    }

    /// As [`Dictionary::name_of`], but with no walk for a word that has a header.
    pub fn name_of(&self, ca: Ca) -> String {
        let header_of = |ca: Ca| Word::header_at(self.memory, ca).map(|word| word.name);
        let compiler = || {
            // A RUNS> part leads back to the first letter of its COMPILER word's name.
            let name = ca.0 - 1 + self.memory.cell(ca.0 - 2);
            let last = self.memory.span(name, LONGEST_NAME).position(|code| code >= 0x80)?;
            header_of(Ca(name + last as u16 + 6))
        };
        let is_runs_part = self.pointer(ca.0) == entry::code::RUNS;
        let name = if is_runs_part { compiler() } else { header_of(ca) };
        name.unwrap_or_else(|| Dictionary::default().name_of(ca))
    }

    pub fn dictionary(&self) -> Dictionary {
        Dictionary::read(self.memory)
    }

    /// Where the interpreter's outermost IP is. That is just below RAMTOP, unless a program has
    /// moved RAMTOP and has not yet run QUIT.
    pub(super) fn return_stack_bottom(&self) -> Option<Addr> {
        let sp = Addr(self.registers.sp).as_limit();
        let below_ramtop = self.ramtop().checked_sub(2).filter(|&at| at >= sp);
        let upwards = (sp..self.memory.ram().end() as u32).step_by(2);
        let mut places = below_ramtop.into_iter().chain(upwards).map(|at| Addr(at as u16));
        places.find(|&at| matches!(self.pointer(at), entry::IDLE_IP | entry::INTERPRETING_IP))
    }

    pub(super) fn pointer(&self, at: Addr) -> Addr {
        Addr(self.memory.cell(at))
    }
}
