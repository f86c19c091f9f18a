//! The debugger's panes. Each turns the session into lines, and offers commands for its cursor.

mod breakpoints;
mod chart;
mod cursor;
mod facts;
mod gauge;
mod log;
mod media;
mod profile;
mod race;
mod source;
mod stacks;
mod text;
mod timeline;
mod words;
mod z80;

use std::collections::HashMap;

use crossterm::event::KeyCode;
pub use cursor::Cursor;
pub use facts::Facts;
pub use log::wrap;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
pub use source::Shown;

use super::console::Console;
use super::layout::Pane;
use super::picture::Mode;
use super::rules;
use super::theme::Theme;
use crate::command::Interpreter;
use crate::debugger::{Session, World};
use crate::forth::Forth;
use crate::z80::{Addr, TStates};

/// All that a pane may look at.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub interpreter: &'a Interpreter,
    pub session: &'a Session,
    pub facts: &'a Facts,
    pub theme: &'a Theme,
    pub console: &'a Console,
    pub mode: Mode,
    pub is_running: bool,
}

impl<'a> Scene<'a> {
    fn world(&self) -> &'a World {
        self.session.world()
    }

    fn forth(&self) -> Forth<'a> {
        self.world().forth()
    }

    fn faint(&self, text: impl Into<String>) -> Span<'static> {
        styled(text, self.theme.faint)
    }
}

/// A command that a key runs while its pane is the active one.
#[derive(Clone, Debug)]
pub struct Offer {
    pub key: KeyCode,
    pub hint: &'static str,
    pub command: String,
}

/// What a pane is given to fill in.
struct Sheet<'a> {
    width: usize,
    height: usize,
    /// It has the arrow keys, so it shows its cursor.
    is_active: bool,
    cursor: &'a mut Cursor,
    title: Line<'static>,
    /// At the right of the title, if there is room.
    note: Line<'static>,
    lines: Vec<Line<'static>>,
    offers: Vec<Offer>,
}

impl Sheet<'_> {
    fn push(&mut self, spans: impl IntoIterator<Item = Span<'static>>) {
        self.lines.push(Line::from_iter(spans));
    }

    fn say(&mut self, text: &str, style: Style) {
        let rows = text.lines().flat_map(|line| wrap(line, self.width));
        self.lines.extend(rows.map(|row| styled(row, style).into()));
    }

    fn offer(&mut self, key: KeyCode, hint: &'static str, command: impl Into<String>) {
        self.offers.push(Offer { key, hint, command: command.into() });
    }

    /// Fills the remaining height with a scrolling list, and returns the chosen row.
    fn list<'r, T>(
        &mut self,
        theme: &Theme,
        (rows, present): (&'r [T], usize),
        line: impl Fn(&T) -> Line<'static>,
    ) -> Option<&'r T> {
        let height = self.height.saturating_sub(self.lines.len());
        for index in self.cursor.window(rows.len(), height, present) {
            let mut line = line(&rows[index]);
            if self.is_active && index == self.cursor.row() {
                line =
                    styled(format!("{:1$}", line.to_string(), self.width), theme.selection).into();
            }
            self.lines.push(line);
        }
        rows.get(self.cursor.row())
    }
}

/// Values as they were the last time that the machine stood at another instant.
#[derive(Default)]
struct Changes {
    at: TStates,
    before: HashMap<String, String>,
    now: HashMap<String, String>,
}

impl Changes {
    fn has_changed(&mut self, name: &str, value: &str) -> bool {
        if let Some(old) =
            self.now.insert(name.to_owned(), value.to_owned()).filter(|old| old != value)
        {
            self.before.insert(name.to_owned(), old);
        }
        self.before.get(name).is_some_and(|before| before != value)
    }
}

/// What the panes remember from one drawing to the next.
#[derive(Default)]
pub struct Panes {
    cursors: HashMap<Pane, Cursor>,
    changes: Changes,
    chart: chart::Samples,
    pub source: Shown,
    pub memory: Option<Addr>,
    /// Of the active pane, as last drawn.
    pub offers: Vec<Offer>,
}

impl Panes {
    pub fn cursor(&mut self, pane: Pane) -> &mut Cursor {
        self.cursors.entry(pane).or_default()
    }

    pub fn key(&mut self, pane: Pane, code: KeyCode) {
        let cursor = self.cursor(pane);
        if pane == Pane::Source && matches!(code, KeyCode::Left | KeyCode::Right) {
            cursor.move_to(cursor.row());
        }
        cursor.key(code);
    }

    /// The machine has been moved by a command, so the panes that show the present look at it again.
    pub fn follow(&mut self) {
        self.cursor(Pane::Source).follow();
        self.cursor(Pane::Timeline).follow();
    }

    pub fn draw(
        &mut self,
        scene: Scene,
        pane: Pane,
        is_active: bool,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        if std::mem::replace(&mut self.changes.at, scene.session.now()) != scene.session.now() {
            self.changes.before.clear();
        }
        let body = Rect { y: area.y + 1, height: area.height - 1, ..area }.inner(Margin::new(1, 0));
        let sheet = &mut Sheet {
            width: body.width.into(),
            height: body.height.into(),
            is_active,
            cursor: self.cursors.entry(pane).or_default(),
            title: Line::default(),
            note: Line::default(),
            lines: Vec::new(),
            offers: Vec::new(),
        };
        match pane {
            Pane::Stack | Pane::ReturnStack | Pane::Gauge if !scene.forth().has_started() => {
                sheet.title = styled("Power-on", scene.theme.title).into();
                sheet.say("FORTH has not started.", scene.theme.faint);
            }
            Pane::Registers => z80::registers(scene, sheet, &mut self.changes),
            Pane::Code => z80::code(scene, sheet),
            Pane::Memory => z80::memory(scene, sheet, self.memory.take()),
            Pane::Source => source::draw(scene, sheet, &mut self.source),
            Pane::Stack => stacks::data(scene, sheet),
            Pane::ReturnStack => stacks::returns(scene, sheet),
            Pane::Watches => stacks::watches(scene, sheet, &mut self.changes),
            Pane::Gauge => gauge::draw(scene, sheet),
            Pane::Chart => chart::draw(scene, sheet, &mut self.chart),
            Pane::Breakpoints => breakpoints::draw(scene, sheet),
            Pane::Timeline => timeline::draw(scene, sheet),
            Pane::Race => race::draw(scene, sheet),
            Pane::Words => words::draw(scene, sheet),
            Pane::Profile => profile::draw(scene, sheet),
            Pane::Tape => media::tape(scene, sheet),
            Pane::Glyphs => media::glyphs(scene, sheet, body, buffer),
            Pane::Console => log::draw(scene, sheet),
        }
        rules::title(area, &sheet.title, &sheet.note, scene.theme, buffer);
        for (line, row) in sheet.lines.iter().zip(body.rows()) {
            line.render(row, buffer);
        }
        if is_active {
            self.offers = std::mem::take(&mut sheet.offers);
        }
    }
}

pub fn styled(text: impl Into<String>, style: Style) -> Span<'static> {
    Span::styled(text.into(), style)
}

fn plain(text: impl Into<String>) -> Span<'static> {
    Span::raw(text.into())
}

/// Exactly `width` characters.
pub fn fitted(text: &str, width: usize) -> String {
    if text.chars().count() <= width {
        return format!("{text:width$}");
    }
    text.chars().take(width.saturating_sub(1)).chain(['…']).take(width).collect()
}

pub fn progress_bar(fraction: f64, width: usize, theme: &Theme) -> [Span<'static>; 2] {
    let done = ((fraction * width as f64).round() as usize).min(width);
    [styled("█".repeat(done), theme.accent), styled("·".repeat(width - done), theme.faint)]
}
