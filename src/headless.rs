//! The front end of `acescope run`: replies as text or JSON on standard output.

use std::io::{self, Write};
use std::ops::ControlFlow;

use serde::Serialize;

use crate::command::{Failure, Host, Interpreter, Moved, Reply, printable, wait_for_prompt};
use crate::debugger::{Pace, Progress, Stop, Target, WAIT_LIMIT};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub json: bool,
    pub keep_going: bool,
    /// No commands were given, so it ends with `wait` and `screen`.
    pub show_result: bool,
}

struct Printer {
    options: Options,
    status: u8,
    /// Nobody is reading any more, or the output cannot be written.
    output_failed: bool,
}

/// Runs `lines`, and gives the exit status.
pub fn run(interpreter: &mut Interpreter, lines: &[String], options: Options) -> u8 {
    let mut printer = Printer { options, status: 0, output_failed: false };
    let all_ran = lines.iter().all(|line| {
        let result = interpreter.execute(line, &mut printer);
        printer.report(line, result)
    });
    if all_ran && options.show_result {
        printer.show_result(interpreter);
    }
    if all_ran {
        warn_of_unknown_names(interpreter);
    }
    printer.status
}

/// A breakpoint may name a word that is to come, so a misspelling shows only at the end.
fn warn_of_unknown_names(interpreter: &Interpreter) {
    let (session, dictionary) = (&interpreter.session, interpreter.session.dictionary());
    let watched = session.watches().iter().flat_map(|watch| watch.expr.names());
    let never_hit = session.breakpoints().iter().filter(|it| session.hit_count(it) == 0);
    for breakpoint in never_hit.clone() {
        if let Target::Line(place) = &breakpoint.target
            && !session.has_loaded(place)
        {
            complain(&format!(
                "warning: {} was never loaded; check the breakpoint's file name",
                place.file.display()
            ));
        }
    }
    for name in never_hit.flat_map(|it| it.names()).chain(watched) {
        if dictionary.find(name).is_none() && !session.world().is_typing() {
            complain(&format!(
                "warning: no word is named {name}; check the spelling of that breakpoint or watch"
            ));
        }
    }
}

/// One line on standard error. If that is closed too, there is nobody left to tell.
pub fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "acescope: {}", printable(message).replace('\n', " "));
}

#[derive(Serialize)]
struct Answer<'a> {
    ok: bool,
    command: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(flatten)]
    reply: Option<&'a Reply>,
}

/// A reply as one line of JSON, with no character in it that a terminal would obey.
pub fn to_json(command: &str, result: Result<&Reply, &Failure>) -> String {
    let answer = Answer {
        ok: result.is_ok(),
        command,
        error: result.err().map(Failure::to_string),
        reply: result.ok(),
    };
    let json = serde_json::to_string(&answer).unwrap_or_else(|error| {
        serde_json::json!({"ok": false, "error": error.to_string()}).to_string()
    });
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_control() {
            safe += &format!("\\u{:04x}", u32::from(character))
        } else {
            safe.push(character)
        }
    }
    safe
}

impl Printer {
    /// Says whether to go on.
    fn report(&mut self, line: &str, result: Result<Reply, Failure>) -> bool {
        match result {
            Ok(reply) => self.show(line, &reply),
            Err(failure) => {
                self.fail(line, &failure);
                return self.options.keep_going && !self.output_failed;
            }
        }
        !self.output_failed
    }

    fn fail(&mut self, line: &str, failure: &Failure) {
        if self.output_failed {
            return;
        }
        self.status = self.status.max(failure.exit_status());
        if self.options.json {
            self.print(&to_json(line, Err(failure)))
        } else {
            complain(&failure.to_string())
        }
    }

    fn print(&mut self, text: &str) {
        let Err(error) = writeln!(io::stdout(), "{text}") else { return };
        if !std::mem::replace(&mut self.output_failed, true)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            complain(&format!("the output cannot be written: {error}"));
            self.status = self.status.max(1);
        }
    }

    /// Unlike a `wait` that was asked for, this one does not mind a program that runs on.
    fn show_result(&mut self, interpreter: &mut Interpreter) {
        let mut runs_on = false;
        if !interpreter.session.is_at_breakpoint() {
            let outcome = wait_for_prompt(&mut interpreter.session, WAIT_LIMIT.into(), self);
            runs_on = outcome.stop == Stop::Limit
                && interpreter.session.world().hopeless_load().is_none();
            let quiet = !matches!(outcome.stop, Stop::Breakpoint(_));
            let result = Moved::checked(&interpreter.session, &outcome, quiet);
            self.report("wait", result);
        }
        let screen = interpreter.execute("screen", self);
        self.report("screen", screen);
        if runs_on && !self.options.json {
            self.print(&format!("The program runs on after {WAIT_LIMIT} frames."));
        }
    }
}

impl Pace for Printer {
    fn progress(&mut self, _: &Progress) -> ControlFlow<()> {
        if self.output_failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Host for Printer {
    fn show(&mut self, line: &str, reply: &Reply) {
        let text = match reply {
            Reply::Script {} => return,
            _ if self.options.json => to_json(line, Ok(reply)),
            _ => printable(&reply.to_string()),
        };
        if !text.is_empty() {
            self.print(&text);
        }
    }

    fn notify(&mut self, news: &str) {
        news.lines().for_each(complain);
    }

    fn tolerate(&mut self, line: &str, failure: &Failure) -> bool {
        if self.options.keep_going {
            self.fail(line, failure);
        }
        self.options.keep_going && !self.output_failed
    }

    fn has_left(&self) -> bool {
        self.output_failed
    }
}
