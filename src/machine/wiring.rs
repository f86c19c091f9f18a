//! The Ace as the processor's bus: plain accesses inline, and everything else out of line.

use super::board::{Board, EMPTY_PORT, Slow};
use super::probes::{Findings, Instruction, Probes, Tables, mark};
use crate::z80::{Addr, Bus, TStates};

/// Unless `CAREFUL`, code is known to lie in memory that has no mirror and no waits.
pub(super) struct Wiring<'a, const CAREFUL: bool> {
    pub slow: Slow<'a>,
    /// The clock, as a bare number that can stay in a host register.
    pub t: u64,
    current: Instruction,
    listening: bool,
    /// A port read has nothing to do but look at the keys, provided that the speaker is low.
    ports_quiet: bool,
    /// The current instruction took a slow path, so it may have waited or raised a signal.
    pub disturbed: bool,
    /// The current instruction may have brought the stacks closer.
    pub stack_changed: bool,
    pub interrupts_changed: bool,
}

impl<'a, const CAREFUL: bool> Wiring<'a, CAREFUL> {
    #[inline(always)]
    pub fn new(board: &'a mut Board, probes: &'a mut Probes, listening: bool) -> Self {
        Wiring {
            t: board.io.now.0,
            current: Instruction::default(),
            listening,
            ports_quiet: !listening && probes.findings.keys.is_empty(),
            disturbed: false,
            stack_changed: false,
            interrupts_changed: false,
            slow: Slow::new(board, probes),
        }
    }

    #[inline(always)]
    pub fn finish(self) {
        self.slow.board.io.now = TStates(self.t);
    }

    #[inline(always)]
    pub fn is_marked(&self, at: Addr, mark: u8) -> bool {
        self.slow.tables.marks[at.index()] & mark != 0
    }

    /// Keeps `access` out of the hot code, and the registers out of memory on its account.
    #[inline(always)]
    fn slowly<T>(&mut self, access: impl FnOnce(&mut Slow, Instruction) -> T) -> T {
        #[cold]
        #[inline(never)]
        fn out_of_line<T>(
            board: &mut Board,
            tables: &Tables,
            findings: &mut Findings,
            by: Instruction,
            access: impl FnOnce(&mut Slow, Instruction) -> T,
        ) -> T {
            findings.irregularities += 1;
            access(&mut Slow { board, tables, findings }, by)
        }
        self.slow.board.io.now = TStates(self.t);
        let result = out_of_line(
            self.slow.board,
            self.slow.tables,
            self.slow.findings,
            self.current,
            access,
        );
        (self.t, self.disturbed) = (self.slow.board.io.now.0, true);
        result
    }

    #[inline(always)]
    fn code(&mut self, at: Addr, t_states: u8) -> u8 {
        let value = if CAREFUL && self.is_marked(at, mark::READ) {
            self.slowly(move |slow, _| slow.code(at))
        } else {
            self.slow.board.memory.bytes[at.index()]
        };
        self.idle(t_states);
        value
    }

    #[inline(always)]
    fn plain_pair(&self, at: Addr) -> u16 {
        let bytes = &self.slow.board.memory.bytes;
        u16::from_le_bytes([bytes[at.index()], bytes[at.index() + 1]])
    }
}

const ACCESS_TIME: TStates = TStates(3);

impl<const CAREFUL: bool> Bus for Wiring<'_, CAREFUL> {
    #[inline(always)]
    fn begin(&mut self, pc: Addr) {
        self.current = Instruction { pc, began: TStates(self.t) };
        (self.disturbed, self.stack_changed, self.interrupts_changed) = (false, false, false);
    }

    #[inline(always)]
    fn fetch(&mut self, at: Addr) -> u8 {
        self.code(at, 4)
    }

    #[inline(always)]
    fn operand(&mut self, at: Addr) -> u8 {
        self.code(at, 3)
    }

    #[inline(always)]
    fn operand_pair(&mut self, at: Addr) -> u16 {
        if CAREFUL {
            return u16::from_le_bytes([self.operand(at), self.operand(at + 1)]);
        }
        self.idle(6);
        self.plain_pair(at)
    }

    #[inline(always)]
    fn read(&mut self, at: Addr) -> u8 {
        let value = if self.is_marked(at, mark::READ) {
            self.slowly(move |slow, by| slow.read(at, by))
        } else {
            self.slow.board.memory.bytes[at.index()]
        };
        self.idle(3);
        value
    }

    #[inline(always)]
    fn read_pair(&mut self, at: Addr) -> u16 {
        if self.is_marked(at, mark::READ_PAIR) {
            return u16::from_le_bytes(self.slowly(move |slow, by| {
                [at, at + 1].map(|at| {
                    let value = slow.read(at, by);
                    slow.board.io.now += ACCESS_TIME;
                    value
                })
            }));
        }
        self.idle(6);
        self.plain_pair(at)
    }

    #[inline(always)]
    fn write(&mut self, at: Addr, value: u8) {
        if self.is_marked(at, mark::WRITE) {
            self.slowly(move |slow, by| slow.write(at, value, by));
        } else {
            self.slow.board.memory.bytes[at.index()] = value;
        }
        self.idle(3);
    }

    #[inline(always)]
    fn write_pair(&mut self, at: Addr, value: u16) {
        self.stack_changed = true;
        if self.is_marked(at, mark::WRITE_PAIR) {
            return self.slowly(move |slow, by| {
                for (at, byte) in [at, at + 1].into_iter().zip(value.to_le_bytes()) {
                    slow.write(at, byte, by);
                    slow.board.io.now += ACCESS_TIME;
                }
            });
        }
        let bytes = &mut self.slow.board.memory.bytes;
        [bytes[at.index()], bytes[at.index() + 1]] = value.to_le_bytes();
        self.idle(6);
    }

    #[inline(always)]
    fn input(&mut self, port: u16) -> u8 {
        let (io, listening) = (&self.slow.board.io, self.listening);
        let value = if port & 1 != 0 {
            EMPTY_PORT
        } else if self.ports_quiet && !io.speaker {
            !io.keys.seen_by(port)
        } else {
            self.slowly(move |slow, by| slow.input(port, listening, by))
        };
        self.idle(4);
        value
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        if port & 1 == 0 {
            self.slowly(move |slow, _| slow.output(value));
        }
        self.idle(4);
    }

    #[inline(always)]
    fn idle(&mut self, t_states: u8) {
        self.t = self.t.wrapping_add(t_states.into());
    }

    #[inline(always)]
    fn peek(&self, at: Addr) -> u8 {
        if CAREFUL {
            self.slow.board.memory.byte(at)
        } else {
            self.slow.board.memory.bytes[at.index()]
        }
    }

    #[inline(always)]
    fn refresh_count_used(&mut self) {
        self.slow.findings.irregularities += 1;
    }

    #[inline(always)]
    fn stack_moved(&mut self) {
        self.stack_changed = true;
    }

    #[inline(always)]
    fn interrupt_state_changed(&mut self) {
        self.interrupts_changed = true;
    }
}
