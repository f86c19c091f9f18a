//! The tape recorder behind the MIC socket.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::block::{Block, Header};
use super::signal::Decoder;
use crate::z80::TStates;

/// No pulse within a block is as long as this.
const SILENCE: TStates = TStates(3600);

/// A header and its data, or a block that a program wrote with no header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Take {
    /// When it ended, which tells a second SAVE from a replay of the first.
    pub at: TStates,
    pub blocks: Vec<Block>,
}

impl Take {
    pub fn header(&self) -> Option<Header> {
        self.blocks.first()?.header()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorder {
    finished: Arc<Vec<(TStates, Block)>>,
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

    /// What was complete by `now`, oldest first. A header whose data was broken off is left out.
    pub fn takes(&self, now: TStates) -> Vec<Take> {
        let last = if now - self.last_edge > SILENCE { self.decoder.so_far() } else { None };
        let (mut takes, mut announced) = (Vec::new(), None);
        for (at, block) in self.finished.iter().cloned().chain(self.keep(last)) {
            if block.header().is_some() {
                announced = Some(block);
                continue;
            }
            match announced.take() {
                Some(header) if header.header().is_some_and(|it| block.is_data_of(&it)) => {
                    takes.push(Take { at, blocks: vec![header, block] });
                }
                // The checksum of a block that was broken off can be right by chance.
                Some(_) => {}
                None => takes.push(Take { at, blocks: vec![block] }),
            }
        }
        takes
    }

    /// Whether a block is being written at `now`.
    pub fn is_recording(&self, now: TStates) -> bool {
        self.decoder != Decoder::default() && now - self.last_edge <= SILENCE
    }

    /// A wrong checksum means a SAVE that was broken off, or a sound that resembled one.
    fn keep(&self, heard: Option<Block>) -> Option<(TStates, Block)> {
        heard.filter(Block::is_intact).map(|block| (self.last_edge, block))
    }
}
