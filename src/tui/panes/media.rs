//! The tape and the glyphs.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::{Scene, Sheet, fitted, plain, progress_bar, styled};
use crate::command::{Motor, TapeReport, TapeRow};
use crate::media::tape::FileKind;
use crate::tui::picture::GlyphTable;

/// A loader stops listening just short of a file's last pulse.
const PLAYED: f64 = 0.99;

pub fn tape(scene: Scene, sheet: &mut Sheet) {
    let (theme, report) = (scene.theme, TapeReport::of(scene.interpreter));
    sheet.title = styled("Tape", theme.title).into();
    let style = if report.motor == Motor::Stopped { theme.faint } else { theme.good };
    sheet.note = styled(report.motor.to_string(), style).into();
    sheet.say(report.waiting.as_deref().unwrap_or_default(), theme.warning);
    let Some(cassette) = scene.world().cassette() else {
        let advice = format!("None is in; :load FILE plays one.\nSAVE goes to {}", report.saves_to);
        return sheet.say(&advice, theme.faint);
    };
    sheet.title.push_span(plain(format!(
        " {} {:.0}%",
        cassette.origin.file_name(),
        100.0 * report.position
    )));
    let next =
        report.files.iter().position(|file| file.played < PLAYED).unwrap_or(report.files.len());
    let line = |file: &TapeRow| {
        let kind = if file.kind == FileKind::Dictionary { "dict " } else { "bytes" };
        let name = [
            styled(if file.number == next + 1 { "▶" } else { " " }, theme.accent),
            plain(format!("{:>2} {}", file.number, fitted(&file.name, 11))),
            scene.faint(format!("{kind} {:>5}  ", file.length)),
        ];
        name.into_iter().chain(progress_bar(file.played, 16, theme)).collect()
    };
    sheet.list(theme, (&report.files, next), line);
}

pub fn glyphs(scene: Scene, sheet: &mut Sheet, body: Rect, buffer: &mut Buffer) {
    let theme = scene.theme;
    sheet.title = styled("Glyphs", theme.title).into();
    let memory = scene.world().machine().memory();
    GlyphTable { memory, mode: scene.mode, ink: theme.ink(), labels: theme.faint }
        .render(body, buffer);
}
