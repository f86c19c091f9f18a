//! Running an instruction in RAM together with those that usually follow it.
//!
//! The jump through the dispatch table costs more than most instructions do, and a comparison with
//! a likely opcode costs next to nothing. A follower is run by the same code as when it is alone.

use super::sprint::{Flow, Sprint};
use crate::z80::Code;

/// Each row is some opcodes, then their followers. The followers in a further list are tried only
/// after one of the list before it has run.
macro_rules! idioms {
    ($($leader:pat => [$($first:literal),+] $([$($second:literal),+])?;)+) => {
        #[cfg(test)]
        pub(super) fn idioms_led_by(code: Code) -> Vec<Vec<&'static [u8]>> {
            let rows = [$((matches!(code, $leader), vec![&[$($first),+][..] $(, &[$($second),+])?])),+];
            rows.into_iter().filter(|row| row.0).map(|row| row.1).collect()
        }

        impl Sprint<'_> {
            #[inline(always)]
            pub(super) fn follow<const CODE: Code>(&mut self) -> Flow {
                $(if const { matches!(CODE, $leader) } && ($(self.run_if_next::<$first>()?)||+) {
                    $(let _ = $(self.run_if_next::<$second>()?)||+;)?
                })+
                Flow::Continue(())
            }
        }
    };
}

idioms! {
    // An access through HL, then INC HL.
    0x36 | 0x46 | 0x4E | 0x56 | 0x5E | 0x70..=0x73 | 0x77 | 0x7E | 0x86 => [0x23];
    // A step of a pointer, then of another or of the count.
    0x13 | 0x23 => [0x13, 0x23, 0x0B];
    // The test of a 16-bit count, and the end of a loop's body.
    0x78 => [0xB1] [0x20];
    0x7A => [0xB3] [0x20];
    0x7C => [0xB5] [0x20];
    0x78..=0x7E => [0x20];
    0x09 | 0x13 | 0x19 | 0x23 | 0xC1 => [0x10];
    // A variable, and its test.
    0x3A => [0xFE, 0xA7, 0xB7];
    // DEC, AND, OR or CP, then JR Z or NZ.
    0x05 | 0x0D | 0x15 | 0x1D | 0x3D | 0xA0..=0xA7 | 0xB0..=0xBF | 0xE6 | 0xFE => [0x20, 0x28];
    // A rotation or a comparison, then JR C or NC.
    0x07 | 0x0F | 0x17 | 0x1F | 0xD6 | 0xFE => [0x30, 0x38];
    // A bit of a product.
    0x29 => [0x17, 0x87] [0x30];
    // Into a subroutine, and out of one.
    0xC5 | 0xD5 | 0xE5 | 0xF5 => [0xCD, 0xD5, 0xE5];
    0xC1 | 0xD1 | 0xE1 | 0xF1 => [0xC1, 0xD1, 0xC9];
}
