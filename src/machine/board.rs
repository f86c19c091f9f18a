//! Everything around the processor, and the rare accesses that need more than an array lookup.

use super::clock::{self, is_contended};
use super::probes::{Access, Findings, Instruction, Probes, Signals, Tables, mark};
use super::{CHARACTER_RAM, Deck, Keys, Memory, unmirror};
use crate::z80::{Addr, TStates};

pub(super) const EMPTY_PORT: u8 = 0xFF;
const EAR: u8 = 0x20;
const MIC: u8 = 0x08;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Io {
    pub now: TStates,
    pub frame_start: TStates,
    pub wait_states: bool,
    pub keys: Keys,
    pub deck: Deck,
    pub mic: bool,
    pub speaker: bool,
    pub speaker_moves: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Board {
    pub memory: Memory,
    pub io: Io,
}

/// The slow side of the bus. `board.io.now` is the instant of the access, and moves on by any wait.
pub(super) struct Slow<'a> {
    pub board: &'a mut Board,
    pub tables: &'a Tables,
    pub findings: &'a mut Findings,
}

impl<'a> Slow<'a> {
    #[inline(always)]
    pub fn new(board: &'a mut Board, probes: &'a mut Probes) -> Self {
        Slow { board, tables: &probes.tables, findings: &mut probes.findings }
    }

    /// A byte of an instruction, which no read probe reports.
    #[inline]
    pub fn code(&mut self, at: Addr) -> u8 {
        self.wait_for(at);
        let write_only = unmirror(at).0 & !0x3FF == CHARACTER_RAM.0;
        if write_only { 0xFF } else { self.board.memory.byte(at) }
    }

    #[inline]
    pub fn read(&mut self, at: Addr, by: Instruction) -> u8 {
        if self.tables.marks[at.index()] & mark::REPORT_READ != 0 {
            self.report(Access { at: unmirror(at), overwrote: None }, by);
        }
        self.code(at)
    }

    #[inline]
    pub fn write(&mut self, at: Addr, value: u8, by: Instruction) {
        if self.tables.marks[at.index()] & mark::REPORT_WRITE != 0 {
            let (at, old) = (unmirror(at), self.board.memory.byte(at));
            if old != value || self.findings.even_if_unchanged.contains(&at) {
                self.report(Access { at, overwrote: Some(old) }, by);
            }
        }
        self.wait_for(at);
        self.board.memory.store(at, value);
    }

    /// An even port. `listening` says that interrupts are off, outside the interrupt's handler.
    #[inline]
    pub fn input(&mut self, port: u16, listening: bool, by: Instruction) -> u8 {
        if self.findings.keys.seen_by(port) != 0 {
            self.signal(Signals::KEY_READ);
            self.findings.culprit = by;
        }
        self.move_speaker(false);
        let io = &mut self.board.io;
        let ear_low = listening && !io.deck.listen(io.now);
        !(io.keys.seen_by(port) | if ear_low { EAR } else { 0 })
    }

    /// An even port.
    #[inline]
    pub fn output(&mut self, value: u8) {
        self.move_speaker(true);
        if self.board.io.mic != (value & MIC != 0) {
            self.board.io.mic ^= true;
            self.signal(Signals::MIC);
        }
    }

    #[inline]
    pub fn signal(&mut self, signal: Signals) {
        self.findings.signals |= signal & self.findings.wanted;
    }

    #[inline]
    fn move_speaker(&mut self, level: bool) {
        let io = &mut self.board.io;
        if io.speaker != level {
            io.speaker = level;
            io.speaker_moves += 1;
            self.signal(Signals::SPEAKER);
        }
    }

    #[inline]
    fn wait_for(&mut self, at: Addr) {
        let io = &mut self.board.io;
        if io.wait_states && is_contended(at) {
            io.now += clock::wait(io.now - io.frame_start);
        }
    }

    #[cold]
    fn report(&mut self, access: Access, by: Instruction) {
        self.findings.accesses.push(access);
        self.findings.culprit = by;
        self.signal(Signals::ACCESS);
    }
}
