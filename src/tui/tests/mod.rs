//! The whole app, driven by keys on a terminal whose clock is the test's.

mod debugging;
mod editing;
mod playing;
mod robustness;

use std::cell::Cell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossterm::event::KeyEvent;
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use ratatui::style::Style;

use super::app::App;
use super::bindings::Chord;
use super::terminal::{Abilities, Colours, Decoded, Event, Repertoire, Tty};
use super::theme::Theme;
use super::{Launch, Rescue};
use crate::command::{Interpreter, Settings};
use crate::debugger::{Config, Session};
use crate::rom::Rom;

const ABILITIES: Abilities =
    Abilities { colours: Colours::Rgb, repertoire: Repertoire::Unicode, link_is_hidden: false };
const DEADLINE: &str = "example turn-deadline";
/// A program that stays as it is, whatever becomes of the examples.
const COUNTER: &str = "0 VARIABLE N\n\n: BUMP ( by -- )\n  N @ + N ! ;\n\n: COUNT\n  BEGIN\n    \
                       INKEY IF 0 N ! THEN\n    3 BUMP\n  0 UNTIL ;\n";

struct FakeTty {
    clock: Cell<Instant>,
    size: Size,
    /// Each with when it arrives.
    events: VecDeque<(Instant, Event)>,
    /// A wait for nothing in particular ends here.
    horizon: Instant,
    changes: usize,
    /// Every picture that was waited on, if asked for.
    film: Option<Vec<String>>,
}

impl Tty for FakeTty {
    /// Looking at the clock takes time, so that work bounded by it ends.
    fn now(&self) -> Instant {
        self.clock.replace(self.clock.get() + Duration::from_micros(50))
    }

    fn size(&self) -> Size {
        self.size
    }

    fn wait(&mut self, picture: &Buffer, until: Option<Instant>) -> Option<Event> {
        self.film.iter_mut().for_each(|film| film.push(text_of(picture)));
        let until = until.unwrap_or(self.horizon).max(self.clock.get());
        let event = self.events.pop_front_if(|(at, _)| *at <= until);
        self.clock.set(event.as_ref().map_or(until, |(at, _)| self.clock.get().max(*at)));
        event.map(|(_, event)| event)
    }

    fn picture_changed(&mut self, _: bool) {
        self.changes += 1;
    }

    fn repaint(&mut self) {}

    fn limit(&mut self, _: Option<std::num::NonZeroU32>) {}

    fn suspend(&mut self) -> bool {
        false
    }
}

fn text_of(buffer: &Buffer) -> String {
    let rows = buffer.content.chunks(buffer.area.width.max(1).into());
    let lines = rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>());
    lines.map(|line| line.trim_end().to_owned() + "\n").collect()
}

struct Desk {
    app: App,
    tty: FakeTty,
    launch: Launch,
    folder: tempfile::TempDir,
}

impl Desk {
    fn unstarted(startup: &[&str]) -> Desk {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("count.fth"), COUNTER).unwrap();
        let in_folder = |line: &&str| line.replace('~', &folder.path().display().to_string());
        let launch = Launch {
            startup: startup.iter().map(in_folder).collect(),
            theme: None,
            bindings: [("F5".to_owned(), "toggle".to_owned())].into(),
            rescue: Rescue::in_folder(folder.path().join("state")),
        };
        let interpreter =
            Interpreter::new(Session::new(Rom::built_in(), Config::default()), Settings::default());
        let now = Instant::now();
        let tty = FakeTty {
            clock: now.into(),
            size: Size::new(80, 24),
            events: VecDeque::new(),
            horizon: now,
            changes: 0,
            film: None,
        };
        Desk { app: App::new(interpreter, &launch, ABILITIES).unwrap(), tty, launch, folder }
    }

    /// `~` in a line stands for a folder that holds `count.fth`.
    fn open(startup: &[&str]) -> Desk {
        let mut desk = Desk::unstarted(startup);
        desk.app.start(&mut desk.tty, &desk.launch);
        desk.pass(200);
        desk
    }

    fn stopped_in_bump() -> Desk {
        Desk::open(&["load ~/count.fth", "watch N", "break BUMP", "enter COUNT"])
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("count.fth")
    }

    fn pass(&mut self, milliseconds: u64) -> &mut Desk {
        self.tty.horizon = self.tty.now() + Duration::from_millis(milliseconds);
        while self.tty.now() < self.tty.horizon || !self.tty.events.is_empty() {
            self.app.turn(&mut self.tty);
        }
        self
    }

    fn send_in(&mut self, milliseconds: u64, input: Decoded) -> &mut Desk {
        let at = self.tty.now() + Duration::from_millis(milliseconds);
        self.tty.events.push_back((at, Event::Input(input, at)));
        self
    }

    /// Key names with spaces between them, a quarter of a second apart.
    fn keys(&mut self, names: &str) -> &mut Desk {
        for name in names.split(' ') {
            self.send_in(0, key(name)).pass(250);
        }
        self
    }

    /// All at once, as a quick link would deliver a paste without brackets.
    fn type_text(&mut self, text: &str) -> &mut Desk {
        for character in text.chars() {
            self.send_in(
                0,
                key(&if character == '\n' { "Enter".into() } else { character.to_string() }),
            );
        }
        self.pass(250)
    }

    fn command(&mut self, line: &str) -> &mut Desk {
        self.type_text(&format!(":{line}\n"))
    }

    fn resize(&mut self, width: u16, height: u16) -> &mut Desk {
        self.tty.size = Size::new(width, height);
        self.tty.events.push_back((self.tty.now(), Event::Resized));
        self.pass(0)
    }

    fn text(&self) -> String {
        text_of(&self.app.screen.buffer)
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Desk {
        assert!(self.text().contains(text), "{text:?} is not in\n{}", self.text());
        self
    }

    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Desk {
        assert!(!self.text().contains(text), "{text:?} is in\n{}", self.text());
        self
    }

    /// The text between the status and the tabs that has a role's colours.
    fn text_in(&self, role: fn(&Theme) -> Style) -> String {
        let (style, buffer) =
            (role(&Theme::load("dark", ABILITIES).unwrap()), &self.app.screen.buffer);
        let cells = &buffer.content[2 * 80..22 * 80];
        let has_role = |cell: &&ratatui::buffer::Cell| {
            Some(cell.fg) == style.fg && style.bg.is_none_or(|bg| bg == cell.bg)
        };
        cells
            .iter()
            .filter(has_role)
            .map(|cell| cell.symbol())
            .collect::<String>()
            .trim()
            .to_owned()
    }

    fn value(&self, expr: &str) -> i64 {
        self.app.interpreter.eval(&expr.parse().unwrap()).unwrap()
    }
}

fn key(name: &str) -> Decoded {
    Decoded::Key(KeyEvent::from(name.parse::<Chord>().unwrap()).into())
}
