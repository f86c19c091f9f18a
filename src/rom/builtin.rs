//! The built-in ROM, as the build script assembled it from `source/`, and its labels.
//!
//! A label is a routine (`key_scan`), a place inside one (`key_scan.row`), a FORTH word's machine
//! code (`DUP`) or its compilation address (`[DUP]`).

use crate::z80::Addr;

include!(concat!(env!("OUT_DIR"), "/builtin_symbols.rs"));

pub const IMAGE: &[u8; 8192] = include_bytes!(concat!(env!("OUT_DIR"), "/builtin.rom"));

/// The label at exactly this address: the first in the source, if there are several.
pub fn label(at: Addr) -> Option<&'static str> {
    let (address, name) = LABELS.get(LABELS.partition_point(|(address, _)| *address < at))?;
    (*address == at).then_some(name)
}

/// The last label at or below an address in the ROM, and how far below it is.
pub fn nearest_label(at: Addr) -> Option<(&'static str, u16)> {
    let below = &LABELS[..LABELS.partition_point(|(address, _)| *address <= at)];
    let (address, _) = below.last().filter(|_| at.index() < IMAGE.len())?;
    Some((label(*address)?, at.since(*address)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_found_by_address() {
        assert_eq!(label(Addr(0x04BF)), Some("word_entry"));
        assert_eq!(label(Addr(0x04C0)), None);
        assert_eq!(label(Addr(0x086B)), Some("[DUP]"));
        assert_eq!(nearest_label(Addr(0x04C1)), Some(("word_entry", 2)));
        assert_eq!(nearest_label(Addr(0x2000)), None);
    }

    #[test]
    fn the_manual_gives_the_free_bytes() {
        let figure = format!("leaves {} bytes free", env!("ROM_FREE_BYTES"));
        assert!(include_str!("../../docs/rom.md").contains(&figure), "the ROM {figure}");
    }
}
