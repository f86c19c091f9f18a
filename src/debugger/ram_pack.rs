//! Giving a running Ace more RAM, so that a tape can join what is already in the dictionary.

use crate::forth::{Forth, sysvar};
use crate::machine::{Machine, Ram};
use crate::z80::Addr;

/// The return stack moves to the new top, where a reset would have put it. That is safe at the
/// prompt, where nothing else points into it.
pub(super) fn fit(machine: &mut Machine, ram: Ram) {
    let (old, sp) = (machine.memory(), Addr(machine.registers.sp));
    let depth = Addr(Forth::new(old, &machine.registers).ramtop() as u16).since(sp);
    let stack: Vec<u8> = old.span(sp, depth.into()).collect();
    let (mut memory, top) = (old.expanded_to(ram), Addr(ram.end() as u16));
    memory.store_all(top - depth, &stack);
    memory.store_all(sysvar::RAMTOP, &top.0.to_le_bytes());
    (*machine.memory_mut(), machine.registers.sp) = (memory, (top - depth).0);
}
