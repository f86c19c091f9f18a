//! The tape player behind the EAR socket.
//!
//! Nobody is there to press PLAY, so the tape rolls while the Ace listens to it: while a tight loop
//! reads the port with interrupts off. Between blocks it stands still.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::z80::TStates;

/// Reads this close together, this many times in a row, are a loader. A key scan is shorter, and
/// BEEP is slower.
const LOADER_GAP: TStates = TStates(200);
const LOADER_READS: u8 = 32;
/// No loader looks away for this long within a block.
const LOST_INTEREST: TStates = TStates(20_000);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Deck {
    /// T-states from each edge to the next.
    pulses: Arc<[u32]>,
    position: usize,
    into_pulse: u64,
    last_read: TStates,
    quick_reads: u8,
}

/// The tape itself is too long to read each time, and is never changed in place.
impl Hash for Deck {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Deck { pulses, position, into_pulse, last_read, quick_reads } = self;
        (pulses.len(), position, into_pulse, last_read, quick_reads).hash(hasher);
    }
}

impl Deck {
    pub fn with_tape(pulses: Arc<[u32]>) -> Deck {
        Deck { pulses, ..Deck::default() }
    }

    /// How many pulses have been played.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn wind_to(&mut self, position: usize) {
        (self.position, self.into_pulse, self.quick_reads) =
            (position.min(self.pulses.len()), 0, 0);
    }

    /// Whether a loader is listening at `now`, be there any tape left or not.
    pub fn is_rolling(&self, now: TStates) -> bool {
        self.quick_reads == LOADER_READS && now - self.last_read < LOST_INTEREST
    }

    pub fn is_at_end(&self) -> bool {
        self.position == self.pulses.len()
    }

    /// The EAR level for a read at `now` with interrupts off.
    #[inline]
    pub(super) fn listen(&mut self, now: TStates) -> bool {
        let gap = now - self.last_read;
        if self.is_rolling(now) {
            self.roll(gap);
        } else {
            self.quick_reads = if gap < LOADER_GAP { self.quick_reads + 1 } else { 0 };
        }
        self.last_read = now;
        self.quick_reads < LOADER_READS || self.position.is_multiple_of(2)
    }

    #[inline]
    fn roll(&mut self, time: TStates) {
        self.into_pulse += time.0;
        while let Some(rest) =
            self.pulses.get(self.position).and_then(|&it| self.into_pulse.checked_sub(it.into()))
        {
            (self.position, self.into_pulse) = (self.position + 1, rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position_after_reads(gap: u64) -> usize {
        let mut deck = Deck::with_tape(vec![1000; 50].into());
        for read in 1..=232 {
            deck.listen(TStates(1_000_000 + read * gap));
        }
        deck.position()
    }

    #[test]
    fn the_tape_rolls_only_for_a_tight_loop() {
        assert_eq!([position_after_reads(50), position_after_reads(500)], [9, 0]);
    }
}
