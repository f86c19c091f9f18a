//! The words that ran, each with the stack before and after, recovered by replaying.

use std::collections::VecDeque;
use std::fmt;

use serde::Serialize;

use super::nesting::{Follower, Nesting};
use super::{Pace, Progress, Session, WordEntry, World};
use crate::forth::{Cell, Operand, Runtime};
use crate::machine::clock::FRAME;
use crate::z80::TStates;

const CELLS_KEPT: usize = 8;
/// The search starts this far back, and goes four times as far each time that it finds too little.
const FIRST_WINDOW: TStates = TStates(4 * FRAME.0);
const REPORT_EVERY: TStates = TStates(16 * FRAME.0);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceFilter {
    /// Only calls of words with this name, and what those call.
    pub word: Option<String>,
    /// How many levels of calls to show, counting the outermost one shown as 1.
    pub depth: usize,
    /// How many of the latest calls to keep.
    pub last: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StackTop {
    pub depth: i32,
    /// The topmost cells, bottom first.
    pub top: Vec<u16>,
}

impl StackTop {
    pub fn of(world: &World, cells: usize) -> StackTop {
        StackTop { depth: world.forth().depth(), top: world.forth().stack_top(cells) }
    }
}

impl fmt::Display for StackTop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match usize::try_from(self.depth) {
            Err(_) => f.write_str("underflow ")?,
            Ok(depth) if depth > self.top.len() => f.write_str(".. ")?,
            Ok(_) => {}
        }
        self.top.iter().try_for_each(|cell| write!(f, "{cell} "))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TracedCall {
    pub t_states: TStates,
    /// From 1.
    pub depth: usize,
    /// A literal goes by its value, and a branch by the word that compiled it.
    pub word: String,
    pub before: StackTop,
    /// `None` if it is still running, or ended in an error.
    pub after: Option<StackTop>,
}

#[derive(Clone, Copy)]
struct Open {
    /// 0 outside the word that was asked for.
    depth: usize,
    /// Its number among all the calls recorded.
    record: Option<usize>,
}

struct Tracer<'a> {
    filter: &'a TraceFilter,
    calls: VecDeque<TracedCall>,
    dropped: usize,
}

impl Follower for Tracer<'_> {
    type Open = Open;

    fn enter(
        &mut self,
        world: &World,
        entry: WordEntry,
        open: &[(WordEntry, Open)],
        is_new: bool,
    ) -> Option<Open> {
        let runtime = Runtime::at(entry.word);
        if runtime.is_some_and(|it| it.is_marker() || it == Runtime::Semicolon) {
            return None;
        }
        let outer = open.last().map_or(0, |(_, call)| call.depth);
        let is_wanted =
            |name: &String| runtime.is_none() && world.forth().name_of(entry.word) == *name;
        let depth = if outer > 0 || self.filter.word.as_ref().is_none_or(is_wanted) {
            outer + 1
        } else {
            0
        };
        if !is_new || !(1..=self.filter.depth).contains(&depth) {
            return Some(Open { depth, record: None });
        }
        let word = match (runtime, Cell::read(world.machine().memory(), entry.ip - 2).operand) {
            (None, _) => world.forth().name_of(entry.word),
            (_, Operand::Number(value)) => value.to_string(),
            (_, Operand::Character(code)) => code.to_string(),
            (_, Operand::Float(value)) => value.to_string(),
            (Some(runtime), _) => runtime.spelling().to_owned(),
        };
        let before = StackTop::of(world, CELLS_KEPT);
        self.calls.push_back(TracedCall {
            t_states: world.now(),
            depth,
            word,
            before,
            after: None,
        });
        let record = Some(self.dropped + self.calls.len() - 1);
        if self.calls.len() > self.filter.last {
            self.calls.pop_front();
            self.dropped += 1;
        }
        Some(Open { depth, record })
    }

    fn leave(&mut self, world: &World, call: Open, has_returned: bool) {
        let index = call.record.and_then(|record| record.checked_sub(self.dropped));
        if let Some(traced) = index.and_then(|index| self.calls.get_mut(index)) {
            traced.after = has_returned.then(|| StackTop::of(world, CELLS_KEPT));
        }
    }
}

impl Session {
    /// The latest calls since the last `mark`, oldest first, and whether there were earlier ones.
    /// `None` if it was called off.
    pub fn trace(
        &self,
        filter: &TraceFilter,
        pace: &mut dyn Pace,
    ) -> Option<(Vec<TracedCall>, bool)> {
        let (earliest, now, mut window) = (self.marked_at(), self.now(), FIRST_WINDOW);
        loop {
            let start = earliest.max(now - window);
            let tracer = Tracer { filter, calls: VecDeque::new(), dropped: 0 };
            let mut replay = Nesting::starting_at(self.replay(start).world, tracer);
            while replay.world.now() < now {
                replay.run(self, now.min(replay.world.now() + REPORT_EVERY));
                let fraction = Some((replay.world.now() - start).0 as f64 / (now - start).0 as f64);
                pace.progress(&Progress { doing: "tracing", fraction, world: self.world() })
                    .continue_value()?;
            }
            replay.close_finished();
            let Tracer { calls, dropped, .. } = replay.follower;
            if dropped > 0 || start == earliest {
                return Some((calls.into(), dropped > 0));
            }
            window = window * 4;
        }
    }
}
