//! Where the machine is, in time and in the program.

use std::fmt;

use serde::Serialize;

use super::reply::write_lines;
use crate::debugger::{Location, Session, StackTop};
use crate::forth::chain_in_words;
use crate::z80::Addr;

/// Cells shown beside a position.
const STACK_SHOWN: usize = 6;

#[derive(Clone, Debug, Serialize)]
pub struct SourcePlace {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub token: String,
}

impl From<&Location> for SourcePlace {
    fn from(Location { file, token }: &Location) -> SourcePlace {
        SourcePlace {
            file: file.origin.to_string(),
            line: token.line,
            column: token.column,
            token: token.text.clone(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Position {
    pub t_states: u64,
    /// What FRAMES holds.
    pub frames: u32,
    pub t_in_frame: u64,
    pub pc: u16,
    /// The one being entered or run.
    pub word: Option<String>,
    /// Outermost first.
    pub chain: Vec<String>,
    pub source: Option<SourcePlace>,
    pub in_interrupt: bool,
    pub depth: i32,
    #[serde(skip)]
    pub stack_top: StackTop,
}

impl Position {
    pub fn of(session: &Session) -> Position {
        let (machine, forth, dictionary) =
            (session.world().machine(), session.world().forth(), session.dictionary());
        Position {
            t_states: session.now().0,
            frames: forth.frames(),
            t_in_frame: (machine.now() - machine.frame_start()).0,
            pc: machine.pc().0,
            word: forth.current_word(&dictionary).map(|word| dictionary.name_of(word)),
            chain: forth.names_in_chain(&dictionary),
            source: session
                .focus(&dictionary)
                .and_then(|at| session.source_map().locate(&dictionary, at))
                .map(SourcePlace::from),
            in_interrupt: machine.service().is_some(),
            depth: forth.depth(),
            stack_top: StackTop::of(session.world(), STACK_SHOWN),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {} +{}  ", self.frames, self.t_in_frame)?;
        if self.chain.is_empty() {
            write!(f, "PC {}", Addr(self.pc))?
        } else {
            f.write_str(&chain_in_words(&self.chain))?
        }
        if self.in_interrupt {
            f.write_str(" (interrupted)")?;
        }
        if let Some(SourcePlace { file, line, .. }) = &self.source {
            write!(f, "  {file}:{line}")?;
        }
        write!(f, "  ( {})", self.stack_top)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Backtrace {
    /// Innermost first.
    pub calls: Vec<Frame>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Frame {
    pub word: String,
    /// The thread cell running in it.
    pub cell: Option<u16>,
    pub source: Option<SourcePlace>,
}

impl Backtrace {
    pub fn of(session: &Session) -> Backtrace {
        let (dictionary, map) = (session.dictionary(), session.source_map());
        let calls = session.world().forth().call_chain(&dictionary).into_iter().rev();
        let calls = calls.map(|call| Frame {
            word: dictionary.name_of(call.word),
            cell: call.cell.map(|it| it.0),
            source: map.of_call(&dictionary, call).map(SourcePlace::from),
        });
        Backtrace { calls: calls.collect() }
    }
}

impl fmt::Display for Backtrace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |(depth, frame): (usize, &Frame)| match (&frame.source, frame.cell) {
            (Some(SourcePlace { file, line, column, .. }), _) => {
                format!("#{depth} {} at {file}:{line}:{column}", frame.word)
            }
            (None, Some(cell)) => format!("#{depth} {} at {}", frame.word, Addr(cell)),
            (None, None) => format!("#{depth} {}", frame.word),
        };
        write_lines(f, self.calls.iter().enumerate().map(line), "no word is running")
    }
}
