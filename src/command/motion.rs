//! Running and stepping, forwards and backwards.

use std::fmt;

use serde::Serialize;

use super::reply::{joined, plural};
use super::{Call, Command, Completes, Failure, Position, Reply, Result, Topic};
use crate::debugger::{
    Cause, Hit, LONGEST_SESSION, Outcome, Pace, Session, Stop, Stride, WAIT_LIMIT,
};
use crate::z80::TStates;

pub const TOPIC: Topic = Topic {
    title: "Running",
    commands: &[
        Command {
            name: "continue",
            aliases: &["c"],
            usage: "[FRAMES]",
            help: "Run until a breakpoint. In a script or headless, it also stops at an idle prompt, and after FRAMES (30000)",
            completes: Completes::Nothing,
            run: resume,
        },
        Command {
            name: "wait",
            aliases: &[],
            usage: "[FRAMES]",
            help: "Run until the ROM awaits input, and fail if FRAMES (30000) pass first",
            completes: Completes::Nothing,
            run: wait,
        },
        Command {
            name: "until",
            aliases: &[],
            usage: "EXPR [within FRAMES]",
            help: "Run until the expression is true, testing it once a frame, and fail if FRAMES (30000) pass first",
            completes: Completes::Names,
            run: until,
        },
        Command {
            name: "frame",
            aliases: &["f"],
            usage: "[N]",
            help: "Run until the frame interrupt's handler returns, N times. Breakpoints are counted, and do not stop it",
            completes: Completes::Nothing,
            run: |call| {
                let count = call.args.only_count()?.unwrap_or(1);
                let outcome = call.interpreter.session.frames(count, call.host);
                call.conclude(outcome)
            },
        },
        Command {
            name: "step",
            aliases: &["s"],
            usage: "[rom] [N]",
            help: "Run to the next word, going into calls. With `rom`, also into the ROM's own threads",
            completes: Completes::Nothing,
            run: |call| step(call, Stride::Into, Session::step),
        },
        Command {
            name: "next",
            aliases: &["n"],
            usage: "[N]",
            help: "Run to the next word, going over calls",
            completes: Completes::Nothing,
            run: |call| step(call, Stride::Over, Session::step),
        },
        Command {
            name: "finish",
            aliases: &["o", "out"],
            usage: "[N]",
            help: "Run out of the innermost word, to the next one in its caller",
            completes: Completes::Nothing,
            run: |call| step(call, Stride::Out, Session::step),
        },
        Command {
            name: "stepi",
            aliases: &["i", "si"],
            usage: "[N]",
            help: "Run one Z80 instruction",
            completes: Completes::Nothing,
            run: |call| step(call, Stride::Instruction, Session::step),
        },
        Command {
            name: "back",
            aliases: &[],
            usage: "frame|step|next|finish|stepi|continue [N]",
            help: "The same, backwards. `back continue` goes to the last breakpoint hit, even one from before the breakpoint was set",
            completes: Completes::Nothing,
            run: back,
        },
        Command {
            name: "goto",
            aliases: &[],
            usage: "T|lowest|end",
            help: "Go to a T-state (an expression, such as `$t - 500`), to where the stacks were closest, or to the latest instant of this history",
            completes: Completes::Nothing,
            run: goto,
        },
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StopKind {
    Done,
    Breakpoint,
    Crash,
    Prompt,
    Limit,
    Start,
    Cancelled,
}

/// Where a running command ended, and why.
#[derive(Clone, Debug, Serialize)]
pub struct Moved {
    pub stop: StopKind,
    /// The same in words. Empty when it did all that was asked.
    pub reason: String,
    pub breakpoint: Option<u32>,
    /// What a watched write replaced, and with what.
    pub old: Option<u16>,
    pub new: Option<u16>,
    /// Breakpoints that it ran past.
    pub hits: Vec<Passed>,
    #[serde(flatten)]
    pub position: Position,
    /// It is not worth showing where it ended.
    #[serde(skip)]
    pub quiet: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Passed {
    pub id: u32,
    pub breakpoint: String,
    pub count: u64,
}

impl Moved {
    /// The reply to a run, or its failure. With `quiet`, the text leaves out where it ended.
    pub fn checked(session: &Session, outcome: &Outcome, quiet: bool) -> Result {
        check(outcome)?;
        if outcome.stop == Stop::Limit {
            complain_of_hopeless_load(session)?;
        }
        Ok(Moved { quiet, ..Moved::new(session, outcome) }.into())
    }

    pub fn new(session: &Session, outcome: &Outcome) -> Moved {
        let hit = if let Stop::Breakpoint(hit) = &outcome.stop { Some(hit) } else { None };
        let (stop, reason) = match &outcome.stop {
            Stop::Arrived => (StopKind::Done, String::new()),
            Stop::Breakpoint(hit) => (StopKind::Breakpoint, describe(session, hit)),
            Stop::Crash => (StopKind::Crash, "crashed to address 0".into()),
            Stop::Prompt => (StopKind::Prompt, "at the prompt".into()),
            Stop::Limit => (StopKind::Limit, "still running".into()),
            Stop::Start => (StopKind::Start, "at power-on".into()),
            Stop::Cancelled => (StopKind::Cancelled, "cancelled".into()),
        };
        let change = hit
            .and_then(|it| if let Cause::Wrote(change) = it.cause { Some(change) } else { None });
        let passed = outcome.passed.iter().filter_map(|&(id, count)| {
            Some(Passed { id: id.0, breakpoint: session.breakpoint(id)?.to_string(), count })
        });
        Moved {
            stop,
            reason,
            breakpoint: hit.map(|it| it.id.0),
            old: change.map(|it| it.old),
            new: change.map(|it| it.new),
            hits: passed.collect(),
            position: Position::of(session),
            quiet: false,
        }
    }
}

fn describe(session: &Session, hit: &Hit) -> String {
    let Some(breakpoint) = session.breakpoint(hit.id) else { return "break".into() };
    let detail = match &hit.cause {
        Cause::Reached => String::new(),
        Cause::Wrote(change) => format!(": {} -> {}", change.old, change.new),
        Cause::Read(value) => format!(": {value}"),
        Cause::Separation(bytes) => format!(": {}", super::stacks::separation_in_words(*bytes)),
        Cause::Fault(fault) => format!(": {fault}"),
        Cause::Overwrote(what) => format!(": {what}"),
        Cause::BadCondition(why) => format!(": its condition failed: {why}"),
    };
    format!("break {}, hit {}{detail}", breakpoint.target, session.hit_count(breakpoint))
}

impl fmt::Display for Moved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passed = self
            .hits
            .iter()
            .map(|it| format!("passed {}: {}", it.breakpoint, plural(it.count, "hit")));
        let place =
            [self.reason.clone(), self.position.to_string()].into_iter().filter(|_| !self.quiet);
        f.write_str(&joined(passed.chain(place).filter(|line| !line.is_empty()), "\n"))
    }
}

/// A run fails if the program did, or if it was called off.
pub(super) fn check(outcome: &Outcome) -> Result<()> {
    match &outcome.fault {
        Some(fault) if fault.is_failure() => Err(fault.clone().into()),
        _ if outcome.stop == Stop::Cancelled => Err(Failure::cancelled()),
        _ => Ok(()),
    }
}

/// As [`Session::wait`], but a line that stops at an unknown word on the way has failed.
pub fn wait_for_prompt(session: &mut Session, frames: u64, pace: &mut dyn Pace) -> Outcome {
    heeding_the_prompt(session, |session| session.wait(frames, pace))
}

/// Adds the faults that show only once the prompt is back: an unknown word, for which the ROM raises
/// no error, and the error at which `break error` had stopped.
fn heeding_the_prompt(session: &mut Session, run: impl FnOnce(&mut Session) -> Outcome) -> Outcome {
    let world = session.world();
    let caught =
        world.fault().filter(|it| it.at == world.machine().now() && !world.is_idle()).cloned();
    let is_news = world.unknown_word().is_none();
    let mut outcome = run(session);
    if outcome.stop == Stop::Prompt && outcome.fault.is_none() {
        outcome.fault = session.world().unknown_word().filter(|_| is_news).or(caught);
    }
    outcome
}

pub(super) fn complain_of_hopeless_load(session: &Session) -> Result<()> {
    session.world().hopeless_load().map_or(Ok(()), |missing| Err(Failure::failed(missing)))
}

pub(super) fn gave_up(frames: u64) -> Failure {
    let waited = plural(frames, "frame");
    Failure::failed(format!(
        "the program is still running after {waited}; use `start` and `frame` for one that runs on"
    ))
}

impl Call<'_> {
    pub(super) fn conclude(&self, outcome: Outcome) -> Result {
        Moved::checked(&self.interpreter.session, &outcome, false)
    }

    /// For commands whose ordinary end is no news.
    pub(super) fn conclude_quietly(&self, outcome: Outcome) -> Result {
        let quiet = matches!(outcome.stop, Stop::Arrived | Stop::Prompt);
        Moved::checked(&self.interpreter.session, &outcome, quiet)
    }
}

/// The limit in frames, or `None` if the front end is to do the running.
fn patience(call: &mut Call) -> Result<Option<u64>> {
    Ok(call.args.only_count()?.or((!call.interpreter.is_live()).then_some(WAIT_LIMIT.into())))
}

fn resume(call: &mut Call) -> Result {
    let Some(frames) = patience(call)? else { return Ok(Reply::Resume {}) };
    let outcome = heeding_the_prompt(&mut call.interpreter.session, |session| {
        session.resume(frames, call.host)
    });
    call.conclude(outcome)
}

fn wait(call: &mut Call) -> Result {
    let Some(frames) = patience(call)? else { return Ok(Reply::Resume {}) };
    let outcome = wait_for_prompt(&mut call.interpreter.session, frames, call.host);
    check(&outcome)?;
    complain_of_hopeless_load(&call.interpreter.session)?;
    if outcome.stop == Stop::Limit { Err(gave_up(frames)) } else { call.conclude_quietly(outcome) }
}

fn until(call: &mut Call) -> Result {
    let frames = call.args.clause("within").map(|mut it| it.only_count()).transpose()?.flatten();
    let (frames, condition) = (frames.unwrap_or(WAIT_LIMIT.into()), call.args.expr()?);
    call.interpreter.eval(&condition)?;
    let outcome = call.interpreter.session.run_until_true(&condition, frames, call.host);
    check(&outcome)?;
    if outcome.stop == Stop::Limit {
        return Err(Failure::failed(format!(
            "{condition} is still false after {}",
            plural(frames, "frame")
        )));
    }
    call.conclude_quietly(outcome)
}

fn step(
    call: &mut Call,
    stride: Stride,
    take: fn(&mut Session, Stride, &mut dyn Pace) -> Outcome,
) -> Result {
    let stride =
        if stride == Stride::Into && call.args.flag("rom") { Stride::IntoRom } else { stride };
    repeat(call, |session, pace| take(session, stride, pace), |stop| *stop == Stop::Arrived)
}

/// Moves as often as the arguments say, or until a move does not end as `carry_on` expects.
fn repeat(
    call: &mut Call,
    once: impl Fn(&mut Session, &mut dyn Pace) -> Outcome,
    carry_on: fn(&Stop) -> bool,
) -> Result {
    let count = call.args.only_count()?.unwrap_or(1);
    let outcome = call.interpreter.session.repeat(count, call.host, once, carry_on);
    call.conclude(outcome)
}

fn back(call: &mut Call) -> Result {
    let word = call.args.word("the kind of step")?;
    match super::name_of(word) {
        "frame" => {
            let count = call.args.only_count()?.unwrap_or(1);
            let outcome = call.interpreter.session.back_frames(count, call.host);
            call.conclude(outcome)
        }
        "continue" => {
            repeat(call, Session::back_to_breakpoint, |stop| matches!(stop, Stop::Breakpoint(_)))
        }
        "step" => step(call, Stride::Into, Session::step_back),
        "next" => step(call, Stride::Over, Session::step_back),
        "finish" => step(call, Stride::Out, Session::step_back),
        "stepi" => step(call, Stride::Instruction, Session::step_back),
        _ => Err(call.args.misuse(format!("{word} cannot go backwards"))),
    }
}

fn goto(call: &mut Call) -> Result {
    let session = &call.interpreter.session;
    type Go = fn(&mut Session, TStates, &mut dyn Pace) -> Outcome;
    let (at, go): (_, Go) = if call.args.flag("lowest") {
        (session.world().gauge().lowest.at, Session::goto)
    } else if call.args.flag("end") {
        (session.end(), Session::goto_after_inputs)
    } else {
        let value = call.interpreter.eval(&call.args.expr()?)?;
        let at = u64::try_from(value).map(TStates).ok().filter(|&at| at <= LONGEST_SESSION);
        let complaint =
            || call.args.misuse(format!("{value} is not a T-state from 0 to {LONGEST_SESSION}"));
        (at.ok_or_else(complaint)?, Session::goto)
    };
    call.args.end()?;
    let outcome = go(&mut call.interpreter.session, at, call.host);
    call.conclude(outcome)
}
