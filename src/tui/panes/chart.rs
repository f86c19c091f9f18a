//! Separation and stack depth over time. Each column is replayed, so it shows the true extreme.

use std::collections::BTreeMap;
use std::ops::Range;

use crossterm::event::KeyCode;
use ratatui::style::Style;

use super::{Scene, Sheet, styled};
use crate::debugger::{Lookout, Replay, Session};
use crate::machine::clock::FRAME;
use crate::z80::TStates;

/// T-states in a column. Right zooms in.
const SPANS: [u64; 3] = [5 * FRAME.0, FRAME.0, FRAME.0 / 16];
const LEVELS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const AXIS: usize = 6;

#[derive(Clone, Copy)]
struct Sample {
    lowest_separation: i32,
    peak_depth: i32,
}

#[derive(Default)]
pub struct Samples {
    /// The revision of history and the T-states per column that they were taken with.
    basis: (u64, u64),
    columns: BTreeMap<u64, Sample>,
}

impl Samples {
    fn of(&mut self, session: &Session, span: u64, columns: Range<u64>) -> Vec<Sample> {
        let basis = (session.revision(), span);
        let is_valid = std::mem::replace(&mut self.basis, basis) == basis;
        // The last column ends at the present, so it is never kept.
        self.columns.pop_last();
        self.columns
            .retain(|&column, _| is_valid && (columns.start..columns.end - 1).contains(&column));
        let mut replay: Option<Replay> = None;
        let sample = |column: u64| {
            *self.columns.entry(column).or_insert_with(|| {
                let [start, end] =
                    [column, column + 1].map(|it| TStates(it * span).min(session.now()));
                let replay = replay.get_or_insert_with(|| session.replay(start));
                replay.run_to(start, &mut Lookout::default());
                replay.mark();
                replay.run_to(end, &mut Lookout::default());
                let gauge = replay.world.gauge();
                Sample { lowest_separation: gauge.lowest.separation, peak_depth: gauge.peak_depth }
            })
        };
        columns.map(sample).collect()
    }
}

pub fn draw(scene: Scene, sheet: &mut Sheet, samples: &mut Samples) {
    let theme = scene.theme;
    let span = SPANS[sheet.cursor.column_within(SPANS.len())];
    let (end, width) = (scene.session.now().0 / span + 1, sheet.width.saturating_sub(AXIS) as u64);
    let samples = samples.of(scene.session, span, end.saturating_sub(width)..end);
    sheet.title = vec![
        styled("Separation", theme.title),
        scene.faint(" and "),
        styled("depth", theme.data_stack),
    ]
    .into();
    sheet.note = scene.faint(format!("{} frames", samples.len() as u64 * span / FRAME.0)).into();
    let depth_rows = (sheet.height / 3).max(1);
    let separations: Vec<_> = samples.iter().map(|it| it.lowest_separation).collect();
    bars(scene, sheet, &separations, sheet.height.saturating_sub(depth_rows), theme.accent);
    let depths: Vec<_> = samples.iter().map(|it| it.peak_depth).collect();
    bars(scene, sheet, &depths, depth_rows, theme.data_stack);
    sheet.offer(
        KeyCode::Enter,
        "go to lowest",
        format!("goto {}", scene.world().gauge().lowest.at),
    );
}

/// From the least value, which still shows, to the greatest.
fn bars(scene: Scene, sheet: &mut Sheet, values: &[i32], rows: usize, style: Style) {
    let (Some(&low), Some(&high)) = (values.iter().min(), values.iter().max()) else { return };
    let steps = 8 * rows as i32;
    for row in (0..rows as i32).rev() {
        let label = match row {
            _ if row == rows as i32 - 1 => high.to_string(),
            0 => low.to_string(),
            _ => String::new(),
        };
        let bar = |&value: &i32| {
            let height = 1 + (value - low) * (steps - 1) / (high - low).max(1);
            let level = LEVELS[(height - 8 * row).clamp(0, 8) as usize];
            styled(level, if value < 0 { scene.theme.error } else { style })
        };
        sheet.push(
            [scene.faint(format!("{label:>0$} ", AXIS - 1))]
                .into_iter()
                .chain(values.iter().map(bar)),
        );
    }
}
