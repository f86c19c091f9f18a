//! A Jupiter Ace emulator and FORTH-aware debugger.
//!
//! The library is the `acescope` program's command language, for use from Rust:
//!
//! ```
//! use acescope::{Debugger, Options};
//!
//! let mut ace = Debugger::new(&Options::default());
//! ace.execute("enter : SQUARE DUP * ;")?;
//! ace.execute("break SQUARE")?;
//! ace.execute("enter 7 SQUARE")?;
//! assert_eq!(ace.execute("print $tos")?.fields["value"], 7);
//! ace.execute("continue")?;
//! ace.execute("expect stack 49")?;
//! # Ok::<(), acescope::Failure>(())
//! ```

#![warn(missing_docs)]

mod cli;
mod command;
mod debugger;
mod embed;
mod forth;
mod headless;
mod machine;
mod media;
mod rom;
mod tui;
mod z80;

pub use cli::main;
pub use command::Failure;
pub use embed::{Answer, Debugger, Options};
pub use machine::Ram;
