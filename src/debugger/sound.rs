//! What the speaker did, found by replaying: a session that nobody listens to pays nothing for it.

use super::{Lookout, Pace, Progress, Replay, Session, World};
use crate::machine::Signals;
use crate::machine::clock::FRAME;
use crate::z80::TStates;

const HIGH: f32 = 0.5;
const BETWEEN_REPORTS: TStates = TStates(64 * FRAME.0);

/// A level from 0 to 1, and the T-states that it lasts.
pub type Spell = (f32, u64);

pub struct Listener(Lookout);

impl Default for Listener {
    fn default() -> Self {
        let mut lookout = Lookout::default();
        lookout.probes.want(Signals::SPEAKER);
        Listener(lookout)
    }
}

impl Listener {
    /// From `start`, a world in this session's past, to the present. `None` if called off.
    pub fn hear(
        &mut self,
        session: &Session,
        start: World,
        pace: &mut dyn Pace,
    ) -> Option<Vec<Spell>> {
        let level = |world: &World| if world.machine().speaker() { HIGH } else { 0.0 };
        let (from, until) = (start.now(), session.now());
        let (mut spells, mut since, mut held) = (Vec::new(), from, level(&start));
        let mut replay = Replay { world: start, inputs: session.inputs() };
        while replay.world.now() < until {
            let pause = until.min(replay.world.now() + BETWEEN_REPORTS);
            while replay.next(pause, &mut self.0).is_some() {
                if level(&replay.world) != held {
                    spells.push((held, (replay.world.now() - since).0));
                    (since, held) = (replay.world.now(), level(&replay.world));
                }
            }
            let fraction = Some((pause - from).0 as f64 / (until - from).0 as f64);
            pace.progress(&Progress { doing: "listening", fraction, world: &replay.world })
                .continue_value()?;
        }
        spells.push((held, (until - since).0));
        Some(spells)
    }
}
