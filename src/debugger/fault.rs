//! The ways in which a FORTH program, or the typing of one, goes wrong.

use std::fmt;

use super::{Location, NotOnTape};
use crate::forth::{chain_in_words, explain_error};
use crate::machine::Ram;
use crate::z80::TStates;

const OUT_OF_MEMORY: u8 = 1;
const BREAK: u8 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Error(u8),
    UnknownWord(String),
    NotOnTape(NotOnTape),
    /// PC reached 0 without a reset.
    Crash,
    /// The prompt that a file was waiting for never came.
    NoPrompt {
        frames: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub at: TStates,
    /// The token being loaded, if any was.
    pub location: Option<Location>,
    /// The words that were running, outermost first.
    pub chain: Vec<String>,
    pub ram: Ram,
}

impl Fault {
    /// BREAK is how programs are meant to be stopped, and LOAD may be typed before the tape goes in;
    /// but either cuts a file short.
    pub fn is_failure(&self) -> bool {
        !matches!(self.kind, FaultKind::Error(BREAK) | FaultKind::NotOnTape(_))
            || self.location.is_some()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        let token = self.location.as_ref().map(|it| it.token.text.as_str());
        let mut place = token.map(|text| format!(" at {text}")).unwrap_or_default();
        if !self.chain.is_empty() && self.chain != token.as_slice() {
            place += &format!(" in {}", chain_in_words(&self.chain));
        }
        match &self.kind {
            FaultKind::Error(number) => {
                write!(f, "ERROR {number}{place}: {}", explain_error(*number))?;
                match Ram::reaching(self.ram.end() + 1).filter(|_| *number == OUT_OF_MEMORY) {
                    Some(larger) => write!(f, "; try --ram {larger}"),
                    None => Ok(()),
                }
            }
            // The name after a : is looked up only if that : was compiled.
            FaultKind::UnknownWord(word) if self.location.iter().any(|it| it.follows(":")) => {
                write!(f, "unknown word {word}: the definition before it is open; end that with ;")
            }
            FaultKind::UnknownWord(word) => {
                write!(
                    f,
                    "unknown word {word}: it is not defined and is not a number; check its spelling, or define it first"
                )
            }
            FaultKind::NotOnTape(missing) => missing.fmt(f),
            FaultKind::Crash => {
                write!(
                    f,
                    "the Ace crashed to address 0{place}; `back stepi` and `back step` show how"
                )
            }
            FaultKind::NoPrompt { frames } => {
                write!(
                    f,
                    "a program{place} was still running after {frames} frames, so the rest was not typed; start it from the last line"
                )
            }
        }
    }
}
