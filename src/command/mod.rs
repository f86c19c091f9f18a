//! The one command language: text to a command, run on a session, giving a typed reply.
//!
//! Each topic's file holds its rows of the command table, their handlers and their replies.

mod args;
mod breaks;
mod check;
pub mod examples;
mod export;
mod failure;
mod files;
mod history;
mod inspect;
mod interpreter;
mod keys;
mod measure;
mod media;
mod motion;
mod position;
mod race;
mod recording;
mod reply;
mod rerun;
mod stacks;
mod table;
mod tape;
pub mod view;
mod warnings;
mod workbench;

pub use args::Args;
pub use breaks::WatchValue;
pub use failure::{Failure, Severity};
pub use files::Loaded;
pub use history::{Happening, HappeningKind, happenings};
pub use inspect::disassembly;
pub use interpreter::{Host, Interpreter, Settings, Unattended};
pub use measure::{Coverage, ProfileLine, ProfileOrder, ProfileReport};
pub use motion::{Moved, StopKind, wait_for_prompt};
pub use position::Position;
pub use race::RaceReport;
pub use reply::{Reply, plural, printable};
pub use stacks::{role_in_words, separation_in_words};
pub use table::{Call, Command, Completes, Topic, complete, find, name_of, topics};
pub use tape::{Motor, TapeReport, TapeRow};
pub use workbench::{FileTotal, WordLine, WordList};

pub type Result<T = Reply> = std::result::Result<T, Failure>;
