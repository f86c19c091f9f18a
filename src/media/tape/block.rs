//! What the ROM puts on tape: blocks, and the files that pairs of them make.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::machine::charset;
use crate::z80::Addr;

pub(super) const HEADER_FLAG: u8 = 0x00;
pub(super) const DATA_FLAG: u8 = 0xFF;
pub(super) const HEADER_LENGTH: usize = 25;
const NAME: Range<usize> = 1..11;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    pub flag: u8,
    pub payload: Arc<[u8]>,
    pub checksum: u8,
}

impl Block {
    /// From the bytes in the order they are played: flag, payload, checksum.
    pub(super) fn from_played(bytes: &[u8]) -> Option<Block> {
        let [flag, payload @ .., checksum] = bytes else { return None };
        Some(Block { flag: *flag, payload: payload.into(), checksum: *checksum })
    }

    pub(super) fn played(&self) -> Vec<u8> {
        [&[self.flag], &*self.payload, &[self.checksum]].concat()
    }

    /// Unlike the Spectrum's, the checksum leaves the flag out.
    pub fn is_intact(&self) -> bool {
        self.payload.iter().fold(self.checksum, |sum, byte| sum ^ byte) == 0
    }

    pub fn header(&self) -> Option<Header> {
        let is_header = self.flag == HEADER_FLAG && self.payload.len() == HEADER_LENGTH;
        is_header.then(|| Header::parse(&self.payload)).flatten()
    }

    /// Whether this is the whole data block that `header` announces.
    pub fn is_data_of(&self, header: &Header) -> bool {
        self.flag == DATA_FLAG && self.payload.len() == usize::from(header.length)
    }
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
    pub name: [u8; 10],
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

/// A header and where its file lies on the tape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TapeFile {
    pub header: Header,
    /// From the first pulse of the header's pilot to the end of the data.
    pub pulses: Range<usize>,
}
