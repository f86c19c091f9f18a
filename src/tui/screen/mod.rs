//! What is on show, and the drawing of it into a buffer.

mod dialogs;
mod editor;
mod help;
mod status;

use std::path::PathBuf;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};
use ratatui::widgets::Widget;

use super::Launch;
use super::bindings::Bindings;
use super::console::{Console, Tone};
use super::editor::Editor;
use super::layout::{PAGES, Page, Pane, Plan, SIDE, SMALLEST};
use super::panes::{Facts, Panes, Scene};
use super::picture::{Mode, Picture};
use super::rules;
use super::terminal::{Abilities, Repertoire};
use super::theme::{self, Theme};
use crate::command::Interpreter;
use crate::command::view::Speed;
use crate::debugger::{Origin, Progress, World};
use crate::machine::GLYPHS;

/// The folder in which examples are edited.
pub const COPIES: &str = "acescope-examples";

/// What has the keyboard.
pub enum Focus {
    Ace,
    Debugger,
    Console,
    Editor,
    /// With its first line on show.
    Help(usize),
    Question(Question),
}

pub enum Question {
    Quit,
    /// An example's file is to be edited at this line and column.
    Copy {
        file: PathBuf,
        place: Option<(usize, usize)>,
    },
    Conflict {
        path: PathBuf,
        then: String,
    },
}

impl Focus {
    /// Text inputs move and delete by words with these.
    pub fn takes_alt(&self, key: KeyEvent) -> bool {
        matches!(self, Focus::Console | Focus::Editor)
            && !matches!(key.code, KeyCode::Char(letter) if !"bfd<>".contains(letter))
    }
}

pub struct Screen {
    pub buffer: Buffer,
    pub focus: Focus,
    pub is_running: bool,
    /// Why it paused.
    pub reason: String,
    pub speed: Speed,
    /// The file, line and column of the last error, until the editor has been there.
    pub fault: Option<(Origin, u32, u32)>,
    pub bindings: Bindings,
    pub console: Console,
    pub editor: Editor,
    pub panes: Panes,
    facts: Facts,
    abilities: Abilities,
    theme: Theme,
    theme_name: String,
    page: usize,
    /// Unless one is chosen, the best that fits.
    chosen_mode: Option<Mode>,
    plan: Option<Plan>,
    /// Screen and character RAM as last drawn.
    pictured: Vec<u8>,
    speaker_moves: u64,
}

impl Screen {
    pub fn new(launch: &Launch, abilities: Abilities) -> Result<Screen, String> {
        let theme_name = launch.theme.clone().unwrap_or_else(|| theme::BUILT_IN[0].0.to_owned());
        Ok(Screen {
            buffer: Buffer::default(),
            focus: Focus::Ace,
            is_running: false,
            reason: String::new(),
            speed: Speed::TRUE,
            fault: None,
            bindings: Bindings::with(&launch.bindings)?,
            console: Console::default(),
            editor: Editor::default(),
            panes: Panes::default(),
            facts: Facts::default(),
            abilities,
            theme: Theme::load(&theme_name, abilities)?,
            theme_name,
            page: 0,
            chosen_mode: None,
            plan: None,
            pictured: Vec::new(),
            speaker_moves: 0,
        })
    }

    pub fn page(&self) -> &'static Page {
        &PAGES[self.page]
    }

    pub fn turn_to(&mut self, name: &str) -> Result<(), String> {
        let names = PAGES.map(|page| page.name.to_lowercase());
        self.page = match name {
            "next" => (self.page + 1) % PAGES.len(),
            "previous" => (self.page + PAGES.len() - 1) % PAGES.len(),
            _ => (names.iter().position(|it| it == name)).ok_or_else(|| {
                format!("there is no page {name}; there are {}", names.join(", "))
            })?,
        };
        Ok(())
    }

    /// Turns to the fullest page for `pane`.
    pub fn show(&mut self, pane: Pane) {
        self.page = PAGES.iter().rposition(|page| page.active == pane).unwrap_or(self.page);
        self.console.dismiss();
    }

    pub fn show_main(&mut self) {
        self.page = 0;
        self.console.dismiss();
    }

    /// Whether a long reply has taken room from the page.
    pub fn is_console_grown(&self) -> bool {
        let area =
            self.plan.as_ref().and_then(|plan| plan.area_of(Pane::Console)).unwrap_or_default();
        self.console.fresh_rows(area.width.saturating_sub(2).into()) >= area.height.into()
    }

    pub fn shows_profile(&self) -> bool {
        self.page().active == Pane::Profile || self.panes.source.is_shaded
    }

    pub fn is_too_small(&self) -> bool {
        self.buffer.area.width < SMALLEST.width || self.buffer.area.height < SMALLEST.height
    }

    fn room(&self) -> Size {
        Size::new(self.buffer.area.width.saturating_sub(SIDE), self.buffer.area.height)
    }

    fn mode(&self) -> Mode {
        let lacks_braille = self.theme.is_ascii || self.abilities.repertoire != Repertoire::Unicode;
        let chosen = self.chosen_mode.filter(|mode| mode.fits(self.room()));
        chosen.unwrap_or_else(|| Mode::best_for(self.room(), lacks_braille))
    }

    pub fn choose_display(&mut self, name: Option<&str>) -> Result<(), String> {
        let next = self.mode().next_within(self.room());
        let mode = match name {
            Some("auto") => None,
            Some(name) => Some(name.parse()?),
            None => Some(if next == self.mode() { Mode::Braille } else { next }),
        };
        if let Some(mode) = mode.filter(|mode| !mode.fits(self.room())) {
            let Size { width, height } = mode.size();
            return Err(format!(
                "the {mode} display needs a terminal of {}x{height}",
                width + SIDE
            ));
        }
        self.chosen_mode = mode;
        let caveat =
            if mode == Some(Mode::Octants) { ", which needs a Unicode 16 font" } else { "" };
        self.console.say(Tone::Reply, &format!("display {}{caveat}", self.mode()));
        Ok(())
    }

    pub fn choose_theme(&mut self, name: Option<&str>) -> Result<(), String> {
        let names = theme::BUILT_IN.map(|(name, _)| name);
        let next = names
            .iter()
            .position(|it| *it == self.theme_name)
            .map_or(0, |it| (it + 1) % names.len());
        let name = name.unwrap_or(names[next]);
        (self.theme, self.theme_name) = (Theme::load(name, self.abilities)?, name.to_owned());
        self.console.say(Tone::Reply, &format!("theme {name}"));
        Ok(())
    }

    pub fn draw(&mut self, interpreter: &Interpreter, size: Size) {
        self.buffer.resize(Rect::from((Position::ORIGIN, size)));
        self.buffer.reset();
        self.buffer.set_style(self.buffer.area, self.theme.text);
        let plan_for = |rows| Plan::new(size, self.mode().size(), self.page(), rows);
        let width =
            plan_for(0).and_then(|plan| plan.area_of(Pane::Console)).map_or(0, |it| it.width - 2);
        let plan = plan_for(self.console.fresh_rows(width.into()).min(size.height.into()) as u16);
        self.plan = None;
        match (plan, &self.focus) {
            (None, _) => dialogs::too_small(self),
            (Some(_), Focus::Help(_)) => help::draw(self),
            (Some(plan), Focus::Editor) if plan.side.width < editor::WIDTH_BESIDE_PICTURE => {
                editor::draw(self, self.buffer.area);
            }
            (Some(plan), _) => self.draw_plan(plan, interpreter),
        }
        if self.theme.is_ascii {
            for cell in self.buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
                let wanted = cell.symbol().chars().next().unwrap_or(' ');
                cell.set_char(Repertoire::Ascii.nearest(wanted));
            }
        }
    }

    fn draw_plan(&mut self, mut plan: Plan, interpreter: &Interpreter) {
        let session = &interpreter.session;
        if matches!(self.focus, Focus::Editor) {
            plan.panes.retain(|(_, area)| area.x < plan.side.x);
            editor::draw(self, plan.status.union(plan.prompt));
        }
        self.facts.refresh(session);
        let (theme, active) = (&self.theme, self.page().active);
        let scene = Scene {
            interpreter,
            session,
            facts: &self.facts,
            theme,
            console: &self.console,
            mode: self.mode(),
            is_running: self.is_running,
        };
        self.panes.offers.clear();
        for &(pane, area) in &plan.panes {
            self.panes.draw(scene, pane, pane == active, area, &mut self.buffer);
        }
        let beside =
            plan.panes.iter().map(|&(_, area)| area).chain([plan.status.union(plan.prompt)]);
        for area in beside.filter(|area| area.x > 0) {
            rules::vertical(area.x - 1, area, theme, &mut self.buffer);
        }
        let titled = plan.panes.iter().map(|&(_, area)| area).chain(plan.picture_title);
        rules::join(titled, theme, &mut self.buffer);
        status::draw(self, &plan, session);
        self.plan = Some(plan);
        self.pictured.clear();
        self.draw_picture(session.world());
        dialogs::question(self);
    }

    /// Says whether it had changed.
    pub fn draw_picture(&mut self, world: &World) -> bool {
        let is_covered = matches!(self.focus, Focus::Question(_)) && !self.pictured.is_empty();
        let Some(plan) = self.plan.as_ref().filter(|_| !is_covered) else { return false };
        let memory = world.machine().memory();
        let glyphs = (0..GLYPHS as u8).flat_map(|code| memory.pixels(code));
        let pictured: Vec<u8> = memory.screen().iter().copied().chain(glyphs).collect();
        if pictured == self.pictured {
            return false;
        }
        self.pictured = pictured;
        Picture { memory, mode: self.mode(), ink: self.theme.ink() }
            .render(plan.picture, &mut self.buffer);
        true
    }

    pub fn draw_progress(&mut self, progress: &Progress) {
        self.draw_picture(progress.world);
        status::progress(self, progress);
    }
}
