//! A Jupiter Ace emulator and FORTH-aware debugger.

pub mod forth;
pub mod machine;
pub mod media;
pub mod rom;
pub mod tui;
pub mod z80;
