//! The Ace's clock against the wall's.

use std::time::{Duration, Instant};

use crate::command::view::Speed;
use crate::machine::clock::{CLOCK_HZ, FRAME};
use crate::z80::TStates;

const TICK: Duration = Duration::from_nanos(FRAME.0 * 1_000_000_000 / CLOCK_HZ);
/// Time lost beyond this, as in a suspend, is not made up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(500);

pub struct Pace {
    next_tick: Instant,
}

impl Pace {
    pub fn starting(now: Instant) -> Pace {
        Pace { next_tick: now }
    }

    pub fn next_tick(&self) -> Instant {
        self.next_tick
    }

    /// How much the Ace should run now: at true speed, a frame for each tick that is due.
    pub fn due(&mut self, now: Instant, speed: Speed) -> TStates {
        let Some(late) = now.checked_duration_since(self.next_tick) else { return TStates(0) };
        let Speed::Times(factor) = speed else {
            self.next_tick = now;
            return TStates::NEVER;
        };
        if late > LONGEST_CATCH_UP {
            self.next_tick = now;
        }
        let ticks = 1 + (now - self.next_tick).div_duration_f64(TICK) as u32;
        self.next_tick += TICK * ticks;
        TStates((f64::from(ticks) * factor * FRAME.0 as f64) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_in_ten_seconds(wake_every_ms: usize, speed: Speed) -> u64 {
        let start = Instant::now();
        let mut pace = Pace::starting(start);
        let wakes = (0..=10_000).step_by(wake_every_ms).map(|ms| start + Duration::from_millis(ms));
        wakes.map(|now| pace.due(now, speed).0).sum::<u64>() / FRAME.0
    }

    #[test]
    fn late_wakes_do_not_slow_the_clock_but_a_suspend_is_not_made_up() {
        assert_eq!(
            [1, 125, 5000].map(|ms| frames_in_ten_seconds(ms, Speed::Times(1.0))),
            [501, 501, 3]
        );
        assert_eq!(frames_in_ten_seconds(20, Speed::Times(0.25)), 125);
    }
}
