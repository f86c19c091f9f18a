//! The built-in ROM, and reading other ROMs from files.

// The build script is what runs the assembler; it is here for its tests.
#[cfg(test)]
mod assembler;
pub mod builtin;
mod file;
#[cfg(test)]
mod tests;

pub use file::{Rom, sha256};
