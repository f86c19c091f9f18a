//! The debugger as a library: the command language, driven from Rust.

use std::path::Path;

use crate::command::{Failure, Interpreter, Settings, Unattended, printable};
use crate::debugger::{Config, Session};
use crate::machine::Ram;
use crate::rom::Rom;

/// Which Ace to emulate. The default is an unexpanded one with the built-in ROM.
#[derive(Clone, Debug, Default)]
pub struct Options {
    rom: Option<Rom>,
    config: Config,
}

impl Options {
    /// Uses an 8,192-byte ROM image, or MAME's `jupace.zip`.
    pub fn rom(self, path: impl AsRef<Path>) -> Result<Options, Failure> {
        Ok(Options { rom: Some(Rom::read(path.as_ref()).map_err(Failure::bad_input)?), ..self })
    }

    /// Fits this much RAM.
    pub fn ram(self, ram: Ram) -> Options {
        Options { config: Config { ram, ..self.config }, ..self }
    }

    /// Whether the processor waits for the video circuit, as it does on a real Ace.
    pub fn wait_states(self, wait_states: bool) -> Options {
        Options { config: Config { wait_states, ..self.config }, ..self }
    }
}

/// An Ace at its prompt, which obeys the same commands as `acescope run`.
pub struct Debugger(Interpreter);

/// A command's reply.
#[derive(Clone, Debug)]
pub struct Answer {
    /// As `acescope run` prints it.
    pub text: String,
    /// The fields that `acescope run --json` gives.
    pub fields: serde_json::Value,
}

impl Debugger {
    /// Switches an Ace on and lets it start up.
    pub fn new(options: &Options) -> Debugger {
        let rom = options.rom.clone().unwrap_or_else(Rom::built_in);
        Debugger(Interpreter::new(Session::new(rom, options.config), Settings::default()))
    }

    /// Runs one line of the command language to its end.
    pub fn execute(&mut self, line: &str) -> Result<Answer, Failure> {
        let reply = self.0.execute(line, &mut Unattended)?;
        let fields = serde_json::to_value(&reply).map_err(Failure::failed)?;
        Ok(Answer { text: printable(&reply.to_string()), fields })
    }
}
