//! Starting again: with an empty Ace, an example, or the same files as before.

use std::path::Path;

use super::args::split_word;
use super::{
    Args, Call, Command, Completes, Failure, Interpreter, Reply, Result, Severity, StopKind, Topic,
    examples, find,
};
use crate::debugger::{Input, Origin, Play, Recipe};
use crate::machine::Ram;

pub const TOPIC: Topic = Topic {
    title: "Starting again",
    commands: &[
        Command {
            name: "reset",
            aliases: &[],
            usage: "[3k|19k|35k|51k]",
            help: "Switch the Ace off and on, with this much RAM. Breakpoints, watches and history stay",
            completes: Completes::Nothing,
            run: reset,
        },
        Command {
            name: "example",
            aliases: &[],
            usage: "[NAME]",
            help: "Reset and load an embedded example, or list them",
            completes: Completes::Examples,
            run: example,
        },
        Command {
            name: "rerun",
            aliases: &[],
            usage: "[replay]",
            help: "Reset and load every file again; in a script, those that it loaded. With `replay`, also repeat the play that followed, timed from the ENTER that started the program",
            completes: Completes::Nothing,
            run: rerun,
        },
    ],
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rerun {
    Plain,
    /// Play is timed from the end of the typing, so no breakpoint may stop that.
    WithReplay,
}

/// What the user has loaded, or what one script has.
#[derive(Default)]
pub(super) struct Setup {
    pub recipe: Recipe,
    /// `enter` lines since the last load. Another load makes them part of the recipe.
    between_loads: Vec<String>,
    /// There has been a reset since, so the next load begins a new recipe.
    is_stale: bool,
    /// The newest play that had any input. It outlasts a rerun that fails.
    play: Play,
}

impl Setup {
    pub fn following(recipe: Recipe) -> Setup {
        Setup { recipe, ..Setup::default() }
    }
}

/// A `load` that means the same from any folder. `rest` is what followed the path.
pub(super) fn load_step(origin: &Origin, mut rest: Args) -> String {
    let step =
        format!("load \"{}\" {}", origin.spelled_from(Path::new("")), rest.verbatim().trim());
    step.trim_end().to_owned()
}

impl Interpreter {
    /// If `line` is a `load` that an earlier failure kept from running, `rerun` will run it.
    pub fn postpone(&mut self, line: &str) {
        let (name, rest) = split_word(line);
        let Some(load) = find(name).ok().filter(|it| it.name == "load") else { return };
        let mut args = Args::new(load, rest);
        if let Some(path) = args.path_before("at").ok().filter(|&path| path != "-") {
            self.setup.recipe.steps.push(load_step(&self.origin_of(path), args));
        }
    }

    /// A load that failed at a place in its source is kept too, since mending it is the next step.
    pub(super) fn remember_load(&mut self, step: String, result: &Result) {
        let is_hopeless = |it: &Failure| it.severity == Severity::BadInput && it.place.is_none();
        if !self.is_direct() || result.as_ref().is_err_and(is_hopeless) {
            return;
        }
        let setup = &mut self.setup;
        if std::mem::take(&mut setup.is_stale) {
            (setup.recipe, setup.play) = Default::default();
        }
        if !setup.recipe.steps.contains(&step) {
            setup.recipe.steps.append(&mut setup.between_loads);
            setup.recipe.steps.push(step);
        }
        setup.recipe.inputs = self.session.inputs().len();
    }

    pub(super) fn remember_line(&mut self, line: String) {
        if self.is_direct() {
            self.setup.between_loads.push(line);
        }
    }
}

fn power_cycle(call: &mut Call, ram: Option<Ram>) {
    let session = &mut call.interpreter.session;
    session.input(Input::Reset(ram.unwrap_or(session.world().machine().memory().ram())));
    session.finish_typing(false, call.host);
    call.interpreter.setup.between_loads.clear();
    call.interpreter.setup.is_stale = true;
}

fn reset(call: &mut Call) -> Result {
    let ram = call.args.next_word().map(str::parse).transpose().map_err(Failure::bad_input)?;
    call.args.end()?;
    power_cycle(call, ram);
    Ok(Reply::Done {})
}

fn example(call: &mut Call) -> Result {
    let Some(name) = call.args.next_word() else {
        let lines = examples::all().into_iter().map(|it| format!("{}: {}", it.name, it.about));
        return Ok(Reply::message(lines.collect::<Vec<_>>().join("\n")));
    };
    call.args.end()?;
    let step = format!("load \"{}\"", examples::named(name)?.script);
    if !call.interpreter.session.inputs().is_empty() {
        power_cycle(call, Some(call.interpreter.session.config().ram));
    }
    let result = call.interpreter.execute(&step, call.host);
    call.interpreter.remember_load(step, &result);
    result
}

fn rerun(call: &mut Call) -> Result {
    let replay = call.args.flag("replay");
    call.args.end()?;
    let Interpreter { session, setup, .. } = &mut *call.interpreter;
    if setup.recipe.steps.is_empty() {
        return Err(Failure::failed("there is nothing to load again; `load` a file first"));
    }
    let play = session.play_after(setup.recipe.inputs);
    if !play.is_empty() && !setup.is_stale {
        setup.play = play;
    }
    power_cycle(call, None);

    let kind = if replay { Rerun::WithReplay } else { Rerun::Plain };
    let before = call.interpreter.rerun.replace(kind);
    let loaded = call.interpreter.setup.recipe.steps.clone().iter().try_for_each(|step| {
        call.interpreter.execute(step, call.host).map(|reply| call.host.show(step, &reply))
    });
    call.interpreter.rerun = before;
    let Interpreter { session, setup, .. } = &mut *call.interpreter;
    (setup.is_stale, setup.recipe.inputs) = (false, session.inputs().len());
    loaded?;
    if !replay {
        return Ok(Reply::Done {});
    }
    let end = session.schedule_play(&setup.play);
    let outcome = session.run_until(end, call.host);
    let mut reply = call.conclude(outcome)?;
    if let Reply::Moved(moved) = &mut reply
        && moved.stop == StopKind::Done
    {
        moved.reason = "end of the replay".to_owned();
    }
    Ok(reply)
}
