//! The fewest bytes that bring the terminal closer to the wanted picture.
//!
//! Every character passes through here, which is what keeps the Ace's bytes, names and source
//! from ever reaching the terminal as control sequences.

use std::fmt::Write;
use std::time::{Duration, Instant};

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::{Abilities, Repertoire};

/// Rows are sent in pieces of at most this many cells, so that a budget is never far overshot.
const PIECE: u16 = 32;
/// A piece is busy once it keeps changing this soon after being sent. Clearing a row and printing
/// on it is not enough.
const STILL: Duration = Duration::from_millis(100);
const BUSY: u8 = 4;
/// Each attribute with its code for on and for off.
const ATTRIBUTES: [(Modifier, u8, u8); 4] = [
    (Modifier::BOLD, 1, 22),
    (Modifier::ITALIC, 3, 23),
    (Modifier::UNDERLINED, 4, 24),
    (Modifier::REVERSED, 7, 27),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Pen {
    fg: Color,
    bg: Color,
    modifier: Modifier,
}

impl Pen {
    fn of(cell: &Cell) -> Pen {
        Pen { fg: cell.fg, bg: cell.bg, modifier: cell.modifier }
    }

    /// Whether `cell` looks right in this pen. A plain space shows only its background.
    fn suits(self, cell: &Cell) -> bool {
        let inked =
            (self.modifier | cell.modifier).intersects(Modifier::REVERSED | Modifier::UNDERLINED);
        self == Pen::of(cell) || cell.symbol() == " " && !inked && self.bg == cell.bg
    }
}

struct Piece {
    start: Position,
    sent: Option<Instant>,
    is_stale: bool,
    /// How many times running it has changed again soon after being sent.
    restlessness: u8,
}

pub struct Painter {
    abilities: Abilities,
    shown: Buffer,
    pieces: Vec<Piece>,
    pen: Pen,
    cursor: Option<Position>,
}

impl Painter {
    pub fn new(abilities: Abilities) -> Painter {
        let (shown, pen) = (Buffer::default(), Pen::default());
        Painter { abilities, shown, pieces: Vec::new(), pen, cursor: None }
    }

    /// The terminal's contents are no longer known.
    pub fn forget(&mut self) {
        *self = Painter::new(self.abilities);
    }

    pub fn starts_afresh(&self, wanted: &Buffer) -> bool {
        self.shown.area != wanted.area
    }

    /// Appends about `budget` bytes at most, and says whether the picture is then complete.
    ///
    /// What had been still goes first, from the left, where the Ace's picture is: a key's effect
    /// overtakes the parts that change all the time. Those take turns.
    pub fn paint(
        &mut self,
        wanted: &Buffer,
        budget: usize,
        now: Instant,
        out: &mut String,
    ) -> bool {
        if self.starts_afresh(wanted) {
            self.clear(wanted, out);
        }
        let mut stale: Vec<usize> = (0..self.pieces.len())
            .filter(|&piece| self.cells(piece).any(|at| self.differs(wanted, at)))
            .collect();
        stale.sort_by_cached_key(|&piece| {
            let Piece { start, sent, is_stale, restlessness } = &mut self.pieces[piece];
            if !std::mem::replace(is_stale, true) {
                let is_soon = sent.is_some_and(|sent| now <= sent + STILL);
                *restlessness = if is_soon { BUSY.min(*restlessness + 1) } else { 0 };
            }
            let is_busy = *restlessness == BUSY;
            (is_busy, !is_busy && start.x > 0, *sent)
        });
        for piece in stale {
            if out.len() >= budget {
                return false;
            }
            (self.pieces[piece].sent, self.pieces[piece].is_stale) = (Some(now), false);
            for at in self.cells(piece) {
                if self.differs(wanted, at) {
                    self.move_to(at, wanted, out);
                    self.put(at, wanted, out);
                }
            }
        }
        true
    }

    fn clear(&mut self, wanted: &Buffer, out: &mut String) {
        let Rect { width, height, .. } = wanted.area;
        // Not every terminal clears in colour, so a background is painted like anything else.
        out.push_str("\x1B[m\x1B[2J");
        (self.pen, self.cursor, self.shown) = (Pen::default(), None, Buffer::empty(wanted.area));
        let starts = |y| (0..width).step_by(PIECE.into()).map(move |x| Position { x, y });
        self.pieces = (0..height)
            .flat_map(starts)
            .map(|start| Piece { start, sent: None, is_stale: false, restlessness: 0 })
            .collect();
    }

    fn cells(&self, piece: usize) -> impl Iterator<Item = Position> + use<> {
        let Position { x, y } = self.pieces[piece].start;
        (x..x.saturating_add(PIECE).min(self.shown.area.width)).map(move |x| Position { x, y })
    }

    fn differs(&self, wanted: &Buffer, at: Position) -> bool {
        let (shown, cell) = (&self.shown[at], &wanted[at]);
        let looks_right = shown.symbol() == cell.symbol() && Pen::of(shown).suits(cell);
        let is_covered = || at.x > 0 && self.is_wide(&wanted[(at.x - 1, at.y)]);
        !looks_right && !is_covered()
    }

    fn is_wide(&self, cell: &Cell) -> bool {
        self.abilities.repertoire == Repertoire::Unicode && cell.symbol().width() > 1
    }

    fn move_to(&mut self, to: Position, wanted: &Buffer, out: &mut String) {
        let ahead = self.cursor.filter(|from| from.y == to.y && from.x <= to.x);
        let Some(from) = ahead else {
            let _ = write!(out, "\x1B[{};{}H", to.y + 1, to.x + 1);
            return;
        };
        let between = (from.x..to.x).map(|x| &wanted[(x, to.y)]);
        let is_cheap =
            |cell: &Cell| matches!(cell.symbol().as_bytes(), [b' '..=b'~']) && self.pen.suits(cell);
        if between.len() < 4 && between.clone().all(is_cheap) {
            out.extend(between.map(Cell::symbol));
        } else {
            let _ = write!(out, "\x1B[{}C", between.len());
        }
    }

    fn put(&mut self, at: Position, wanted: &Buffer, out: &mut String) {
        let cell = &wanted[at];
        if !self.pen.suits(cell) {
            self.change_pen(Pen::of(cell), out);
        }
        let repertoire = self.abilities.repertoire;
        let marks = if repertoire == Repertoire::Unicode { usize::MAX } else { 1 };
        out.extend(cell.symbol().chars().take(marks).map(|wanted| repertoire.nearest(wanted)));
        self.shown[at] = cell.clone();
        let next = Position { x: at.x + 1, ..at };
        let is_wide = self.is_wide(cell);
        if let Some(covered) = self.shown.cell_mut(next).filter(|_| is_wide) {
            covered.set_symbol("");
        }
        // Terminals disagree about the width of anything unusual.
        let is_sure = !is_wide && cell.symbol().chars().count() == 1;
        self.cursor = (is_sure && next.x < wanted.area.width).then_some(next);
    }

    fn change_pen(&mut self, to: Pen, out: &mut String) {
        let from = std::mem::replace(&mut self.pen, to);
        let mut codes: Vec<String> = (ATTRIBUTES.iter())
            .filter(|(it, ..)| from.modifier.contains(*it) != to.modifier.contains(*it))
            .map(|&(it, on, off)| if to.modifier.contains(it) { on } else { off }.to_string())
            .collect();
        codes.extend((from.fg != to.fg).then(|| colour_code(to.fg, 30)));
        codes.extend((from.bg != to.bg).then(|| colour_code(to.bg, 40)));
        if !codes.is_empty() {
            let _ = write!(out, "\x1B[{}m", codes.join(";"));
        }
    }
}

/// The first sixteen colours get their short codes, which every terminal knows.
fn colour_code(colour: Color, base: u8) -> String {
    match colour {
        Color::Indexed(index @ 0..8) => (base + index).to_string(),
        Color::Indexed(index @ 8..16) => (base + 52 + index).to_string(),
        Color::Indexed(index) => format!("{};5;{index}", base + 8),
        Color::Rgb(red, green, blue) => format!("{};2;{red};{green};{blue}", base + 8),
        _ => (base + 9).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use ratatui::style::Style;

    use super::*;
    use crate::tui::terminal::Colours;

    fn painter(repertoire: Repertoire) -> Painter {
        Painter::new(Abilities { colours: Colours::Rgb, repertoire, link_is_hidden: false })
    }

    fn painted(painter: &mut Painter, wanted: &Buffer, budget: usize) -> String {
        let mut out = String::new();
        painter.paint(wanted, budget, Instant::now(), &mut out);
        out
    }

    #[test]
    fn only_changes_are_sent() {
        let mut painter = painter(Repertoire::Unicode);
        painted(&mut painter, &Buffer::with_lines(["TURN 0 TIMER 0"]), usize::MAX);
        let next = Buffer::with_lines(["TURN 1 TIMER 1"]);
        assert_eq!(painted(&mut painter, &next, usize::MAX), "\x1B[1;6H1\x1B[7C1");
        assert_eq!(painted(&mut painter, &next, usize::MAX), "");
    }

    #[test]
    fn a_quiet_row_overtakes_busy_ones() {
        let picture = |busy, quiet| Buffer::with_lines([busy, busy, busy, quiet]);
        let mut painter = painter(Repertoire::Unicode);
        let (start, mut out) = (Instant::now(), String::new());
        for (count, busy) in (0..).zip(["a", "b", "c", "d", "e"]) {
            painter.paint(&picture(busy, "0"), usize::MAX, start + count * STILL / 2, &mut out);
        }
        out.clear();
        painter.paint(&picture("f", "1"), 1, start + 5 * STILL / 2, &mut out);
        assert_eq!(out, "\x1B[4;1H1");
    }

    #[test]
    fn control_characters_in_cells_stay_text() {
        let mut wanted = Buffer::with_lines(["abc"]);
        for (cell, symbol) in wanted.content.iter_mut().zip(["\x1B", "\u{9B}", "\x07"]) {
            cell.set_symbol(symbol);
        }
        let out = painted(&mut painter(Repertoire::Unicode), &wanted, usize::MAX);
        assert_eq!(out, "\x1B[m\x1B[2J\x1B[1;1H???");
    }

    proptest::proptest! {
        #[test]
        fn any_pictures_at_any_budget_end_up_on_the_terminal(
            pictures in proptest::collection::vec(("[ab ▚日]{0,70}", 0..80_u16, 0..=255_u8), 1..6),
            budget in 1..200_usize,
        ) {
            let mut painter = painter(Repertoire::Unicode);
            let mut terminal = vt100::Parser::new(3, 70, 0);
            let mut wanted = Buffer::empty(Rect::new(0, 0, 70, 3));
            for (text, x, colour) in pictures {
                wanted.reset();
                wanted.set_string(x % 9, x % 3, text, Style::new().bg(Color::Indexed(colour)));
                terminal.process(painted(&mut painter, &wanted, budget).as_bytes());
            }
            terminal.process(painted(&mut painter, &wanted, usize::MAX).as_bytes());
            for at in wanted.area.positions() {
                let seen = terminal.screen().cell(at.y, at.x).unwrap();
                assert_eq!(seen.contents().trim(), wanted[at].symbol().trim());
                if let Color::Indexed(colour) = wanted[at].bg {
                    assert_eq!(seen.bgcolor(), vt100::Color::Idx(colour));
                }
            }
        }
    }
}
