//! The Jupiter Ace as one cloneable value, with no I/O and no wall clock.
//!
//! Make a [`Machine`], say in [`Probes`] what should interrupt it, and call [`Machine::run`] until
//! the time you want. It returns early with [`Signals`] whenever a probe fires. However a run is
//! cut into calls, and whatever is probed, the machine passes through the same states.

mod ace;
mod alarms;
mod board;
pub mod charset;
pub mod clock;
mod deck;
mod firmware;
mod followers;
mod frozen;
mod keyboard;
mod memory;
mod polling;
mod probes;
mod sequences;
mod sprint;
#[cfg(test)]
mod tests;
mod wiring;

pub use ace::{Machine, Service};
pub use alarms::{Alarms, DATA_STACK_END, DICTIONARY_END, HOOK};
pub use deck::Deck;
pub use firmware::Firmware;
pub use frozen::Frozen;
pub use keyboard::Keys;
pub use memory::{
    CHARACTER_RAM, COLUMNS, GLYPHS, Memory, ROM_SIZE, ROWS, Ram, SCREEN, USER_RAM, unmirror,
};
pub use probes::{Access, Instruction, Probes, Signals};
