//! Tests of the product from outside, through the program or the library.
//!
//! Those in `shared` and `stock` need files that the project does not hold. They are ignored unless
//! asked for, and then fail without those files.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod debugging;
mod examples;
mod history;
mod mame;
mod measure;
mod media;
mod program;
mod robustness;
mod shared;
mod software;
mod source_files;
mod stock;
mod support;
// They count on Linux's pseudo-terminals.
#[cfg(target_os = "linux")]
mod terminal;
mod walkthroughs;
mod workbench;
