//! Messages that cover the panes.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Widget};

use super::status::hints;
use super::{COPIES, Focus, Question, Screen};
use crate::tui::layout::SMALLEST;
use crate::tui::panes::{styled, wrap};
use crate::tui::theme::Theme;

const WIDTH: u16 = 62;

pub fn blank(area: Rect, theme: &Theme, buffer: &mut Buffer) {
    Clear.render(area, buffer);
    buffer.set_style(area, theme.text);
}

pub fn too_small(screen: &mut Screen) {
    let area = screen.buffer.area;
    let (width, height) = (area.width, area.height);
    let quit =
        screen.bindings.key_for("quit").map(|key| format!(" {key} quits.")).unwrap_or_default();
    let text = format!(
        "Too small: acescope needs {SMALLEST}, and this terminal is {width}x{height}.{quit}"
    );
    let lines = wrap(&text, width.into());
    let rows = area.rows().skip(usize::from(height).saturating_sub(lines.len()) / 2);
    for (line, row) in lines.into_iter().zip(rows) {
        Line::from(styled(line, screen.theme.warning)).centered().render(row, &mut screen.buffer);
    }
}

pub fn question(screen: &mut Screen) {
    let Focus::Question(question) = &screen.focus else { return };
    let (text, answers) = match question {
        Question::Quit => {
            let names: Vec<_> = screen.editor.unsaved().map(|document| document.name()).collect();
            (
                format!("There is unsaved text in {}.", names.join(", ")),
                [("s", "save and quit"), ("d", "discard it and quit")],
            )
        }
        Question::Copy { .. } => (
            format!("The examples are built in. Copy them to ./{COPIES} and edit the copy?"),
            [("y", "yes"), ("n", "no")],
        ),
        Question::Conflict { path, .. } => (
            format!(
                "{} has changed on disk, and here too.",
                path.file_name().unwrap_or_default().display()
            ),
            [("o", "overwrite the file"), ("t", "take the file's text")],
        ),
    };
    let (theme, whole) = (&screen.theme, screen.buffer.area);
    let mut lines: Vec<Line> =
        wrap(&text, usize::from(WIDTH - 4)).into_iter().take(10).map(Line::from).collect();
    lines.extend([
        Line::default(),
        hints(answers.into_iter().chain([("Esc", "cancel")]), WIDTH.into(), theme),
    ]);
    let height = lines.len() as u16 + 4;
    let area = Rect::new((whole.width - WIDTH) / 2, (whole.height - height) / 2, WIDTH, height);
    blank(area, theme, &mut screen.buffer);
    Block::bordered().border_style(theme.warning).render(area, &mut screen.buffer);
    for (line, row) in lines.into_iter().zip(area.inner(Margin::new(2, 2)).rows()) {
        line.centered().render(row, &mut screen.buffer);
    }
}
