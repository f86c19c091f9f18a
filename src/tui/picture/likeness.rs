//! Whether a glyph still looks like its character, judged against the font in the running ROM.

use std::cell::RefCell;

use super::blocks::Block;
use crate::machine::{GLYPHS, Memory, charset};
use crate::z80::Addr;

type Glyph = [u8; 8];
pub type Looks = [Look; GLYPHS];

const ROM_FONT: Addr = Addr(0x1D7B);
const FIRST_CHARACTER: u8 = b' ';
const BLANK: Glyph = [0; 8];

/// Shapes are compared at this many points a side, each a blur of the pixels near it.
const GRID: usize = 6;
const BLUR: f32 = 0.5;
/// Stretched further than from this many pixels, a dot and a dash would be the same blob.
const NARROWEST: f32 = 4.0;

/// A likeness is a correlation, from -1 to 1. Few sprites reach this by chance.
const CONVINCING: f32 = 0.6;
/// Single letters of an ornate font (Tut-Tut's) score no better than sprites, but a run of them
/// averages more than this, where a run of sprites (Nuclear Invaders') averages 0.
const CONVINCING_RUN: f32 = 0.3;
const RUN_REACH: usize = 4;
const SHORTEST_RUN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Character(char),
    Block(Block),
}

#[derive(PartialEq)]
struct Fonts {
    rom: [Glyph; GLYPHS],
    ram: [Glyph; GLYPHS],
}

/// How to show each glyph in one cell. The answer is kept until a glyph changes.
pub fn looks(memory: &Memory) -> Looks {
    thread_local!(static LAST: RefCell<Option<(Fonts, Looks)>> = const { RefCell::new(None) });
    let fonts =
        Fonts { rom: rom_font(memory), ram: std::array::from_fn(|code| memory.pixels(code as u8)) };
    LAST.with_borrow_mut(|last| match last {
        Some((known, looks)) if *known == fonts => *looks,
        _ => {
            let looks = fonts.looks();
            last.insert((fonts, looks)).1
        }
    })
}

/// The ROM leaves out rows that are always blank.
fn rom_font(memory: &Memory) -> [Glyph; GLYPHS] {
    let (mut font, mut bytes) = ([BLANK; GLYPHS], memory.span(ROM_FONT, 8 * GLYPHS));
    for (code, glyph) in font.iter_mut().enumerate().skip(FIRST_CHARACTER.into()) {
        let rows = match code {
            0x3F..=0x5E => 1..7,
            0x7F => 0..8,
            _ => 1..8,
        };
        glyph[rows].iter_mut().zip(&mut bytes).for_each(|(row, byte)| *row = byte);
    }
    font
}

impl Fonts {
    fn looks(&self) -> Looks {
        let scores: [Option<f32>; GLYPHS] = std::array::from_fn(|code| {
            let (glyph, model) = (self.ram[code], self.rom[code]);
            (glyph != model && glyph != BLANK && model != BLANK).then(|| likeness(glyph, model))
        });
        let character = |code: usize| Look::Character(charset::to_char(code as u8));
        std::array::from_fn(|code| match self.ram[code] {
            BLANK if code >= FIRST_CHARACTER.into() => Look::Character(' '),
            BLANK => Look::Block(Block::Quadrants(0)),
            glyph if glyph == self.rom[code] => character(code),
            glyph => match self.rom.iter().position(|model| *model == glyph) {
                Some(copied) => character(copied),
                None if self.is_restyled(&scores, code) => character(code),
                None => Look::Block(Block::closest_to(glyph)),
            },
        })
    }

    /// `scores` has a likeness for each character that was redefined.
    fn is_restyled(&self, scores: &[Option<f32>], code: usize) -> bool {
        let Some(own) = scores[code] else { return false };
        let run = scores.iter().take(code + RUN_REACH + 1).skip(code.saturating_sub(RUN_REACH));
        let length = run.clone().flatten().count();
        let mean = run.flatten().sum::<f32>() / length as f32;
        let is_in_font = length >= SHORTEST_RUN && mean >= CONVINCING_RUN;
        own >= CONVINCING || is_in_font && could_be_letter(self.ram[code], self.rom[code])
    }
}

/// Even a bold letter has little more than twice the ink, and keeps clear of its neighbours.
fn could_be_letter(glyph: Glyph, model: Glyph) -> bool {
    let [ink, usual] = [glyph, model].map(|it| u64::from_be_bytes(it).count_ones());
    let has_gap = glyph.contains(&0) || glyph.iter().fold(0, |used, row| used | row) != 0xFF;
    ink <= 2 * usual + 6 && has_gap
}

fn likeness(glyph: Glyph, model: Glyph) -> f32 {
    shape(glyph).iter().zip(shape(model)).map(|(a, b)| a * b).sum()
}

/// The glyph without its size and position, as a unit vector with mean 0.
fn shape(glyph: Glyph) -> [f32; GRID * GRID] {
    let used_rows = glyph.iter().fold(0, |used, &row| used << 1 | u8::from(row != 0));
    let used_columns = glyph.iter().fold(0, |used, row| used | row);
    let (down, across) = (weights(used_rows), weights(used_columns));
    let rows = glyph.map(|row| {
        across.map(|weight| (0..8).filter(|x| row << x >= 0x80).map(|x| weight[x]).sum::<f32>())
    });
    let points: [f32; GRID * GRID] = std::array::from_fn(|point| {
        rows.iter().zip(down[point / GRID]).map(|(row, weight)| row[point % GRID] * weight).sum()
    });
    let mean = points.iter().sum::<f32>() / points.len() as f32;
    let size = points.iter().map(|it| (it - mean).powi(2)).sum::<f32>().sqrt();
    points.map(|it| (it - mean) / size.max(f32::EPSILON))
}

/// How much each pixel along one axis counts at each grid point, once the `used` ones fill the grid.
fn weights(used: u8) -> [[f32; 8]; GRID] {
    let (first, last) = (used.leading_zeros() as f32, 7.0 - used.trailing_zeros() as f32);
    let scale = GRID as f32 / (last - first + 1.0).max(NARROWEST);
    std::array::from_fn(|point| {
        std::array::from_fn(|pixel| {
            let place = (pixel as f32 - (first + last) / 2.0) * scale + (GRID - 1) as f32 / 2.0;
            (-((point as f32 - place) / BLUR).powi(2) / 2.0).exp()
        })
    })
}
