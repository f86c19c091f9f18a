//! What ran since the last `mark`: the profile, coverage and the trace.

use std::cmp::Reverse;
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use serde::Serialize;

use super::reply::{joined, plural, write_lines};
use super::workbench::find_word;
use super::{Call, Command, Completes, Failure, Interpreter, Reply, Result, Topic};
use crate::debugger::{
    INTERRUPT_ROW, Location, Origin, Profile, Session, TraceFilter, TracedCall, WordCost,
};
use crate::forth::{Dictionary, Runtime};
use crate::machine::clock;
use crate::z80::TStates;

const TRACED_ON_SCREEN: usize = 40;
const TRACED_TO_FILE: usize = 200_000;
const MOST_TRACED: usize = 1_000_000;
const DEEPEST_INDENT: usize = 24;
const EARLIER_CALLS: &str = "... earlier calls left out; `last N` keeps more";
const NO_CALLS: &str = "no such word has run since the last `mark`";

pub const TOPIC: Topic = Topic {
    title: "Measuring",
    commands: &[
        Command {
            name: "profile",
            aliases: &[],
            usage: "[by own|inclusive|calls|each|interval|name] [folded [FILE]]",
            help: "Show each word's calls and T-states since the last `mark`, and the intervals between its calls. `folded` gives stacks for a flame graph",
            completes: Completes::Nothing,
            run: profile,
        },
        Command {
            name: "coverage",
            aliases: &[],
            usage: "",
            help: "List the source tokens that have not run since the last `mark`",
            completes: Completes::Nothing,
            run: |call| {
                call.args.end()?;
                update_profile(call)?;
                let Interpreter { session, profile, .. } = &*call.interpreter;
                Ok(Coverage::of(session, &session.dictionary(), profile).into())
            },
        },
        Command {
            name: "trace",
            aliases: &[],
            usage: "[WORD] [depth N] [last N] [to FILE]",
            help: "List the last N (40, or 200000 to a file) words that ran since the last `mark`, with the stack before and after: only WORD and what it calls, and only `depth` levels",
            completes: Completes::Names,
            run: trace,
        },
    ],
};

/// A column to sort a profile by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProfileOrder {
    #[default]
    Own,
    Inclusive,
    Calls,
    /// T-states per call.
    Each,
    /// The longest one.
    Interval,
    Name,
}

impl ProfileOrder {
    pub const ALL: [ProfileOrder; 6] = {
        use ProfileOrder::*;
        [Own, Inclusive, Calls, Each, Interval, Name]
    };

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Largest first, or in alphabetical order.
    pub fn sort(self, costs: &mut [WordCost]) {
        costs.sort_by(|one, other| one.name.cmp(&other.name));
        costs.sort_by_key(|cost| {
            Reverse(match self {
                ProfileOrder::Own => Some(cost.own.0),
                ProfileOrder::Inclusive => Some(cost.inclusive.0),
                ProfileOrder::Calls => Some(cost.calls),
                ProfileOrder::Each => cost.per_call().map(|it| it.0),
                ProfileOrder::Interval => cost.longest_interval.map(|it| it.0),
                ProfileOrder::Name => None,
            })
        });
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ProfileReport {
    pub from: TStates,
    pub to: TStates,
    pub elapsed: TStates,
    pub interrupt: TStates,
    /// With a row each for the prompt and the interrupt, so that `own` adds up to `elapsed`.
    pub words: Vec<ProfileLine>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ProfileLine {
    #[serde(flatten)]
    pub cost: WordCost,
    pub per_call: Option<TStates>,
}

impl ProfileReport {
    pub fn of(profile: &Profile, order: ProfileOrder) -> ProfileReport {
        let (from, to, mut costs) = (profile.since(), profile.until(), profile.costs());
        order.sort(&mut costs);
        let interrupt = costs
            .iter()
            .find(|it| it.address.is_none() && it.name == INTERRUPT_ROW)
            .map(|it| it.own);
        let words =
            costs.into_iter().map(|cost| ProfileLine { per_call: cost.per_call(), cost }).collect();
        ProfileReport {
            from,
            to,
            elapsed: to - from,
            interrupt: interrupt.unwrap_or_default(),
            words,
        }
    }

    pub fn percent(&self, time: TStates) -> f64 {
        100.0 * time.0 as f64 / self.elapsed.0.max(1) as f64
    }
}

impl fmt::Display for ProfileReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.words.iter().map(|it| it.cost.name.chars().count()).fold(4, usize::max);
        let mut row = |[name, calls, own, share, inclusive, each, interval]: [&str; 7]| {
            let line = format!(
                "{name:width$} {calls:>7} {own:>10} {share:>5} {inclusive:>10} {each:>9}  {interval}"
            );
            writeln!(f, "{}", line.trim_end())
        };
        row(["word", "calls", "own", "%", "inclusive", "each", "interval"])?;
        for ProfileLine { cost, per_call } in &self.words {
            let [calls, own, inclusive] =
                [cost.calls, cost.own.0, cost.inclusive.0].map(|it| it.to_string());
            let share = format!("{:.1}", self.percent(cost.own));
            let interval =
                joined(cost.shortest_interval.into_iter().chain(cost.longest_interval), "..");
            row([&cost.name, &calls, &own, &share, &inclusive, &joined(*per_call, ""), &interval])?;
        }
        let (frames, share) = (clock::in_frames(self.elapsed), self.percent(self.interrupt));
        write!(
            f,
            "{} T-states ({frames:.1} frames) since T {}, {share:.1}% of them in the interrupt",
            self.elapsed, self.from
        )
    }
}

fn update_profile(call: &mut Call) -> Result<()> {
    let Interpreter { session, profile, .. } = &mut *call.interpreter;
    profile.catch_up(session, call.host).continue_value().ok_or_else(Failure::cancelled)
}

fn profile(call: &mut Call) -> Result {
    let mut order = ProfileOrder::default();
    if call.args.flag("by") {
        let name = call.args.word("the column")?;
        let named = ProfileOrder::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        order = named.ok_or_else(|| call.args.misuse(format!("{name} is not a column")))?;
    }
    let is_folded = call.args.flag("folded");
    let file = (is_folded && !call.args.is_empty()).then(|| call.args.path()).transpose()?;
    call.args.end()?;
    update_profile(call)?;
    let profile = &call.interpreter.profile;
    match file {
        Some(file) => write_report(call, file, "folded stacks", &profile.folded()),
        None if is_folded => Ok(Reply::message(profile.folded().trim_end())),
        None => Ok(ProfileReport::of(profile, order).into()),
    }
}

fn write_report(call: &Call, file: &str, what: &str, text: &str) -> Result {
    let path = call.interpreter.path_of(file);
    let is_report = |old: &[u8]| String::from_utf8_lossy(old).lines().all(is_report_line);
    Interpreter::check_replaceable(&path, "a trace or folded stacks", is_report)?;
    Interpreter::write(&path, text.as_bytes())?;
    Ok(Reply::message(format!("wrote {what} to {}", Origin::Disk(path))))
}

fn is_report_line(line: &str) -> bool {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_chain, t_states] => is_number(t_states),
        ["T", t_states, ..] => is_number(t_states) && line.ends_with(')'),
        _ => [EARLIER_CALLS, NO_CALLS].contains(&line),
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Coverage {
    /// Tokens that compiled something which can run.
    pub tokens: usize,
    pub covered: usize,
    /// Runs of neighbouring tokens on one line.
    pub missed: Vec<Missed>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Missed {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub text: String,
}

impl Coverage {
    /// Each token that can run, in the order compiled, and whether it has. ELSE, THEN and the like
    /// are left out, as is the `;` after an endless loop.
    pub fn tokens<'a>(
        session: &'a Session,
        dictionary: &Dictionary,
        profile: &Profile,
    ) -> Vec<(&'a Location, bool)> {
        let mut tokens: Vec<(&Location, bool)> = Vec::new();
        for (cell, location) in session.source_map().cells(dictionary) {
            if cell.runtime().is_some_and(Runtime::is_marker)
                || dictionary.follows_endless_loop(cell)
            {
                continue;
            }
            match tokens.last_mut() {
                Some((last, has_run)) if std::ptr::eq(*last, location) => {
                    *has_run |= profile.has_run(cell.at)
                }
                _ => tokens.push((location, profile.has_run(cell.at))),
            }
        }
        tokens
    }

    pub fn of(session: &Session, dictionary: &Dictionary, profile: &Profile) -> Coverage {
        let tokens = Self::tokens(session, dictionary, profile);
        let key = |&(location, has_run): &(&Location, bool)| {
            (Arc::as_ptr(&location.file), location.token.line, has_run)
        };
        let runs = tokens.chunk_by(|one, next| key(one) == key(next)).filter(|run| !run[0].1);
        let missed = runs.map(|run| {
            let Location { file, token } = run[0].0;
            let text = joined(run.iter().map(|(location, _)| &location.token.text), " ");
            Missed { file: file.origin.to_string(), line: token.line, column: token.column, text }
        });
        let missed = missed.collect();
        Coverage { tokens: tokens.len(), covered: tokens.iter().filter(|it| it.1).count(), missed }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Missed { file, line, column, text } in &self.missed {
            writeln!(f, "{file}:{line}:{column}: {text}")?;
        }
        write!(f, "{} of {} ran", self.covered, plural(self.tokens as u64, "source token"))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    pub calls: Vec<TracedCall>,
    /// Earlier calls were left out.
    pub truncated: bool,
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.truncated {
            writeln!(f, "{EARLIER_CALLS}")?;
        }
        let line = |TracedCall { t_states, depth, word, before, after }: &TracedCall| {
            let word =
                format!("{:indent$}{word}", "", indent = (2 * (depth - 1)).min(DEEPEST_INDENT));
            let after = after.as_ref().map_or("? ".to_owned(), ToString::to_string);
            format!("T {t_states}  {word:20} ( {before}-- {after})")
        };
        write_lines(f, self.calls.iter().map(line), NO_CALLS)
    }
}

fn trace(call: &mut Call) -> Result {
    let file = call.args.clause("to").map(|mut it| it.path()).transpose()?;
    let mut filter = TraceFilter {
        word: None,
        depth: usize::MAX,
        last: if file.is_some() { TRACED_TO_FILE } else { TRACED_ON_SCREEN },
    };
    while let Some(argument) = call.args.next_word() {
        match argument {
            "depth" => filter.depth = call.args.parsed::<NonZeroUsize>("a depth from 1 up")?.get(),
            "last" => filter.last = call.args.parsed::<NonZeroUsize>("a count from 1 up")?.get(),
            name if filter.word.is_none() => {
                filter.word = Some(
                    find_word(call, &call.interpreter.session.dictionary(), name)?.name.clone(),
                );
            }
            extra => return Err(call.args.misuse(format!("{extra} is not expected"))),
        }
    }
    if filter.last > MOST_TRACED {
        return Err(call
            .args
            .misuse(format!("{} is more than the limit of {MOST_TRACED}", filter.last)));
    }
    let (calls, truncated) =
        call.interpreter.session.trace(&filter, call.host).ok_or_else(Failure::cancelled)?;
    let what = format!(
        "{}{}",
        if truncated { "the last " } else { "" },
        plural(calls.len() as u64, "call")
    );
    let trace = Trace { calls, truncated };
    match file {
        Some(file) => write_report(call, file, &what, &format!("{trace}\n")),
        None => Ok(trace.into()),
    }
}
