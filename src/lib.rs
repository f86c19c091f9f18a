//! A Jupiter Ace emulator and FORTH-aware debugger.

pub mod z80;
