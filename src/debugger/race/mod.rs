//! Every outcome of pressing a key at any instant of a window.
//!
//! The machine sees a key only when it reads that key's half-row. So a press can be delayed with no
//! effect at all until its start, or its end, reaches the next such read. One trial therefore
//! settles a whole interval of instants, and says where the next interval begins.

mod junctions;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::Duration;

use junctions::Junctions;
use serde::Serialize;

use super::{Expr, Input, Lookout, Outcome, Pace, Progress, Replay, Session, Stamped, World};
use crate::forth::{Dictionary, entry};
use crate::machine::clock::FRAME;
use crate::machine::{Instruction, Keys, Signals};
use crate::z80::TStates;

/// Pieces of the window for each thread. Early trials are the longest, so they are dealt out in turn.
const PIECES_PER_THREAD: u64 = 4;
const REPORT_EVERY: Duration = Duration::from_millis(10);

#[derive(Clone, Debug, PartialEq)]
pub struct RacePlan {
    pub keys: Keys,
    pub over: TStates,
    /// A whole number of frames.
    pub hold: TStates,
    pub settle: TStates,
    /// What makes two outcomes differ. With none, it is the screen.
    pub by: Vec<Expr>,
}

/// Why a key changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lost {
    /// The program read it.
    Discarded,
    /// The program never read it.
    Missed,
}

impl std::fmt::Display for Lost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(if *self == Lost::Discarded { "discarded" } else { "missed" })
    }
}

/// Instants at which a press has one and the same outcome.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    /// The first instant and the last.
    pub from: TStates,
    pub to: TStates,
    /// After a press at `from`.
    pub screen: Vec<u8>,
    /// Of the plan's `by` expressions; one that could not be worked out is `None`.
    pub values: Vec<Option<i64>>,
    pub lost: Option<Lost>,
    /// When a press at `from` is first read.
    pub decided: TStates,
}

impl Band {
    pub fn width(&self) -> TStates {
        self.to - self.from + TStates(1)
    }

    fn looks_like(&self, other: &Band) -> bool {
        if self.values.is_empty() {
            self.screen == other.screen
        } else {
            self.values == other.values
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Race {
    pub plan: RacePlan,
    pub start: TStates,
    pub bands: Vec<Band>,
    pub trials: u64,
    /// The inputs that led up to `start`.
    history: Vec<Stamped>,
}

struct Contest<'a> {
    plan: &'a RacePlan,
    dictionary: Dictionary,
    by: Vec<Expr>,
    judged_at: TStates,
    /// Instants settled so far, and the trials that it took.
    settled: AtomicU64,
    trials: AtomicU64,
    cancelled: AtomicBool,
}

/// What one thread keeps from trial to trial.
struct Track<'a> {
    /// It has no key pressed, and moves up to each instant so that trials share their past.
    base: Replay<'a>,
    plain: Lookout,
    /// Reports reads of the key's half-rows.
    reading: Lookout,
    junctions: Junctions,
}

impl Track<'_> {
    fn starting_at(present: &World, keys: Keys) -> Self {
        let (plain, mut reading, junctions): (_, Lookout, _) = Default::default();
        reading.probes.report_key_reads(keys);
        Track { base: fork(present, &[]), plain, reading, junctions }
    }
}

impl Session {
    pub fn last_race(&self) -> Option<&Race> {
        self.race.as_ref()
    }

    /// `None` if it was cancelled. Recorded input that lies ahead plays no part.
    pub fn race(&mut self, plan: RacePlan, pace: &mut dyn Pace) -> Option<&Race> {
        let (start, dictionary) = (self.now(), self.dictionary());
        let contest = Contest {
            by: plan.by.iter().map(|it| it.bind(&dictionary)).collect(),
            judged_at: start + plan.over + plan.hold + plan.settle,
            plan: &plan,
            dictionary,
            settled: 0.into(),
            trials: 0.into(),
            cancelled: false.into(),
        };
        let (bands, trials) = (contest.run(self.world(), pace)?, contest.trials.into_inner());
        Some(self.race.insert(Race {
            plan,
            start,
            bands,
            trials,
            history: self.past_inputs().to_vec(),
        }))
    }

    /// Goes into the future of a press at the start of a band, to where the key is read.
    pub fn enter_band(&mut self, index: usize, pace: &mut dyn Pace) -> Option<Outcome> {
        let race = self.race.as_ref()?;
        let band = race.bands.get(index)?;
        let (inputs, decided) =
            ([&race.history[..], &race.plan.press_at(band.from)].concat(), band.decided);
        self.adopt(inputs, true);
        Some(self.goto_after_inputs(decided, pace))
    }
}

impl RacePlan {
    fn press_at(&self, at: TStates) -> [Stamped; 1] {
        [Stamped { at, input: Input::Press(self.keys, self.hold.0 / FRAME.0) }]
    }
}

/// A world that follows `inputs` alone from here on.
fn fork<'a>(world: &World, inputs: &'a [Stamped]) -> Replay<'a> {
    let mut replay = Replay { world: world.clone(), inputs };
    replay.world.state.applied = 0;
    replay
}

impl Contest<'_> {
    fn run(&self, present: &World, pace: &mut dyn Pace) -> Option<Vec<Band>> {
        let mut untouched = fork(present, &[]);
        untouched.run_to(self.judged_at, &mut Lookout::default());
        let untouched = &self.judge(&untouched.world, present.now());

        let threads = std::thread::available_parallelism().map_or(1, |it| it.get() as u64);
        let pieces = threads * PIECES_PER_THREAD;
        let edge = |piece: u64| present.now() + TStates(self.plan.over.0 * piece / pieces);
        let (next_piece, (sender, finished)) = (&AtomicU64::new(0), mpsc::channel());
        let mut trials = Vec::new();
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads as usize) {
                scope.spawn(move || {
                    let mut track = Track::starting_at(present, self.plan.keys);
                    let dealt = std::iter::repeat_with(|| next_piece.fetch_add(1, Relaxed));
                    dealt.take_while(|&piece| piece < pieces).try_for_each(|piece| {
                        sender.send(self.sweep(&mut track, edge(piece)..edge(piece + 1), untouched))
                    })
                });
            }
            loop {
                match finished.recv_timeout(REPORT_EVERY) {
                    Ok(bands) => trials.extend(bands),
                    Err(mpsc::RecvTimeoutError::Disconnected) => break,
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                }
                let fraction = Some(self.settled.load(Relaxed) as f64 / self.plan.over.0 as f64);
                let verdict =
                    pace.progress(&Progress { doing: "racing", fraction, world: present });
                self.cancelled.fetch_or(verdict.is_break(), Relaxed);
            }
        });
        trials.sort_by_key(|band| band.from);
        let bands = trials.into_iter().fold(Vec::new(), joined);
        Some(bands).filter(|_| !self.cancelled.load(Relaxed))
    }

    fn sweep(&self, track: &mut Track, instants: Range<TStates>, untouched: &Band) -> Vec<Band> {
        let (mut bands, mut at) = (Vec::new(), instants.start);
        while at < instants.end && !self.cancelled.load(Relaxed) {
            track.base.run_to(at, &mut track.plain);
            let mut band = self.trial(track, untouched);
            band.to = band.to.min(instants.end - TStates(1));
            at = band.to + TStates(1);
            self.settled.fetch_add(band.width().0, Relaxed);
            self.trials.fetch_add(1, Relaxed);
            bands = joined(bands, band);
        }
        bands
    }

    /// Presses the key where the track's base is, and works out how much later would have done the same.
    fn trial(&self, track: &mut Track, untouched: &Band) -> Band {
        let Track { base: Replay { world: base, .. }, plain, reading, junctions } = track;
        let (from, press) = (base.now(), self.plan.press_at(base.now()));
        let mut trial = fork(base, &press);
        let (mut first_read, mut first_by_program, mut first_after_release) = (None, None, None);
        while first_after_release.is_none()
            && let Some(event) = trial.next(self.judged_at, reading)
        {
            let read = reading.probes.culprit();
            if !event.signals.contains(Signals::KEY_READ) || !self.can_matter(read) {
                continue;
            }
            first_read.get_or_insert(read.began);
            if read.began >= from + self.plan.hold {
                first_after_release = Some(read.began);
            } else if trial.world.machine().service().is_none() && !is_break_check(read) {
                first_by_program = Some(read.began);
                trial.run_to(from + self.plan.hold, plain);
            }
        }
        let ending = junctions.finish(trial, self.judged_at, plain, |it| self.judge(it, from));
        let mut band = Band { from, ..Band::clone(&ending) };
        let bounds = [first_read, first_after_release.map(|at| at - self.plan.hold)];
        band.to = bounds.into_iter().flatten().min().unwrap_or(TStates::NEVER);
        band.decided = first_by_program
            .or(first_read.filter(|&at| at < from + self.plan.hold))
            .unwrap_or(from);
        band.lost = band
            .looks_like(untouched)
            .then_some(first_by_program.map_or(Lost::Missed, |_| Lost::Discarded));
        band
    }

    /// The ROM looks for BREAK after nearly every word, and ignores the other keys in those rows.
    fn can_matter(&self, read: Instruction) -> bool {
        !is_break_check(read) || self.plan.keys - Keys::BREAK != self.plan.keys
    }

    fn judge(&self, world: &World, from: TStates) -> Band {
        let values = self.by.iter().map(|it| it.eval(world, &self.dictionary).ok()).collect();
        Band {
            from,
            to: from,
            screen: world.machine().memory().screen().to_vec(),
            values,
            lost: None,
            decided: from,
        }
    }
}

fn is_break_check(read: Instruction) -> bool {
    entry::SLOW_CHECKS.contains(&read.pc)
}

fn joined(mut bands: Vec<Band>, next: Band) -> Vec<Band> {
    match bands.last_mut() {
        Some(last) if last.looks_like(&next) && last.lost == next.lost => last.to = next.to,
        _ => bands.push(next),
    }
    bands
}
