//! Where the time went, sorted by any column.

use crossterm::event::KeyCode;
use ratatui::text::Line;

use super::words::offer_word;
use super::{Scene, Sheet, fitted, plain, progress_bar, styled};
use crate::command::{ProfileLine, ProfileOrder, ProfileReport};
use crate::machine::clock::{in_frames, in_milliseconds};
use crate::z80::TStates;

/// Own, inclusive, calls, each and interval, as in [`ProfileOrder::ALL`].
const HEADINGS: [&str; 5] = ["own%", "incl%", "calls", "T each", "gap ms"];
const COLUMN: usize = 7;
const WIDEST_NAME: usize = 16;

pub fn draw(scene: Scene, sheet: &mut Sheet) {
    let theme = scene.theme;
    let sorted_by = sheet.cursor.column_within(ProfileOrder::ALL.len());
    let report = ProfileReport::of(&scene.interpreter.profile, ProfileOrder::ALL[sorted_by]);
    sheet.title = vec![
        styled("Profile ", theme.title),
        plain(format!("{:.0} frames", in_frames(report.elapsed))),
    ]
    .into();
    sheet.note = scene.faint(format!("interrupt {:.1}%", report.percent(report.interrupt))).into();
    if report.to < scene.session.now() {
        let done = report.elapsed.0 as f64 / (scene.session.now() - report.from).0.max(1) as f64;
        sheet.note = progress_bar(done, 16, theme).into_iter().collect();
    }
    sheet.offer(KeyCode::Char('m'), "restart", "mark");
    let room = sheet.width.saturating_sub(COLUMN * HEADINGS.len());
    let name_width = room.min(WIDEST_NAME);
    let heading = |index: usize, text: String| {
        styled(text, if index == sorted_by { theme.title } else { theme.faint })
    };
    let headings =
        HEADINGS.iter().enumerate().map(|(index, text)| heading(index, format!("{text:>COLUMN$}")));
    sheet
        .push([heading(HEADINGS.len(), fitted("word ←→", name_width))].into_iter().chain(headings));
    let line = |ProfileLine { cost, per_call }: &ProfileLine| {
        let figures = [
            format!("{:.1}", report.percent(cost.own)),
            format!("{:.1}", report.percent(cost.inclusive)),
            compact(cost.calls),
            per_call.map(|time| compact(time.0)).unwrap_or_default(),
            cost.longest_interval.map(milliseconds).unwrap_or_default(),
        ];
        let is_users = cost.address.is_some_and(|ca| !ca.is_in_rom());
        let mut line = Line::from(styled(
            fitted(&cost.name, name_width),
            if is_users { theme.word } else { theme.faint },
        ));
        line.extend(figures.map(|figure| plain(format!("{figure:>COLUMN$}"))));
        let [bar, _] = progress_bar(
            report.percent(cost.own) / 100.0,
            (room - name_width).saturating_sub(2),
            theme,
        );
        line.extend([plain("  "), bar]);
        line
    };
    sheet.height = sheet.height.saturating_sub(1);
    let Some(ProfileLine { cost, .. }) = sheet.list(theme, (&report.words, 0), line) else {
        return;
    };
    sheet.lines.resize(sheet.height, Line::default());
    let gaps = cost.shortest_interval.zip(cost.longest_interval);
    let gaps = gaps.map(|(least, most)| format!(", gaps {least}..{most} T")).unwrap_or_default();
    sheet.push([scene.faint(format!("own {} T{gaps}", cost.own))]);
    if let Some(ca) = cost.address {
        offer_word(sheet, &cost.name, ca, false);
    }
}

fn milliseconds(time: TStates) -> String {
    match in_milliseconds(time) {
        short @ ..1000.0 => format!("{short:.1}"),
        long => compact(long as u64),
    }
}

/// Short enough for a column.
fn compact(number: u64) -> String {
    match number {
        ..1_000_000 => number.to_string(),
        1_000_000..100_000_000 => format!("{}k", number / 1000),
        _ => format!("{}M", number / 1_000_000),
    }
}
