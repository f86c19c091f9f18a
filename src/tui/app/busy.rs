//! The TUI while a command runs: it shows progress, and listens for a reason to stop.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEventKind};

use crate::command::view::View;
use crate::command::{Host, Moved, Reply, StopKind};
use crate::debugger::{Pace, Progress};
use crate::tui::console::Tone;
use crate::tui::screen::Screen;
use crate::tui::terminal::{Decoded, Event, Tty};
use crate::z80::Addr;

/// Quicker work shows no progress at all.
const PROGRESS_EVERY: Duration = Duration::from_millis(120);

/// Calls work off at an instant.
pub struct Until<'a>(pub Instant, pub &'a dyn Tty);

impl Pace for Until<'_> {
    fn progress(&mut self, _: &Progress) -> ControlFlow<()> {
        if self.1.now() < self.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

pub struct Busy<'a> {
    screen: &'a mut Screen,
    tty: &'a mut dyn Tty,
    postponed: &'a mut VecDeque<Event>,
    next_progress: Instant,
    is_cancelled: bool,
    pub sequel: Sequel,
}

/// What the replies of one command ask of the TUI.
#[derive(Default)]
pub struct Sequel {
    pub views: Vec<View>,
    /// Why the machine should stand still, if it should.
    pub halt: Option<String>,
}

impl<'a> Busy<'a> {
    pub fn new(
        screen: &'a mut Screen,
        tty: &'a mut dyn Tty,
        postponed: &'a mut VecDeque<Event>,
    ) -> Self {
        let next_progress = tty.now() + PROGRESS_EVERY;
        Busy {
            screen,
            tty,
            postponed,
            next_progress,
            is_cancelled: false,
            sequel: Sequel::default(),
        }
    }

    fn listen(&mut self) {
        while let Some(event) = self.tty.wait(&self.screen.buffer, Some(self.tty.now())) {
            let cancels = match &event {
                Event::Input(Decoded::Key(stroke), _)
                    if stroke.key.kind != KeyEventKind::Release =>
                {
                    stroke.key.code == KeyCode::Esc
                        || self.screen.bindings.command(stroke.key) == Some("pause")
                }
                Event::Interrupted => true,
                _ => false,
            };
            self.is_cancelled |= cancels || matches!(event, Event::Ended(_));
            match event {
                // What was typed ahead counted on this work being done.
                _ if cancels => {
                    self.postponed.retain(|it| !matches!(it, Event::Input(Decoded::Key(_), _)))
                }
                Event::Ended(_) => self.postponed.push_front(event),
                _ => self.postponed.push_back(event),
            }
        }
    }
}

impl Pace for Busy<'_> {
    fn progress(&mut self, progress: &Progress) -> ControlFlow<()> {
        if self.tty.now() >= self.next_progress {
            self.screen.draw_progress(progress);
            self.tty.picture_changed(false);
            self.next_progress = self.tty.now() + PROGRESS_EVERY;
        }
        self.listen();
        if self.is_cancelled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Host for Busy<'_> {
    fn show(&mut self, _line: &str, reply: &Reply) {
        let reason = |moved: &Moved| moved.reason.clone();
        match reply {
            Reply::View(view) => self.sequel.views.push(View::clone(view)),
            Reply::Moved(moved) => {
                self.sequel.halt = matches!(moved.stop, StopKind::Breakpoint | StopKind::Crash)
                    .then(|| reason(moved));
            }
            Reply::Loaded(loaded) => {
                self.sequel.halt = loaded.stopped.as_ref().map(reason).or(self.sequel.halt.take());
            }
            _ => {}
        }
        for line in brief(reply).lines() {
            self.screen
                .console
                .say(if line.starts_with("warning:") { Tone::Notice } else { Tone::Reply }, line);
        }
    }

    fn notify(&mut self, news: &str) {
        self.screen.console.say(Tone::Notice, news);
    }

    fn has_left(&self) -> bool {
        self.is_cancelled
    }
}

/// A reply without what the panes show anyway. A step leaves its word with the stack beside it,
/// and any other stop its reason.
pub fn brief(reply: &Reply) -> String {
    match reply {
        Reply::Moved(moved) if !moved.quiet => {
            let Moved { position, hits, reason, .. } = &**moved;
            let hits = hits.iter().map(|it| format!("passed {} x{}", it.breakpoint, it.count));
            let word = position.word.clone().unwrap_or_else(|| format!("PC {}", Addr(position.pc)));
            let step = format!("{word:11} ( {})", position.stack_top);
            let parts =
                [if reason.is_empty() { step } else { reason.clone() }].into_iter().chain(hits);
            parts.collect::<Vec<_>>().join("  ")
        }
        Reply::Race(race) => race.to_string().lines().take(1).collect(),
        _ => reply.to_string(),
    }
}
