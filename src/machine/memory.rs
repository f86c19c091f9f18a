//! The address space: ROM, mirrors and the four RAM sizes.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::z80::Addr;

pub const ROM_SIZE: usize = 0x2000;
pub const SCREEN: Addr = Addr(0x2400);
pub const CHARACTER_RAM: Addr = Addr(0x2C00);
pub const USER_RAM: Addr = Addr(0x3C00);
pub const COLUMNS: usize = 32;
pub const ROWS: usize = 24;
pub const GLYPHS: usize = 128;

/// Each of the board's three RAMs is this large.
pub(super) const BANK: usize = 0x400;
const EMPTY_BUS: u8 = 0xFF;

/// How much memory an Ace has, its video RAM included. It parses from `3k`, `19k` and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ram {
    /// Unexpanded.
    #[default]
    #[serde(rename = "3k", alias = "3K")]
    K3,
    /// With a 16K pack.
    #[serde(rename = "19k", alias = "19K")]
    K19,
    /// With a 32K pack.
    #[serde(rename = "35k", alias = "35K")]
    K35,
    /// With a 48K pack.
    #[serde(rename = "51k", alias = "51K")]
    K51,
}

impl Ram {
    /// Smallest first.
    pub const ALL: [Ram; 4] = [Ram::K3, Ram::K19, Ram::K35, Ram::K51];

    /// One past the last byte, which for 51K is 0x10000.
    #[inline]
    pub(crate) const fn end(self) -> usize {
        0x4000 * (self as usize + 1)
    }

    pub(crate) const fn kilobytes(self) -> usize {
        3 + 16 * self as usize
    }

    /// The smallest model whose RAM reaches `end`.
    pub(crate) fn reaching(end: usize) -> Option<Ram> {
        Self::ALL.into_iter().find(|ram| ram.end() >= end)
    }
}

impl fmt::Display for Ram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}k", self.kilobytes())
    }
}

impl FromStr for Ram {
    type Err = String;
    fn from_str(text: &str) -> Result<Ram, String> {
        let size = text.trim_end_matches(['k', 'K']).parse();
        let model = Self::ALL.into_iter().find(|ram| size == Ok(ram.kilobytes()));
        model.ok_or_else(|| format!("no Ace has {text} of RAM; choose 3k, 19k, 35k or 51k"))
    }
}

/// The address that software normally uses for the byte which `at` also reaches.
#[inline]
pub const fn unmirror(at: Addr) -> Addr {
    match at.0 {
        0x2000..0x3000 => Addr(at.0 | 0x0400),
        0x3000..0x4000 => Addr(at.0 | 0x0C00),
        _ => at,
    }
}

/// Every address that reaches the same byte as `at`, some of them more than once.
pub(super) fn mirrors(at: Addr) -> impl Iterator<Item = Addr> {
    let candidates = [0, 0x0400, 0x0800, 0x0C00].map(|bits| Addr(at.0 ^ bits));
    candidates.into_iter().filter(move |&other| unmirror(other) == unmirror(at))
}

/// What a debugger sees: reading takes no time, and character RAM reads back.
#[derive(Clone, PartialEq, Eq)]
pub struct Memory {
    /// Indexed by unmirrored address. The spare byte lets a pair be read with no bounds check.
    pub(super) bytes: [u8; 0x10001],
    ram: Ram,
}

impl Memory {
    pub fn new(rom: &[u8; ROM_SIZE], ram: Ram) -> Self {
        let mut bytes = [EMPTY_BUS; 0x10001];
        bytes[..ROM_SIZE].copy_from_slice(rom);
        bytes[ROM_SIZE..ram.end()].fill(0);
        Memory { bytes, ram }
    }

    /// A copy with blank RAM added as far as `ram` goes.
    pub fn expanded_to(&self, ram: Ram) -> Memory {
        let mut larger = Memory { ram: ram.max(self.ram), ..self.clone() };
        larger.bytes[self.ram.end()..larger.ram.end()].fill(0);
        larger
    }

    #[inline]
    pub fn ram(&self) -> Ram {
        self.ram
    }

    #[inline(always)]
    pub fn byte(&self, at: Addr) -> u8 {
        self.bytes[unmirror(at).index()]
    }

    #[inline(always)]
    pub fn cell(&self, at: Addr) -> u16 {
        u16::from_le_bytes([self.byte(at), self.byte(at + 1)])
    }

    /// `length` bytes from `start`, wrapping at the top of the address space.
    pub fn span(&self, start: Addr, length: usize) -> impl Iterator<Item = u8> + '_ {
        (0..length).map(move |offset| self.byte(start + offset as u16))
    }

    #[inline]
    pub fn is_ram(&self, at: Addr) -> bool {
        (ROM_SIZE..self.ram.end()).contains(&at.index())
    }

    /// As on the board, a write to ROM or to an empty address does nothing.
    #[inline]
    pub fn store(&mut self, at: Addr, value: u8) {
        if self.is_ram(at) {
            self.bytes[unmirror(at).index()] = value;
        }
    }

    pub fn store_all(&mut self, start: Addr, values: &[u8]) {
        for (offset, &value) in values.iter().enumerate() {
            self.store(start + offset as u16, value);
        }
    }

    /// The character codes on screen, a row at a time.
    pub fn screen(&self) -> &[u8] {
        &self.bytes[SCREEN.index()..][..COLUMNS * ROWS]
    }

    /// The pixel rows of a character code, top first, inverted if bit 7 says so. Bit 7 is leftmost.
    pub fn pixels(&self, code: u8) -> [u8; 8] {
        let glyph = CHARACTER_RAM.index() + 8 * usize::from(code & 0x7F);
        std::array::from_fn(|row| self.bytes[glyph + row] ^ if code < 0x80 { 0 } else { 0xFF })
    }

    /// Where the RAM is, a kilobyte at a time and without its mirrors.
    pub(super) fn banks(ram: Ram) -> impl Iterator<Item = Range<usize>> {
        let on_board = [SCREEN.index(), CHARACTER_RAM.index()].into_iter();
        on_board.chain((USER_RAM.index()..ram.end()).step_by(BANK)).map(|start| start..start + BANK)
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Memory({})", self.ram)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mirrors_share_their_bytes_and_empty_addresses_ignore_writes() {
        let mut memory = Memory::new(&[7; ROM_SIZE], Ram::K3);
        for (written, read) in
            [(0x2001, 0x2401), (0x2802, 0x2C02), (0x3003, 0x3C03), (0x3404, 0x3804)]
        {
            memory.store(Addr(written), 0x5A);
            assert_eq!(memory.byte(Addr(read)), 0x5A);
        }
        memory.store(Addr(0x1FFF), 1);
        memory.store(Addr(0x4000), 1);
        assert_eq!([memory.byte(Addr(0x1FFF)), memory.byte(Addr(0x4000))], [7, 0xFF]);
        assert_eq!(mirrors(Addr(0x3C10)).count(), 4);
        assert_eq!(mirrors(Addr(0x2410)).count(), 2);
    }

    #[test]
    fn ram_sizes_parse_in_either_case() {
        assert_eq!(["3k", "19K", "35", "51k"].map(|it| it.parse::<Ram>().unwrap()), Ram::ALL);
        assert!("16k".parse::<Ram>().is_err());
    }
}
