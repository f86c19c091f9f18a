//! A place in a pane's rows.

use std::ops::Range;

use crossterm::event::KeyCode;

/// Until a key moves it, it follows the row that the pane calls the present.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    row: usize,
    is_moved: bool,
    /// Left and Right change it. Its meaning is the pane's.
    pub column: usize,
    top: usize,
    page: usize,
}

impl Cursor {
    pub fn key(&mut self, code: KeyCode) {
        match code {
            KeyCode::Up => self.move_to(self.row.saturating_sub(1)),
            KeyCode::Down => self.move_to(self.row.saturating_add(1)),
            KeyCode::PageUp => self.move_to(self.row.saturating_sub(self.page)),
            KeyCode::PageDown => self.move_to(self.row.saturating_add(self.page)),
            KeyCode::Home => self.move_to(0),
            KeyCode::End => self.move_to(usize::MAX),
            KeyCode::Left => self.column = self.column.saturating_sub(1),
            KeyCode::Right => self.column += 1,
            KeyCode::Esc => self.follow(),
            _ => {}
        }
    }

    pub fn move_to(&mut self, row: usize) {
        (self.row, self.is_moved) = (row, true);
    }

    pub fn follow(&mut self) {
        self.is_moved = false;
    }

    pub fn is_moved(&self) -> bool {
        self.is_moved
    }

    pub fn row(&self) -> usize {
        self.row
    }

    pub fn column_within(&mut self, columns: usize) -> usize {
        self.column = self.column.min(columns.saturating_sub(1));
        self.column
    }

    /// Which of `rows` to show in `height` lines. It scrolls only when it must, and after a jump
    /// leaves room for what follows.
    pub fn window(&mut self, rows: usize, height: usize, present: usize) -> Range<usize> {
        self.row = if self.is_moved { self.row } else { present }.min(rows.saturating_sub(1));
        if !(self.top.saturating_sub(1)..=self.top + height).contains(&self.row) {
            self.top = self.row.saturating_sub(height / 3);
        }
        let margin = (height.saturating_sub(1) / 2).min(2);
        let lowest_top = (self.row + margin + 1).saturating_sub(height);
        self.top = self.top.min(self.row.saturating_sub(margin)).max(lowest_top);
        (self.top, self.page) = (self.top.min(rows.saturating_sub(height)), height);
        self.top..rows.min(self.top + height)
    }
}
