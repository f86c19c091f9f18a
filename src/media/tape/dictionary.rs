//! The file that SAVE would make of the dictionary in memory.

use super::block::{Block, DATA_FLAG, HEADER_FLAG, NAME_LENGTH};
use crate::forth::sysvar::{self, CONTEXT, CURRENT, DICT, DICTIONARY_START, STKBOT, VOCLNK};
use crate::machine::Memory;
use crate::z80::Addr;

/// The header and the data, or nothing if no word has been made. A long name is cut short.
pub fn dictionary_file(memory: &Memory, name: &[u8]) -> Option<[Block; 2]> {
    let (here, open_length) = (Addr(memory.cell(STKBOT)), Addr(memory.cell(DICT)));
    let length = here.0.checked_sub(DICTIONARY_START.0).filter(|&it| it > 0)?;
    let mut memory = memory.clone();
    // The newest word's length is filled in only when something needs it.
    if (DICTIONARY_START..here).contains(&open_length) {
        memory.store_all(open_length, &here.since(open_length).to_le_bytes());
    }
    let variables =
        [sysvar::FORTH_NEWEST, CURRENT, CONTEXT, VOCLNK, STKBOT].map(|at| memory.cell(at));
    let cells =
        [length, DICTIONARY_START.0].into_iter().chain(variables).flat_map(u16::to_le_bytes);
    let name = name.iter().copied().chain(std::iter::repeat(b' ')).take(NAME_LENGTH);
    let header = [0].into_iter().chain(name).chain(cells);
    let data = memory.span(DICTIONARY_START, length.into());
    Some([Block::new(HEADER_FLAG, header.collect()), Block::new(DATA_FLAG, data.collect())])
}
