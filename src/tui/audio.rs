//! The speaker, live on the default sound device. Built only with the `audio` feature.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use crate::debugger::{Listener, Session, Unattended, World};
use crate::machine::clock::FRAME;
use crate::media::wav::Sampler;
use crate::z80::TStates;

/// A longer move is a jump or a load, and is not played.
const LONGEST_MOVE: TStates = TStates(10 * FRAME.0);
/// Sound starts this late so that an uneven pace leaves no gaps, and is dropped past the longest.
const DELAY_MS: usize = 50;
const LONGEST_DELAY_MS: usize = 250;
/// Like a real cone, the output sinks back to rest while the level stands still.
const LEAK: f32 = 0.995;

type Queue = Arc<Mutex<VecDeque<f32>>>;

pub struct Audio {
    feed: Feed,
    _stream: cpal::Stream,
}

impl Audio {
    pub fn open() -> Result<Audio, String> {
        let device =
            cpal::default_host().default_output_device().ok_or("there is no sound device")?;
        let config = device.default_output_config().map_err(|it| it.to_string())?.config();
        let feed = Feed::new(config.sample_rate);
        let (queue, channels) = (feed.queue.clone(), usize::from(config.channels.max(1)));
        let play = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
            let Ok(mut queue) = queue.lock() else { return };
            samples.chunks_mut(channels).for_each(|it| it.fill(queue.pop_front().unwrap_or(0.0)));
        };
        let stream =
            device.build_output_stream(config, play, |_| {}, None).map_err(|it| it.to_string())?;
        stream.play().map_err(|it| it.to_string())?;
        Ok(Audio { feed, _stream: stream })
    }

    /// Plays what the speaker has done since the last call.
    pub fn follow(&mut self, session: &Session) {
        self.feed.follow(session);
    }
}

struct Feed {
    queue: Queue,
    samples_per_ms: usize,
    sampler: Sampler,
    listener: Listener,
    /// The session's revision and world at the last call.
    heard: Option<(u64, World)>,
    level: f32,
    output: f32,
}

impl Feed {
    fn new(rate: u32) -> Feed {
        let (queue, listener, heard, level, output) = Default::default();
        let (samples_per_ms, sampler) = (rate as usize / 1000, Sampler::new(rate));
        Feed { queue, samples_per_ms, sampler, listener, heard, level, output }
    }

    fn follow(&mut self, session: &Session) {
        let last = self.heard.replace((session.revision(), session.world().clone()));
        let leads_here = |(revision, world): &(u64, World)| {
            *revision == session.revision()
                && world.now() < session.now()
                && session.now() - world.now() <= LONGEST_MOVE
        };
        let Some((_, start)) = last.filter(leads_here) else { return };
        let spells = self.listener.hear(session, start, &mut Unattended).unwrap_or_default();
        let Ok(mut queue) = self.queue.lock() else { return };
        if queue.is_empty() {
            queue.resize(DELAY_MS * self.samples_per_ms, 0.0);
        }
        for (level, t_states) in spells {
            self.sampler.hold(level, t_states, |level| {
                (self.output, self.level) = (LEAK * self.output + level - self.level, level);
                queue.push_back(self.output);
            });
        }
        queue.truncate(LONGEST_DELAY_MS * self.samples_per_ms);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::debugger::{Config, Input, Typing};
    use crate::rom::Rom;

    #[test]
    fn a_beep_reaches_the_queue_at_its_pitch() {
        let (mut session, mut feed) =
            (Session::new(Rom::built_in(), Config::default()), Feed::new(48_000));
        session.input(Input::Type(Typing::Line(b"250 200 BEEP".to_vec())));
        let mut played = Vec::new();
        for _ in 0..120 {
            session.run_until(session.now() + FRAME, &mut crate::debugger::Unattended);
            feed.follow(&session);
            let mut queue = feed.queue.lock().unwrap();
            // As a device that keeps up, it never quite empties the queue.
            let ready = queue.len().saturating_sub(1);
            played.extend(queue.drain(..ready));
        }
        let rises = played.windows(2).filter(|pair| pair[0] < 0.15 && pair[1] >= 0.15).count();
        assert_eq!(rises, 100);
    }
}
