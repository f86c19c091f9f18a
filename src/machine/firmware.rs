//! A ROM image, and where in it the fused sequences apply.

use std::fmt;

use super::sequences::{AT_HOOK, PATTERNS, Step, TAKEN};
use super::{HOOK, ROM_SIZE};
use crate::z80::{Addr, DryRun, Registers};

/// A place where the code matches a pattern.
#[derive(PartialEq)]
pub(super) struct Found {
    pub start: Addr,
    pub number: u16,
    pub instructions: Vec<Addr>,
}

#[derive(PartialEq)]
pub struct Firmware {
    image: [u8; ROM_SIZE],
    sequences: Vec<Found>,
}

impl Firmware {
    pub fn new(image: [u8; ROM_SIZE]) -> Firmware {
        let rehearsal = Rehearsal { image: &image };
        let sequences =
            (0..ROM_SIZE as u16).filter_map(|start| rehearsal.longest_match(Addr(start))).collect();
        Firmware { image, sequences }
    }

    pub fn image(&self) -> &[u8; ROM_SIZE] {
        &self.image
    }

    pub(super) fn sequences(&self) -> &[Found] {
        &self.sequences
    }
}

impl fmt::Debug for Firmware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Firmware({} sequences)", self.sequences.len())
    }
}

/// Finds where each instruction leads by running it, so that no second table of lengths is needed.
struct Rehearsal<'a> {
    image: &'a [u8; ROM_SIZE],
}

impl Rehearsal<'_> {
    fn longest_match(&self, start: Addr) -> Option<Found> {
        let matches = PATTERNS.iter().zip(0..).filter_map(|(pattern, number)| {
            Some(Found { start, number, instructions: self.follow(start, pattern)? })
        });
        matches.max_by_key(|found| found.instructions.len())
    }

    fn follow(&self, start: Addr, pattern: &[Step]) -> Option<Vec<Addr>> {
        let (mut next, mut instructions) = (Some(start), Vec::new());
        for &step in pattern {
            let at = next?;
            let code = self.image.get(at.index()..at.index() + 4)?;
            let wanted = (step as u16).to_be_bytes();
            let opcode_matches =
                if wanted[0] == 0 { code[0] == wanted[1] } else { code[..2] == wanted };
            if !opcode_matches || (at == HOOK) != (step & AT_HOOK != 0) {
                return None;
            }
            instructions.push(at);
            next = self.successor(at, step & TAKEN != 0);
        }
        Some(instructions)
    }

    /// Registers and stack point outside the ROM, so a computed jump can only end a pattern.
    fn successor(&self, at: Addr, taken: bool) -> Option<Addr> {
        [(0x0000, 0x0100), (0xFFFF, 0xFFFF)].into_iter().find_map(|(af, bc)| {
            let mut registers =
                Registers { pc: at.0, af, bc, sp: 0x8000, ..Registers::at_power_on() };
            let memory = |at: Addr| self.image.get(at.index()).copied().unwrap_or(0xFF);
            (DryRun::new(&memory).step(&mut registers) == taken).then_some(Addr(registers.pc))
        })
    }
}
