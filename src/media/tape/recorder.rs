//! The tape recorder behind the MIC socket.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::block::Block;
use super::signal::Decoder;
use crate::z80::TStates;

/// No pulse within a block is as long as this.
const SILENCE: TStates = TStates(3600);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    /// When it ended, which tells a second SAVE from a replay of the first.
    pub at: TStates,
    pub block: Block,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorder {
    finished: Arc<Vec<Saved>>,
    decoder: Decoder,
    last_edge: TStates,
    level: bool,
}

impl Recorder {
    pub fn edge(&mut self, at: TStates, level: bool) {
        if level == self.level {
            return;
        }
        let pulse = u32::try_from((at - self.last_edge).0).unwrap_or(u32::MAX);
        let heard = self.decoder.hear(pulse);
        if let Some(saved) = self.keep(heard) {
            Arc::make_mut(&mut self.finished).push(saved);
        }
        (self.last_edge, self.level) = (at, level);
    }

    /// The blocks that were complete by `now`, oldest first.
    pub fn saved(&self, now: TStates) -> Vec<Saved> {
        let last = if now - self.last_edge > SILENCE { self.decoder.so_far() } else { None };
        self.finished.iter().cloned().chain(self.keep(last)).collect()
    }

    /// Whether a block is being written at `now`.
    pub fn is_recording(&self, now: TStates) -> bool {
        self.decoder != Decoder::default() && now - self.last_edge <= SILENCE
    }

    /// A wrong checksum means a SAVE that was broken off, or a sound that resembled one.
    fn keep(&self, heard: Option<Block>) -> Option<Saved> {
        heard.filter(Block::is_intact).map(|block| Saved { at: self.last_edge, block })
    }
}
