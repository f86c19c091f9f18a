//! The whole machine, and the loop that runs it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::board::{Board, Io, Slow};
use super::clock::{FRAME, INTERRUPT_PULSE};
use super::polling::Marshal;
use super::probes::{Probes, Signals, mark};
use super::sprint::sprint;
use super::wiring::Wiring;
use super::{Alarms, Deck, Firmware, HOOK, Keys, Memory, Ram};
use crate::z80::{ANY, Addr, Cpu, Register, Registers, TStates};

/// What the data bus holds while an interrupt is acknowledged. Valkyr depends on it.
const ACKNOWLEDGE_BYTE: u8 = 0x20;
const HALT_CYCLE: u64 = 4;

/// An interrupt whose handler has not yet returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Service {
    /// The interrupted program's PC and SP.
    pub pc: Addr,
    pub sp: Addr,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Interrupts {
    service: Option<Service>,
    /// This frame's pulse was taken, or is over.
    pulse_settled: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub registers: Registers,
    pub(super) interrupts: Interrupts,
    pub(super) board: Board,
    pub(super) firmware: Arc<Firmware>,
}

impl Machine {
    pub fn new(firmware: Arc<Firmware>, ram: Ram, wait_states: bool) -> Machine {
        let board = Board {
            memory: Memory::new(firmware.image(), ram),
            io: Io { wait_states, ..Io::default() },
        };
        Machine {
            registers: Registers::at_power_on(),
            interrupts: Interrupts::default(),
            board,
            firmware,
        }
    }

    /// Switches off and on again. The clock runs on, a frame begins, and the tape stays put.
    pub fn power_cycle(&mut self, ram: Ram) {
        self.board.memory = Memory::new(self.firmware.image(), ram);
        (self.registers, self.interrupts) = (Registers::at_power_on(), Interrupts::default());
        let io = &mut self.board.io;
        (io.frame_start, io.mic, io.speaker) = (io.now, false, false);
    }

    /// Always an instruction boundary.
    pub fn now(&self) -> TStates {
        self.board.io.now
    }

    /// When the last interrupt pulse began.
    pub fn frame_start(&self) -> TStates {
        self.board.io.frame_start
    }

    pub fn memory(&self) -> &Memory {
        &self.board.memory
    }

    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.board.memory
    }

    pub fn pc(&self) -> Addr {
        Addr(self.registers.pc)
    }

    /// Moving PC also wakes a halted processor.
    pub fn set_register(&mut self, register: Register, value: u16) {
        let pc = self.registers.pc;
        self.registers.set(register, value);
        self.registers.halted &= self.registers.pc == pc;
    }

    pub fn keys(&self) -> Keys {
        self.board.io.keys
    }

    pub fn set_keys(&mut self, keys: Keys) {
        self.board.io.keys = keys;
    }

    pub fn deck(&self) -> &Deck {
        &self.board.io.deck
    }

    pub fn deck_mut(&mut self) -> &mut Deck {
        &mut self.board.io.deck
    }

    pub fn mic(&self) -> bool {
        self.board.io.mic
    }

    pub fn speaker(&self) -> bool {
        self.board.io.speaker
    }

    /// How often the speaker has changed level since the machine was made.
    pub fn speaker_moves(&self) -> u64 {
        self.board.io.speaker_moves
    }

    pub fn service(&self) -> Option<Service> {
        self.interrupts.service
    }

    /// The same for two machines with one ROM and one tape only if they are in the same state.
    pub fn fingerprint(&self) -> u64 {
        let (mut hasher, Board { memory, io }) = (twox_hash::XxHash3_64::new(), &self.board);
        (self.registers, self.interrupts, io).hash(&mut hasher);
        Memory::banks(memory.ram()).for_each(|bank| hasher.write(&memory.bytes[bank]));
        hasher.finish()
    }

    /// Whether the next step runs the instruction at PC, rather than an interrupt or a halt.
    pub fn is_about_to_execute(&self) -> bool {
        !self.registers.halted && !self.is_about_to_be_interrupted()
    }

    /// Runs at least one instruction, then on to the first boundary at or after `until`, or to a signal.
    pub fn run(&mut self, until: TStates, probes: &mut Probes, alarms: Alarms) -> Signals {
        let alarms = &alarms;
        probes.prepare(&self.firmware, self.memory().ram());
        let mut marshal = Marshal::default();
        loop {
            if !probes.single_step && self.may_sprint() {
                marshal.look(self, probes, self.next_deadline(until));
            }
            self.step(if probes.single_step { TStates(0) } else { until }, probes);
            let mut signals = self.arrive(probes, alarms);
            if signals.is_empty() && self.now() < until && self.may_sprint() && !probes.single_step
            {
                sprint(self, probes, alarms, self.next_deadline(until));
                signals = self.arrive(probes, alarms);
            }
            if !signals.is_empty() || self.now() >= until {
                marshal.leave(probes);
                return signals;
            }
        }
    }

    pub(super) fn pulse_end(&self) -> TStates {
        self.frame_start() + INTERRUPT_PULSE
    }

    fn is_about_to_be_interrupted(&self) -> bool {
        self.registers.accepts_interrupt() && self.now() < self.pulse_end()
    }

    /// Whether port reads could be those of a tape loader.
    pub(super) fn is_listening(&self) -> bool {
        !self.registers.iff1 && self.service().is_none()
    }

    /// Once interrupts are on, any instruction might be interrupted or might end the handler.
    fn may_sprint(&self) -> bool {
        let exposed =
            self.registers.iff1 && (self.service().is_some() || self.now() < self.pulse_end());
        !exposed && !self.registers.halted
    }

    fn next_deadline(&self, until: TStates) -> TStates {
        until.min(if self.interrupts.pulse_settled {
            self.frame_start() + FRAME
        } else {
            self.pulse_end()
        })
    }

    /// One instruction, with nothing assumed. A halt is sat out, as far as `until`, in one go.
    fn step(&mut self, until: TStates, probes: &mut Probes) {
        let (interrupted, halted) = (self.is_about_to_be_interrupted(), self.registers.halted);
        let (idle, listening) = (self.next_deadline(until) - self.now(), self.is_listening());
        let mut cpu =
            Cpu::new(&mut self.registers, Wiring::<true>::new(&mut self.board, probes, listening));
        if interrupted {
            self.interrupts = Interrupts {
                service: Some(Service { pc: cpu.pc(), sp: cpu.sp() }),
                pulse_settled: true,
            };
            cpu.bus.slow.signal(Signals::INTERRUPT_TAKEN);
            cpu.interrupt(ACKNOWLEDGE_BYTE);
        } else if halted {
            let cycles = idle.0.div_ceil(HALT_CYCLE).max(1);
            cpu.stay_halted(cycles as u8);
            cpu.bus.t += cycles * HALT_CYCLE;
        } else {
            cpu.execute::<ANY>();
        }
        cpu.finish().finish();
    }

    /// Does the frame's bookkeeping at an instruction boundary, and collects what is to be said of it.
    fn arrive(&mut self, probes: &mut Probes, alarms: &Alarms) -> Signals {
        if self.settle_interrupt() {
            Slow::new(&mut self.board, probes).signal(Signals::FRAME_DONE);
        }
        let mut signals = std::mem::take(&mut probes.findings.signals);
        let marked = |at: u16, mark: u8| probes.tables.marks[usize::from(at)] & mark != 0;
        let (registers, memory) = (&self.registers, self.memory());
        signals.set(Signals::STACK, alarms.for_stack(Addr(registers.sp), memory));
        if self.is_about_to_execute() {
            signals.set(Signals::ADDRESS, marked(registers.pc, mark::STOP));
            let hooked =
                || marked(registers.de, mark::HOOKED) || alarms.at_hook(Addr(registers.de), memory);
            signals.set(Signals::HOOK, self.pc() == HOOK && hooked());
        }
        signals
    }

    /// Says whether a handler has just returned, or a pulse has just passed untaken.
    fn settle_interrupt(&mut self) -> bool {
        let new_frame = self.now() >= self.frame_start() + FRAME;
        if new_frame {
            self.board.io.frame_start += FRAME;
            self.interrupts.pulse_settled = false;
        }
        // A handler that leaves interrupts off is noticed to be gone at the next frame.
        let unwound =
            |service: Service| Addr(self.registers.sp).as_limit() >= service.sp.as_limit();
        let returned = (self.registers.iff1 || new_frame) && self.service().is_some_and(unwound);
        if returned {
            self.interrupts.service = None;
        }
        let missed = !self.interrupts.pulse_settled && self.now() >= self.pulse_end();
        self.interrupts.pulse_settled |= missed;
        returned && self.registers.iff1 || missed && self.service().is_none()
    }
}
