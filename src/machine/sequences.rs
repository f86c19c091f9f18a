//! Runs of opcodes that FORTH spends its time in, each compiled as one piece.
//!
//! A pattern names opcodes only; operands may be anything. It is run by the same code that runs
//! each instruction alone, minus the fetching and dispatch in between. It is left early wherever a
//! jump goes the other way or a probe fires.

use super::probes::Sentinel;
use super::sprint::{Flow, Sprint};
use crate::z80::Code;

/// A [`Code`] in the low half, and the marks below.
pub(super) type Step = u32;

/// The pattern carries on where this instruction jumps to.
pub(super) const TAKEN: Step = 1 << 16;
/// This instruction is the one at [`HOOK`](super::HOOK).
pub(super) const AT_HOOK: Step = 1 << 17;

macro_rules! sequences {
    ($($name:ident: $manner:ident [$($step:expr),+];)+) => {
        /// In the order of their numbers, which start at 1.
        pub(super) const PATTERNS: &[&[Step]] = &[$(&[$($step),+]),+];

        enum Sequence { $($name),+ }

        #[expect(non_upper_case_globals)]
        mod number {
            $(pub const $name: u8 = super::Sequence::$name as u8 + 1;)+
        }

        impl<S: Sentinel> Sprint<'_, S> {
            #[inline(always)]
            pub(super) fn sequence(&mut self, number: u8) -> Flow {
                match number {
                    $(number::$name => self.$manner(
                        #[inline(always)]
                        |sprint| {
                            $(sprint.fused::<{ ($step) as Step as Code }, { $step }>()?;)+
                            Flow::Continue(())
                        },
                    ),)+
                    _ => Flow::Break(super::sprint::Exit::Sprint),
                }
            }
        }
    };
}

sequences! {
    AwaitBit: idling [0xCB6E, 0x28 | TAKEN];
}
