//! The help overlay: the keys as they are bound, then the command table.

use ratatui::layout::{Constraint, Layout, Margin};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::status::hints;
use super::{Focus, Screen};
use crate::command::topics;
use crate::tui::panes::{fitted, styled, wrap};
use crate::tui::rules;

const KEY_COLUMN: usize = 39;
const SYNOPSIS: usize = 22;
const ACE_KEYS: &str = "On the Ace, Esc is BREAK and Backspace is DELETE; Ctrl-U, Ctrl-G, Ctrl-V and \
Ctrl-K are DELETE LINE, GRAPHICS, INVERSE VIDEO and CAPS LOCK. While paused, a key stays held for \
the steps that follow. In a pane, the arrows move or zoom, and Esc follows the program again.";

pub fn draw(screen: &mut Screen) {
    let heights = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
    let [title, body, prompt] = Layout::vertical(heights).areas(screen.buffer.area);
    let body = body.inner(Margin::new(1, 0));
    let lines = lines(screen, body.width.into());
    let Screen { focus: Focus::Help(top), theme, buffer, .. } = screen else { return };
    *top = (*top).min(lines.len().saturating_sub(body.height.into()));
    let version = styled(concat!("acescope ", env!("CARGO_PKG_VERSION")), theme.faint);
    rules::title(title, &styled("Help", theme.title).into(), &version.into(), theme, buffer);
    for (line, row) in lines.iter().skip(*top).zip(body.rows()) {
        line.render(row, buffer);
    }
    hints(
        [("Space", "more: every command"), ("↑↓", "scroll"), ("Esc", "close")],
        prompt.width.into(),
        theme,
    )
    .render(prompt, buffer);
}

fn lines(screen: &Screen, width: usize) -> Vec<Line<'static>> {
    let theme = &screen.theme;
    let keys: Vec<_> =
        screen.bindings.described().map(|(key, what)| (key.to_string(), what)).collect();
    let keys = [&keys[..], &[("1 to 0".to_owned(), "a page of panes")]].concat();
    let rows = keys.len().div_ceil(width / KEY_COLUMN);
    let mut lines = vec![Line::default(); rows];
    for (index, (key, what)) in keys.into_iter().enumerate() {
        lines[index % rows].extend([
            styled(format!("{key:>6}  "), theme.accent),
            fitted(what, KEY_COLUMN - 8).into(),
        ]);
    }
    lines.push(Line::default());
    lines.extend(wrap(ACE_KEYS, width).into_iter().map(|line| styled(line, theme.faint).into()));
    for topic in topics() {
        lines.extend([Line::default(), styled(topic.title, theme.title).into()]);
        for command in topic.commands {
            let mut synopsis = command.synopsis();
            if synopsis.len() >= SYNOPSIS {
                lines.extend(
                    wrap(&std::mem::take(&mut synopsis), width)
                        .into_iter()
                        .map(|it| styled(it, theme.accent).into()),
                );
            }
            for line in wrap(&command.help.replace('`', ""), width - SYNOPSIS) {
                lines.push(
                    vec![
                        styled(fitted(&std::mem::take(&mut synopsis), SYNOPSIS), theme.accent),
                        line.into(),
                    ]
                    .into(),
                );
            }
        }
    }
    lines
}
