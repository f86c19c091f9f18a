//! Dictionaries on tape: the file that SAVE would make, and whether two are of one program.

use std::collections::HashSet;

use super::block::{Block, DATA_FLAG, FileKind, HEADER_FLAG, NAME_LENGTH};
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

/// Whether each file of `old` is in `new` unchanged, or is a dictionary that has kept at least half
/// of its words there. Both have the same headers in the same places.
pub fn is_rebuilt_as(old: &[Block], new: &[Block]) -> bool {
    let mut announced = None;
    old.iter().zip(new).all(|(old, new)| {
        let header = std::mem::replace(&mut announced, old.header());
        let keeps_its_words = || {
            let (before, after) = (names_in(&old.payload), names_in(&new.payload));
            2 * before.intersection(&after).count() >= before.len().max(1)
        };
        announced.is_some()
            || old == new
            || header.is_some_and(|it| it.kind == FileKind::Dictionary) && keeps_its_words()
    })
}

/// Each entry is a name, whose last letter has bit 7 set, then the length of the rest.
fn names_in(mut entries: &[u8]) -> HashSet<&[u8]> {
    let next = || {
        let (name, rest) = entries.split_at(entries.iter().position(|&it| it >= 0x80)? + 1);
        entries = rest.get(u16::from_le_bytes(*rest.first_chunk()?).into()..).unwrap_or_default();
        Some(name)
    };
    std::iter::from_fn(next).collect()
}
