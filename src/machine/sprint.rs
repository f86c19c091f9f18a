//! The fast loop: runs while nothing needs care, with the registers in locals.

use std::ops::ControlFlow;

use super::board::Board;
use super::probes::{HOOK, Probes, Sentinel, mark, plan};
use super::sequences::{AT_HOOK, PATTERNS, Step, TAKEN};
use super::wiring::Wiring;
use crate::z80::{Code, Cpu, Registers, TStates};

/// What to leave early.
#[derive(PartialEq)]
pub(super) enum Exit {
    Sequence,
    Sprint,
}

pub(super) type Flow = ControlFlow<Exit>;

/// No sequence takes longer, so one that starts this far from the limit cannot overshoot it.
const LONGEST_SEQUENCE: u64 = {
    const SLOWEST_INSTRUCTION: u64 = 23;
    let (mut most, mut index) = (0, 0);
    while index < PATTERNS.len() {
        if PATTERNS[index].len() > most {
            most = PATTERNS[index].len();
        }
        index += 1;
    }
    most as u64 * SLOWEST_INSTRUCTION
};

pub(super) struct Sprint<'a, S> {
    cpu: Cpu<'a, Wiring<'a, false>>,
    sentinel: S,
    last_sequence_start: u64,
}

/// Runs to the first boundary at or after `limit`, or to any earlier one that might need attention.
/// No interrupt may be due before `limit`.
#[inline(never)]
pub(super) fn sprint<S: Sentinel>(
    registers: &mut Registers,
    board: &mut Board,
    probes: &mut Probes,
    sentinel: S,
    limit: TStates,
    listening: bool,
) {
    let cpu = Cpu::new(registers, Wiring::new(board, probes, listening));
    let mut sprint =
        Sprint { cpu, sentinel, last_sequence_start: limit.0.saturating_sub(LONGEST_SEQUENCE) };
    loop {
        let pc = sprint.cpu.pc();
        let mut how = sprint.cpu.bus.slow.probes.tables.plan[pc.index()];
        if sprint.cpu.bus.t >= sprint.last_sequence_start {
            std::hint::cold_path();
            if sprint.cpu.bus.t >= limit.0 || how == plan::CAREFUL || pc == HOOK {
                break;
            }
            how = plan::PLAIN;
        }
        let flow = if how == plan::PLAIN { sprint.plain() } else { sprint.sequence(how) };
        if flow == Flow::Break(Exit::Sprint) {
            break;
        }
    }
    sprint.cpu.finish().finish();
}

impl<S: Sentinel> Sprint<'_, S> {
    #[inline(always)]
    fn plain(&mut self) -> Flow {
        seq_macro::seq!(OPCODE in 0..=255 {
            match self.cpu.bus.slow.board.memory.bytes[self.cpu.pc().index()] {
                #(OPCODE => self.instruction::<OPCODE>(),)*
            }
        })
    }

    #[inline(always)]
    fn instruction<const CODE: Code>(&mut self) -> Flow {
        self.cpu.execute::<CODE>();
        self.review()
    }

    #[inline(always)]
    fn review(&self) -> Flow {
        let bus = &self.cpu.bus;
        let alarmed = || self.sentinel.stack_alarm(self.cpu.sp(), &bus.slow.board.memory);
        if bus.disturbed {
            let signalled = !bus.slow.probes.findings.signals.is_empty();
            let stop = signalled || bus.interrupts_changed || alarmed();
            return Flow::Break(if stop { Exit::Sprint } else { Exit::Sequence });
        }
        if bus.interrupts_changed || bus.stack_changed && alarmed() {
            std::hint::cold_path();
            return Flow::Break(Exit::Sprint);
        }
        Flow::Continue(())
    }

    /// One instruction of a sequence.
    #[inline(always)]
    pub(super) fn fused<const CODE: Code, const STEP: Step>(&mut self) -> Flow {
        let bus = &self.cpu.bus;
        if STEP & AT_HOOK != 0
            && (bus.is_marked(self.cpu.de(), mark::HOOKED)
                || self.sentinel.hook_alarm(self.cpu.de(), &bus.slow.board.memory))
        {
            std::hint::cold_path();
            return Flow::Break(Exit::Sprint);
        }
        self.instruction::<CODE>()?;
        if self.cpu.jumped == (STEP & TAKEN != 0) {
            Flow::Continue(())
        } else {
            Flow::Break(Exit::Sequence)
        }
    }

    #[inline(always)]
    pub(super) fn once(&mut self, sequence: impl Fn(&mut Self) -> Flow) -> Flow {
        sequence(self)
    }

    /// For a sequence that writes nothing. If it leads back to the very same registers, so will
    /// every pass until the limit, and only the clock and R need to move.
    #[inline(always)]
    pub(super) fn idling(&mut self, sequence: impl Fn(&mut Self) -> Flow) -> Flow {
        let (before, began, refreshes) = (self.cpu.busy(), self.cpu.bus.t, self.cpu.refreshes);
        sequence(self)?;
        if self.cpu.busy() == before {
            let (time, refreshes) =
                (self.cpu.bus.t - began, self.cpu.refreshes.wrapping_sub(refreshes));
            let passes =
                (self.last_sequence_start + LONGEST_SEQUENCE).saturating_sub(self.cpu.bus.t) / time;
            self.cpu.bus.t += passes * time;
            self.cpu.refreshes =
                self.cpu.refreshes.wrapping_add(refreshes.wrapping_mul(passes as u8));
        }
        Flow::Continue(())
    }
}
