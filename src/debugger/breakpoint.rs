//! Breakpoints as the user gave them. [`Sentry`](super::sentry::Sentry) ties them to addresses.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Change, Expr, Fault, SourceLine, Tally};
use crate::z80::{Addr, TStates};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BreakpointId(pub u32);

impl fmt::Display for BreakpointId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// Entry to any definition of this name, now or later.
    Word(String),
    /// The Z80 instruction there.
    Address(Addr),
    Write(Expr),
    Read(Expr),
    /// The separation falls to this or less.
    Separation(i32),
    /// A FORTH error or a crash.
    Error,
    /// The first token from there on, in any file of that name.
    Line(SourceLine),
    /// A stray write into a header or a thread.
    Code,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Word(name) => f.write_str(name),
            Target::Address(at) => write!(f, "0x{at}"),
            Target::Write(place) => write!(f, "write {place}"),
            Target::Read(place) => write!(f, "read {place}"),
            Target::Separation(bytes) => write!(f, "separation {bytes}"),
            Target::Error => f.write_str("error"),
            Target::Line(place) => place.fmt(f),
            Target::Code => f.write_str("code"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Breakpoint {
    pub id: BreakpointId,
    pub target: Target,
    pub condition: Option<Expr>,
    /// With any of these, it records their values instead of stopping.
    pub log: Vec<Expr>,
    /// Each with the logged values; one that could not be worked out is `None`.
    pub hits: Tally<Box<[Option<i64>]>>,
}

impl Breakpoint {
    /// Whether it is one that stops, and was hit at this instruction boundary.
    pub(super) fn stopped_at(&self, at: TStates) -> bool {
        self.log.is_empty() && self.hits.between(at - TStates(1), at).next().is_some()
    }

    /// The FORTH names that it depends on.
    pub fn names(&self) -> Vec<&str> {
        let mut names = match &self.target {
            Target::Word(name) => vec![name.as_str()],
            Target::Write(place) | Target::Read(place) => place.names(),
            _ => Vec::new(),
        };
        names.extend(self.condition.iter().chain(&self.log).flat_map(Expr::names));
        names
    }
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.target)?;
        if let Some(condition) = &self.condition {
            write!(f, " if {condition}")?;
        }
        for (index, value) in self.log.iter().enumerate() {
            write!(f, "{}{value}", if index == 0 { " log " } else { ", " })?;
        }
        Ok(())
    }
}

/// What more there is to say of a hit than its breakpoint says.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Reached,
    Wrote(Change),
    Read(u16),
    Separation(i32),
    Fault(Box<Fault>),
    /// What the code guard saw.
    Overwrote(String),
    /// The condition could not be worked out, which stops too.
    BadCondition(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub id: BreakpointId,
    pub at: TStates,
    pub cause: Cause,
}
