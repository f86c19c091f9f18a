//! The session: its state, what can be asked of it, and the inputs and settings that change it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sentry::{Orders, Sentry};
use super::tally::Span;
use super::timeline::Timeline;
use super::{
    Branch, Breakpoint, BreakpointId, Expr, Format, Input, Note, Outcome, Pace, Race, Replay,
};
use super::{SourceFile, SourceLine, Stamped, Tally, Target, Typing, Unattended, Watch, World};
use crate::forth::Dictionary;
use crate::machine::{Keys, Machine, Ram, clock};
use crate::rom::Rom;
use crate::z80::TStates;

/// A month of Ace time. Nothing runs past it.
pub const LONGEST_SESSION: TStates = TStates(31 * 24 * 3600 * clock::CLOCK_HZ);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    /// At power-on. A reset or a snapshot can change it.
    pub ram: Ram,
    pub wait_states: bool,
}

impl Default for Config {
    fn default() -> Self {
        Config { ram: Ram::default(), wait_states: true }
    }
}

pub struct Session {
    pub(super) rom: Rom,
    pub(super) config: Config,
    pub(super) timeline: Timeline,
    pub(super) breakpoints: Vec<Breakpoint>,
    pub(super) watches: Vec<Watch>,
    pub(super) last_id: BreakpointId,
    pub(super) race: Option<Race>,
    /// When a word's breakpoint was deleted, if the machine stood at it.
    pub(super) stopped_on_entry: Option<TStates>,
    /// Kept from one run to the next, as long as nothing else has happened in between.
    pub(super) sentry: Option<Sentry>,
}

impl Session {
    /// An Ace that has been switched on and has reached its prompt.
    pub fn new(rom: Rom, config: Config) -> Session {
        let mut session = Session::at_power_on(rom, config);
        session.finish_typing(false, &mut Unattended);
        session
    }

    pub(super) fn at_power_on(rom: Rom, config: Config) -> Session {
        let timeline = Timeline::new(Machine::new(rom.firmware(), config.ram, config.wait_states));
        let (breakpoints, watches, race, stopped_on_entry, sentry) = Default::default();
        Session {
            rom,
            config,
            timeline,
            breakpoints,
            watches,
            last_id: BreakpointId(0),
            race,
            stopped_on_entry,
            sentry,
        }
    }

    pub fn rom(&self) -> &Rom {
        &self.rom
    }

    pub fn config(&self) -> Config {
        self.config
    }

    pub fn world(&self) -> &World {
        &self.timeline.world
    }

    pub fn now(&self) -> TStates {
        self.world().now()
    }

    /// This walks the whole dictionary, so keep the answer while the machine stands still.
    pub fn dictionary(&self) -> Dictionary {
        self.world().forth().dictionary()
    }

    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.breakpoints
    }

    pub fn breakpoint(&self, id: BreakpointId) -> Option<&Breakpoint> {
        self.breakpoints.iter().find(|it| it.id == id)
    }

    /// Since the last reset.
    pub fn hit_count(&self, breakpoint: &Breakpoint) -> u64 {
        let reset = self.past_inputs().iter().rfind(|it| matches!(it.input, Input::Reset(_)));
        let earlier = reset.map_or(0, |it| breakpoint.hits.count_at(it.at));
        breakpoint.hits.count_at(self.world().machine().now()) - earlier
    }

    /// Whether a breakpoint that stops was hit at this very instruction.
    pub fn is_at_breakpoint(&self) -> bool {
        self.breakpoints.iter().any(|it| it.stopped_at(self.world().machine().now()))
    }

    pub(super) fn orders(&self) -> Orders<'_> {
        Orders { breakpoints: &self.breakpoints, watches: &self.watches, journal: self.journal() }
    }

    pub fn watches(&self) -> &[Watch] {
        &self.watches
    }

    /// Every input of this history, those of its future included.
    pub fn inputs(&self) -> &[Stamped] {
        &self.timeline.inputs
    }

    pub fn past_inputs(&self) -> &[Stamped] {
        &self.inputs()[..self.world().state.applied]
    }

    /// Every note of this history, those of its future included.
    pub fn journal(&self) -> &[(TStates, Note)] {
        self.timeline.journal()
    }

    pub fn past_notes(&self) -> &[(TStates, Note)] {
        &self.journal()[..self.world().state.noted]
    }

    /// The latest instant of this history. The present is earlier after going back.
    pub fn end(&self) -> TStates {
        self.timeline.end.max(self.timeline.last_input())
    }

    /// Changes whenever history is replaced, so that anything worked out from it is out of date.
    pub fn revision(&self) -> u64 {
        self.timeline.revision
    }

    pub fn branches(&self) -> &[Branch] {
        &self.timeline.branches
    }

    /// Bytes that the checkpoints take.
    pub fn history_size(&self) -> usize {
        self.timeline.checkpoints.footprint()
    }

    /// The source files loaded since the last reset, in order.
    pub fn sources(&self) -> Vec<&Arc<SourceFile>> {
        let since_reset = self
            .past_inputs()
            .rsplit(|it| matches!(it.input, Input::Reset(_) | Input::Restore(..)))
            .next();
        let files = since_reset.unwrap_or_default().iter().filter_map(|it| match &it.input {
            Input::Type(Typing::Source(file)) => Some(file),
            _ => None,
        });
        files.collect()
    }

    /// Whether the file that `place` names is among those.
    pub fn has_loaded(&self, place: &SourceLine) -> bool {
        self.sources().iter().any(|file| place.names(file.origin.path()))
    }

    /// A private copy of the world at `at`, to run forward and look at.
    pub fn replay(&self, at: TStates) -> Replay<'_> {
        self.timeline.replay(at)
    }

    /// The names of the words that were running when the stacks were closest. This replays, so keep
    /// the answer until the gauge or the revision changes.
    pub fn chain_at_lowest(&self) -> Vec<String> {
        let world = self.replay(self.world().gauge().lowest.at).world;
        world.forth().names_in_chain(&world.forth().dictionary())
    }

    /// Makes `input` happen now. In the past, that starts a new future.
    pub fn input(&mut self, input: Input) {
        if input != Input::Mark {
            self.forget_tallies_after(self.world().machine().now());
        }
        if !input.is_keys() {
            self.sentry = None;
        }
        self.timeline.add(input);
    }

    /// Says that `keys` have really been down since `since`: their taps from then on are
    /// taken back, and the present is replayed without them.
    pub fn hold_since(&mut self, keys: Keys, since: TStates) {
        let kept = self.inputs().partition_point(|it| it.at < since);
        let by_hand = |it: &Stamped| {
            matches!(it.input, Input::Hold(_) | Input::Release(_) | Input::Type(Typing::Taps(_)))
        };
        if self.timeline.has_future()
            || since >= self.now()
            || !self.inputs()[kept..].iter().all(by_hand)
        {
            return self.input(Input::Hold(keys));
        }
        let (held, tap) =
            (Stamped { at: since, input: Input::Hold(keys) }, Typing::Taps(vec![keys]));
        let others = self.inputs()[kept..]
            .iter()
            .filter(|it| !matches!(&it.input, Input::Type(typing) if *typing == tap));
        let inputs = self.inputs()[..kept].iter().chain([&held]).chain(others).cloned().collect();
        let now = self.now();
        self.adopt(inputs, false);
        self.goto(now, &mut Unattended);
    }

    /// Goes to the end of a future that was left, which swaps places with the present one.
    pub fn switch_branch(&mut self, index: usize, pace: &mut dyn Pace) -> Option<Outcome> {
        let branch =
            (index < self.branches().len()).then(|| self.timeline.branches.remove(index))?;
        self.adopt(branch.inputs, true);
        Some(self.goto_after_inputs(branch.end, pace))
    }

    pub(super) fn adopt(&mut self, inputs: Vec<Stamped>, keep_old: bool) {
        let fork = self.timeline.adopt(inputs, keep_old);
        self.forget_tallies_after(fork);
        self.sentry = None;
    }

    /// Adds the breakpoints and watches of the session that this one replaces.
    pub fn take_over_from(&mut self, old: &Session) {
        for it in &old.breakpoints {
            self.add_breakpoint(it.target.clone(), it.condition.clone(), it.log.clone());
        }
        old.watches.iter().for_each(|it| self.add_watch(it.expr.clone(), Some(it.format)));
        self.timeline.revision += old.revision() + 1;
    }

    /// Setting the same breakpoint twice gives the first one's number.
    pub fn add_breakpoint(
        &mut self,
        target: Target,
        condition: Option<Expr>,
        log: Vec<Expr>,
    ) -> BreakpointId {
        let is_same =
            |it: &&Breakpoint| (&it.target, &it.condition, &it.log) == (&target, &condition, &log);
        if let Some(existing) = self.breakpoints.iter().find(is_same) {
            return existing.id;
        }
        self.last_id = BreakpointId(self.last_id.0.saturating_add(1));
        let hits = Tally::starting_at(self.world().machine().now());
        self.breakpoints.push(Breakpoint { id: self.last_id, target, condition, log, hits });
        self.sentry = None;
        self.last_id
    }

    /// Says how many there were.
    pub fn delete_breakpoints(&mut self, which: impl Fn(&Breakpoint) -> bool) -> usize {
        let now = self.world().machine().now();
        let is_here = |it: &Breakpoint| matches!(it.target, Target::Word(_)) && it.stopped_at(now);
        if self.breakpoints.iter().any(is_here) {
            self.stopped_on_entry = Some(now);
        }
        self.sentry = None;
        self.breakpoints.extract_if(.., |it| which(it)).count()
    }

    /// An existing watch takes the format, if one is given.
    pub fn add_watch(&mut self, expr: Expr, format: Option<Format>) {
        if let Some(watch) = self.watches.iter_mut().find(|it| it.is_of(&expr)) {
            watch.format = format.unwrap_or(watch.format);
        } else {
            let changes = Tally::starting_at(self.world().machine().now());
            self.watches.push(Watch { expr, format: format.unwrap_or_default(), changes });
            self.sentry = None;
        }
    }

    /// Says how many there were.
    pub fn delete_watches(&mut self, which: impl Fn(&Watch) -> bool) -> usize {
        self.sentry = None;
        self.watches.extract_if(.., |it| which(it)).count()
    }

    fn spans(&mut self) -> impl Iterator<Item = &mut dyn Span> {
        let hits = self.breakpoints.iter_mut().map(|it| &mut it.hits as &mut dyn Span);
        hits.chain(self.watches.iter_mut().map(|it| &mut it.changes as &mut dyn Span))
    }

    fn forget_tallies_after(&mut self, at: TStates) {
        self.spans().for_each(|span| span.forget_after(at));
    }

    /// Everything up to the present has been counted.
    pub(super) fn close_tallies(&mut self) {
        let now = self.world().machine().now();
        self.spans().for_each(|span| span.observe_until(now));
    }

    /// Restarts counts that began after `at`, and says from when it must be replayed to count them all.
    pub(super) fn rewind_tallies_to(&mut self, at: TStates) -> TStates {
        self.spans().map(|span| span.include(at)).fold(at, TStates::min)
    }
}
