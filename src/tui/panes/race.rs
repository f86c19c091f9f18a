//! The bands of the last race, as a strip and a list.

use crossterm::event::KeyCode;
use ratatui::text::{Line, Span};

use super::gauge::share;
use super::{Scene, Sheet, fitted, plain, styled};
use crate::command::RaceReport;
use crate::command::plural;
use crate::debugger::{Band, Lost, Race};
use crate::machine::clock::{in_frames, in_milliseconds};

const INTRODUCTION: &str = "A race tries a key at every instant of the next few frames, and shows \
each different outcome.\n\nPause just before the moment that matters, press g, and name the key: \
race 2 over 6";

pub fn draw(scene: Scene, sheet: &mut Sheet) {
    let theme = scene.theme;
    sheet.title = styled("Race", theme.title).into();
    if let Some(race) = scene.session.last_race() {
        bands(scene, sheet, race);
    } else {
        sheet.say(INTRODUCTION, scene.theme.faint);
    }
    sheet.offer(KeyCode::Char('g'), "new race", "console race ");
}

fn bands(scene: Scene, sheet: &mut Sheet, race: &Race) {
    let (theme, plan) = (scene.theme, &race.plan);
    sheet.title.push_span(plain(format!(
        " of {}, held {}",
        plan.keys,
        plural(in_frames(plan.hold) as u64, "frame")
    )));
    sheet.note = scene.faint(format!("{} trials", race.trials)).into();
    let style = |index: usize| match race.bands[index].lost {
        Some(_) => theme.error,
        None => [theme.dictionary, theme.data_stack, theme.return_stack][index % 3],
    };
    let window = sheet.cursor.window(race.bands.len(), sheet.height.saturating_sub(4) / 2, 0);
    let chosen = sheet.cursor.row();
    let widths =
        share(&Vec::from_iter(race.bands.iter().map(|it| it.width().0 as usize)), sheet.width);
    sheet.push(widths.iter().enumerate().map(|(index, &width)| {
        let label = format!("{:^width$.width$}", (index + 1).to_string());
        styled(label, if index == chosen { theme.selection } else { style(index) })
    }));
    sheet.push(widths.iter().enumerate().map(|(index, &width)| {
        let fill = match race.bands[index].lost {
            Some(Lost::Discarded) => "▒",
            Some(Lost::Missed) => "░",
            None => ["█", "▓"][index % 2],
        };
        styled(fill.repeat(width), style(index))
    }));
    let end = format!("+{:.0} frames", in_frames(plan.over));
    let start = format!("T {}", race.start);
    sheet.push([scene.faint(format!("{start}{end:>0$}", sheet.width.saturating_sub(start.len())))]);
    sheet.lines.push(Line::default());
    let report = RaceReport::of(race);
    for index in window {
        let band = &race.bands[index];
        let verdict = band.lost.map(|lost| format!(" {lost}")).unwrap_or_default();
        let number = format!("{:>2} ", index + 1);
        let room = sheet.width.saturating_sub(number.len() + 1 + verdict.len());
        sheet.push([
            styled(number, if index == chosen { theme.selection } else { style(index) }),
            plain(format!(" {}", fitted(&report.bands[index].label, room))),
            styled(verdict, theme.error),
        ]);
        sheet.push([extent(scene, race, band)]);
    }
    sheet.offer(KeyCode::Enter, "go into band", format!("band {}", chosen + 1));
}

fn extent(scene: Scene, race: &Race, band: &Band) -> Span<'static> {
    let (from, to) = (band.from - race.start, band.to - race.start);
    let (frames, milliseconds) = (in_frames(band.width()), in_milliseconds(band.width()));
    scene.faint(format!("    +{from}..{to} T  {frames:.2} fr  {milliseconds:.1} ms"))
}
