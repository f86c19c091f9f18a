//! What the ROM puts on tape: blocks, and the files that pairs of them make.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::machine::{Ram, charset};
use crate::z80::Addr;

pub(super) const HEADER_FLAG: u8 = 0x00;
pub(super) const DATA_FLAG: u8 = 0xFF;
pub(super) const HEADER_LENGTH: usize = 25;
pub const NAME_LENGTH: usize = 10;
const NAME: Range<usize> = 1..1 + NAME_LENGTH;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    pub flag: u8,
    pub payload: Arc<[u8]>,
    pub checksum: u8,
}

impl Block {
    pub(super) fn new(flag: u8, payload: Arc<[u8]>) -> Block {
        Block { flag, checksum: checksum(&payload), payload }
    }

    /// From the bytes in the order they are played: flag, payload, checksum.
    pub(super) fn from_played(bytes: &[u8]) -> Option<Block> {
        let [flag, payload @ .., checksum] = bytes else { return None };
        Some(Block { flag: *flag, payload: payload.into(), checksum: *checksum })
    }

    pub(super) fn played(&self) -> Vec<u8> {
        [&[self.flag], &*self.payload, &[self.checksum]].concat()
    }

    pub fn is_intact(&self) -> bool {
        checksum(&self.payload) == self.checksum
    }

    pub fn header(&self) -> Option<Header> {
        let is_header = self.flag == HEADER_FLAG && self.payload.len() == HEADER_LENGTH;
        is_header.then(|| Header::parse(&self.payload)).flatten()
    }

    /// The RAM that holds any interrupt vector table which code in it sets up. Valkyr fits in 19K,
    /// but its Minstrel version keeps that table at 8000.
    pub(super) fn ram_for_vectors(&self) -> Ram {
        let pages = self.payload.windows(6).filter_map(|code| match *code {
            // LD A,page; LD I,A; and IM 2 after or before them.
            [0x3E, page, 0xED, 0x47, 0xED, 0x5E] | [0xED, 0x5E, 0x3E, page, 0xED, 0x47] => {
                Some(page)
            }
            _ => None,
        });
        pages
            .filter_map(|page| Ram::reaching((usize::from(page) + 1) << 8))
            .max()
            .unwrap_or_default()
    }

    /// Whether this is the whole data block that `header` announces.
    pub fn is_data_of(&self, header: &Header) -> bool {
        self.flag == DATA_FLAG && self.payload.len() == usize::from(header.length)
    }
}

/// Unlike the Spectrum's, it leaves the flag out.
fn checksum(payload: &[u8]) -> u8 {
    payload.iter().fold(0, |sum, byte| sum ^ byte)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    /// Made by SAVE.
    Dictionary,
    /// Made by BSAVE.
    Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub kind: FileKind,
    /// Character codes, padded with spaces. Case matters.
    pub name: [u8; NAME_LENGTH],
    pub length: u16,
    pub address: Addr,
}

impl Header {
    pub fn parse(payload: &[u8]) -> Option<Header> {
        let cell = |at: usize| Some(u16::from_le_bytes(*payload.get(at..)?.first_chunk()?));
        Some(Header {
            kind: if *payload.first()? == 0 { FileKind::Dictionary } else { FileKind::Bytes },
            name: payload.get(NAME)?.try_into().ok()?,
            length: cell(NAME.end)?,
            address: Addr(cell(NAME.end + 2)?),
        })
    }

    /// Whether a LOAD or BLOAD that wants one would take the other.
    pub fn has_name_of(&self, other: &Header) -> bool {
        (self.kind, self.name) == (other.kind, other.name)
    }

    /// The name as text that is safe to print.
    pub fn title(&self) -> String {
        charset::to_text(&self.name).trim_end().to_owned()
    }

    /// What to type to load the file; nothing if the name is not one word of plain characters.
    pub fn load_line(&self) -> Option<String> {
        let name = self.title();
        let mut typed = charset::from_text(&name).ok()?;
        typed.resize(self.name.len(), b' ');
        let command = match self.kind {
            FileKind::Dictionary => "LOAD",
            FileKind::Bytes => "0 0 BLOAD",
        };
        (typed == self.name && !name.contains(' ')).then(|| format!("{command} {name}"))
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.kind == FileKind::Dictionary { "dictionary" } else { "bytes" };
        write!(f, "{kind} \"{}\"", self.title())
    }
}

/// A header and where its file lies on the tape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TapeFile {
    pub header: Header,
    /// From the first pulse of the header's pilot to the end of the data.
    pub pulses: Range<usize>,
    /// Its data follows in the ROM's own encoding.
    pub is_whole: bool,
    /// What its machine code shows that it needs to run, wherever it loads.
    pub ram_to_run: Ram,
}
