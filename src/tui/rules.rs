//! The lines between panes, and the titles in them.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use super::theme::Theme;

/// A space on each side.
pub const TITLE_MARGINS: usize = 2;

pub fn vertical(x: u16, rows: Rect, theme: &Theme, buffer: &mut Buffer) {
    for y in rows.top()..rows.bottom() {
        if let Some(cell) = buffer.cell_mut((x, y)).filter(|cell| cell.symbol() == " ") {
            cell.set_symbol("│").set_style(theme.rule);
        }
    }
}

/// Draws a rule along the top of `area`, joined to the lines on either side.
pub fn title(area: Rect, title: &Line, note: &Line, theme: &Theme, buffer: &mut Buffer) {
    let width = usize::from(area.width);
    buffer.set_string(area.x, area.y, "─".repeat(width), theme.rule);
    let mut label = |line: &Line, x: usize| {
        let spaced = [&[" ".into()], &line.spans[..], &[" ".into()]].concat();
        let room = (width - x) as u16;
        buffer.set_line(area.x + x as u16, area.y, &Line::from(spaced).style(theme.text), room);
    };
    if title.width() > 0 {
        label(title, 0);
    }
    let taken = title.width() + note.width() + 2 * TITLE_MARGINS;
    if note.width() > 0 && taken <= width {
        label(note, width - note.width() - TITLE_MARGINS);
    }
}

/// Turns each dividing line into a junction where a pane's title meets it.
pub fn join(panes: impl Iterator<Item = Rect> + Clone, theme: &Theme, buffer: &mut Buffer) {
    let has_title_at =
        |x: u16, y: u16| panes.clone().any(|it| it.y == y && (it.x..it.right()).contains(&x));
    for area in panes.clone() {
        for x in [area.x.checked_sub(1), Some(area.right())].into_iter().flatten() {
            let is_line = |y: Option<u16>| {
                let cell = y.and_then(|y| buffer.cell(Position { x, y }));
                let is_inside =
                    y.is_some_and(|y| panes.clone().any(|it| it.contains(Position { x, y })));
                !is_inside && cell.is_some_and(|cell| "│├┤┼┬".contains(cell.symbol()))
            };
            let is_joined_above = is_line(area.y.checked_sub(1));
            let left = x.checked_sub(1).is_some_and(|x| has_title_at(x, area.y));
            let junction = match (left, is_joined_above, has_title_at(x + 1, area.y)) {
                (true, true, true) => "┼",
                (true, false, true) => "┬",
                (true, true, false) => "┤",
                (true, false, false) => "┐",
                (false, true, _) => "├",
                (false, false, _) => "┌",
            };
            if let Some(cell) = buffer.cell_mut((x, area.y)) {
                cell.set_symbol(junction).set_style(theme.rule);
            }
        }
    }
}
