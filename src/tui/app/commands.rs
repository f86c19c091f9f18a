//! Running a command line, and doing what its reply asks.

use super::busy::Busy;
use super::{App, Exit};
use crate::command::examples::{self, Example};
use crate::command::view::View;
use crate::command::{Failure, Host, Reply, name_of};
use crate::tui::console::Tone;
use crate::tui::layout::Pane;
use crate::tui::screen::{Focus, Question};
use crate::tui::terminal::Tty;

/// After these the Ace runs, unless something stopped it on the way.
const STARTERS: [&str; 5] = ["load", "example", "rerun", "reset", "start"];

impl App {
    pub(super) fn command(&mut self, line: &str, tty: &mut dyn Tty) {
        if let Err(failure) = self.try_command(line, tty) {
            let is_rerun = name_of(line) == "rerun" && failure.place.is_some();
            let message = failure.message.clone();
            self.report(failure);
            if is_rerun && self.edit(None).is_ok() {
                self.screen.editor.message = Some(message);
            }
        }
    }

    pub(super) fn try_command(&mut self, line: &str, tty: &mut dyn Tty) -> Result<(), Failure> {
        let name = name_of(line);
        if name == "rerun" && !self.save_all(line)? {
            return Ok(());
        }
        self.screen.console.dismiss_all_but_notices();
        let before = self.interpreter.session.now();
        let mut host = Busy::new(&mut self.screen, tty, &mut self.postponed);
        let result = self.interpreter.execute(line, &mut host);
        if let Ok(reply) = &result {
            host.show(line, reply);
        }
        let sequel = host.sequel;
        let has_moved = self.interpreter.session.now() != before;
        match (&result, sequel.halt) {
            (Err(failure), _) if failure.is_cancellation => self.pause(failure.message.clone()),
            (Err(_), _) if has_moved && !STARTERS.contains(&name) => self.pause(String::new()),
            (Ok(_), Some(reason)) => self.pause(reason),
            (Ok(Reply::Moved(moved)), _) if !moved.quiet => self.pause(moved.reason.clone()),
            (Ok(_), _) if matches!(name, "race" | "until") => self.pause(String::new()),
            (Ok(Reply::Resume {}), _) => self.resume(),
            (Ok(_), _) if STARTERS.contains(&name) => self.resume(),
            _ => {}
        }
        match result? {
            Reply::Race(_) => self.screen.show(Pane::Race),
            Reply::Moved(_) if name == "band" => self.screen.show_main(),
            Reply::Moved(_) => self.screen.console.dismiss(),
            reply if STARTERS.contains(&name) && has_moved => {
                self.screen.fault = None;
                // A tape's reply says how to start what it held; a script's are mere receipts.
                if !matches!(reply, Reply::Loaded(_)) {
                    self.screen.console.dismiss_all_but_notices();
                }
                if let Some(example) = examples::all().into_iter().find(|it| opens(line, it)) {
                    self.screen.console.say(Tone::Notice, example.about);
                    self.example = Some(example.script.path().to_owned());
                    if self.screen.is_running {
                        self.screen.focus = Focus::Ace;
                    }
                }
            }
            _ => {}
        }
        sequel
            .views
            .into_iter()
            .try_for_each(|view| self.view(view, tty).map_err(Failure::bad_input))
    }

    pub(super) fn report(&mut self, failure: Failure) {
        self.screen.console.say(Tone::Error, &failure.message);
        if let (Some(_), Some(key)) = (&failure.place, self.screen.bindings.key_for("edit")) {
            self.screen.console.say(Tone::Reply, &format!("{key} edits it there"));
            if matches!(self.screen.focus, Focus::Ace) {
                self.screen.focus = Focus::Debugger;
            }
        }
        self.screen.fault = failure.place.or(self.screen.fault.take());
    }

    /// Whatever was going on, but for editing, gives way to the debugger.
    fn interrupt(&mut self) {
        if self.screen.is_running {
            self.pause(String::new());
        } else if let (Focus::Debugger, Some(key)) =
            (&self.screen.focus, self.screen.bindings.key_for("quit"))
        {
            self.screen.console.say(Tone::Reply, &format!("already paused; {key} quits"));
        }
        if !matches!(self.screen.focus, Focus::Editor) {
            self.screen.focus = Focus::Debugger;
        }
    }

    fn view(&mut self, view: View, tty: &mut dyn Tty) -> Result<(), String> {
        let screen = &mut self.screen;
        match view {
            View::Toggle if !screen.is_running => self.resume(),
            View::Toggle => self.pause(String::new()),
            View::Pause => self.interrupt(),
            View::Speed(speed) => screen.speed = speed,
            View::Faster => screen.speed = screen.speed.faster(),
            View::Slower => screen.speed = screen.speed.slower(),
            View::Focus if matches!(screen.focus, Focus::Ace) => screen.focus = Focus::Debugger,
            View::Focus => screen.focus = Focus::Ace,
            View::Console(text) => {
                screen.console.set_line(&text);
                screen.focus = Focus::Console;
            }
            View::Pane(name) => screen.turn_to(&name)?,
            View::Memory(at) => {
                screen.panes.memory = Some(at);
                screen.show(Pane::Memory);
            }
            View::List(name) => {
                screen.panes.source.list(&name, &self.interpreter.session)?;
                screen.show(Pane::Source);
            }
            View::Display(mode) => screen.choose_display(mode.as_deref())?,
            View::Theme(name) => screen.choose_theme(name.as_deref())?,
            View::Edit(path) => self.edit(path.as_deref())?,
            View::Autoreload(is_on) => self.watch_files(is_on, tty.now()),
            View::Unrun(is_on) => screen.panes.source.is_shaded = is_on,
            View::Keys => screen.focus = Focus::Help(Default::default()),
            View::Link(kilobits) => tty.limit(kilobits),
            View::Redraw => tty.repaint(),
            View::Suspend if tty.suspend() => {}
            View::Suspend => return Err("there is no shell to go back to".to_owned()),
            View::Quit if screen.editor.unsaved().next().is_some() => {
                screen.focus = Focus::Question(Question::Quit)
            }
            View::Quit => self.exit = Some(Exit::Quit),
        }
        Ok(())
    }
}

fn opens(line: &str, example: &Example) -> bool {
    let argument = line.split_whitespace().last().unwrap_or_default().trim_matches('"');
    match name_of(line) {
        "example" => example.name.eq_ignore_ascii_case(argument),
        _ => example.script.to_string() == argument,
    }
}
