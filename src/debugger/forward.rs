//! Running forwards: for a time, by frames, by words, or until something happens.

use std::ops::ControlFlow;

use super::sentry::{Sentry, Sightings};
use super::{
    BreakpointId, Event, Expr, Fault, FaultKind, Hit, Input, LONGEST_SESSION, Pace, Progress,
    Session,
};
use super::{KEY_UP, Stride, WordEntry, Words, World};
use crate::machine::clock::FRAME;
use crate::machine::{Keys, Signals};
use crate::z80::TStates;

/// Frames after which waiting gives up: ten minutes.
pub const WAIT_LIMIT: u32 = 30_000;
pub(super) const FRAMES_PER_REPORT: u64 = 64;
const STEPS_PER_REPORT: u64 = 16;
/// `frame` moves on after this long, even if the interrupt's handler never returns.
pub(super) const LONGEST_FRAME: TStates = TStates(8 * FRAME.0);

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// It did all that was asked.
    Arrived,
    Breakpoint(Hit),
    Crash,
    Prompt,
    Limit,
    /// Going back reached power-on.
    Start,
    Cancelled,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub stop: Stop,
    /// The instruction boundary that it set out from.
    pub from: TStates,
    /// Breakpoints that were hit without stopping, and how often.
    pub passed: Vec<(BreakpointId, u64)>,
    /// The last thing that went wrong on the way forward, unless a breakpoint has stopped for it.
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy)]
pub(super) struct Course {
    pub doing: &'static str,
    /// Frames to run at most, not counting those spent typing.
    pub patience: u64,
    pub until: TStates,
    pub words: Words,
    pub stops_at_breakpoints: bool,
    /// It goes to an event, not to an instant, so the present moves on to the instruction boundary.
    pub ends_on_boundary: bool,
}

impl Course {
    fn waiting(frames: u64) -> Course {
        Course {
            doing: "running",
            patience: frames,
            until: TStates::NEVER,
            words: Words::None,
            stops_at_breakpoints: true,
            ends_on_boundary: false,
        }
    }

    pub fn straight_to(until: TStates) -> Course {
        Course { until, stops_at_breakpoints: false, ..Course::waiting(u64::MAX) }
    }
}

/// What a run is asked about: an event, or the end of a whole frame since it began or typing ended.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub event: Event,
    pub on_the_frame: bool,
}

impl Session {
    /// Runs to `until`, stopping at breakpoints.
    pub fn run_until(&mut self, until: TStates, pace: &mut dyn Pace) -> Outcome {
        self.travel(
            Course { stops_at_breakpoints: true, ..Course::straight_to(until) },
            pace,
            |_, _| None,
        )
    }

    /// Runs until all that is queued has been typed.
    pub fn finish_typing(&mut self, stops_at_breakpoints: bool, pace: &mut dyn Pace) -> Outcome {
        let course = Course { doing: "typing", stops_at_breakpoints, ..Course::waiting(u64::MAX) };
        self.travel(course, pace, |world, _| (!world.is_typing()).then_some(Stop::Arrived))
    }

    /// Runs until the ROM awaits input and none is queued.
    pub fn wait(&mut self, frames: u64, pace: &mut dyn Pace) -> Outcome {
        self.wait_or(frames, pace, |_| false)
    }

    /// Runs until `condition`, which is tested once a frame, holds.
    pub fn run_until_true(
        &mut self,
        condition: &Expr,
        frames: u64,
        pace: &mut dyn Pace,
    ) -> Outcome {
        let dictionary = self.dictionary();
        let condition = condition.bind(&dictionary);
        self.travel(Course::waiting(frames), pace, |world, moment| {
            let holds =
                moment.on_the_frame && condition.eval(world, &dictionary).is_ok_and(|it| it != 0);
            holds.then_some(Stop::Arrived)
        })
    }

    /// Makes a move `count` times, or until one ends in a way that `carry_on` does not expect.
    pub fn repeat(
        &mut self,
        count: u64,
        pace: &mut dyn Pace,
        once: impl Fn(&mut Session, &mut dyn Pace) -> Outcome,
        carry_on: fn(&Stop) -> bool,
    ) -> Outcome {
        let from = self.world().machine().now();
        let mut stop = Stop::Arrived;
        for done in 1..=count {
            stop = once(self, pace).stop;
            let progress = Progress {
                doing: "stepping",
                fraction: Some(done as f64 / count as f64),
                world: self.world(),
            };
            if !carry_on(&stop) {
                break;
            } else if done.is_multiple_of(STEPS_PER_REPORT) && pace.progress(&progress).is_break() {
                return self.outcome(Stop::Cancelled, from);
            }
        }
        self.outcome(stop, from)
    }

    /// As [`Self::wait`], but arrives as soon as `is_done`, which is asked once a frame.
    pub fn wait_or(
        &mut self,
        frames: u64,
        pace: &mut dyn Pace,
        mut is_done: impl FnMut(&World) -> bool,
    ) -> Outcome {
        self.travel(Course::waiting(frames), pace, |world, moment| match moment.on_the_frame {
            true if world.is_idle() => Some(Stop::Prompt),
            true if world.hopeless_load().is_some() && !world.is_typing() => Some(Stop::Limit),
            true if is_done(world) => Some(Stop::Arrived),
            _ => None,
        })
    }

    /// As [`Self::wait`], but a prompt is not idle while recorded input lies ahead.
    pub fn resume(&mut self, frames: u64, pace: &mut dyn Pace) -> Outcome {
        let inputs = self.inputs().len();
        self.travel(Course::waiting(frames), pace, |world, moment| {
            (moment.on_the_frame && world.state.applied == inputs && world.is_idle())
                .then_some(Stop::Prompt)
        })
    }

    /// Runs until the interrupt's handler has returned `count` times.
    pub fn frames(&mut self, count: u64, pace: &mut dyn Pace) -> Outcome {
        let (mut left, mut last) = (count, self.now());
        let course = Course { ends_on_boundary: true, ..Course::straight_to(TStates::NEVER) };
        self.travel(course, pace, |world, moment| {
            if moment.event.signals.contains(Signals::FRAME_DONE)
                || world.now() >= last + LONGEST_FRAME
            {
                (left, last) = (left.saturating_sub(1), world.now());
            }
            (left == 0).then_some(Stop::Arrived)
        })
    }

    /// Holds `keys` for `frames`, and runs on for as long as the ROM needs between two keys.
    pub fn press(&mut self, keys: Keys, frames: u64, pace: &mut dyn Pace) -> Outcome {
        self.input(Input::Press(keys, frames));
        self.travel(Course::straight_to(self.now() + FRAME * frames + KEY_UP), pace, |_, _| None)
    }

    pub fn step(&mut self, stride: Stride, pace: &mut dyn Pace) -> Outcome {
        let start = self.world().machine().now();
        if stride == Stride::Instruction {
            let course = Course {
                until: start + TStates(1),
                ends_on_boundary: true,
                ..Course::waiting(u64::MAX)
            };
            return self.travel(course, pace, |_, _| None);
        }
        // Out of a word that has only just been entered is over it.
        let is_inside = |entry: WordEntry| {
            self.dictionary().referent(entry.word).is_some_and(|it| self.counts_as_inside(it))
        };
        let stride = match stride {
            Stride::Out if WordEntry::present(self.world()).is_some_and(is_inside) => Stride::Over,
            _ => stride,
        };
        let last_input = self.timeline.last_input();
        let mut passing = WordEntry::present(self.world())
            .filter(|_| matches!(stride, Stride::Over | Stride::Out));
        let course = Course {
            words: Words::All,
            ends_on_boundary: true,
            ..Course::waiting(WAIT_LIMIT.into())
        };
        self.travel(course, pace, |world, moment| {
            let Some(entry) = WordEntry::at(world, moment.event) else {
                let is_idle = world.now() > start.max(last_input)
                    && world.is_idle()
                    && world.machine().keys().is_empty();
                return (moment.on_the_frame && is_idle).then_some(Stop::Prompt);
            };
            if !entry.is_users() && stride != Stride::IntoRom
                || passing.is_some_and(|it| it.encloses(world))
            {
                return None;
            }
            let has_left =
                passing.replace(entry).is_some_and(WordEntry::is_exit) || entry.is_typed();
            (stride != Stride::Out || has_left).then_some(Stop::Arrived)
        })
    }

    /// The one forward loop. `arrived` is first asked before anything runs.
    pub(super) fn travel(
        &mut self,
        course: Course,
        pace: &mut dyn Pace,
        mut arrived: impl FnMut(&World, Moment) -> Option<Stop>,
    ) -> Outcome {
        let (origin, from) = (self.now(), self.world().machine().now());
        let until = course.until.min(LONGEST_SESSION);
        let mut sentry =
            self.sentry.take().unwrap_or_else(|| Sentry::new(self.orders(), self.world()));
        sentry.also_stop_for(course.words);
        let (mut found, mut frame_end, mut frames, mut waited) =
            (Sightings::default(), origin + FRAME, 0u64, 0);
        let mut moment = Moment { event: Event::default(), on_the_frame: true };
        let stop = loop {
            if let Some(stop) = arrived(self.world(), moment) {
                break stop;
            } else if self.now() >= until || waited >= course.patience {
                break if self.now() >= course.until { Stop::Arrived } else { Stop::Limit };
            }
            let event = self.timeline.advance(frame_end.min(until), &mut sentry.lookout);
            if let Some(stop) =
                self.observe(&mut sentry, event, &mut found).filter(|_| course.stops_at_breakpoints)
            {
                break stop;
            }
            moment = Moment { event, on_the_frame: self.now() >= frame_end || event.typing_ended };
            if moment.on_the_frame {
                (frame_end, frames) = (self.now() + FRAME, frames + 1);
                waited += u64::from(!self.world().is_typing() && !event.typing_ended);
                if frames.is_multiple_of(FRAMES_PER_REPORT)
                    && self.report(course, origin, pace).is_break()
                {
                    break Stop::Cancelled;
                }
            }
        };
        if course.ends_on_boundary || matches!(stop, Stop::Breakpoint(_) | Stop::Crash) {
            self.timeline.advance(self.world().machine().now(), &mut sentry.lookout);
        }
        self.sentry = Some(sentry);
        self.close_tallies();
        self.outcome(stop, from)
    }

    /// Records what `event` means to breakpoints and watches, and says if it is a reason to stop.
    fn observe(
        &mut self,
        sentry: &mut Sentry,
        event: Event,
        found: &mut Sightings,
    ) -> Option<Stop> {
        let world = &self.timeline.world;
        let at = world.machine().now();
        sentry.examine(self.orders(), world, event, found);
        for &(index, _) in &found.hits {
            self.breakpoints[index].hits.record(at, || sentry.logged_values(index, world));
        }
        for &(index, change) in &found.changes {
            self.watches[index].changes.record(at, || change);
        }
        let crashed =
            || event.faulted && world.fault().is_some_and(|it| it.kind == FaultKind::Crash);
        found
            .stop(&self.breakpoints, at)
            .map(Stop::Breakpoint)
            .or_else(|| crashed().then_some(Stop::Crash))
    }

    fn report(&self, course: Course, origin: TStates, pace: &mut dyn Pace) -> ControlFlow<()> {
        let world = self.world();
        let (doing, fraction) = match world.loading() {
            _ if course.until != TStates::NEVER => (
                course.doing,
                Some((self.now() - origin).0 as f64 / (course.until - origin).0 as f64),
            ),
            Some((file, typed)) => {
                ("loading", Some(typed as f64 / file.source.lines.len().max(1) as f64))
            }
            None => (course.doing, None),
        };
        pace.progress(&Progress { doing, fraction, world })
    }

    pub(super) fn outcome(&self, stop: Stop, from: TStates) -> Outcome {
        let now = self.world().machine().now();
        let stopped_by = if let Stop::Breakpoint(hit) = &stop { Some(hit.id) } else { None };
        let passed = self.breakpoints.iter().filter(|it| Some(it.id) != stopped_by);
        let passed =
            passed.map(|it| (it.id, it.hits.count_at(now).abs_diff(it.hits.count_at(from))));
        let is_news =
            |fault: &&Fault| fault.at > from && !(fault.at == now && stopped_by.is_some());
        let fault = self.world().fault().filter(is_news).cloned();
        Outcome { stop, from, passed: passed.filter(|it| it.1 > 0).collect(), fault }
    }
}
