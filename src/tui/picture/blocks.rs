//! Unicode's block characters for patterns of pixels. Bit 0 is top left, then reading order.

const QUADRANTS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
const ASCII_QUADRANTS: &[u8; 16] = b" `'\",[/P.\\]7_bd#";
const SHADES: [char; 3] = ['░', '▒', '▓'];
const QUADRANT_PIXELS: u32 = 16;

const FIRST_BRAILLE: u32 = 0x2800;
/// The braille dot for each pixel.
const DOTS: [u32; 8] = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];

/// Unicode's run of octants is in pattern order, less the quadrants and these.
const FIRST_OCTANT: u32 = 0x1CD00;
const OCTANTS_ELSEWHERE: [(u8, char); 10] = [
    (0x01, '\u{1CEA8}'),
    (0x02, '\u{1CEAB}'),
    (0x03, '\u{1FB82}'),
    (0x14, '\u{1FBE6}'),
    (0x28, '\u{1FBE7}'),
    (0x3F, '\u{1FB85}'),
    (0x40, '\u{1CEA3}'),
    (0x80, '\u{1CEA0}'),
    (0xC0, '▂'),
    (0xFC, '▆'),
];

pub fn braille(pixels: u8) -> char {
    let dots: u32 = (0..8).filter(|bit| pixels >> bit & 1 == 1).map(|bit| DOTS[bit]).sum();
    // A space takes a third of the bytes of the blank pattern.
    char::from_u32(FIRST_BRAILLE + dots).filter(|_| dots != 0).unwrap_or(' ')
}

pub fn octant(pixels: u8) -> char {
    static OCTANTS: std::sync::LazyLock<[char; 256]> = std::sync::LazyLock::new(|| {
        let mut run = (FIRST_OCTANT..).filter_map(char::from_u32);
        std::array::from_fn(|index| {
            let pixels = index as u8;
            let is_quadrants = pixels & 0x33 == pixels >> 2 & 0x33;
            let elsewhere = OCTANTS_ELSEWHERE.iter().find(|it| it.0 == pixels).map(|it| it.1);
            let older = elsewhere.or(is_quadrants.then(|| coarse(pixels)));
            older.or_else(|| run.next()).unwrap_or(' ')
        })
    });
    OCTANTS[usize::from(pixels)]
}

/// Two columns of four as quadrants, each lit if either of its pixels is.
pub fn coarse(pixels: u8) -> char {
    let merged = pixels | pixels >> 2;
    QUADRANTS[usize::from(merged & 0x03 | merged >> 2 & 0x0C)]
}

pub fn in_ascii(symbol: char) -> char {
    match symbol {
        '£' => 'L',
        '©' => 'c',
        '░' => ':',
        '▒' => '%',
        '▓' => '@',
        _ => match QUADRANTS.iter().position(|&it| it == symbol) {
            Some(pattern) => char::from(ASCII_QUADRANTS[pattern]),
            None => symbol,
        },
    }
}

/// What one cell can show of a whole glyph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Quadrants(u8),
    /// One to three quarters lit, evenly.
    Shade(u8),
}

impl Block {
    /// The closest by how much of each quarter is lit; but a bullet must not vanish, so only a
    /// blank glyph is blank.
    pub fn closest_to(glyph: [u8; 8]) -> Block {
        let lit: [u32; 4] = std::array::from_fn(|quarter| {
            let half = if quarter % 2 == 0 { 0xF0 } else { 0x0F };
            glyph[quarter / 2 * 4..][..4].iter().map(|row| (row & half).count_ones()).sum()
        });
        let error = |block: &Block| -> u32 {
            (0..4).map(|quarter| block.lit_in(quarter).abs_diff(lit[quarter]).pow(2)).sum()
        };
        // Most sprites are about half lit. Keeping the middle shade for even textures is what tells
        // Tut-Tut's player and walls from its sand.
        let is_even = lit.iter().all(|quarter| quarter.abs_diff(lit[0]) <= 1);
        let shades = (1..=3).filter(|&shade| shade != 2 || is_even).map(Block::Shade);
        let blocks = (0..16).map(Block::Quadrants).chain(shades);
        let fullest = (0..4).filter(|&quarter| lit[quarter] > 0).max_by_key(|&it| lit[it]);
        match blocks.min_by_key(error) {
            Some(Block::Quadrants(0)) | None => Block::Quadrants(fullest.map_or(0, |it| 1 << it)),
            Some(closest) => closest,
        }
    }

    fn lit_in(self, quarter: usize) -> u32 {
        match self {
            Block::Quadrants(pattern) => u32::from(pattern >> quarter & 1) * QUADRANT_PIXELS,
            Block::Shade(quarters) => u32::from(quarters) * QUADRANT_PIXELS / 4,
        }
    }

    pub fn symbol(self, inverse: bool) -> char {
        match self {
            Block::Quadrants(pattern) => {
                QUADRANTS[usize::from(if inverse { 15 - pattern } else { pattern })]
            }
            Block::Shade(quarters) => {
                SHADES[usize::from(if inverse { 3 - quarters } else { quarters - 1 })]
            }
        }
    }
}
