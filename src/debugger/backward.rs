//! Going to any instant, and finding the last one at which something was so.

use super::forward::{Course, FRAMES_PER_REPORT, LONGEST_FRAME};
use super::sentry::{Orders, Sentry, Sightings};
use super::{
    Event, Lookout, Outcome, Pace, Progress, Session, Stop, Stride, WordEntry, Words, World,
};
use crate::machine::Signals;
use crate::machine::clock::FRAME;
use crate::z80::TStates;

/// A search looks this far back first, and twice as far each time it finds nothing.
const FIRST_WINDOW: TStates = TStates(2 * FRAME.0);
const WIDEST_WINDOW: TStates = TStates(4096 * FRAME.0);
/// Longer than any instruction with all its waits.
const LONGEST_INSTRUCTION: TStates = TStates(1024);

/// Looks through replays of the past. A fresh one is made for each window.
trait Seeker {
    type Found;
    fn lookout(&mut self) -> &mut Lookout;
    fn examine(&mut self, world: &World, event: Event) -> Option<Self::Found>;
}

/// A search by a plain test of each event.
struct Matching<F>(Lookout, F);

impl<T, F: Fn(&World, Event) -> Option<T>> Seeker for Matching<F> {
    type Found = T;

    fn lookout(&mut self) -> &mut Lookout {
        &mut self.0
    }

    fn examine(&mut self, world: &World, event: Event) -> Option<T> {
        (self.1)(world, event)
    }
}

struct BreakpointHits<'a>(&'a Session, Sentry, Sightings);

impl Seeker for BreakpointHits<'_> {
    type Found = Stop;

    fn lookout(&mut self) -> &mut Lookout {
        &mut self.1.lookout
    }

    fn examine(&mut self, world: &World, event: Event) -> Option<Stop> {
        let BreakpointHits(session, sentry, found) = self;
        sentry.examine(Orders { watches: &[], ..session.orders() }, world, event, found);
        found.stop(&session.breakpoints, world.machine().now()).map(Stop::Breakpoint)
    }
}

/// An instant and what was there, or why the search ended without one.
type Search<T> = Result<(TStates, T), Stop>;

impl Session {
    /// Breakpoints are counted on the way, but do not stop it.
    pub fn goto(&mut self, at: TStates, pace: &mut dyn Pace) -> Outcome {
        let from = self.world().machine().now();
        let counted = self.rewind_tallies_to(at);
        if !(self.timeline.checkpoints.time_before(counted)..=at).contains(&self.now()) {
            self.timeline.leap_towards(counted);
            self.sentry = None;
        }
        let course = Course { doing: "replaying", ..Course::straight_to(at) };
        let stop = self.travel(course, pace, |_, _| None).stop;
        Outcome { fault: None, ..self.outcome(stop, from) }
    }

    /// As [`Self::goto`], and what was done at that very instant has been done.
    pub fn goto_after_inputs(&mut self, at: TStates, pace: &mut dyn Pace) -> Outcome {
        let outcome = self.goto(at, pace);
        self.timeline.take_inputs(usize::MAX);
        self.sentry = None;
        outcome
    }

    /// To a return of the interrupt's handler, with FRAMES `count` less than it is now.
    pub fn back_frames(&mut self, count: u64, pace: &mut dyn Pace) -> Outcome {
        let (frames, recent) = (self.world().forth().frames(), self.now() - FRAME);
        let is_frame_end = |world: &World, event: Event| {
            let is_this_one = world.machine().now() > recent
                && world.forth().frames() == frames
                && world.machine().registers.iff1;
            (event.signals.contains(Signals::FRAME_DONE) && !is_this_one).then_some(())
        };
        let now = self.world().machine().now();
        let found = self.find_nth(now, count, pace, |_| Matching(Lookout::default(), is_frame_end));
        let furthest = now - LONGEST_FRAME * count;
        self.land(found.map(|(at, ())| (at.max(furthest), Stop::Arrived)), pace)
    }

    pub fn back_to_breakpoint(&mut self, pace: &mut dyn Pace) -> Outcome {
        let seeker = |world: &World| {
            BreakpointHits(
                self,
                Sentry::new(Orders { watches: &[], ..self.orders() }, world),
                Sightings::default(),
            )
        };
        let stops = self.breakpoints.iter().any(|it| it.log.is_empty());
        let found = if stops {
            self.find_nth(self.world().machine().now(), 1, pace, seeker)
        } else {
            Err(Stop::Start)
        };
        self.land(found, pace)
    }

    pub fn step_back(&mut self, stride: Stride, pace: &mut dyn Pace) -> Outcome {
        let now = self.world().machine().now();
        let found = match stride {
            Stride::Instruction => self.previous_boundary(),
            Stride::Into => {
                self.find_entry(now, Words::All, pace, WordEntry::is_users).map(|it| it.0)
            }
            Stride::IntoRom => self.find_entry(now, Words::All, pace, |_| true).map(|it| it.0),
            Stride::Over => self.previous_sibling(pace),
            Stride::Out => self.enclosing_entry(pace),
        };
        self.land(found.map(|at| (at, Stop::Arrived)), pace)
    }

    fn previous_boundary(&self) -> Result<TStates, Stop> {
        let now = self.world().machine().now();
        let (mut replay, mut lookout) =
            (self.replay(now - LONGEST_INSTRUCTION), Lookout::default());
        let mut previous = Err(Stop::Start);
        while replay.world.machine().now() < now {
            let boundary = replay.world.machine().now();
            previous = Ok(boundary);
            replay.run_to(boundary + TStates(1), &mut lookout);
        }
        previous
    }

    /// The previous word, or if that returned from a thread, the word whose thread it was.
    fn previous_sibling(&self, pace: &mut dyn Pace) -> Result<TStates, Stop> {
        let (at, last) =
            self.find_entry(self.world().machine().now(), Words::All, pace, WordEntry::is_users)?;
        if !last.is_exit() {
            return Ok(at);
        }
        Ok(self
            .find_entry(at, Words::InRam, pace, |entry| {
                !entry.word.is_in_rom() && entry.slot.as_limit() > last.slot.as_limit()
            })?
            .0)
    }

    fn enclosing_entry(&self, pace: &mut dyn Pace) -> Result<TStates, Stop> {
        let (world, dictionary) = (self.world(), self.dictionary());
        let calls = world.forth().call_chain(&dictionary);
        let Some(enclosing) = calls.iter().rev().find(|call| call.cell.is_some()) else {
            return self.previous_sibling(pace);
        };
        let last_entry = |pace: &mut dyn Pace, is_it: &dyn Fn(WordEntry) -> bool| {
            let seeker = |_: &World| {
                let mut lookout = Lookout::default();
                lookout.probes.hook(enclosing.word.0);
                Matching(lookout, |world: &World, event| {
                    WordEntry::at(world, event).filter(|&it| it.word == enclosing.word && is_it(it))
                })
            };
            self.find_nth(world.machine().now(), 1, pace, seeker).map(|(at, _)| at)
        };
        match last_entry(pace, &|entry| entry.encloses(world)) {
            // The word has moved its own return address.
            Err(Stop::Start) => last_entry(pace, &|_| true),
            found => found,
        }
    }

    fn find_entry(
        &self,
        before: TStates,
        words: Words,
        pace: &mut dyn Pace,
        wanted: impl Fn(WordEntry) -> bool,
    ) -> Search<WordEntry> {
        let test = |world: &World, event| WordEntry::at(world, event).filter(|&it| wanted(it));
        self.find_nth(before, 1, pace, |_| Matching(Lookout { words, ..Lookout::default() }, test))
    }

    /// The `nth` latest thing found before `before`, counting from 1.
    fn find_nth<S: Seeker>(
        &self,
        before: TStates,
        nth: u64,
        pace: &mut dyn Pace,
        seeker: impl Fn(&World) -> S,
    ) -> Search<S::Found> {
        let (mut end, mut width, mut wanted) = (before, FIRST_WINDOW, nth.max(1) as usize);
        while end > TStates(0) {
            let start = end - width;
            // A run-up, because a seeker may need to see the first half of what it looks for.
            let mut replay = self.replay(start - FRAME);
            let (mut seeker, mut found) =
                (seeker(&replay.world), std::collections::VecDeque::new());
            let mut report_at = replay.world.now() + FRAME * FRAMES_PER_REPORT;
            while let Some(event) = replay.next(end, seeker.lookout()) {
                let (world, at) = (&replay.world, replay.world.machine().now());
                if let Some(thing) =
                    seeker.examine(world, event).filter(|_| (start..end).contains(&at))
                {
                    found.push_back((at, thing));
                    if found.len() > wanted {
                        found.pop_front();
                    }
                }
                if at >= report_at {
                    report_at = at + FRAME * FRAMES_PER_REPORT;
                    let fraction = Some(1.0 - end.0 as f64 / before.0 as f64);
                    if pace
                        .progress(&Progress {
                            doing: "searching back",
                            fraction,
                            world: self.world(),
                        })
                        .is_break()
                    {
                        return Err(Stop::Cancelled);
                    }
                }
            }
            wanted -= found.len();
            if let Some(earliest) = found.pop_front().filter(|_| wanted == 0) {
                return Ok(earliest);
            }
            (end, width) = (start, (width * 2).min(WIDEST_WINDOW));
        }
        Err(Stop::Start)
    }

    fn land(&mut self, found: Search<Stop>, pace: &mut dyn Pace) -> Outcome {
        let from = self.world().machine().now();
        let (at, stop) = match found {
            Ok(found) => found,
            Err(Stop::Start) => (TStates(0), Stop::Start),
            Err(stop) => (self.now(), stop),
        };
        // A hit from before its breakpoint was set counts as that breakpoint's first.
        self.rewind_tallies_to(at - TStates(1));
        let stop = if self.goto(at, pace).stop == Stop::Cancelled { Stop::Cancelled } else { stop };
        Outcome { fault: None, ..self.outcome(stop, from) }
    }
}
