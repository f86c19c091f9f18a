//! A machine put away, sharing unchanged memory with an earlier one.

use std::sync::Arc;

use super::ace::Interrupts;
use super::board::Io;
use super::memory::BANK;
use super::{Machine, Memory, Ram};
use crate::z80::Registers;

#[derive(Clone, Debug)]
pub struct Frozen {
    registers: Registers,
    interrupts: Interrupts,
    io: Io,
    ram: Ram,
    banks: Vec<Arc<[u8]>>,
}

impl Frozen {
    pub fn new(machine: &Machine, earlier: Option<&Frozen>) -> Frozen {
        let (memory, ram) = (machine.memory(), machine.memory().ram());
        let banks = Memory::banks(ram).enumerate().map(|(number, range)| {
            let bytes = &memory.bytes[range];
            let unchanged =
                earlier.and_then(|it| it.banks.get(number)).filter(|bank| bank[..] == *bytes);
            unchanged.cloned().unwrap_or_else(|| bytes.into())
        });
        let Machine { registers, interrupts, .. } = *machine;
        Frozen { registers, interrupts, io: machine.board.io.clone(), ram, banks: banks.collect() }
    }

    /// `machine` must have the same ROM.
    pub fn thaw_into(&self, machine: &mut Machine) {
        if machine.memory().ram() != self.ram {
            machine.power_cycle(self.ram);
        }
        for (range, bank) in Memory::banks(self.ram).zip(&self.banks) {
            machine.board.memory.bytes[range].copy_from_slice(bank);
        }
        (machine.registers, machine.interrupts, machine.board.io) =
            (self.registers, self.interrupts, self.io.clone());
    }

    /// Bytes of host memory, with each shared bank divided among its holders.
    pub fn footprint(&self) -> usize {
        let share = |bank: &Arc<[u8]>| size_of_val(bank) + BANK / Arc::strong_count(bank);
        size_of::<Frozen>() + self.banks.iter().map(share).sum::<usize>()
    }
}
