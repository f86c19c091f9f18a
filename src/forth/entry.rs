//! ROM addresses that mean the same in the stock and the built-in ROM.

use std::ops::{Range, RangeInclusive};

use super::Ca;
use crate::z80::Addr;

/// Every error passes here with ERR_NO set and both stacks intact.
pub const ABORT: Addr = Addr(0x00AD);
/// Reads one block from tape to the address in HL.
pub const LOAD_BLOCK: Addr = Addr(0x18A7);
/// NEXT without checks. IP is on top of the Z80 stack.
pub const NEXT_FAST: Addr = Addr(0x04B9);
/// NEXT once IP is in HL.
pub const NEXT_FROM_HL: Addr = Addr(0x04BA);
/// Every word passes here, with its compilation address in DE and IP on top of the Z80 stack.
pub const WORD_ENTRY: Addr = crate::machine::HOOK;
/// From there to the jump into the word's code.
pub(super) const DISPATCH: Range<Addr> = WORD_ENTRY..Addr(0x04C6);
/// NEXT with the checks for errors 1, 2 and 3.
pub const NEXT_SLOW: Addr = Addr(0x04C8);
pub const SLOW_CHECKS: Range<Addr> = NEXT_SLOW..IDLE_IP;
pub(super) const LIST_PAUSE: RangeInclusive<Addr> = Addr(0x16DF)..=Addr(0x16E1);

/// The bottom of the return stack while the prompt waits for a line.
pub const IDLE_IP: Addr = Addr(0x04F7);
/// The bottom of the return stack while a line is interpreted.
pub const INTERPRETING_IP: Addr = Addr(0x04F9);
/// IP on entry to a word that was typed at the prompt.
pub const TYPED_WORD_IP: Addr = Addr(0x0514);
/// IP while the prompt waits at an unknown word.
pub const UNKNOWN_WORD_IP: Addr = Addr(0x0532);

pub const LINE: Ca = Ca(Addr(0x0506));
pub const EXECUTE: Ca = Ca(Addr(0x069A));
pub const C_FETCH: Ca = Ca(Addr(0x0896));
pub const C_STORE: Ca = Ca(Addr(0x08A5));
pub const FETCH: Ca = Ca(Addr(0x08B3));
pub const STORE: Ca = Ca(Addr(0x08C1));
pub const TO_R: Ca = Ca(Addr(0x08D2));
pub const R_FROM: Ca = Ca(Addr(0x08DF));
pub const COMMA: Ca = Ca(Addr(0x0F4E));
pub const C_COMMA: Ca = Ca(Addr(0x0F5F));
pub const CALL: Ca = Ca(Addr(0x10A7));
pub const EXIT: Ca = Ca(Addr(0x13F0));
pub const REDEFINE: Ca = Ca(Addr(0x13FD));
pub const BLOAD: Ca = Ca(Addr(0x1954));

/// What a code field holds, by the word that made it.
pub mod code {
    use crate::z80::Addr;

    pub const COLON: Addr = Addr(0x0EC3);
    pub const CREATE: Addr = Addr(0x0FEC);
    pub const VARIABLE: Addr = Addr(0x0FF0);
    pub const CONSTANT: Addr = Addr(0x0FF5);
    pub const DEFINER: Addr = Addr(0x1085);
    pub const COMPILER: Addr = Addr(0x1108);
    /// The headerless word that RUNS> makes.
    pub const RUNS: Addr = Addr(0x1142);
    pub const VOCABULARY: Addr = Addr(0x11B5);
}
