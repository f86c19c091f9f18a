//! Where the ROM keeps its variables.

use crate::z80::Addr;

/// One past the end of the RAM that FORTH may use.
pub const RAMTOP: Addr = Addr(0x3C18);
#[cfg(test)]
pub const SCRPOS: Addr = Addr(0x3C1C);
pub const CURSOR: Addr = Addr(0x3C20);
/// The start of the input buffer, which is the bottom of the screen.
pub const L_HALF: Addr = Addr(0x3C24);
pub const KEYCOD: Addr = Addr(0x3C26);
pub const STATIN: Addr = Addr(0x3C28);
pub const FRAMES: Addr = Addr(0x3C2B);
pub const CURRENT: Addr = Addr(0x3C31);
pub const CONTEXT: Addr = Addr(0x3C33);
pub const VOCLNK: Addr = Addr(0x3C35);
/// HERE.
pub const STKBOT: Addr = crate::machine::DICTIONARY_END;
/// The length field that is still to be filled in.
pub const DICT: Addr = Addr(0x3C39);
/// One past the top of the data stack.
pub const SPARE: Addr = crate::machine::DATA_STACK_END;
pub const ERR_NO: Addr = Addr(0x3C3D);
pub const FLAGS: Addr = Addr(0x3C3E);
pub const BASE: Addr = Addr(0x3C3F);
/// The parameter field of the word FORTH, which points at that vocabulary's newest word.
pub const FORTH_NEWEST: Addr = Addr(0x3C4C);
/// HERE at power-on.
pub const DICTIONARY_START: Addr = Addr(0x3C51);
