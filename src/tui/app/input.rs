//! Events, each to whatever has the keyboard.

use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::{App, Exit, KEY_REFRESH};
use crate::command;
use crate::machine::Keys;
use crate::tui::console::{Request, Tone};
use crate::tui::keypad::ace_keys;
use crate::tui::screen::Focus;
use crate::tui::terminal::{Decoded, Event, Stroke, Tty};

/// These work whatever has the keyboard, when bound to a key that types nothing.
const ALWAYS: [&str; 3] = ["pause", "suspend", "redraw"];

impl App {
    pub(super) fn handle(&mut self, event: Event, tty: &mut dyn Tty) {
        match event {
            Event::Input(Decoded::Key(stroke), _) if stroke.key.kind == KeyEventKind::Release => {
                return self.player.keypad.lift(stroke.physical);
            }
            Event::Input(Decoded::Key(stroke), at) => return self.stroke(stroke, at, tty),
            Event::Input(Decoded::Paste(_), _) if self.screen.is_too_small() => {}
            Event::Input(Decoded::Paste(text), _) => self.paste(&text, tty),
            Event::Input(Decoded::PasteTooLong, _) => {
                self.screen
                    .console
                    .say(Tone::Error, "the paste is over 1 MiB; use `load` for a file");
            }
            Event::Input(Decoded::FocusLost, _) => return self.player.keypad.lift_all(),
            Event::Input(Decoded::ReportsReleases, _) => self.player.keypad.reports_releases = true,
            Event::Input(Decoded::CursorReport, _) | Event::Resized => {}
            Event::Interrupted => self.command("pause", tty),
            Event::Ended(signal) => self.exit = Some(Exit::Signal(signal)),
        }
        self.refresh_within(Duration::ZERO, tty);
    }

    fn stroke(&mut self, stroke: Stroke, at: Instant, tty: &mut dyn Tty) {
        let (key, session) = (stroke.key, &mut self.interpreter.session);
        let bound = self.screen.bindings.command(key).map(str::to_owned);
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        if self.screen.is_too_small() {
            let is_safe = |line: &String| line == "quit" || ALWAYS.contains(&line.as_str());
            return bound.filter(is_safe).into_iter().for_each(|line| self.command(&line, tty));
        }
        if matches!(self.screen.focus, Focus::Ace) {
            if ace_keys(key).is_some() && !(is_control && bound.is_some()) {
                let is_running = self.screen.is_running;
                self.player.press(stroke, at, is_running, session);
                self.screen.console.dismiss();
                return self.refresh_after_play(is_running, tty);
            }
        } else if self.player.is_stray(stroke, at, session) {
            return;
        }
        // Esc and a quick key after it arrive as Alt with that key.
        if key.modifiers.contains(KeyModifiers::ALT)
            && bound.is_none()
            && !self.screen.focus.takes_alt(key)
        {
            let plain = KeyEvent::new(key.code, key.modifiers - KeyModifiers::ALT);
            if !self.player.keypad.reports_releases {
                [KeyCode::Esc.into(), plain]
                    .into_iter()
                    .for_each(|key| self.stroke(key.into(), at, tty));
            }
            return;
        }
        match (&mut self.screen.focus, bound) {
            (_, Some(line)) if is_control && ALWAYS.contains(&line.as_str()) => {
                self.command(&line, tty)
            }
            (Focus::Ace, Some(line)) => self.command(&line, tty),
            (Focus::Ace, None) => {
                if let (KeyCode::Char(missing), false) = (key.code, is_control) {
                    self.screen
                        .console
                        .say(Tone::Reply, &format!("the Ace has no key for {missing}"));
                }
            }
            (Focus::Debugger, bound) => self.debugger_key(key, bound, tty),
            (Focus::Console, _) => self.console_key(key, tty),
            (Focus::Editor, _) => self.editor_key(key, tty),
            (Focus::Question(_), _) => self.answer(key, tty),
            (Focus::Help(top), _) => match key.code {
                KeyCode::Down | KeyCode::Char('j') => *top += 1,
                KeyCode::Up | KeyCode::Char('k') => *top = top.saturating_sub(1),
                KeyCode::PageDown | KeyCode::Char(' ') => {
                    *top += usize::from(tty.size().height).saturating_sub(3)
                }
                KeyCode::PageUp => *top = top.saturating_sub(tty.size().height.into()),
                _ => self.screen.focus = Focus::Debugger,
            },
        }
        self.draw(true, tty);
    }

    /// The panes soon show what a key did, but steady play does not make them any busier.
    fn refresh_after_play(&mut self, is_running: bool, tty: &dyn Tty) {
        let is_steady =
            self.last_played.replace(tty.now()).is_some_and(|it| tty.now() < it + 2 * KEY_REFRESH);
        if !is_running || !is_steady {
            self.refresh_within(if is_running { KEY_REFRESH } else { Duration::ZERO }, tty);
        }
    }

    fn debugger_key(&mut self, key: KeyEvent, bound: Option<String>, tty: &mut dyn Tty) {
        let screen = &mut self.screen;
        if screen.is_console_grown() && screen.console.scroll_key(key.code) {
            return;
        }
        screen.console.dismiss();
        let is_plain = (key.modifiers - KeyModifiers::SHIFT).is_empty();
        let offer = screen.panes.offers.iter().find(|offer| offer.key == key.code && is_plain);
        match offer.map(|offer| offer.command.clone()).or(bound) {
            Some(line) => self.command(&line, tty),
            None => screen.panes.key(screen.page().active, key.code),
        }
    }

    fn console_key(&mut self, key: KeyEvent, tty: &mut dyn Tty) {
        let console = &mut self.screen.console;
        match console.key(key) {
            Some(Request::Complete) => {
                console.complete(command::complete(console.line(), &self.interpreter.session))
            }
            Some(Request::Close) => self.screen.focus = Focus::Debugger,
            Some(Request::Run(line)) => {
                console.say(Tone::Command, &format!(":{line}"));
                console.dismiss();
                self.screen.focus = Focus::Debugger;
                self.command(&line, tty);
            }
            None => {}
        }
    }

    fn paste(&mut self, text: &str, tty: &mut dyn Tty) {
        match self.screen.focus {
            Focus::Editor => self.screen.editor.paste(text),
            Focus::Ace => match chords(text) {
                Ok(chords) => self.player.paste(chords),
                Err(missing) => {
                    let message = format!("nothing was pasted: the Ace has no key for {missing:?}");
                    self.screen.console.say(Tone::Error, &message);
                }
            },
            // Pasted text must never be taken for single-key commands.
            Focus::Debugger | Focus::Console => {
                for line in text.split_inclusive('\n') {
                    self.screen.focus = Focus::Console;
                    self.screen.console.input.insert_str(line.trim_end_matches('\n'));
                    if line.ends_with('\n') && self.exit.is_none() {
                        self.console_key(KeyCode::Enter.into(), tty);
                    }
                }
            }
            Focus::Help(_) | Focus::Question(_) => {}
        }
    }
}

fn chords(text: &str) -> Result<Vec<Keys>, char> {
    let chord = |character| match character {
        '\n' => Ok(Keys::ENTER),
        '\t' => Ok(Keys::SPACE),
        _ => Keys::for_char(character).ok_or(character),
    };
    text.chars().map(chord).collect()
}
