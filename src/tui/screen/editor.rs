//! The editor on screen.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::Screen;
use super::status::{hints, input};
use crate::tui::editor::HINTS;
use crate::tui::panes::{styled, wrap};
use crate::tui::rules;

/// With less than this beside the Ace's picture, the editor takes the whole terminal.
pub const WIDTH_BESIDE_PICTURE: u16 = 80;

pub fn draw(screen: &mut Screen, area: Rect) {
    let Screen { editor, theme, buffer, .. } = screen;
    let mut message =
        editor.message.as_deref().map_or(Vec::new(), |it| wrap(it, usize::from(area.width) - 2));
    message.truncate(4);
    let heights = [
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(message.len() as u16),
        Constraint::Length(1),
    ];
    let [title_row, body, message_rows, prompt] = Layout::vertical(heights).areas(area);
    for (line, row) in message.into_iter().zip(message_rows.rows()) {
        styled(format!(" {line}"), theme.warning).render(row, buffer);
    }
    match &mut editor.search {
        Some(search) => input(" Find: ", search, prompt, theme, buffer),
        None => hints(HINTS, area.width.into(), theme).render(prompt, buffer),
    }
    let Some(document) = editor.document() else { return };
    let state = styled(if document.is_unsaved() { " unsaved" } else { "" }, theme.changed);
    let title = Line::from(vec![styled("Edit ", theme.title), document.name().into(), state]);
    let (row, column) = document.area.cursor();
    rules::title(
        title_row,
        &title,
        &styled(format!("{}:{}", row + 1, column + 1), theme.faint).into(),
        theme,
        buffer,
    );
    document.area.set_line_number_style(theme.faint);
    document.area.set_cursor_line_style(Style::new());
    document.area.set_search_style(theme.changed);
    document.area.set_selection_style(theme.selection);
    document.area.render(body, buffer);
}
