//! How much may be sent now without building a queue between here and the user's eyes.
//!
//! Ptys and sshd accept many seconds' worth of output on a slow link, so a write that succeeds
//! says nothing. Each batch therefore ends by asking for the cursor position, and the answer is
//! its receipt. Receipts give the link's delay and rate, and so the bytes that may be under way.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How long a batch may wait behind earlier ones.
const TOLERATED_QUEUE: Duration = Duration::from_millis(40);
const SMALL_BATCH: usize = 128;
const SMALLEST_WINDOW: usize = 192;
const LARGEST_WINDOW: usize = 1 << 18;
/// After this long a receipt is overdue, and one more window is sent in case it was lost.
const PATIENCE: Duration = Duration::from_secs(2);
/// For a terminal that gives no receipts: bytes a second, a little under 64 kbit/s.
const BLIND_RATE: f64 = 7000.0;
const LONGEST_BLIND_WAIT: Duration = Duration::from_millis(100);
/// How far sending may run ahead of its pace.
const BURST: Duration = Duration::from_millis(10);
/// tmux sets the colours afresh for each batch, which would double the size of smaller ones.
const LIMITED_BATCH: Duration = Duration::from_millis(25);

struct Batch {
    sent: Instant,
    bytes: usize,
    /// This batch and those ahead of it.
    under_way: usize,
}

pub struct Link {
    /// Bytes a second, where the user knows better than the receipts: tmux gives its own at once.
    pub limit: Option<f64>,
    unanswered: VecDeque<Batch>,
    /// Receipts that must not be taken for those of later batches.
    overdue: usize,
    latest_was_overdue: bool,
    /// The shortest round trip yet; unknown until the first receipt.
    delay: Option<Duration>,
    window: usize,
    /// When all that was sent should have left.
    clear_at: Instant,
}

impl Link {
    pub fn new(now: Instant) -> Link {
        Link {
            limit: None,
            unanswered: VecDeque::new(),
            overdue: 0,
            latest_was_overdue: false,
            delay: None,
            window: SMALLEST_WINDOW,
            clear_at: now,
        }
    }

    /// Whether batches should ask for a receipt: the first does, and the rest if it got one.
    pub fn gives_receipts(&self) -> bool {
        self.delay.is_some()
    }

    pub fn expects_receipt(&self, now: Instant) -> bool {
        self.unanswered.back().is_some_and(|newest| now < newest.sent + PATIENCE)
    }

    pub fn sent(&mut self, bytes: usize, with_receipt: bool, now: Instant) {
        if with_receipt {
            let under_way = self.under_way() + bytes;
            self.unanswered.push_back(Batch { sent: now, bytes, under_way });
        }
        // Spread over a round trip, a window does not queue behind itself.
        let takes = match self.delay {
            Some(delay) => delay.mul_f64(bytes as f64 / self.window as f64).min(delay),
            None => Duration::from_secs_f64(bytes as f64 / BLIND_RATE).min(LONGEST_BLIND_WAIT),
        };
        let limited = self.limit.map(|rate| Duration::from_secs_f64(bytes as f64 / rate));
        self.clear_at = self.clear_at.max(now) + takes.max(limited.unwrap_or_default());
    }

    pub fn receipt(&mut self, now: Instant) {
        self.latest_was_overdue = self.overdue > 0;
        if self.latest_was_overdue {
            self.overdue -= 1;
            return;
        }
        let Some(batch) = self.unanswered.pop_front() else { return };
        let trip = now.duration_since(batch.sent).max(Duration::from_micros(1));
        let delay = self.delay.map_or(trip, |delay| delay.min(trip));
        let goal = delay + TOLERATED_QUEUE;
        let window = match goal.checked_sub(trip) {
            None => scaled(batch.under_way, goal, trip),
            // A small batch that came back quickly is no evidence of a wide link.
            Some(_) if 2 * batch.under_way < self.window => self.window,
            Some(slack) => self.window + scaled(batch.bytes, slack, goal.min(4 * TOLERATED_QUEUE)),
        };
        self.window = window.clamp(SMALLEST_WINDOW, LARGEST_WINDOW);
        if self.delay.replace(delay).is_none() {
            self.clear_at = now;
        }
    }

    /// The bytes that may be sent now, or else when to ask again if no receipt comes first.
    pub fn allowance(&mut self, now: Instant) -> Result<usize, Instant> {
        if let Some(opens) = self.clear_at.checked_sub(BURST).filter(|&opens| now < opens) {
            return Err(opens);
        }
        let Some(delay) = self.delay else { return Ok(SMALL_BATCH) };
        match self.unanswered.back() {
            Some(newest) if now >= newest.sent + PATIENCE => {
                // A link that has answered since the last time was not stalled: it lost some.
                let are_lost = std::mem::take(&mut self.latest_was_overdue);
                self.overdue = if are_lost { 0 } else { self.overdue + self.unanswered.len() };
                self.unanswered.clear();
                self.window = SMALLEST_WINDOW;
            }
            Some(newest) if self.under_way() >= self.window => return Err(newest.sent + PATIENCE),
            _ => {}
        }
        let batch = scaled(self.window, BURST, delay + BURST).max(SMALL_BATCH);
        let limited =
            self.limit.map_or(batch, |rate| (rate * LIMITED_BATCH.as_secs_f64()) as usize + 1);
        Ok(batch.min(limited).min(self.window - self.under_way()))
    }

    fn under_way(&self) -> usize {
        self.unanswered.iter().map(|batch| batch.bytes).sum()
    }
}

fn scaled(bytes: usize, part: Duration, whole: Duration) -> usize {
    (bytes as f64 * part.div_duration_f64(whole)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends all that is allowed for ten seconds. Gives bytes a second and the longest queue in ms.
    fn saturate(bytes_per_ms: u64, delay_ms: u64, answers: bool) -> (u64, u64) {
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let mut link = Link::new(start);
        link.sent(4, true, start);
        let mut receipts = VecDeque::from([delay_ms]);
        let (mut total, mut queued, mut longest) = (0, 0_u64, 0);
        for ms in 0..10_000 {
            while receipts.pop_front_if(|due| answers && *due <= ms).is_some() {
                link.receipt(at(ms));
            }
            if let Ok(bytes) = link.allowance(at(ms)) {
                let bytes = bytes.clamp(60, 4000) as u64;
                link.sent(bytes as usize, link.gives_receipts(), at(ms));
                (total, queued) = (total + bytes, queued + bytes);
                receipts
                    .extend(link.gives_receipts().then(|| ms + queued / bytes_per_ms + delay_ms));
            }
            longest = longest.max(queued / bytes_per_ms);
            queued = queued.saturating_sub(bytes_per_ms);
        }
        (total / 10, longest)
    }

    #[test]
    fn a_narrow_link_is_filled_but_never_queued_up() {
        for (delay, answers) in [(0, true), (30, true), (100, true), (0, false)] {
            let (rate, queue) = saturate(8, delay, answers);
            assert!(rate > 5000 && queue < 70, "{delay} ms away: {rate} B/s, queue {queue} ms");
        }
    }

    #[test]
    fn a_wide_link_far_away_is_not_held_back() {
        assert!(saturate(1000, 100, true).0 > 300_000);
    }

    #[test]
    fn a_limit_holds_however_quick_the_receipts() {
        let start = Instant::now();
        let mut link = Link { limit: Some(5000.0), ..Link::new(start) };
        let mut total = 0;
        for now in (0..10_000).map(|ms| start + Duration::from_millis(ms)) {
            while let Ok(bytes) = link.allowance(now) {
                link.sent(bytes, true, now);
                link.receipt(now);
                total += bytes;
            }
        }
        assert!((49_000..51_000).contains(&total), "{total} bytes");
    }

    #[test]
    fn a_stalled_link_gets_next_to_nothing() {
        let start = Instant::now();
        let mut link = Link::new(start);
        link.sent(4, true, start);
        link.receipt(start);
        let mut total = 0;
        for now in (0..60_000).map(|ms| start + Duration::from_millis(ms)) {
            if let Ok(bytes) = link.allowance(now) {
                link.sent(bytes, true, now);
                total += bytes;
            }
        }
        assert!((1000..6500).contains(&total), "{total} bytes in a minute");
        let later = start + Duration::from_millis(59_999);
        link.receipt(later);
        assert!(link.allowance(later).is_err(), "the oldest receipt paid for the newest batch");
    }
}
