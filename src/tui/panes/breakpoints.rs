//! Breakpoints with their hit counts.

use crossterm::event::KeyCode;
use ratatui::text::Line;

use super::{Scene, Sheet, plain, styled};
use crate::debugger::{Breakpoint, Watch};

pub fn draw(scene: Scene, sheet: &mut Sheet) {
    let (theme, all) = (scene.theme, scene.session.breakpoints());
    sheet.title = styled("Breakpoints", theme.title).into();
    let entry = |it: &Breakpoint| {
        let hits = scene.session.hit_count(it);
        let id = styled(format!("{} ", it.id), theme.error);
        Line::from(vec![id, plain(it.to_string()), scene.faint(format!(" hits {hits}  "))])
    };
    if sheet.is_active && all.len() + scene.session.watches().len() > 0 {
        sheet.title = styled("Breakpoints and watches", theme.title).into();
        let breakpoints = all.iter().map(|it| (entry(it), format!("delete {}", it.id)));
        let watches = scene.session.watches().iter().map(|Watch { expr, .. }| {
            (vec![scene.faint("watch "), plain(expr.to_string())].into(), format!("unwatch {expr}"))
        });
        let rows = Vec::from_iter(breakpoints.chain(watches));
        if let Some((_, command)) = sheet.list(theme, (&rows, 0), |(line, _)| line.clone()) {
            sheet.offer(KeyCode::Char('d'), "delete", command);
        }
    } else if all.is_empty() {
        sheet.say(":break WORD", scene.theme.faint);
    } else if all.len() <= sheet.height {
        sheet.lines.extend(all.iter().map(entry));
    } else {
        for (index, entry) in all.iter().map(entry).enumerate() {
            let is_full = sheet.lines.len() == sheet.height;
            match sheet.lines.last_mut().filter(|it| it.width() + entry.width() <= sheet.width + 2)
            {
                Some(line) => line.spans.extend(entry),
                None if is_full => {
                    sheet.note = scene.faint(format!("+{} on page 0", all.len() - index)).into();
                    break;
                }
                None => sheet.lines.push(entry),
            }
        }
    }
}
