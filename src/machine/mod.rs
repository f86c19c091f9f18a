//! The Jupiter Ace as one cloneable value, with no I/O and no wall clock.

pub mod charset;
pub mod clock;
mod deck;
mod keyboard;
mod memory;

pub use deck::Deck;
pub use keyboard::Keys;
pub use memory::{
    CHARACTER_RAM, COLUMNS, GLYPHS, Memory, ROM_SIZE, ROWS, Ram, SCREEN, USER_RAM, unmirror,
};
