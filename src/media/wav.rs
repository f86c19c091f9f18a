//! A two-level signal, the tape's or the speaker's, as a WAV file and back.

use std::io::Cursor;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use super::MediaError;
use crate::machine::clock::CLOCK_HZ;

pub const SAMPLE_RATE: u32 = 44_100;
const LONGEST_SECONDS: u64 = 45 * 60;
/// How long the reader takes to follow a change in a recording's offset or volume.
const SETTLING_SECONDS: f64 = 0.02;

/// Turns spells at one level into samples, each the mean level over its own span of time.
#[derive(Clone, Debug)]
pub struct Sampler {
    rate: u64,
    /// Both in T-states times the rate, so that a sample spans exactly `CLOCK_HZ` of them.
    filled: u64,
    area: f32,
}

impl Sampler {
    pub fn new(rate: u32) -> Sampler {
        Sampler { rate: rate.into(), filled: 0, area: 0.0 }
    }

    pub fn hold(&mut self, level: f32, t_states: u64, mut emit: impl FnMut(f32)) {
        let mut left = t_states.saturating_mul(self.rate);
        while left > 0 {
            let part = left.min(CLOCK_HZ - self.filled);
            self.area += level * part as f32;
            self.filled += part;
            left -= part;
            if self.filled == CLOCK_HZ {
                emit(self.area / CLOCK_HZ as f32);
                (self.filled, self.area) = (0, 0.0);
            }
        }
    }
}

/// A mono file from spells, each a level from -1 to 1 and the T-states that it lasts.
pub fn write(spells: impl Iterator<Item = (f32, u64)> + Clone) -> Result<Vec<u8>, MediaError> {
    if spells.clone().map(|(_, t_states)| t_states).sum::<u64>() > LONGEST_SECONDS * CLOCK_HZ {
        return Err(MediaError::TooLarge("45 minutes of sound"));
    }
    let (mut sampler, mut samples) = (Sampler::new(SAMPLE_RATE), Vec::new());
    for (level, t_states) in spells {
        sampler.hold(level, t_states, |it| samples.push((it * f32::from(i16::MAX)) as i16));
    }
    encode(&samples).map_err(|error| MediaError::Encoding(error.to_string()))
}

fn encode(samples: &[i16]) -> hound::Result<Vec<u8>> {
    let spec = WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, spec)?;
    let mut bulk = writer.get_i16_writer(samples.len() as u32);
    samples.iter().for_each(|&sample| bulk.write_sample(sample));
    bulk.flush()?;
    writer.finalize()?;
    Ok(file.into_inner())
}

/// Calls `pulse` with the T-states from each edge of the first channel to the next.
pub(super) fn read_pulses(bytes: &[u8], pulse: impl FnMut(u32)) -> Result<(), MediaError> {
    find_edges(bytes, pulse).map_err(|error| match error {
        hound::Error::IoError(_) => {
            MediaError::CutOff { format: "WAV file", detail: "its samples end early".into() }
        }
        _ => MediaError::BadWav(error.to_string()),
    })
}

fn find_edges(bytes: &[u8], mut pulse: impl FnMut(u32)) -> hound::Result<()> {
    let mut reader = WavReader::new(bytes)?;
    let WavSpec { channels, sample_rate, sample_format, .. } = reader.spec();
    let all: Box<dyn Iterator<Item = hound::Result<f64>>> = match sample_format {
        SampleFormat::Float => Box::new(reader.samples::<f32>().map(|it| it.map(f64::from))),
        SampleFormat::Int => Box::new(reader.samples::<i32>().map(|it| it.map(f64::from))),
    };
    let (rate, mut middle, mut swing) = (f64::from(sample_rate), 0.0, 0.0);
    let (mut side, mut last_edge, mut previous) = (-1.0, 0.0, 0.0);
    for (index, sample) in all.step_by(channels.max(1).into()).enumerate() {
        let sample = sample? - middle;
        middle += sample / (rate * SETTLING_SECONDS);
        swing += (sample.abs() - swing) / (rate * SETTLING_SECONDS);
        // An edge has to get well past the middle, so that hiss makes none.
        let beyond = sample + side * swing / 4.0;
        if beyond * side < 0.0 {
            let edge = index as f64 - (beyond / (sample - previous)).clamp(0.0, 1.0);
            pulse(((edge - last_edge) * CLOCK_HZ as f64 / rate) as u32);
            (side, last_edge) = (-side, edge);
        }
        previous = sample;
    }
    Ok(())
}
