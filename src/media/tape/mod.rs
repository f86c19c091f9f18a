//! Tapes: `.tap`, `.tzx` and WAV files as the signal that they stand for.
//!
//! [`Tape::parse`] a file and give [`Tape::pulses`] to the deck. What a tape holds is always found
//! by listening to that signal, as the Ace does, so it does not matter how a file spelt it.

mod block;
mod dictionary;
mod recorder;
mod signal;
mod tap;
#[cfg(test)]
pub(crate) mod tests;
mod tzx;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use block::{Block, FileKind, Header, NAME_LENGTH, TapeFile};
pub use dictionary::{dictionary_file, is_rebuilt_as};
pub use recorder::{Recorder, Take};
use serde::{Deserialize, Serialize};
use signal::{Decoder, Segment};

use super::{MediaError, has_extension, wav};
use crate::machine::Ram;
use crate::z80::Addr;

/// About a megabyte of data, or two hours of tape.
const MAX_PULSES: usize = 1 << 24;
const MAX_SEGMENTS: usize = 1 << 17;
/// More pulses than this between two blocks are a signal of their own, not an end mark.
const LONGEST_GAP: usize = 64;
const SPECTRUM_HEADER_LENGTH: usize = 17;
/// What LOAD wants left above a file, for the stacks.
pub const STACK_ROOM: usize = 56;
const WAV_LEVEL: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TapeFormat {
    Tap,
    Tzx,
    Wav,
}

impl TapeFormat {
    pub fn of_path(path: &Path) -> Option<TapeFormat> {
        let named = [("tap", Self::Tap), ("tzx", Self::Tzx), ("wav", Self::Wav)];
        named.into_iter().find(|(extension, _)| has_extension(path, extension)).map(|it| it.1)
    }

    pub fn of_content(bytes: &[u8]) -> Option<TapeFormat> {
        if bytes.starts_with(tzx::SIGNATURE) {
            Some(Self::Tzx)
        } else if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE") {
            Some(Self::Wav)
        } else {
            let signatures = [tap::SIGNATURE, tap::SPECTRUM_SIGNATURE];
            signatures.iter().any(|it| bytes.starts_with(it)).then_some(Self::Tap)
        }
    }
}

/// The smallest Ace that can load all of `files` when its dictionary ends at `here`.
pub fn ram_for(files: &[TapeFile], here: Addr) -> Ram {
    let (mut dictionary_end, mut bytes_end) = (here.index(), 0);
    for Header { kind, address, length, .. } in files.iter().map(|it| it.header) {
        match kind {
            FileKind::Dictionary => dictionary_end += usize::from(length),
            FileKind::Bytes => bytes_end = bytes_end.max(address.index() + usize::from(length)),
        }
    }
    Ram::reaching(dictionary_end.max(bytes_end) + STACK_ROOM).unwrap_or(Ram::K51)
}

/// Stops a parser as soon as a small file has described too much signal.
#[derive(Default)]
struct Budget {
    pulses: usize,
    segments: usize,
}

impl Budget {
    fn spend(&mut self, segment: &Segment) -> Result<(), MediaError> {
        (self.pulses, self.segments) = (self.pulses + segment.weight(), self.segments + 1);
        let within = self.pulses <= MAX_PULSES && self.segments <= MAX_SEGMENTS;
        within.then_some(()).ok_or(MediaError::TooLarge("16 million pulses of tape"))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tape {
    segments: Arc<[Segment]>,
}

impl Tape {
    /// The blocks as the ROM would record them.
    pub fn of_blocks<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Tape {
        Tape { segments: blocks.into_iter().map(Segment::of_block).collect() }
    }

    pub fn parse(format: TapeFormat, bytes: &[u8]) -> Result<Tape, MediaError> {
        let tape = match format {
            TapeFormat::Tap => Tape::of_blocks(&tap::parse(bytes)?),
            TapeFormat::Tzx => Tape { segments: tzx::parse(bytes)?.into() },
            TapeFormat::Wav => {
                let (mut decoder, mut heard) = (Decoder::default(), Vec::new());
                wav::read_pulses(bytes, |pulse| heard.extend(decoder.hear(pulse)))?;
                heard.extend(decoder.so_far());
                if heard.is_empty() {
                    return Err(MediaError::NoSignal);
                }
                Tape::of_blocks(&heard)
            }
        };
        tape.check()?;
        Ok(tape)
    }

    pub fn to_bytes(&self, format: TapeFormat) -> Result<Vec<u8>, MediaError> {
        match format {
            TapeFormat::Tap if self.has_custom_signal() => Err(MediaError::NeedsTzx),
            TapeFormat::Tap => tap::write(&self.blocks()),
            TapeFormat::Tzx => Ok(tzx::write(&self.segments)),
            TapeFormat::Wav => {
                let (pulses, levels) = (self.pulses(), [WAV_LEVEL, -WAV_LEVEL].into_iter().cycle());
                // A tenth of a second more gives the last pulse its closing edge.
                let tail = crate::machine::clock::CLOCK_HZ / 10;
                wav::write(levels.zip(pulses.iter().map(|&it| u64::from(it)).chain([tail])))
            }
        }
    }

    /// The bytes of the tape file `existing` with this tape after what it holds.
    pub fn appended_to(&self, format: TapeFormat, existing: &[u8]) -> Result<Vec<u8>, MediaError> {
        if existing.is_empty() {
            return self.to_bytes(format);
        }
        let format = TapeFormat::of_content(existing).unwrap_or(format);
        let earlier = Tape::parse(format, existing)?;
        let whole = Tape { segments: [&*earlier.segments, &self.segments].concat().into() };
        whole.check()?;
        match format {
            TapeFormat::Wav if !earlier.is_all_of(format, existing) => Err(MediaError::Recording),
            TapeFormat::Tap | TapeFormat::Wav => whole.to_bytes(format),
            // A .tzx has remarks, which writing it afresh would lose.
            TapeFormat::Tzx => {
                let mut bytes = existing.to_vec();
                tzx::append(&self.segments, &mut bytes);
                Ok(bytes)
            }
        }
    }

    /// Whether the file that this was read from holds nothing besides, such as remarks or hiss.
    pub fn is_all_of(&self, format: TapeFormat, file: &[u8]) -> bool {
        self.to_bytes(format).is_ok_and(|bytes| bytes == file)
    }

    /// T-states from each edge to the next.
    pub fn pulses(&self) -> Arc<[u32]> {
        let mut pulses = Vec::new();
        self.segments.iter().for_each(|segment| segment.play(&mut pulses));
        pulses.into()
    }

    pub fn blocks(&self) -> Vec<Block> {
        self.heard().into_iter().map(|(_, block)| block).collect()
    }

    /// This listens to the whole tape, so keep the answer.
    pub fn files(&self) -> Vec<TapeFile> {
        let heard = self.heard();
        let files = heard.iter().enumerate().filter_map(|(index, (pulses, block))| {
            let header = block.header()?;
            let data = heard.get(index + 1).filter(|(_, next)| next.is_data_of(&header));
            let end = data.map_or(pulses.end, |it| it.0.end);
            let ram_to_run = data.map(|it| it.1.ram_for_vectors()).unwrap_or_default();
            Some(TapeFile {
                header,
                pulses: pulses.start..end,
                is_whole: data.is_some(),
                ram_to_run,
            })
        });
        files.collect()
    }

    fn heard(&self) -> Vec<(Range<usize>, Block)> {
        signal::decode(&self.pulses())
    }

    /// Whether it has pulses that only a program's own loader can make sense of.
    fn has_custom_signal(&self) -> bool {
        let pulses = self.pulses();
        let heard = signal::decode(&pulses);
        let in_blocks: usize = heard.iter().map(|(pulses, _)| pulses.len()).sum();
        pulses.len() - in_blocks > LONGEST_GAP * (heard.len() + 1)
    }

    /// Refuses what the ROM would wait on for ever, or reject after loading it.
    fn check(&self) -> Result<(), MediaError> {
        let mut budget = Budget::default();
        self.segments.iter().try_for_each(|segment| budget.spend(segment))?;
        let (blocks, format) = (self.blocks(), "tape");
        let is_spectrum = |it: &Block| it.flag == 0 && it.payload.len() == SPECTRUM_HEADER_LENGTH;
        if blocks.iter().any(is_spectrum) && blocks.iter().all(|it| it.header().is_none()) {
            return Err(MediaError::SpectrumTape);
        }
        for (index, block) in blocks.iter().enumerate() {
            let Some(header) = block.header() else { continue };
            let (name, length) = (header.title(), usize::from(header.length));
            let data = blocks.get(index + 1).filter(|next| next.flag == block::DATA_FLAG);
            let detail = match data {
                _ if !block.is_intact() => format!("the header of {name} fails its checksum"),
                None if index + 1 == blocks.len() && !self.has_custom_signal() => {
                    let detail = format!("{name} has a header but no data");
                    return Err(MediaError::CutOff { format, detail });
                }
                Some(data) if data.payload.len() < length => {
                    let detail = format!("{name} has {} of {length} bytes", data.payload.len());
                    return Err(MediaError::CutOff { format, detail });
                }
                Some(data) if data.is_data_of(&header) && !data.is_intact() => {
                    format!("the data of {name} fails its checksum")
                }
                _ => continue,
            };
            return Err(MediaError::Corrupt { format, detail });
        }
        Ok(())
    }
}
