//! Worlds put away at intervals, within a fixed budget of memory.

use super::World;
use super::world::Surroundings;
use crate::machine::Frozen;
use crate::machine::clock::FRAME;
use crate::z80::TStates;

/// Short enough to replay in a few milliseconds; long enough that an hour in which all of a 51K
/// Ace's memory keeps changing takes under 64 MiB.
const INTERVAL: TStates = TStates(200 * FRAME.0);
const BUDGET: usize = 256 << 20;
/// Thinning spares this many checkpoints on each side of the present.
const NEARBY: usize = 16;
/// Adding up the memory in use is too slow to do for every checkpoint.
const AUDIT_EVERY: usize = 256;

struct Checkpoint {
    machine: Frozen,
    state: Surroundings,
}

/// In order of time. The first is power-on, before any input, and is never dropped.
pub(super) struct Checkpoints {
    list: Vec<Checkpoint>,
    taken: usize,
    pub budget: usize,
}

impl Checkpoints {
    pub fn starting_with(world: &World) -> Self {
        let first =
            Checkpoint { machine: Frozen::new(world.machine(), None), state: world.state.clone() };
        Checkpoints { list: vec![first], taken: 0, budget: BUDGET }
    }

    fn index_at(&self, at: TStates) -> usize {
        self.list.partition_point(|it| it.state.now <= at).saturating_sub(1)
    }

    /// The time of the latest one that is not after `at`.
    pub fn time_before(&self, at: TStates) -> TStates {
        self.list[self.index_at(at)].state.now
    }

    pub fn restore(&self, at: TStates, world: &mut World) {
        let Checkpoint { machine, state } = &self.list[self.index_at(at)];
        world.restore(machine, state);
    }

    /// Keeps `world` if it is due, and says when the next one is.
    pub fn offer(&mut self, world: &World) -> TStates {
        let index = self.index_at(world.now());
        let previous = &self.list[index];
        if world.now() < previous.state.now + INTERVAL {
            return previous.state.now + INTERVAL;
        }
        let machine = Frozen::new(world.machine(), Some(&previous.machine));
        self.list.insert(index + 1, Checkpoint { machine, state: world.state.clone() });
        self.taken += 1;
        if self.taken.is_multiple_of(AUDIT_EVERY) && self.footprint() > self.budget {
            self.thin(index + 1);
        }
        world.now() + INTERVAL
    }

    /// Drops those that depend on anything after `at`, or on more than `inputs` inputs.
    pub fn forget_after(&mut self, at: TStates, inputs: usize) {
        let valid =
            self.list.partition_point(|it| it.state.now <= at && it.state.applied <= inputs);
        self.list.truncate(valid.max(1));
    }

    pub fn footprint(&self) -> usize {
        self.list.iter().map(|it| size_of::<Surroundings>() + it.machine.footprint()).sum()
    }

    /// Drops every other one. Replaying a thinned stretch fills it in again.
    fn thin(&mut self, present: usize) {
        let mut numbers = 0usize..;
        self.list.retain(|_| {
            numbers.next().is_some_and(|it| it.is_multiple_of(2) || it.abs_diff(present) <= NEARBY)
        });
    }
}
