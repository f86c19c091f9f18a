//! A debugging session: one timeline, and every way of moving along it.
//!
//! The Ace is a pure function of its configuration and a log of [`Input`]s. A [`World`] is that
//! function's value at one instant. Going back, racing a key and profiling are all the same thing:
//! restore a checkpoint, and run forward looking out for something.

mod backward;
mod breakpoint;
mod checkpoints;
mod edits;
mod expr;
mod fault;
mod format;
mod forward;
mod gauge;
mod growth;
mod guard;
mod hand;
mod input;
mod lookout;
mod nesting;
mod play;
mod profile;
mod progress;
mod race;
mod ram_pack;
mod saved;
mod sentry;
mod session;
mod sound;
mod source_file;
mod source_map;
mod stepping;
mod tally;
mod tape;
#[cfg(test)]
mod tests;
mod timeline;
mod trace;
mod typist;
mod watch;
mod world;

pub use breakpoint::{Breakpoint, BreakpointId, Cause, Hit, Target};
pub use expr::{Expr, ExprError, Place, as_cell, machine_value_names};
pub use fault::{Fault, FaultKind};
pub use format::{Format, Notation};
pub use forward::{Outcome, Stop, WAIT_LIMIT};
pub use gauge::Gauge;
pub use input::{Input, Stamped, Typing};
pub use lookout::{Event, Lookout, Words};
pub use play::Play;
pub use profile::{INTERRUPT_ROW, Profile, WordCost};
pub use progress::{Pace, Progress, Unattended};
pub use race::{Band, Lost, Race, RacePlan};
pub use saved::{OpenError, Recipe, SESSION_SIGNATURE};
pub use session::{Config, LONGEST_SESSION, Session};
pub use sound::Listener;
pub use source_file::{Location, Origin, SourceFile};
pub use source_map::{Redefinition, SourceLine, SourceMap};
pub use stepping::{Stride, WordEntry};
pub use tally::Tally;
pub use tape::{Cassette, NotOnTape};
pub use timeline::{Branch, Replay};
pub use trace::{StackTop, TraceFilter, TracedCall};
pub use typist::{KEY_DOWN, KEY_UP};
pub use watch::{Change, Watch};
pub use world::{Note, World};
