//! Bytes as pulses, and pulses as bytes. A pulse is the T-states from one edge to the next.

use std::iter::repeat_n;
use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::block::{Block, HEADER_FLAG};
use crate::machine::clock::CLOCK_HZ;

const END_MARK: u32 = 917;
const MILLISECOND: u32 = (CLOCK_HZ / 1000) as u32;

const PILOT_PULSE: RangeInclusive<u32> = 1400..=2800;
const SHORTEST_PILOT: usize = 256;
/// Bits are told apart by whole cycles, because a real recording's halves are uneven.
const LONGEST_ZERO: u32 = 2400;
const LONGEST_ONE: u32 = 3600;
/// A flag, the most that a header can announce, and a checksum.
const LONGEST_BLOCK: usize = 0xFFFF + 2;

/// Pulse lengths in T-states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Timing {
    pub pilot: u16,
    pub pilot_pulses: u16,
    /// Absent when the bits follow on from another segment.
    pub sync: Option<[u16; 2]>,
    pub zero: u16,
    pub one: u16,
}

impl Timing {
    pub fn of_rom(flag: u8) -> Timing {
        let pilot_pulses = if flag == HEADER_FLAG { 8192 } else { 1024 };
        Timing { pilot: 2011, pilot_pulses, sync: Some([601, 791]), zero: 801, one: 1591 }
    }
}

/// A stretch of tape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Segment {
    Bits { timing: Timing, bytes: Vec<u8>, unused_bits: u8, pause_ms: u16 },
    Pulses(Vec<u32>),
    Pause { ms: u16 },
}

impl Segment {
    pub fn of_block(block: &Block) -> Segment {
        let pause_ms = if block.flag == HEADER_FLAG { 100 } else { 2000 };
        let timing = Timing::of_rom(block.flag);
        Segment::Bits { timing, bytes: block.played(), unused_bits: 0, pause_ms }
    }

    /// At least the number of pulses that it plays, and at least one.
    pub fn weight(&self) -> usize {
        match self {
            Segment::Bits { timing, bytes, .. } => {
                usize::from(timing.pilot_pulses) + 16 * bytes.len() + 4
            }
            Segment::Pulses(pulses) => pulses.len() + 1,
            Segment::Pause { .. } => 2,
        }
    }

    pub fn play(&self, out: &mut Vec<u32>) {
        let pause_ms = match self {
            Segment::Pulses(pulses) => return out.extend(pulses),
            Segment::Pause { ms } => *ms,
            Segment::Bits { timing, bytes, unused_bits, pause_ms } => {
                out.extend(repeat_n(u32::from(timing.pilot), timing.pilot_pulses.into()));
                out.extend(timing.sync.into_iter().flatten().map(u32::from));
                for bit in 0..(8 * bytes.len()).saturating_sub(usize::from(*unused_bits)) {
                    let is_one = bytes[bit / 8] << (bit % 8) >= 0x80;
                    out.extend([u32::from(if is_one { timing.one } else { timing.zero }); 2]);
                }
                *pause_ms
            }
        };
        if pause_ms > 0 {
            out.extend([END_MARK, u32::from(pause_ms) * MILLISECOND]);
        }
    }
}

/// Hears blocks in the ROM's encoding, a pulse at a time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Decoder {
    Pilot {
        pulses: usize,
    },
    Sync,
    /// `byte` collects bits behind a leading 1.
    Bits {
        bytes: Vec<u8>,
        byte: u16,
        first_half: Option<u32>,
    },
}

impl Default for Decoder {
    fn default() -> Self {
        Decoder::Pilot { pulses: 0 }
    }
}

impl Decoder {
    /// Gives a block when this pulse shows that it has ended.
    pub fn hear(&mut self, pulse: u32) -> Option<Block> {
        match self {
            Decoder::Pilot { pulses } if PILOT_PULSE.contains(&pulse) => *pulses += 1,
            Decoder::Pilot { pulses: SHORTEST_PILOT.. } if pulse < *PILOT_PULSE.start() => {
                *self = Decoder::Sync;
            }
            Decoder::Pilot { pulses } => *pulses = 0,
            Decoder::Sync => *self = Decoder::Bits { bytes: vec![], byte: 1, first_half: None },
            Decoder::Bits { bytes, byte, first_half } => {
                let cycle = first_half.unwrap_or(0).saturating_add(pulse);
                if cycle > LONGEST_ONE || bytes.len() > LONGEST_BLOCK {
                    return std::mem::take(self).so_far();
                }
                if first_half.take().is_none() {
                    *first_half = Some(pulse);
                    return None;
                }
                *byte = *byte << 1 | u16::from(cycle > LONGEST_ZERO);
                if *byte > 0xFF {
                    bytes.push(std::mem::replace(byte, 1) as u8);
                }
            }
        }
        None
    }

    /// The block that it would give if the signal stopped here.
    pub fn so_far(&self) -> Option<Block> {
        let Decoder::Bits { bytes, .. } = self else { return None };
        Block::from_played(bytes)
    }
}

/// Every block in a signal, with the pulses that it spans.
pub(super) fn decode(pulses: &[u32]) -> Vec<(Range<usize>, Block)> {
    let (mut decoder, mut start, mut blocks) = (Decoder::default(), 0, Vec::new());
    for (index, &pulse) in pulses.iter().enumerate() {
        if decoder == Decoder::default() {
            start = index;
        }
        // The pulse before the one that ends a block is its end mark, which no loader waits for.
        blocks.extend(decoder.hear(pulse).map(|block| (start..index - 1, block)));
    }
    blocks.extend(decoder.so_far().map(|block| (start..pulses.len(), block)));
    blocks
}
