//! The Ace running in real time, and the keys on their way to it.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

use crate::command::view::Speed;
use crate::debugger::{Input, Outcome, Session, Stop, Typing, Unattended, World};
use crate::machine::Keys;
use crate::machine::clock::FRAME;
use crate::tui::keypad::{Action, Keypad, Moment, Situation};
use crate::tui::pace::Pace;
use crate::tui::terminal::{Stroke, Tty};
use crate::z80::TStates;

/// The longest that running may keep a key waiting.
const SLICE: Duration = Duration::from_millis(15);
const FRAMES_PER_CLOCK_CHECK: u64 = 16;
/// The ROM has no type-ahead, so keys after an ENTER wait for the prompt: a whole line for this
/// long, and loose keys, which may be meant for the program just started, only briefly.
const LINE_WAITS: TStates = TStates(3000 * FRAME.0);
const KEYS_WAIT: TStates = TStates(25 * FRAME.0);

const IN_PLAY: Duration = Duration::from_secs(10);
const REACTION: Duration = Duration::from_millis(600);

#[derive(Default)]
pub struct Player {
    pub keypad: Keypad,
    pace: Option<Pace>,
    taps: VecDeque<Keys>,
    /// When an ENTER was typed at a prompt that has yet to come back.
    entered: Option<TStates>,
    /// When each key last went to a running program, and when a breakpoint took the keyboard away
    /// or the user last played on regardless.
    played: HashMap<KeyCode, Instant>,
    pub stopped: Option<Instant>,
}

impl Player {
    pub fn next_tick(&mut self, now: Instant) -> Instant {
        self.pace.get_or_insert(Pace::starting(now)).next_tick()
    }

    pub fn pause(&mut self) {
        self.pace = None;
        self.keypad.paused();
    }

    pub fn press(
        &mut self,
        stroke: Stroke,
        wall: Instant,
        is_running: bool,
        session: &mut Session,
    ) {
        let situation = match () {
            () if !is_running => Situation::Paused,
            () if session.world().forth().prompt().is_some() || self.entered.is_some() => {
                Situation::Typing
            }
            () => Situation::Playing,
        };
        if situation == Situation::Playing {
            self.played.insert(stroke.key.code, wall);
        }
        for action in self.keypad.press(stroke, Moment { wall, ace: session.now() }, situation) {
            self.act(action, session);
        }
        self.feed(session);
    }

    /// Whether a key that reached the debugger was meant for the game: its `q` must not quit.
    pub fn is_stray(&mut self, stroke: Stroke, wall: Instant, session: &Session) -> bool {
        let was_in_play = self.played.get(&stroke.key.code).is_some_and(|&it| wall < it + IN_PLAY);
        let is_unaware = was_in_play && self.stopped.is_some_and(|it| wall < it + REACTION);
        if is_unaware {
            self.stopped = Some(wall);
            self.played.insert(stroke.key.code, wall);
        }
        self.keypad.is_echo(stroke, Moment { wall, ace: session.now() }) || is_unaware
    }

    pub fn paste(&mut self, chords: Vec<Keys>) {
        self.taps.extend(chords);
    }

    fn act(&mut self, action: Action, session: &mut Session) {
        match action {
            Action::Tap(Keys::BREAK) => (self.taps, self.entered) = ([Keys::BREAK].into(), None),
            Action::Tap(keys) => self.taps.push_back(keys),
            Action::Hold(keys) => session.input(Input::Hold(keys)),
            Action::HoldSince(keys, since) => {
                while self.taps.pop_back_if(|tap| *tap == keys).is_some() {}
                session.hold_since(keys, since);
            }
            // After going back, the key may not be down, and a release would start a new future.
            Action::Release(keys) if keys - session.world().held() == keys => {}
            Action::Release(keys) => session.input(Input::Release(keys)),
        }
    }

    /// Hands over the next tap, if the Ace is ready for it.
    fn feed(&mut self, session: &mut Session) {
        let world = session.world();
        if world.is_typing() {
            return;
        }
        let patience = if self.entered.is_some() && self.taps.contains(&Keys::ENTER) {
            LINE_WAITS
        } else {
            KEYS_WAIT
        };
        self.entered.take_if(|entered| {
            world.is_idle() || !(*entered..*entered + patience).contains(&world.now())
        });
        if self.entered.is_none()
            && let Some(keys) = self.taps.pop_front()
        {
            self.entered = (keys == Keys::ENTER && world.is_idle()).then(|| world.now());
            session.input(Input::Type(Typing::Taps(vec![keys])));
        }
    }

    /// Typing at the prompt and tapes are not worth waiting for.
    fn is_in_a_hurry(&self, world: &World) -> bool {
        let deck = world.machine().deck();
        world.is_typing() && (world.forth().prompt().is_some() || world.loading().is_some())
            || !self.taps.is_empty() && (self.entered.is_some() || world.is_idle())
            || deck.is_rolling(world.now()) && !deck.is_at_end()
            || world.recorder().is_recording(world.now())
    }

    /// Runs the Ace as far as is due. An outcome is a stop, or news of a fault.
    pub fn advance(
        &mut self,
        session: &mut Session,
        speed: Speed,
        tty: &dyn Tty,
    ) -> Option<Outcome> {
        let began = tty.now();
        let due = self.pace.get_or_insert(Pace::starting(began)).due(began, speed);
        let (goal, mut faulted) = (session.now() + due, None);
        if let Some(action) = self.keypad.expire(Moment { wall: began, ace: session.now() }) {
            self.act(action, session);
        }
        while tty.now() < began + SLICE {
            self.feed(session);
            let until = match self.is_in_a_hurry(session.world()) {
                true => session.now() + FRAME,
                false if session.now() >= goal => break,
                false => goal.min(session.now() + FRAME * FRAMES_PER_CLOCK_CHECK),
            };
            let outcome = session.run_until(until, &mut Unattended);
            if outcome.stop != Stop::Arrived {
                return Some(outcome);
            }
            faulted = Some(outcome).filter(|it| it.fault.is_some()).or(faulted);
        }
        faulted
    }
}
