//! The terminal front end.

pub mod bindings;
pub mod console;
pub mod editor;
pub mod keypad;
pub mod layout;
pub mod picture;
pub mod rescue;
pub mod terminal;
pub mod theme;
