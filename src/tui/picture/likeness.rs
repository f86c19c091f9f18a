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

/// Correlations, from -1 to 1.
const RESEMBLES: f32 = 0.6;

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
        std::array::from_fn(|code| {
            let glyph = self.ram[code];
            let is_text = code >= usize::from(FIRST_CHARACTER);
            let copied = self.rom.iter().position(|it| *it == glyph && glyph != BLANK);
            match copied {
                _ if is_text && glyph == BLANK => Look::Character(' '),
                _ if is_text && glyph == self.rom[code] => {
                    Look::Character(charset::to_char(code as u8))
                }
                Some(original) => Look::Character(charset::to_char(original as u8)),
                None if is_text && likeness(glyph, self.rom[code]) >= RESEMBLES => {
                    Look::Character(charset::to_char(code as u8))
                }
                None => Look::Block(Block::closest_to(glyph)),
            }
        })
    }
}

fn likeness(glyph: Glyph, model: Glyph) -> f32 {
    let [glyph, model] = [glyph, model].map(u64::from_be_bytes);
    let shifts = [0, 1, 7, 8, 9].into_iter().flat_map(|by| [glyph << by, glyph >> by]);
    let shared = shifts.map(|it| (it & model).count_ones()).max().unwrap_or(0);
    2.0 * shared as f32 / (glyph.count_ones() + model.count_ones()) as f32
}
