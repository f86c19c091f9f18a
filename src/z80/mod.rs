//! The Z80 processor. It knows nothing of the Ace.
//!
//! Lend [`Registers`] and a [`Bus`] to a [`Cpu`], call [`Cpu::execute`] as often as needed, then
//! [`Cpu::finish`]. In between, the busy registers live in the `Cpu` value, where the compiler
//! can keep them in host registers.

mod alu;
mod base;
mod bits;
mod block;
mod bus;
mod cpu;
mod disassemble;
mod dry_run;
mod extended;
pub(crate) mod mnemonics;
mod registers;
mod units;

#[cfg(test)]
mod tests;

pub use bus::Bus;
pub use cpu::{ANY, Code, Cpu};
pub use disassemble::disassemble;
pub use dry_run::DryRun;
pub use registers::{Register, Registers, Trail, flag};
pub use units::{Addr, TStates};
