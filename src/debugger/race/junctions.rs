//! Sharing the ends of trials.
//!
//! Presses that the program treats alike leave only passing traces, such as what an interrupt pushed.
//! Within a few frames their trials are in the very same state, and need be run no further.

use std::collections::HashMap;
use std::rc::Rc;

use super::Band;
use crate::debugger::world::Surroundings;
use crate::debugger::{Lookout, Replay, World};
use crate::machine::clock::FRAME;
use crate::z80::TStates;

/// They are forgotten beyond this, which costs only time.
const MOST_JUNCTIONS: usize = 1 << 14;
/// The distance between junctions doubles after this many, so that trials which never meet pay little.
const PER_DOUBLING: u32 = 2;

/// States that trials have passed through, by the machine's fingerprint, and how those trials ended.
#[derive(Default)]
pub struct Junctions(HashMap<u64, (Surroundings, Rc<Band>)>);

impl Junctions {
    /// What `judge` makes of `trial` at `end`. It must have no input left to take.
    pub fn finish(
        &mut self,
        mut trial: Replay,
        end: TStates,
        lookout: &mut Lookout,
        judge: impl FnOnce(&World) -> Band,
    ) -> Rc<Band> {
        let mut passed = Vec::new();
        let ending = loop {
            let stride = FRAME.0 << (passed.len() as u32 / PER_DOUBLING);
            let junction = TStates((trial.world.now().0 + 1).next_multiple_of(stride));
            trial.run_to(junction.min(end), lookout);
            if junction >= end {
                break Rc::new(judge(&trial.world));
            }
            let (fingerprint, state) =
                (trial.world.machine().fingerprint(), trial.world.state.undated());
            match self.0.get(&fingerprint).filter(|(known, _)| *known == state) {
                Some((_, ending)) => break ending.clone(),
                None => passed.push((fingerprint, state)),
            }
        };
        if self.0.len() >= MOST_JUNCTIONS {
            self.0.clear();
        }
        self.0.extend(passed.into_iter().map(|(key, state)| (key, (state, ending.clone()))));
        ending
    }
}
