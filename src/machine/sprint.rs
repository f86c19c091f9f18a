//! The fast loop: runs while nothing needs care, with the registers in locals.

use std::ops::ControlFlow;

use super::probes::{Probes, mark, plan};
use super::sequences::{AT_HOOK, PATTERNS, Step, TAKEN};
use super::wiring::Wiring;
use super::{Alarms, HOOK, Machine, ROM_SIZE};
use crate::z80::{Code, Cpu, TStates};

/// What to leave early.
#[derive(PartialEq)]
pub(super) enum Exit {
    Sequence,
    Leg,
    Sprint,
}

pub(super) type Flow = ControlFlow<Exit>;

const DJNZ: Code = 0x10;
const LDIR: Code = 0xEDB0;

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

pub(super) struct Sprint<'a> {
    cpu: Cpu<'a, Wiring<'a, false>>,
    alarms: Alarms,
    limit: u64,
    last_sequence_start: u64,
}

/// Runs to the first boundary at or after `limit`, or to any earlier one that might need attention.
/// No interrupt may be due before `limit`.
pub(super) fn sprint(machine: &mut Machine, probes: &mut Probes, alarms: &Alarms, limit: TStates) {
    loop {
        let leg = if machine.pc().index() < ROM_SIZE { leg::<true> } else { leg::<false> };
        if leg(machine, probes, alarms, limit.0) == Exit::Sprint {
            return;
        }
    }
}

/// Runs while PC stays in ROM, or in RAM. Only ROM has sequences, and without their demand for host
/// registers the loop for RAM is half as fast again.
#[inline(never)]
fn leg<const IN_ROM: bool>(
    machine: &mut Machine,
    probes: &mut Probes,
    alarms: &Alarms,
    limit: u64,
) -> Exit {
    let listening = machine.is_listening();
    let cpu = Cpu::new(&mut machine.registers, Wiring::new(&mut machine.board, probes, listening));
    let mut sprint = Sprint {
        cpu,
        alarms: *alarms,
        limit,
        last_sequence_start: limit.saturating_sub(LONGEST_SEQUENCE),
    };
    let exit = loop {
        let (pc, bus) = (sprint.cpu.pc(), &sprint.cpu.bus);
        let opcode = || u16::from(bus.slow.board.memory.bytes[pc.index()]);
        let planned = bus.slow.tables.plan[pc.index()];
        let mut how = if IN_ROM { planned } else { opcode() };
        if bus.t >= if IN_ROM { sprint.last_sequence_start } else { limit } {
            std::hint::cold_path();
            if bus.t >= limit || planned == plan::CAREFUL || pc == HOOK {
                break Exit::Sprint;
            }
            how = opcode();
        }
        if !IN_ROM && planned != plan::RAM {
            std::hint::cold_path();
            break if planned == plan::CAREFUL { Exit::Sprint } else { Exit::Leg };
        }
        if let Flow::Break(exit @ (Exit::Leg | Exit::Sprint)) = sprint.dispatch::<IN_ROM>(how) {
            break exit;
        }
    };
    sprint.cpu.load_latches();
    if !IN_ROM {
        sprint.cpu.load_sp();
    }
    sprint.cpu.finish().finish();
    exit
}

impl Sprint<'_> {
    #[inline(always)]
    pub(super) fn plain<const CODE: Code>(&mut self) -> Flow {
        self.cpu.load_latches();
        let (start, began, refreshes) = (self.cpu.pc(), self.cpu.bus.t, self.cpu.refreshes);
        self.cpu.execute::<CODE>();
        self.cpu.store_latches();
        // A delay loop: all passes but the last can be skipped.
        if CODE == DJNZ && self.cpu.pc() == start {
            let passes = self.skip_passes_like(began, refreshes, u64::from(self.cpu.b() - 1));
            self.cpu.set_b(self.cpu.b() - passes as u8);
        }
        self.review()
    }

    /// As [`Self::plain`], with short cuts for machine code: each CB instruction is compiled on its
    /// own, an LDIR carries on for as long as it is still there to be fetched, and others take their
    /// followers with them.
    #[inline(always)]
    pub(super) fn in_ram<const CODE: Code>(&mut self) -> Flow {
        let start = self.cpu.pc().index();
        let is_ldir = |sprint: &Self| {
            let bytes = &sprint.cpu.bus.slow.board.memory.bytes;
            u16::from_be_bytes([bytes[start], bytes[start + 1]]) == LDIR
        };
        if const { CODE == 0xCB } {
            return seq_macro::seq!(SECOND in 0..=255 {
                match self.cpu.bus.slow.board.memory.bytes[start + 1] {
                    #(SECOND => self.sparing_sp::<{ Code::from_be_bytes([0xCB, SECOND]) }>(),)*
                }
            });
        }
        if const { CODE != LDIR >> 8 } || !is_ldir(self) {
            self.sparing_sp::<CODE>()?;
            return self.follow::<CODE>();
        }
        loop {
            self.sparing_sp::<LDIR>()?;
            if !self.cpu.jumped || self.cpu.bus.t >= self.limit || !is_ldir(self) {
                return Flow::Continue(());
            }
        }
    }

    /// Machine code uses the stack far less than FORTH does, so SP gives up its host register.
    #[inline(always)]
    fn sparing_sp<const CODE: Code>(&mut self) -> Flow {
        self.cpu.load_sp();
        let flow = self.plain::<CODE>();
        self.cpu.store_sp();
        flow
    }

    /// Says whether it ran.
    #[inline(always)]
    pub(super) fn run_if_next<const CODE: Code>(&mut self) -> ControlFlow<Exit, bool> {
        let (pc, bus) = (self.cpu.pc().index(), &self.cpu.bus);
        let is_next = Code::from(bus.slow.board.memory.bytes[pc]) == CODE
            && bus.t < self.limit
            && bus.slow.tables.plan[pc] == plan::RAM;
        if is_next {
            self.sparing_sp::<CODE>()?;
        }
        ControlFlow::Continue(is_next)
    }

    #[inline(always)]
    pub(super) fn sequence(&mut self, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.cpu.load_latches();
        let flow = run(self);
        self.cpu.store_latches();
        flow
    }

    #[inline(always)]
    fn review(&self) -> Flow {
        let bus = &self.cpu.bus;
        let alarmed = || self.alarms.for_stack(self.cpu.sp(), &bus.slow.board.memory);
        if bus.disturbed {
            let signalled = !bus.slow.findings.signals.is_empty();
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
                || self.alarms.at_hook(self.cpu.de(), &bus.slow.board.memory))
        {
            std::hint::cold_path();
            return Flow::Break(Exit::Sprint);
        }
        self.cpu.execute::<CODE>();
        self.review()?;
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

    /// For the body of a tight loop.
    #[inline(always)]
    pub(super) fn looping(&mut self, sequence: impl Fn(&mut Self) -> Flow) -> Flow {
        let start = self.cpu.pc();
        loop {
            sequence(self)?;
            if self.cpu.pc() != start || self.cpu.bus.t >= self.last_sequence_start {
                return Flow::Continue(());
            }
        }
    }

    /// For a sequence that writes nothing. If it leads back to the very same registers, so will
    /// every pass until the limit.
    #[inline(always)]
    pub(super) fn idling(&mut self, sequence: impl Fn(&mut Self) -> Flow) -> Flow {
        let (before, began, refreshes) = (self.cpu.busy(), self.cpu.bus.t, self.cpu.refreshes);
        sequence(self)?;
        if self.cpu.busy() == before {
            self.skip_passes_like(began, refreshes, u64::MAX);
        }
        Flow::Continue(())
    }

    /// Moves the clock and R on by up to `most` passes like the one just run, and says how many.
    #[inline(always)]
    fn skip_passes_like(&mut self, began: u64, refreshes: u8, most: u64) -> u64 {
        let (time, refreshes) =
            (self.cpu.bus.t - began, self.cpu.refreshes.wrapping_sub(refreshes));
        let room = self.limit.saturating_sub(self.cpu.bus.t);
        let passes = most.min(room / time);
        self.cpu.bus.t += passes * time;
        self.cpu.refreshes = self.cpu.refreshes.wrapping_add(refreshes.wrapping_mul(passes as u8));
        passes
    }
}
