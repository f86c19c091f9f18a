//! What commands answer. Each reply is both text for people and fields for JSON.

use std::fmt;

use serde::Serialize;

macro_rules! replies {
    ($($(#[$meta:meta])* $variant:ident($payload:ty),)*) => {
        #[derive(Clone, Debug, Serialize)]
        #[serde(untagged)]
        pub enum Reply {
            /// Nothing to say.
            Done {},
            /// A script ended. Its commands have given their own replies.
            Script {},
            /// The front end should let the machine run in real time.
            Resume {},
            Message { message: String },
            $($(#[$meta])* $variant(Box<$payload>),)*
        }

        impl fmt::Display for Reply {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    Reply::Done {} | Reply::Script {} | Reply::Resume {} => Ok(()),
                    Reply::Message { message } => f.write_str(message),
                    $(Reply::$variant(payload) => payload.fmt(f),)*
                }
            }
        }

        $(impl From<$payload> for Reply {
            fn from(payload: $payload) -> Reply {
                Reply::$variant(Box::new(payload))
            }
        })*
    };
}

replies! {
    Moved(super::motion::Moved),
    Loaded(super::files::Loaded),
    State(super::inspect::State),
    Screen(super::inspect::Screen),
    Value(super::inspect::Value),
    Dump(super::inspect::Dump),
    Disassembly(super::inspect::Disassembly),
    Backtrace(super::position::Backtrace),
    Breakpoints(super::breaks::BreakpointList),
    Log(super::breaks::Log),
    Watches(super::breaks::WatchList),
    Stacks(super::stacks::StackReport),
    Timeline(super::history::Timeline),
    Branches(super::history::BranchList),
    Tape(super::tape::TapeReport),
    Race(super::race::RaceReport),
    Words(super::workbench::WordList),
    Decompiled(super::workbench::Decompiled),
    Returned(super::workbench::Returned),
    Profile(super::measure::ProfileReport),
    Coverage(super::measure::Coverage),
    Trace(super::measure::Trace),
    View(super::view::View),
}

impl Reply {
    pub fn message(message: impl ToString) -> Reply {
        Reply::Message { message: message.to_string() }
    }
}

/// `text` with nothing in it that a terminal would obey, other than line ends.
pub fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(|it: char| it.is_control() && it != '\n', "\u{FFFD}")
}

/// Writes each item on its own line, with no line end after the last.
pub(super) fn write_lines<T: fmt::Display>(
    f: &mut fmt::Formatter<'_>,
    lines: impl IntoIterator<Item = T>,
    if_none: &str,
) -> fmt::Result {
    let lines: Vec<String> = lines.into_iter().map(|it| it.to_string()).collect();
    if lines.is_empty() { f.write_str(if_none) } else { f.write_str(&lines.join("\n")) }
}

pub(super) fn joined<T: fmt::Display>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
) -> String {
    items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(separator)
}

/// Each with a space after it, as in a stack comment.
pub(super) fn cells_in_words(cells: &[u16]) -> String {
    cells.iter().map(|cell| format!("{cell} ")).collect()
}

pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
