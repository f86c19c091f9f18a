//! Typing and pressing keys.

use super::rerun::Rerun;
use super::{Call, Command, Completes, Failure, Reply, Result, Topic};
use crate::debugger::{Input, KEY_DOWN, Outcome, Stop, Typing, WAIT_LIMIT};
use crate::machine::clock::FRAME;
use crate::machine::{Keys, charset};
use crate::media::source::LONGEST_LINE;

/// Frames that are enough for a short line to end, or for the ROM to report an error.
const MOMENT: u64 = 50;

pub const TOPIC: Topic = Topic {
    title: "Keys",
    commands: &[
        Command {
            name: "enter",
            aliases: &["e"],
            usage: "TEXT",
            help: "Clear the prompt, type the rest of the line and ENTER, and wait",
            completes: Completes::Names,
            run: enter,
        },
        Command {
            name: "start",
            aliases: &[],
            usage: "TEXT",
            help: "The same without waiting, for a program that runs on",
            completes: Completes::Names,
            run: |call| {
                type_line(call)?
                    .map_or(Ok(Reply::Done {}), |outcome| call.conclude_quietly(outcome))
            },
        },
        Command {
            name: "type",
            aliases: &[],
            usage: "TEXT",
            help: "Type the rest of the line, and nothing else",
            completes: Completes::Names,
            run: |call| {
                let chords = codes(call)?.into_iter().filter_map(Keys::for_code).collect();
                tap(call, chords)
            },
        },
        Command {
            name: "tap",
            aliases: &[],
            usage: "KEY...",
            help: "Type these keys one after another",
            completes: Completes::Keys,
            run: |call| {
                let chords = key_list(call)?;
                tap(call, chords)
            },
        },
        Command {
            name: "press",
            aliases: &[],
            usage: "KEY [FRAMES]",
            help: "Hold a key for exactly FRAMES (4), then run 2 more. Breakpoints are counted, and do not stop it",
            completes: Completes::Keys,
            run: press,
        },
        Command {
            name: "hold",
            aliases: &[],
            usage: "KEY",
            help: "Put a key down at this instant, running nothing",
            completes: Completes::Keys,
            run: |call| change_keys(call, Input::Hold),
        },
        Command {
            name: "release",
            aliases: &[],
            usage: "[KEY]",
            help: "Let a key up at this instant, or all of them",
            completes: Completes::Keys,
            run: |call| match call.args.is_empty() {
                true => give(call, Input::Release(Keys::ALL)),
                false => change_keys(call, Input::Release),
            },
        },
        Command {
            name: "cancel",
            aliases: &[],
            usage: "",
            help: "Drop whatever is still waiting to be typed",
            completes: Completes::Nothing,
            run: |call| call.args.end().and_then(|()| give(call, Input::CancelTyping)),
        },
    ],
};

impl Call<'_> {
    /// Types until done or stopped. `None` means that it only joined the queue of a stopped load.
    pub(super) fn type_text(&mut self, typing: Typing) -> Result<Option<Outcome>> {
        let (interpreter, is_file) = (&mut *self.interpreter, matches!(typing, Typing::Source(_)));
        interpreter.session.input(Input::Type(typing));
        if interpreter.typing_is_held {
            return Ok(None);
        }
        let stops = interpreter.rerun != Some(Rerun::WithReplay);
        let outcome = interpreter.session.finish_typing(stops, self.host);
        interpreter.typing_is_held = is_file && matches!(outcome.stop, Stop::Breakpoint(_));
        if outcome.fault.is_some() && outcome.stop == Stop::Arrived {
            // The ROM may still be printing the error.
            interpreter.session.wait(MOMENT, self.host);
        }
        super::motion::check(&outcome)?;
        Ok(Some(outcome))
    }
}

fn codes(call: &mut Call) -> Result<Vec<u8>> {
    charset::from_text(&call.args.text()).map_err(|missing| {
        Failure::bad_input(format!("the Ace has no key for {missing:?}; use ASCII, £ and ©"))
    })
}

fn key_list(call: &mut Call) -> Result<Vec<Keys>> {
    let mut chords = vec![call.args.keys()?];
    while !call.args.is_empty() {
        chords.push(call.args.keys()?);
    }
    Ok(chords)
}

fn type_line(call: &mut Call) -> Result<Option<Outcome>> {
    let codes = codes(call)?;
    if codes.len() > LONGEST_LINE {
        return Err(Failure::bad_input(format!(
            "the Ace takes only {LONGEST_LINE} characters at once; split the line"
        )));
    }
    let outcome = call.type_text(Typing::Line(codes))?;
    complain_of_unknown_word(call, outcome.as_ref())?;
    Ok(outcome)
}

fn complain_of_unknown_word(call: &Call, outcome: Option<&Outcome>) -> Result<()> {
    let is_over = outcome.is_some_and(|it| matches!(it.stop, Stop::Arrived | Stop::Prompt));
    call.interpreter
        .session
        .world()
        .unknown_word()
        .filter(|_| is_over)
        .map_or(Ok(()), |fault| Err(fault.into()))
}

fn enter(call: &mut Call) -> Result {
    let line = format!("enter {}", { call.args }.verbatim());
    let Some(mut outcome) = type_line(call)? else { return Ok(Reply::Done {}) };
    if outcome.stop == Stop::Arrived {
        let frames = if call.interpreter.is_live() { MOMENT } else { WAIT_LIMIT.into() };
        outcome = call.interpreter.session.wait(frames, call.host);
        complain_of_unknown_word(call, Some(&outcome))?;
    }
    if outcome.stop == Stop::Prompt && outcome.fault.is_none() {
        call.interpreter.remember_line(line);
    }
    super::motion::complain_of_hopeless_load(&call.interpreter.session)?;
    match outcome.stop {
        Stop::Limit if call.interpreter.is_live() => Ok(Reply::Resume {}),
        Stop::Limit => Err(super::motion::gave_up(WAIT_LIMIT.into())),
        _ => call.conclude_quietly(outcome),
    }
}

fn tap(call: &mut Call, chords: Vec<Keys>) -> Result {
    call.type_text(Typing::Taps(chords))?
        .map_or(Ok(Reply::Done {}), |outcome| call.conclude_quietly(outcome))
}

fn press(call: &mut Call) -> Result {
    let (keys, frames) = (call.args.keys()?, call.args.only_count()?);
    let outcome =
        call.interpreter.session.press(keys, frames.unwrap_or(KEY_DOWN.0 / FRAME.0), call.host);
    call.conclude_quietly(outcome)
}

fn change_keys(call: &mut Call, change: fn(Keys) -> Input) -> Result {
    let keys = call.args.keys()?;
    call.args.end()?;
    give(call, change(keys))
}

fn give(call: &mut Call, input: Input) -> Result {
    call.interpreter.session.input(input);
    Ok(Reply::Done {})
}
