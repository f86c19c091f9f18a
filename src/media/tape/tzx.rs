//! `.tzx`: the Spectrum's container, whose pulses count 3.5 MHz cycles.

use super::Budget;
use super::signal::{Segment, Timing};
use crate::media::MediaError;

pub(super) const SIGNATURE: &[u8] = b"ZXTape!\x1A";
const VERSION: [u8; 2] = [1, 13];
const FORMAT: &str = ".tzx tape";

const STANDARD: u8 = 0x10;
const TURBO: u8 = 0x11;
const TONE: u8 = 0x12;
const PULSES: u8 = 0x13;
const PURE_DATA: u8 = 0x14;
const SAMPLES: u8 = 0x15;
const PAUSE: u8 = 0x20;
const LOOP_START: u8 = 0x24;
const LOOP_END: u8 = 0x25;
/// A hardware list with one entry: "runs on the Jupiter Ace".
const FOR_THE_ACE: [u8; 5] = [0x33, 1, 0x00, 0x1A, 0x00];

fn t_states(cycles: u64) -> u32 {
    u32::try_from((cycles * 13 + 7) / 14).unwrap_or(u32::MAX)
}

fn cycles(t_states: u32) -> [u8; 2] {
    u16::try_from((u64::from(t_states) * 14 + 6) / 13).unwrap_or(u16::MAX).to_le_bytes()
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], MediaError> {
        self.0.split_off(..count).ok_or_else(|| MediaError::CutOff {
            format: FORMAT,
            detail: "it ends inside a block".into(),
        })
    }

    fn number(&mut self, size: usize) -> Result<usize, MediaError> {
        Ok(self.take(size)?.iter().rfold(0, |value, &byte| value << 8 | usize::from(byte)))
    }

    fn cell(&mut self) -> Result<u16, MediaError> {
        Ok(self.number(2)? as u16)
    }

    fn pulse(&mut self) -> Result<u16, MediaError> {
        Ok(t_states(self.cell()?.into()) as u16)
    }

    /// Bytes behind a count of them that is `size` bytes long.
    fn counted(&mut self, size: usize) -> Result<&'a [u8], MediaError> {
        let count = self.number(size)?;
        self.take(count)
    }

    fn unused_bits(&mut self) -> Result<u8, MediaError> {
        Ok(8 - self.number(1)?.clamp(1, 8) as u8)
    }

    /// What block `id` plays.
    fn block(&mut self, id: u8) -> Result<Vec<Segment>, MediaError> {
        let segment = match id {
            STANDARD => {
                let (pause_ms, bytes) = (self.cell()?, self.counted(2)?.to_vec());
                Segment::Bits { timing: spectrum_timing(&bytes), bytes, unused_bits: 0, pause_ms }
            }
            TURBO | PURE_DATA => {
                let mut timing = Timing::default();
                if id == TURBO {
                    (timing.pilot, timing.sync) =
                        (self.pulse()?, Some([self.pulse()?, self.pulse()?]));
                }
                (timing.zero, timing.one) = (self.pulse()?, self.pulse()?);
                timing.pilot_pulses = if id == TURBO { self.cell()? } else { 0 };
                let (unused_bits, pause_ms) = (self.unused_bits()?, self.cell()?);
                Segment::Bits { timing, bytes: self.counted(3)?.to_vec(), unused_bits, pause_ms }
            }
            TONE => Segment::Pulses(vec![self.pulse()?.into(); self.number(2)?]),
            PULSES => {
                let pulses = (0..self.number(1)?).map(|_| self.pulse().map(u32::from));
                Segment::Pulses(pulses.collect::<Result<_, _>>()?)
            }
            SAMPLES => {
                let (period, ms, unused) = (self.cell()?, self.cell()?, self.unused_bits()?);
                let pulses = runs(self.counted(3)?, unused, period);
                return Ok(vec![Segment::Pulses(pulses), Segment::Pause { ms }]);
            }
            PAUSE => Segment::Pause { ms: self.cell()? },
            _ => return self.skip_remark(id).map(|_| Vec::new()),
        };
        Ok(vec![segment])
    }

    /// Passes a block that makes no sound: groups, texts, hardware lists and the like.
    fn skip_remark(&mut self, id: u8) -> Result<&'a [u8], MediaError> {
        match id {
            0x22 => self.take(0),
            0x21 | 0x30 => self.counted(1),
            0x28 | 0x32 => self.counted(2),
            0x2A | 0x2B => self.counted(4),
            0x31 => self.take(1).and_then(|_| self.counted(1)),
            0x33 => self.number(1).and_then(|entries| self.take(3 * entries)),
            0x35 => self.take(16).and_then(|_| self.counted(4)),
            // The signature again, where two files were joined.
            b'Z' => self.take(9),
            0x16..=0x19 | 0x23 | 0x26 | 0x27 | 0x34 | 0x40 => Err(MediaError::UnsupportedBlock(id)),
            _ => Err(MediaError::Corrupt {
                format: FORMAT,
                detail: format!("there is no such block type as {id:02X}"),
            }),
        }
    }
}

fn spectrum_timing(bytes: &[u8]) -> Timing {
    let [pilot, first, second, zero, one] =
        [2168, 667, 735, 855, 1710].map(|it| t_states(it) as u16);
    let pilot_pulses = if bytes.first().is_some_and(|&flag| flag < 0x80) { 8063 } else { 3223 };
    Timing { pilot, pilot_pulses, sync: Some([first, second]), zero, one }
}

/// The pulses in one-bit samples. It stops just past the most that a tape may hold.
fn runs(samples: &[u8], unused_bits: u8, period: u16) -> Vec<u32> {
    let count = (8 * samples.len()).saturating_sub(unused_bits.into());
    let level = |index: usize| samples[index / 8] << (index % 8) >= 0x80;
    let edges = (1..=count).filter(|&index| index == count || level(index) != level(index - 1));
    let lengths = edges.scan(0, |last, edge| Some(edge - std::mem::replace(last, edge)));
    lengths.take(super::MAX_PULSES).map(|run| t_states(run as u64 * u64::from(period))).collect()
}

pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Segment>, MediaError> {
    let mut reader = Reader(bytes);
    if reader.take(SIGNATURE.len())? != SIGNATURE {
        let detail = "it does not start with ZXTape!".into();
        return Err(MediaError::Corrupt { format: FORMAT, detail });
    }
    reader.take(VERSION.len())?;
    let (mut segments, mut budget, mut open_loop) = (Vec::new(), Budget::default(), None);
    while let Some(&id) = reader.0.split_off_first() {
        let (played, times) = match id {
            LOOP_START => {
                open_loop = Some((segments.len(), reader.number(2)?));
                continue;
            }
            LOOP_END => match open_loop.take() {
                Some((start, times @ 2..)) => (segments[start..].to_vec(), times - 1),
                _ => continue,
            },
            _ => (reader.block(id)?, 1),
        };
        for segment in played.iter().cycle().take(played.len() * times) {
            budget.spend(segment)?;
            segments.push(segment.clone());
        }
    }
    Ok(segments)
}

pub(super) fn write(segments: &[Segment]) -> Vec<u8> {
    let mut out = [SIGNATURE, &VERSION, &FOR_THE_ACE].concat();
    append(segments, &mut out);
    out
}

pub(super) fn append(segments: &[Segment], out: &mut Vec<u8>) {
    for segment in segments {
        match segment {
            Segment::Bits { timing, bytes, unused_bits, pause_ms } => {
                out.push(if timing.sync.is_some() { TURBO } else { PURE_DATA });
                let lead = timing.sync.map(|[first, second]| [timing.pilot, first, second]);
                let pulses = lead.into_iter().flatten().chain([timing.zero, timing.one]);
                out.extend(pulses.flat_map(|pulse| cycles(pulse.into())));
                out.extend(timing.sync.iter().flat_map(|_| timing.pilot_pulses.to_le_bytes()));
                out.push(8u8.saturating_sub(*unused_bits));
                out.extend(pause_ms.to_le_bytes());
                out.extend(&bytes.len().to_le_bytes()[..3]);
                out.extend(bytes);
            }
            Segment::Pulses(pulses) => {
                for chunk in pulses.chunks(u8::MAX.into()) {
                    out.extend([PULSES, chunk.len() as u8]);
                    out.extend(chunk.iter().flat_map(|&pulse| cycles(pulse)));
                }
            }
            Segment::Pause { ms } => {
                out.push(PAUSE);
                out.extend(ms.to_le_bytes());
            }
        }
    }
}
