//! The Ace's picture in terminal cells, always drawn from character RAM.
//!
//! Render a [`Picture`] into an area of [`Mode::size`]; a smaller area shows its top left.

mod blocks;
mod glyphs;
mod likeness;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

pub use glyphs::GlyphTable;
use likeness::Look;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::Widget;
use serde::{Deserialize, Serialize};

use crate::machine::{COLUMNS, Memory, ROWS};

/// Pixels along each side of a glyph.
const GLYPH_SIDE: u16 = 8;

/// Every mode but `Text` shows each pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    Text,
    Braille,
    /// Solid where braille is dotted, but only fonts that know Unicode 16 have them.
    Octants,
    Quadrants,
    HalfBlocks,
}

impl Mode {
    pub const ALL: [Mode; 5] =
        [Mode::Text, Mode::Braille, Mode::Octants, Mode::Quadrants, Mode::HalfBlocks];

    pub const fn name(self) -> &'static str {
        ["text", "braille", "octants", "quadrants", "half-blocks"][self as usize]
    }

    /// The cells that the whole screen takes.
    pub const fn size(self) -> Size {
        let glyph = self.glyph_size();
        Size::new(COLUMNS as u16 * glyph.width, ROWS as u16 * glyph.height)
    }

    pub const fn fits(self, room: Size) -> bool {
        self.size().width <= room.width && self.size().height <= room.height
    }

    /// The best mode that fits, of those that keep the picture's shape and need no special font.
    pub fn best_for(room: Size, ascii: bool) -> Mode {
        let mut exact = [Mode::HalfBlocks, Mode::Braille].into_iter();
        exact.find(|mode| !ascii && mode.fits(room)).unwrap_or(Mode::Text)
    }

    /// The mode after this one that fits, going round.
    pub fn next_within(self, room: Size) -> Mode {
        let mut later = Mode::ALL.into_iter().skip(self as usize + 1);
        later.find(|mode| mode.fits(room)).unwrap_or(Mode::Text)
    }

    const fn glyph_size(self) -> Size {
        match self {
            Mode::Text => Size::new(1, 1),
            Mode::Braille | Mode::Octants => Size::new(4, 2),
            Mode::Quadrants => Size::new(4, 4),
            Mode::HalfBlocks => Size::new(8, 4),
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Mode {
    type Err = String;
    fn from_str(text: &str) -> Result<Mode, String> {
        Mode::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            format!("no display is called {text}; choose {}", Mode::ALL.map(Mode::name).join(", "))
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ink {
    pub lit: Color,
    pub unlit: Color,
    /// Draw with nothing but ASCII.
    pub ascii: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    pub memory: &'a Memory,
    pub mode: Mode,
    pub ink: Ink,
}

impl Widget for Picture<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let (painter, glyph) =
            (Painter::new(self.memory, self.mode, self.ink), self.mode.glyph_size());
        for (index, &code) in self.memory.screen().iter().enumerate() {
            let (column, row) = ((index % COLUMNS) as u16, (index / COLUMNS) as u16);
            painter.paint(code, (column * glyph.width, row * glyph.height), area, buffer);
        }
    }
}

/// Draws one character code at a time.
struct Painter<'a> {
    memory: &'a Memory,
    mode: Mode,
    ink: Ink,
    /// Only `Mode::Text` needs them.
    looks: Option<likeness::Looks>,
}

impl<'a> Painter<'a> {
    fn new(memory: &'a Memory, mode: Mode, ink: Ink) -> Self {
        Painter { memory, mode, ink, looks: (mode == Mode::Text).then(|| likeness::looks(memory)) }
    }

    fn paint(&self, code: u8, (left, top): (u16, u16), area: Rect, buffer: &mut Buffer) {
        let size = self.mode.glyph_size();
        for (x, y) in (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y))) {
            if let Some(cell) = cell_within(area, (left + x, top + y), buffer) {
                let (symbol, modifier) = self.symbol(code, x, y);
                cell.reset();
                cell.set_char(if self.ink.ascii { blocks::in_ascii(symbol) } else { symbol });
                cell.set_style(
                    Style::new().fg(self.ink.lit).bg(self.ink.unlit).add_modifier(modifier),
                );
            }
        }
    }

    /// What goes in cell (`x`, `y`) of the code's glyph.
    fn symbol(&self, code: u8, x: u16, y: u16) -> (char, Modifier) {
        let inverse = code >= 0x80;
        let symbol = match self.looks.as_ref().map(|looks| looks[usize::from(code & 0x7F)]) {
            Some(Look::Character(character)) if inverse => return (character, Modifier::REVERSED),
            Some(Look::Character(character)) => character,
            Some(Look::Block(block)) => block.symbol(inverse),
            None => {
                let pixels = self.pixels_of_cell(code, x, y);
                match self.mode {
                    Mode::Braille | Mode::Octants if self.ink.ascii => blocks::coarse(pixels),
                    Mode::Braille => blocks::braille(pixels),
                    _ => blocks::octant(pixels),
                }
            }
        };
        (symbol, Modifier::empty())
    }

    /// The cell as two columns of four, in reading order from bit 0. Larger pixels fill several.
    fn pixels_of_cell(&self, code: u8, x: u16, y: u16) -> u8 {
        let (rows, size) = (self.memory.pixels(code), self.mode.glyph_size());
        (0..8).fold(0, |pixels, bit| {
            let column = (2 * x + bit % 2) * GLYPH_SIDE / (2 * size.width);
            let row = (4 * y + bit / 2) * GLYPH_SIDE / (4 * size.height);
            pixels | (rows[usize::from(row)] >> (7 - column) & 1) << bit
        })
    }
}

fn cell_within(area: Rect, (x, y): (u16, u16), buffer: &mut Buffer) -> Option<&mut Cell> {
    (x < area.width && y < area.height).then(|| buffer.cell_mut((area.x + x, area.y + y)))?
}
