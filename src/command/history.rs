//! What has happened on this timeline, and the futures that were left.

use std::fmt;

use serde::Serialize;

use super::breaks::hit_in_words;
use super::reply::{plural, write_lines};
use super::{Call, Command, Completes, Failure, Result, Topic};
use crate::debugger::{Note, Session};
use crate::machine::clock::in_frames;
use crate::z80::TStates;

pub const TOPIC: Topic = Topic {
    title: "History",
    commands: &[
        Command {
            name: "timeline",
            aliases: &["events"],
            usage: "[N]",
            help: "List the N (10) keys, hits, watched changes and errors on each side of the present. `goto` takes their T-states",
            completes: Completes::Nothing,
            run: timeline,
        },
        Command {
            name: "branch",
            aliases: &["branches"],
            usage: "[N]",
            help: "Return to a future that new input replaced, or list them",
            completes: Completes::Nothing,
            run: branch,
        },
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HappeningKind {
    Keys,
    Hit,
    Change,
    Fault,
    Reset,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Happening {
    #[serde(rename = "t_states")]
    pub at: TStates,
    pub kind: HappeningKind,
    pub text: String,
}

/// The `most` things nearest to `at` in time order: those up to it, or else those after it.
pub fn happenings(session: &Session, at: TStates, after: bool, most: usize) -> Vec<Happening> {
    fn nearest<T>(items: impl DoubleEndedIterator<Item = T>, after: bool, most: usize) -> Vec<T> {
        if after { items.take(most).collect() } else { items.rev().take(most).collect() }
    }
    let (from, to) = if after { (at, TStates::NEVER) } else { (TStates(0), at) };
    let (past, future) =
        session.journal().split_at(session.journal().partition_point(|it| it.0 <= at));
    let notes = if after { future } else { past }.iter().filter_map(|(at, note)| {
        let (kind, text) = match note {
            Note::Keys(keys) if keys.is_empty() => (HappeningKind::Keys, "keys up".to_owned()),
            Note::Keys(keys) => (HappeningKind::Keys, format!("{keys} down")),
            Note::Fault(fault) => (HappeningKind::Fault, fault.to_string()),
            Note::Restarted => (HappeningKind::Reset, "restart".to_owned()),
            Note::Here { .. } | Note::Redefined(_) | Note::Typed { .. } => return None,
        };
        Some(Happening { at: *at, kind, text })
    });
    let mut found = nearest(notes, after, most);
    for breakpoint in session.breakpoints() {
        found.extend(nearest(breakpoint.hits.between(from, to), after, most).into_iter().map(
            |(at, values)| Happening {
                at: *at,
                kind: HappeningKind::Hit,
                text: format!("hit {}", hit_in_words(breakpoint, values)),
            },
        ));
    }
    for watch in session.watches() {
        found.extend(nearest(watch.changes.between(from, to), after, most).into_iter().map(
            |(at, change)| {
                let text = format!("{} {} -> {}", watch.expr, change.old, change.new);
                Happening { at: *at, kind: HappeningKind::Change, text }
            },
        ));
    }
    found.sort_by_key(|it| it.at);
    let mut found = nearest(found.into_iter(), after, most);
    found.sort_by_key(|it| it.at);
    found
}

#[derive(Clone, Debug, Serialize)]
pub struct Timeline {
    pub t_states: TStates,
    pub past: Vec<Happening>,
    pub future: Vec<Happening>,
    /// What the checkpoints take.
    pub history_bytes: usize,
}

fn timeline(call: &mut Call) -> Result {
    let (most, session) =
        (call.args.only_count()?.unwrap_or(10) as usize, &call.interpreter.session);
    let [past, future] = [false, true]
        .map(|after| happenings(session, session.world().machine().now(), after, most));
    Ok(Timeline { t_states: session.now(), past, future, history_bytes: session.history_size() }
        .into())
}

impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let now = self.t_states;
        let line = |at: TStates, text: &str| {
            format!("T {at}  {:+8.2} frames  {text}", in_frames(at) - in_frames(now))
        };
        let [past, future] = [&self.past, &self.future]
            .map(|side| side.iter().map(|it| line(it.at, &it.text)).collect::<Vec<_>>());
        write_lines(f, past.into_iter().chain([line(now, "<- now")]).chain(future), "")
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct BranchList {
    pub branches: Vec<BranchLine>,
}

#[derive(Clone, Debug, Serialize)]
pub struct BranchLine {
    pub forked: TStates,
    pub end: TStates,
    /// From the fork on.
    pub inputs: usize,
}

fn branch(call: &mut Call) -> Result {
    let Some(number) = call.args.only_count()? else {
        let branches = call.interpreter.session.branches().iter().map(|branch| BranchLine {
            forked: branch.forked,
            end: branch.end,
            inputs: branch.inputs.iter().filter(|it| it.at >= branch.forked).count(),
        });
        return Ok(BranchList { branches: branches.collect() }.into());
    };
    let outcome =
        call.interpreter.session.switch_branch((number as usize).wrapping_sub(1), call.host);
    call.conclude(outcome.ok_or_else(|| {
        Failure::failed(format!("there is no branch {number}; `branch` lists them"))
    })?)
}

impl fmt::Display for BranchList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |(it, number): (&BranchLine, usize)| {
            let (frames, inputs) =
                (in_frames(it.end - it.forked), plural(it.inputs as u64, "input"));
            format!(
                "branch {number}: left at T {}, runs on for {frames:.1} frames with {inputs}",
                it.forked
            )
        };
        write_lines(
            f,
            self.branches.iter().zip(1..).map(line),
            "no branches; new input after going back makes one",
        )
    }
}
