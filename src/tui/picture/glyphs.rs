//! The pane of all 128 glyphs, with their codes in hex along its edges.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::{Ink, Mode, Painter, cell_within};
use crate::machine::{GLYPHS, Memory};

const LABEL_WIDTH: u16 = 3;

/// It takes the most detailed layout that fits its area: from 35x9 cells, every pixel from 67x17.
#[derive(Clone, Copy, Debug)]
pub struct GlyphTable<'a> {
    pub memory: &'a Memory,
    /// The mode of the picture, so that octants are used only where they are known to work.
    pub mode: Mode,
    pub ink: Ink,
    pub labels: Style,
}

#[derive(Clone, Copy)]
struct Grid {
    mode: Mode,
    columns: u16,
    /// From one glyph to the next.
    pitch: Size,
}

impl Grid {
    fn size(self) -> Size {
        let rows = GLYPHS as u16 / self.columns;
        Size::new(LABEL_WIDTH + self.columns * self.pitch.width, 1 + rows * self.pitch.height)
    }
}

impl GlyphTable<'_> {
    fn grid(&self, room: Size) -> Grid {
        let grid =
            |mode, columns, width, height| Grid { mode, columns, pitch: Size::new(width, height) };
        let exact = if self.mode == Mode::Octants { Mode::Octants } else { Mode::Braille };
        let detailed = [
            grid(Mode::HalfBlocks, 16, 9, 5),
            grid(exact, 16, 5, 3),
            grid(exact, 8, 5, 3),
            grid(exact, 16, 5, 2),
            grid(exact, 8, 5, 2),
            grid(exact, 16, 4, 2),
        ];
        let fits = |it: &Grid| it.size().width <= room.width && it.size().height <= room.height;
        detailed.into_iter().find(fits).unwrap_or(grid(Mode::Text, 16, 2, 1))
    }
}

impl Widget for GlyphTable<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let grid = self.grid(area.as_size());
        let painter = Painter::new(self.memory, grid.mode, self.ink);
        let label = |text: String, (left, y): (u16, u16), buffer: &mut Buffer| {
            for (x, digit) in (left..).zip(text.chars()) {
                if let Some(cell) = cell_within(area, (x, y), buffer) {
                    cell.set_char(digit).set_style(self.labels);
                }
            }
        };
        for code in 0..GLYPHS as u16 {
            let (column, row) = (code % grid.columns, code / grid.columns);
            let (x, y) = (LABEL_WIDTH + column * grid.pitch.width, 1 + row * grid.pitch.height);
            if row == 0 {
                label(format!("{column:X}"), (x, 0), buffer);
            }
            if column == 0 {
                label(format!("{code:02X}"), (0, y), buffer);
            }
            painter.paint(code as u8, (x, y), area, buffer);
        }
    }
}
