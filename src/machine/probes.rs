//! What a debugger asks the running machine to look out for, and what the machine found.
//!
//! Requests become two tables with a byte for each address. The processor consults them anyway, to
//! tell plain memory from mirrors and contended RAM, so a probe costs nothing until it fires.

use super::memory::mirrors;
use super::{DATA_STACK_END, Firmware, HOOK, Keys, ROM_SIZE, Ram, USER_RAM, unmirror};
use crate::z80::{Addr, TStates};

bitflags::bitflags! {
    /// Why a run ended early. All of them describe the instruction boundary just reached.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Signals: u16 {
        /// The instruction at a probed address is about to run.
        const ADDRESS = 1;
        /// The instruction at [`HOOK`] is about to run, with a probed DE or an alarm.
        const HOOK = 1 << 1;
        /// An alarm for the stacks.
        const STACK = 1 << 2;
        /// Probed memory was read or written: see [`Probes::accesses`].
        const ACCESS = 1 << 3;
        /// A half-row with probed keys in it was read.
        const KEY_READ = 1 << 4;
        const MIC = 1 << 5;
        const SPEAKER = 1 << 6;
        const INTERRUPT_TAKEN = 1 << 7;
        /// The interrupt's handler returned, or a masked pulse ended.
        const FRAME_DONE = 1 << 8;
    }
}

/// A probed byte that was read, or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// Without mirroring.
    pub at: Addr,
    /// For a write, what the byte held before.
    pub overwrote: Option<u8>,
}

/// Where and when an instruction began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Instruction {
    pub pc: Addr,
    pub began: TStates,
}

/// Bits of [`Tables::marks`]. The first four send an access down the slow path.
pub(super) mod mark {
    pub const READ: u8 = 1;
    pub const READ_PAIR: u8 = READ << 1;
    pub const WRITE: u8 = 1 << 2;
    pub const WRITE_PAIR: u8 = WRITE << 1;
    pub const REPORT_READ: u8 = 1 << 4;
    pub const REPORT_WRITE: u8 = 1 << 5;
    pub const STOP: u8 = 1 << 6;
    pub const HOOKED: u8 = 1 << 7;
}

/// Values of [`Tables::plan`]. In ROM, one below 0x100 is the opcode there.
pub(super) mod plan {
    pub const FIRST_SEQUENCE: u16 = 0x100;
    /// One instruction at a time, with every check.
    pub const CAREFUL: u16 = 0x4000;
    /// Whatever opcode is there by then.
    pub const RAM: u16 = 0x4001;
}

const ADDRESSES: usize = 0x10000;
const LONGEST_INSTRUCTION: usize = 4;

#[derive(Clone)]
pub(super) struct Tables {
    pub marks: [u8; ADDRESSES],
    /// How to run the code at each address.
    pub plan: [u16; ADDRESSES],
}

/// What the slow side of the bus is to look for, and what it has found.
#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    pub wanted: Signals,
    pub keys: Keys,
    pub even_if_unchanged: Vec<Addr>,
    pub signals: Signals,
    pub accesses: Vec<Access>,
    pub culprit: Instruction,
    /// Counts what a loop may not do alike on its next pass: slow accesses, and uses of R.
    pub irregularities: u64,
}

#[derive(Clone)]
pub struct Probes {
    requests: Vec<(Addr, u8)>,
    pub(super) tables: Box<Tables>,
    /// The model that `tables` describe, unless they are out of date.
    fitted: Option<Ram>,
    pub(super) findings: Findings,
    /// Take no short cuts. The results are the same, which is what tests use it to show.
    pub single_step: bool,
}

impl Default for Probes {
    fn default() -> Self {
        Probes {
            requests: Vec::new(),
            tables: Box::new(Tables { marks: [0; ADDRESSES], plan: [0; ADDRESSES] }),
            fitted: None,
            findings: Findings {
                wanted: Signals::ACCESS | Signals::KEY_READ,
                ..Findings::default()
            },
            single_step: false,
        }
    }
}

impl Probes {
    pub fn clear_addresses(&mut self) {
        self.requests.clear();
        self.findings.even_if_unchanged.clear();
        self.fitted = None;
    }

    pub fn stop_at(&mut self, pc: Addr) {
        self.request(pc, mark::STOP);
    }

    /// Stops at [`HOOK`] when DE holds this address.
    pub fn hook(&mut self, de: Addr) {
        self.request(de, mark::HOOKED);
    }

    pub fn report_reads(&mut self, at: Addr) {
        self.request(at, mark::REPORT_READ | mark::READ);
    }

    pub fn report_writes(&mut self, at: Addr) {
        self.report_changes(at);
        self.findings.even_if_unchanged.push(unmirror(at));
    }

    /// Only the writes that leave a different byte there.
    pub fn report_changes(&mut self, at: Addr) {
        self.request(at, mark::REPORT_WRITE | mark::WRITE | mark::WRITE_PAIR);
    }

    pub fn report_key_reads(&mut self, keys: Keys) {
        self.findings.keys = keys;
    }

    /// Adds signals that need no further detail, such as [`Signals::FRAME_DONE`].
    pub fn want(&mut self, signals: Signals) {
        self.findings.wanted |= signals;
    }

    /// The probed bytes that the last instruction touched.
    pub fn accesses(&self) -> &[Access] {
        &self.findings.accesses
    }

    /// The instruction behind the last access or key read.
    pub fn culprit(&self) -> Instruction {
        self.findings.culprit
    }

    fn request(&mut self, at: Addr, marks: u8) {
        self.requests.push((at, marks));
        self.fitted = None;
    }

    pub(super) fn prepare(&mut self, firmware: &Firmware, ram: Ram) {
        self.findings.accesses.clear();
        if self.fitted != Some(ram) {
            self.fit(firmware, ram);
        }
    }

    #[cold]
    fn fit(&mut self, firmware: &Firmware, ram: Ram) {
        use mark::*;
        let Tables { marks, plan } = &mut *self.tables;
        marks.fill(WRITE | WRITE_PAIR);
        marks[USER_RAM.index()..ram.end()].fill(0);
        marks[ram.end() - 1] |= WRITE_PAIR;
        marks[ROM_SIZE..USER_RAM.index()].fill(READ | READ_PAIR | WRITE | WRITE_PAIR);
        // A pop from address 0 is the only one that narrows the stack's room, so it too goes slowly.
        for edge in [0, ROM_SIZE - 1, ADDRESSES - 1] {
            marks[edge] |= READ_PAIR;
        }

        plan.fill(plan::RAM);
        plan.iter_mut().zip(firmware.image()).for_each(|(how, &opcode)| *how = opcode.into());
        plan[ROM_SIZE - LONGEST_INSTRUCTION..USER_RAM.index()].fill(plan::CAREFUL);
        plan[ADDRESSES - LONGEST_INSTRUCTION..].fill(plan::CAREFUL);
        plan[HOOK.index()] = plan::CAREFUL;

        // The alarms are checked after any slow access, and after every write of a pair.
        let guarded = [DATA_STACK_END, DATA_STACK_END + 1].map(|at| (at, WRITE));
        for &(at, requested) in self.requests.iter().chain(&guarded) {
            let for_pairs = (requested & READ) << 1 | requested & WRITE_PAIR;
            for at in mirrors(at) {
                marks[at.index()] |= requested | for_pairs;
                marks[(at - 1).index()] |= for_pairs;
                if requested & STOP != 0 {
                    plan[at.index()] = plan::CAREFUL;
                }
            }
        }
        for found in firmware.sequences() {
            if found.instructions.iter().all(|at| marks[at.index()] & STOP == 0) {
                plan[found.start.index()] = plan::FIRST_SEQUENCE + found.number;
            }
        }
        self.fitted = Some(ram);
    }
}
