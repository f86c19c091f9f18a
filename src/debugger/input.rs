//! Everything that can happen to the Ace from outside. Saved sessions store these as they are.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Origin, SourceFile};
use crate::machine::{Keys, Ram};
use crate::media::snapshot::Snapshot;
use crate::media::tape::Tape;
use crate::z80::{Addr, Register, TStates};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Hold(Keys),
    Release(Keys),
    /// Down for this many frames. Being one input, it comes up again whatever future follows.
    Press(Keys, u64),
    /// Joins the queue of things to type.
    Type(Typing),
    CancelTyping,
    Poke {
        at: Addr,
        bytes: Vec<u8>,
    },
    SetRegister(Register, u16),
    Reset(Ram),
    /// More RAM, with no reset.
    FitRam(Ram),
    InsertTape(Origin, Arc<Tape>),
    EjectTape,
    /// To this pulse.
    WindTape(usize),
    Restore(Origin, Arc<Snapshot>),
    /// Restarts the stack gauge and the profile. The Ace does not notice it.
    Mark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Typing {
    /// One chord after another, whatever the Ace is doing.
    Taps(Vec<Keys>),
    /// Character codes and ENTER, after clearing any text left at the prompt.
    Line(Vec<u8>),
    /// A line at a time, each waiting for the prompt.
    Source(Arc<SourceFile>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamped {
    /// It takes effect at the first instruction boundary from here on.
    pub at: TStates,
    pub input: Input,
}

impl Input {
    /// Whether the Ace learns of it only through the keyboard.
    pub fn is_keys(&self) -> bool {
        matches!(
            self,
            Input::Hold(_)
                | Input::Release(_)
                | Input::Press(..)
                | Input::Type(_)
                | Input::CancelTyping
        )
    }
}
