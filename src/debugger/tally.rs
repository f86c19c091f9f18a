//! Things that happened at known instants, counted as of any instant.

use std::collections::VecDeque;

use crate::z80::TStates;

/// Beyond this many, the oldest entries are counted but no longer kept.
const CAPACITY: usize = 1 << 18;

/// Complete for the stretch of history that has been observed without a gap.
#[derive(Clone, Debug)]
pub struct Tally<T> {
    entries: VecDeque<(TStates, T)>,
    dropped: u64,
    /// Nothing is known of earlier instants.
    since: TStates,
    /// Everything up to this instant is in.
    observed: TStates,
}

impl<T> Tally<T> {
    pub(super) fn starting_at(at: TStates) -> Self {
        Tally { entries: VecDeque::new(), dropped: 0, since: at, observed: at }
    }

    pub fn count_at(&self, at: TStates) -> u64 {
        self.dropped + self.index_after(at) as u64
    }

    /// Those after `from`, up to and including `to`.
    pub fn between(
        &self,
        from: TStates,
        to: TStates,
    ) -> impl DoubleEndedIterator<Item = &(TStates, T)> {
        self.entries.range(self.index_after(from.min(to))..self.index_after(to))
    }

    pub(super) fn since(&self) -> TStates {
        self.since
    }

    fn index_after(&self, at: TStates) -> usize {
        self.entries.partition_point(|&(when, _)| when <= at)
    }

    /// A replay meets the same things again, which are not counted twice.
    pub(super) fn record(&mut self, at: TStates, entry: impl FnOnce() -> T) {
        if at <= self.observed {
            return;
        }
        if self.entries.len() == CAPACITY
            && let Some((oldest, _)) = self.entries.pop_front()
        {
            (self.since, self.dropped) = (oldest, self.dropped + 1);
        }
        self.entries.push_back((at, entry()));
        self.observed = at;
    }
}

/// The stretch of history that a tally covers, whatever it counts.
pub(super) trait Span {
    fn observe_until(&mut self, at: TStates);
    fn forget_after(&mut self, at: TStates);
    /// Starts again at `at` if it began later. Says how far it has been observed.
    fn include(&mut self, at: TStates) -> TStates;
}

impl<T> Span for Tally<T> {
    fn observe_until(&mut self, at: TStates) {
        self.observed = self.observed.max(at);
    }

    fn forget_after(&mut self, at: TStates) {
        self.include(at);
        self.entries.truncate(self.index_after(at));
        self.observed = self.observed.min(at);
    }

    fn include(&mut self, at: TStates) -> TStates {
        if at < self.since {
            *self = Tally::starting_at(at);
        }
        self.observed
    }
}
