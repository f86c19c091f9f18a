//! The event loop.

mod busy;
mod commands;
mod editing;
mod input;
mod player;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use busy::{Until, brief};
use editing::FileWatch;
use player::Player;

use super::console::Tone;
use super::rescue::Draft;
use super::screen::{Focus, Screen};
use super::terminal::{Abilities, Event, Tty};
use super::{Launch, Rescue};
use crate::command::{Interpreter, Moved, Severity, examples};
use crate::debugger::{FaultKind, Stop};

/// While the Ace runs, its picture follows every frame and the panes follow this.
const PANE_REFRESH: Duration = Duration::from_millis(400);
/// Long enough for a key to have reached the program's variables.
const KEY_REFRESH: Duration = Duration::from_millis(100);

/// A long profile is worked out a slice at a time, between keys.
const PROFILE_SLICE: Duration = Duration::from_millis(30);

#[derive(Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    Signal(i32),
    /// The command line named something that cannot be used.
    BadInput(String),
}

pub struct App {
    pub interpreter: Interpreter,
    pub screen: Screen,
    player: Player,
    #[cfg(feature = "audio")]
    audio: Option<super::audio::Audio>,
    file_watch: Option<FileWatch>,
    /// What arrived during long work.
    postponed: VecDeque<Event>,
    /// When the panes are next drawn. Never, while paused.
    refresh: Option<Instant>,
    /// The script of the example that was last opened.
    example: Option<PathBuf>,
    last_played: Option<Instant>,
    pub exit: Option<Exit>,
}

impl App {
    pub fn new(
        interpreter: Interpreter,
        launch: &Launch,
        abilities: Abilities,
    ) -> Result<App, String> {
        Ok(App {
            interpreter,
            screen: Screen::new(launch, abilities)?,
            player: Player::default(),
            #[cfg(feature = "audio")]
            audio: None,
            file_watch: None,
            postponed: VecDeque::new(),
            refresh: None,
            example: None,
            last_played: None,
            exit: None,
        })
    }

    #[cfg(feature = "audio")]
    pub fn open_audio(&mut self) {
        let say = |why: &String| self.screen.console.say(Tone::Notice, &format!("no sound: {why}"));
        self.audio = super::audio::Audio::open().inspect_err(say).ok();
    }

    pub fn run(&mut self, tty: &mut dyn Tty, launch: &Launch) -> Exit {
        self.start(tty, launch);
        loop {
            if let Some(exit) = self.exit.take() {
                return exit;
            }
            self.turn(tty);
        }
    }

    pub fn start(&mut self, tty: &mut dyn Tty, launch: &Launch) {
        self.screen.is_running = true;
        self.draw(true, tty);
        // This sends the first frame, ahead of any loading.
        self.postponed.extend(tty.wait(&self.screen.buffer, Some(tty.now())));
        let mut lines = (1..).zip(&launch.startup);
        let failure = lines.find_map(|(count, line)| {
            // Only the last may leave the running to us, as the others have lines waiting on them.
            self.interpreter.settings.live = count == launch.startup.len();
            self.try_command(line, tty).err()
        });
        lines.for_each(|(_, line)| self.interpreter.postpone(line));
        self.interpreter.settings.live = true;
        match failure {
            Some(failure) if failure.severity == Severity::BadInput && failure.place.is_none() => {
                self.exit.get_or_insert(Exit::BadInput(failure.message));
                return;
            }
            Some(failure) => self.report(failure),
            None if launch.startup.is_empty() => self.screen.console.say(Tone::Reply, &welcome()),
            None => {}
        }
        for notice in launch.rescue.notices() {
            self.screen.console.say(Tone::Notice, &notice);
        }
        self.restore_drafts(launch.rescue.drafts());
        self.draw(true, tty);
    }

    /// Waits for one event or for the next thing that is due, and deals with it.
    pub fn turn(&mut self, tty: &mut dyn Tty) {
        let tick = self.screen.is_running.then(|| self.player.next_tick(tty.now()));
        let due = [tick, self.refresh, self.file_watch.as_ref().map(|it| it.next_look)];
        let waited = || tty.wait(&self.screen.buffer, due.into_iter().flatten().min());
        if let Some(event) = self.postponed.pop_front().or_else(waited) {
            self.handle(event, tty);
        }
        if self.screen.is_running {
            self.advance(tty);
        }
        self.look_at_files(tty);
        if self.refresh.is_some_and(|due| due <= tty.now()) {
            self.draw(false, tty);
        } else if self.screen.draw_picture(self.interpreter.session.world()) {
            tty.picture_changed(false);
        }
    }

    fn advance(&mut self, tty: &mut dyn Tty) {
        let outcome = self.player.advance(&mut self.interpreter.session, self.screen.speed, tty);
        #[cfg(feature = "audio")]
        self.audio.iter_mut().for_each(|audio| audio.follow(&self.interpreter.session));
        match self.interpreter.keep_saved_files() {
            Ok(news) => self.screen.console.say(Tone::Notice, &news.unwrap_or_default()),
            Err(failure) => self.report(failure),
        }
        for warning in self.interpreter.warnings_of_resumed_load() {
            self.screen.console.say(Tone::Notice, &warning);
        }
        let Some(outcome) = outcome else { return };
        match outcome.fault.clone() {
            Some(fault) if fault.is_failure() => self.report(fault.into()),
            Some(fault) if matches!(fault.kind, FaultKind::NotOnTape(_)) => {
                self.screen.console.say(Tone::Notice, &fault.to_string());
            }
            _ => {}
        }
        if outcome.stop != Stop::Arrived {
            let moved = Moved::new(&self.interpreter.session, &outcome);
            self.pause(moved.reason.clone());
            // The status line has room for only the start of a reason.
            self.screen.console.say(Tone::Reply, &brief(&moved.into()));
            self.player.stopped = Some(tty.now());
        }
        self.refresh_within(Duration::ZERO, tty);
    }

    fn pause(&mut self, reason: String) {
        (self.screen.is_running, self.screen.reason) = (false, reason);
        self.player.pause();
        self.screen.panes.follow();
        if matches!(self.screen.focus, Focus::Ace) {
            self.screen.focus = Focus::Debugger;
        }
    }

    fn resume(&mut self) {
        self.screen.is_running = true;
        self.screen.panes.follow();
    }

    fn refresh_within(&mut self, time: Duration, tty: &dyn Tty) {
        let due = tty.now() + time;
        self.refresh = Some(self.refresh.map_or(due, |earlier| earlier.min(due)));
    }

    /// `is_asked_for` is true when the user did something, rather than time passing.
    fn draw(&mut self, is_asked_for: bool, tty: &mut dyn Tty) {
        let Interpreter { session, profile, .. } = &mut self.interpreter;
        let mut slice = Until(tty.now() + PROFILE_SLICE, tty);
        let is_behind =
            self.screen.shows_profile() && profile.catch_up(session, &mut slice).is_break();
        self.screen.draw(&self.interpreter, tty.size());
        tty.picture_changed(is_asked_for || !self.screen.is_running);
        let wait = if is_behind {
            Some(PROFILE_SLICE / 4)
        } else {
            self.screen.is_running.then_some(PANE_REFRESH)
        };
        self.refresh = wait.map(|wait| tty.now() + wait);
    }

    pub fn rescue(&self, rescue: &Rescue) -> String {
        let drafts = self.screen.editor.unsaved().map(|document| Draft {
            path: document.path.clone(),
            bytes: document.to_bytes(),
            is_outdated: document.has_changed_outside(),
        });
        rescue.save(&drafts.collect::<Vec<_>>(), || self.interpreter.session_bytes())
    }
}

fn welcome() -> String {
    let names = examples::all().into_iter().map(|it| it.name).filter(|name| !name.contains('/'));
    let lines: String = names.map(|name| format!("\n  :example {name}")).collect();
    format!("This is the FORTH prompt; try  2 3 + .\nTo open an example, press Tab and type{lines}")
}
