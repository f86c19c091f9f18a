//! The log of inputs, the present's place in it, and the futures that were left.

use serde::{Deserialize, Serialize};

use super::checkpoints::Checkpoints;
use super::{Event, Input, Lookout, Note, Stamped, World};
use crate::machine::Machine;
use crate::z80::TStates;

/// A history that is not the current one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    /// When the history that replaced it went another way.
    pub forked: TStates,
    /// How far it had been run.
    pub end: TStates,
    /// From power-on.
    pub inputs: Vec<Stamped>,
}

pub(super) struct Timeline {
    pub world: World,
    pub inputs: Vec<Stamped>,
    pub branches: Vec<Branch>,
    pub checkpoints: Checkpoints,
    /// The latest instant that this history has reached.
    pub end: TStates,
    journal: Vec<(TStates, Note)>,
    next_checkpoint: TStates,
    /// Changes whenever a part of history that was already run is replaced.
    pub revision: u64,
}

impl Timeline {
    pub fn new(machine: Machine) -> Timeline {
        let world = World::new(machine);
        let checkpoints = Checkpoints::starting_with(&world);
        let (inputs, branches, journal, end, next_checkpoint, revision) = Default::default();
        Timeline { world, inputs, branches, checkpoints, end, journal, next_checkpoint, revision }
    }

    /// Every note of this history, those of its future included.
    pub fn journal(&self) -> &[(TStates, Note)] {
        &self.journal
    }

    pub fn advance(&mut self, until: TStates, lookout: &mut Lookout) -> Event {
        let from = self.world.now();
        let pause = until.min(self.next_checkpoint.max(from + TStates(1)));
        let event = self.world.advance(pause, &self.inputs, lookout);
        self.record();
        // Only on arrival, so that a checkpoint holds none of the inputs of its own instant.
        if self.world.now() > from && self.world.now() >= self.next_checkpoint {
            self.next_checkpoint = self.checkpoints.offer(&self.world);
        }
        event
    }

    fn record(&mut self) {
        if !self.world.notes.is_empty() {
            let first = self.world.state.noted - self.world.notes.len();
            let known = self.journal.len().saturating_sub(first);
            self.journal.extend(self.world.notes.drain(..).skip(known));
        }
        self.end = self.end.max(self.world.now());
    }

    /// Gets as near to `at` as it can without running anything or passing it.
    pub fn leap_towards(&mut self, at: TStates) {
        if !(self.checkpoints.time_before(at)..=at).contains(&self.world.now()) {
            self.checkpoints.restore(at, &mut self.world);
            self.next_checkpoint = TStates(0);
        }
    }

    /// Lets inputs of this very instant take effect, as far as the first `count` of the log.
    pub fn take_inputs(&mut self, count: usize) {
        self.world.take_inputs(self.inputs.get(..count).unwrap_or(&self.inputs));
        self.record();
    }

    /// Makes `input` happen now. Any recorded future becomes a branch, unless the Ace cannot tell.
    pub fn add(&mut self, input: Input) {
        let (at, applied) = (self.world.now(), self.world.state.applied);
        if input == Input::Mark {
            self.checkpoints.forget_after(at, applied);
        } else if self.has_future() {
            self.keep_as_branch(at);
            self.forget_future();
        }
        self.inputs.insert(applied, Stamped { at, input });
        self.take_inputs(applied + 1);
    }

    /// When the newest input happens, which may be in the future.
    pub fn last_input(&self) -> TStates {
        self.inputs.last().map_or(TStates(0), |it| it.at)
    }

    pub fn has_future(&self) -> bool {
        self.end > self.world.now() || self.inputs.len() > self.world.state.applied
    }

    fn keep_as_branch(&mut self, forked: TStates) {
        let end = self.end.max(self.last_input());
        self.branches.push(Branch { forked, end, inputs: self.inputs.clone() });
    }

    pub fn forget_future(&mut self) {
        self.inputs.truncate(self.world.state.applied);
        self.journal.truncate(self.world.state.noted);
        self.checkpoints.forget_after(self.world.now(), self.world.state.applied);
        self.end = self.world.now();
        self.revision += 1;
    }

    /// Changes to another history, and says when the two part. The present moves back to before
    /// then, if it was not already. The old history becomes a branch if it holds anything of its own.
    pub fn adopt(&mut self, inputs: Vec<Stamped>, keep_old: bool) -> TStates {
        let shared =
            self.inputs.iter().zip(&inputs).take_while(|(ours, theirs)| ours == theirs).count();
        let differing = [&self.inputs, &inputs].into_iter().filter_map(|log| log.get(shared));
        let fork = differing.map(|it| it.at).min().unwrap_or(TStates::NEVER);
        if keep_old && (self.inputs.len() > shared || self.end > fork) {
            self.keep_as_branch(fork);
        }
        self.checkpoints.forget_after(fork, shared);
        if self.world.now() > fork || self.world.state.applied > shared {
            self.checkpoints.restore(fork, &mut self.world);
        } else {
            // Notes between the present and the fork are dropped below, so no leap may skip them.
            self.checkpoints.forget_after(self.world.now(), shared);
        }
        self.forget_future();
        (self.inputs, self.next_checkpoint) = (inputs, TStates(0));
        fork
    }

    /// A private copy of the world at `at`, with the inputs given then, which follows the same inputs.
    pub fn replay(&self, at: TStates) -> Replay<'_> {
        let mut replay = Replay { world: self.world.clone(), inputs: &self.inputs };
        if !(self.checkpoints.time_before(at)..=at).contains(&self.world.now()) {
            self.checkpoints.restore(at, &mut replay.world);
        }
        replay.run_to(at, &mut Lookout::default());
        if at != self.world.now() {
            replay.world.take_inputs(&self.inputs);
        }
        replay
    }
}

/// A world that runs along a log of inputs and leaves the session as it is.
#[derive(Clone)]
pub struct Replay<'a> {
    pub world: World,
    pub(super) inputs: &'a [Stamped],
}

impl Replay<'_> {
    /// The next event on the way to `until`, or `None` once there.
    pub fn next(&mut self, until: TStates, lookout: &mut Lookout) -> Option<Event> {
        self.world.notes.clear();
        (self.world.now() < until).then(|| self.world.advance(until, self.inputs, lookout))
    }

    /// Restarts its stack gauge.
    pub fn mark(&mut self) {
        self.world.mark();
    }

    pub fn run_to(&mut self, until: TStates, lookout: &mut Lookout) {
        while self.next(until, lookout).is_some() {}
    }
}
