//! Where each pane goes, from 80x24 up.
//!
//! The Ace's picture is at the top left. Beside it go the status, the chosen page and the console.
//! More room adds panes under the picture, then a column of those that are always wanted.

use ratatui::layout::{Constraint, Layout, Rect, Size};

pub const SMALLEST: Size = Size::new(80, 24);
/// The least width beside the picture, its dividing line included.
pub const SIDE: u16 = 48;
const DASHBOARD: u16 = 52;
const PAGE_BESIDE_DASHBOARD: u16 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pane {
    Registers,
    Code,
    Memory,
    Source,
    Stack,
    ReturnStack,
    Watches,
    Gauge,
    Chart,
    Breakpoints,
    Timeline,
    Race,
    Words,
    Profile,
    Tape,
    Glyphs,
    Console,
}

/// Panes side by side, each with its least width; those that do not fit are left out.
#[derive(Clone, Copy)]
struct Row {
    panes: &'static [(Pane, u16)],
    /// Heights, the title included.
    least: u16,
    most: u16,
    /// Its share of spare height.
    weight: u16,
    /// An optional row appears once this much height would still be spare.
    optional: Option<u16>,
}

const fn row(panes: &'static [(Pane, u16)], least: u16, most: u16) -> Row {
    Row { panes, least, most, weight: 1, optional: None }
}

const fn main(panes: &'static [(Pane, u16)], least: u16) -> Row {
    Row { weight: 4, ..row(panes, least, u16::MAX) }
}

const fn extra(row: Row) -> Row {
    Row { optional: Some(0), ..row }
}

pub struct Page {
    pub name: &'static str,
    /// The pane that gets the arrow keys.
    pub active: Pane,
    rows: &'static [Row],
}

use Pane::*;

const VALUES: Row = row(&[(Stack, 17), (Watches, 29)], 4, 8);
const GAUGE: Row = row(&[(Gauge, 0)], 3, 4);
const CONSOLE: Row = row(&[(Console, 0)], 4, 12);

pub const PAGES: [Page; 10] = [
    Page {
        name: "Main",
        active: Source,
        rows: &[
            row(&[(Registers, 47), (Code, 30)], 3, 4),
            Row { weight: 8, ..main(&[(Source, 0)], 4) },
            VALUES,
            GAUGE,
            row(&[(Breakpoints, 0)], 2, 3),
            Row { optional: Some(14), ..row(&[(Code, 30), (Memory, 41)], 6, 16) },
        ],
    },
    Page { name: "Source", active: Source, rows: &[main(&[(Source, 0)], 12), VALUES] },
    Page {
        name: "Z80",
        active: Memory,
        rows: &[row(&[(Registers, 0)], 4, 4), main(&[(Code, 0)], 5), main(&[(Memory, 0)], 6)],
    },
    Page {
        name: "Stacks",
        active: Chart,
        rows: &[
            main(&[(Stack, 17), (ReturnStack, 29)], 6),
            row(&[(Gauge, 0)], 5, 5),
            main(&[(Chart, 0)], 5),
        ],
    },
    Page { name: "Timeline", active: Timeline, rows: &[main(&[(Timeline, 0)], 16), extra(VALUES)] },
    Page { name: "Race", active: Race, rows: &[main(&[(Race, 0)], 16), extra(VALUES)] },
    Page { name: "Words", active: Words, rows: &[main(&[(Words, 0)], 16), extra(GAUGE)] },
    Page { name: "Profile", active: Profile, rows: &[main(&[(Profile, 0)], 16)] },
    Page {
        name: "Media",
        active: Glyphs,
        rows: &[row(&[(Tape, 0)], 6, 12), main(&[(Glyphs, 0)], 9)],
    },
    Page {
        name: "Breaks",
        active: Breakpoints,
        rows: &[main(&[(Breakpoints, 0)], 8), main(&[(Watches, 0)], 8)],
    },
];

const DASHBOARD_ROWS: [Row; 5] = [
    row(&[(Registers, 0)], 3, 4),
    Row { most: 12, ..VALUES },
    row(&[(Gauge, 0)], 3, 5),
    row(&[(Breakpoints, 0)], 2, 6),
    row(&[(Console, 0)], 4, u16::MAX),
];
const UNDER_PICTURE: [Row; 3] = [
    extra(row(&[(ReturnStack, 32), (Timeline, 50)], 4, u16::MAX)),
    extra(row(&[(Chart, 0)], 6, 9)),
    extra(row(&[(Timeline, 0)], 12, u16::MAX)),
];

#[derive(Debug, Default)]
pub struct Plan {
    pub picture: Rect,
    /// The row above the picture, where there is room for one.
    pub picture_title: Option<Rect>,
    pub status: Rect,
    pub tabs: Rect,
    /// Key hints, or the console's input.
    pub prompt: Rect,
    /// All that lies between the status and the tabs.
    pub side: Rect,
    /// Each with its title as its first row, and a dividing line to its left.
    pub panes: Vec<(Pane, Rect)>,
}

impl Plan {
    /// `console` is how many lines the console would like to show; it takes them from the page.
    pub fn new(size: Size, picture: Size, page: &Page, console: u16) -> Option<Plan> {
        let beside = size.width.checked_sub(picture.width + SIDE)?;
        let below = size.height.checked_sub(picture.height.max(SMALLEST.height))?;
        let (margin, title) = (u16::from(beside >= 2), u16::from(below >= 1));
        let left = Rect::new(0, 0, picture.width + 2 * margin, size.height);
        let right = Rect::new(left.width + 1, 0, size.width - left.width - 1, size.height);
        let heights = [2, size.height - 4, 1, 1].map(Constraint::Length);
        let [status, side, tabs, prompt] = Layout::vertical(heights).areas(right);
        let mut plan = Plan {
            picture: Rect::new(margin, title, picture.width, picture.height),
            picture_title: (title > 0).then_some(Rect { height: 1, ..left }),
            status,
            tabs,
            prompt,
            side,
            panes: Vec::new(),
        };
        if side.width > DASHBOARD + PAGE_BESIDE_DASHBOARD {
            let width = side.width - DASHBOARD - 1;
            let dashboard = Rect { x: side.x + width + 1, width: DASHBOARD, ..side };
            plan.stack(&DASHBOARD_ROWS, dashboard, console);
            let rows = page.rows.iter().copied().filter(|row| row.panes[0].0 != Registers);
            plan.stack(&Vec::from_iter(rows), Rect { width, ..side }, 0);
        } else {
            plan.stack(&[page.rows, &[CONSOLE]].concat(), side, console);
        }
        let top = plan.picture.bottom();
        plan.stack(&UNDER_PICTURE, Rect { y: top, height: size.height - top, ..left }, 0);
        Some(plan)
    }

    pub fn area_of(&self, wanted: Pane) -> Option<Rect> {
        self.panes.iter().find(|(pane, _)| *pane == wanted).map(|&(_, area)| area)
    }

    fn stack(&mut self, rows: &[Row], area: Rect, console: u16) {
        let mut chosen: Vec<(Row, Vec<(Pane, u16)>)> = Vec::new();
        for &(mut row) in rows {
            let is_taken = |pane| {
                self.area_of(pane).is_some()
                    || chosen.iter().flat_map(|(_, panes)| panes).any(|&(it, _)| it == pane)
            };
            let mut panes: Vec<_> =
                row.panes.iter().copied().filter(|it| !is_taken(it.0)).collect();
            while panes.len() > 1 && panes.iter().map(|it| it.1 + 1).sum::<u16>() > area.width + 1 {
                panes.pop();
            }
            if matches!(panes[..], [(Console, _)]) {
                row.least = row.least.max(console.saturating_add(1)).min(area.height);
            }
            chosen.extend((!panes.is_empty()).then_some((row, panes)));
        }
        // Optional rows give way first, then whatever is nearest to the console.
        while chosen.iter().map(|(row, _)| row.least + row.optional.unwrap_or(0)).sum::<u16>()
            > area.height
        {
            let optional = chosen.iter().rposition(|(row, _)| row.optional.is_some());
            let victim = optional.unwrap_or(chosen.len().saturating_sub(2));
            match &mut chosen[victim].0 {
                row if row.optional.is_none() && row.weight > 1 && row.least > 4 => row.least -= 1,
                _ => drop(chosen.remove(victim)),
            }
        }
        let rows: Vec<Row> = chosen.iter().map(|(row, _)| *row).collect();
        let mut y = area.y;
        for ((_, panes), height) in chosen.iter().zip(share(&rows, area.height)) {
            let widths = panes.iter().map(|&(_, least)| Constraint::Fill(least.max(1)));
            let areas = Layout::horizontal(widths).spacing(1).split(Rect { y, height, ..area });
            self.panes.extend(panes.iter().map(|it| it.0).zip(areas.iter().copied()));
            y += height;
        }
    }
}

fn share(rows: &[Row], height: u16) -> Vec<u16> {
    let mut heights: Vec<u16> = rows.iter().map(|row| row.least).collect();
    for _ in heights.iter().sum()..height {
        let growing = (0..rows.len()).filter(|&it| heights[it] < rows[it].most);
        let neediest =
            growing.min_by_key(|&it| 4 * (heights[it] - rows[it].least + 1) / rows[it].weight);
        if let Some(index) = neediest.or(rows.len().checked_sub(1)) {
            heights[index] += 1;
        }
    }
    heights
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: Size = Size::new(32, 24);

    #[test]
    fn every_pane_is_on_some_page_of_the_smallest_terminal() {
        let plans = PAGES.map(|page| Plan::new(SMALLEST, TEXT, &page, 0).unwrap());
        let mut panes: Vec<_> =
            plans.iter().flat_map(|it| &it.panes).map(|it| it.0 as u8).collect();
        panes.sort();
        panes.dedup();
        assert_eq!(panes, Vec::from_iter(0..=Console as u8));
    }

    proptest::proptest! {
        #[test]
        fn panes_fit_and_never_overlap(width in 80..300_u16, height in 24..110_u16, page in 0..10_usize, console in 0..3_u16) {
            let page = &PAGES[page];
            let plan = Plan::new(Size::new(width, height), TEXT, page, console * console * 9).unwrap();
            let mut areas = vec![plan.picture, plan.status, plan.tabs, plan.prompt];
            for &(_, area) in &plan.panes {
                assert!(area.height >= 2 && area.right() <= width && area.bottom() <= height);
                assert!(!areas.iter().any(|other| other.intersects(area)));
                areas.push(area);
            }
            assert!(plan.area_of(Console).is_some());
            assert!(console > 0 || plan.area_of(page.active).is_some());
        }
    }
}
