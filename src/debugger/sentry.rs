//! Breakpoints and watches tied to addresses, and the check of each event against them.
//!
//! Names are tied again when the dictionary has changed. A new word or variable cannot be used
//! before some word in RAM is entered, so that is soon enough, and a long load stays cheap.

use super::guard::Guard;
use super::{
    Breakpoint, Cause, Change, Event, Expr, Hit, Lookout, Note, Place, SourceMap, Target, Watch,
    WordEntry, Words, World,
};
use crate::forth::{Ca, Cell, Dictionary, Word};
use crate::machine::{Access, Signals, unmirror};
use crate::z80::{Addr, DryRun, TStates};

/// `@` and `!` reach a cell's other byte within this many instructions.
const OTHER_BYTE_WITHIN: usize = 4;

#[derive(Clone, PartialEq)]
enum Trigger {
    Entry(Vec<Ca>),
    /// Entry to the word that one of these thread cells calls, from that cell. They were
    /// compiled from this line.
    Cells(Vec<Cell>, Option<u32>),
    Code(Guard),
    Address(Addr),
    Access(Tracker),
    /// After a hit it rests until a word is entered with more room than this.
    Separation {
        limit: i32,
        resting: bool,
    },
    Fault,
    /// A name that is not defined.
    Never,
}

/// Follows the reads or the writes of one place, taking two bytes in a row as one access.
#[derive(Clone, PartialEq)]
struct Tracker {
    place: Place,
    writes: bool,
    /// What the place held before its first byte was touched, while the second is to come.
    halfway: Option<u16>,
}

struct Armed {
    trigger: Trigger,
    condition: Option<Expr>,
    log: Vec<Expr>,
}

/// What [`Sentry::examine`] found. Indices are into the session's breakpoints and watches.
#[derive(Default)]
pub(super) struct Sightings {
    pub hits: Vec<(usize, Cause)>,
    pub changes: Vec<(usize, Change)>,
}

/// What a sentry ties to addresses, and the journal that says where source lines went.
#[derive(Clone, Copy)]
pub(super) struct Orders<'a> {
    pub breakpoints: &'a [Breakpoint],
    pub watches: &'a [Watch],
    pub journal: &'a [(TStates, Note)],
}

pub(super) struct Sentry {
    pub lookout: Lookout,
    /// The word entries that the run itself wants to hear of.
    words: Words,
    dictionary: Dictionary,
    armed: Vec<Armed>,
    watched: Vec<Option<Tracker>>,
    /// Set when the dictionary changes, with the newest word as last tied if it has only grown since.
    stale: Option<Option<Ca>>,
    newest: Option<Ca>,
}

impl Sentry {
    pub fn new(orders: Orders, world: &World) -> Sentry {
        let (lookout, words, dictionary, armed, watched, newest) = Default::default();
        let mut sentry = Sentry { lookout, words, dictionary, armed, watched, stale: None, newest };
        sentry.tie(orders, world);
        // The ROM may be halfway through changing the dictionary.
        sentry.stale = sentry.follows_names().then_some(None);
        sentry.aim();
        sentry
    }

    pub fn also_stop_for(&mut self, words: Words) {
        self.words = words;
        self.aim();
    }

    fn follows_names(&self) -> bool {
        !self.armed.is_empty() || !self.watched.is_empty()
    }

    fn tie(&mut self, orders: Orders, world: &World) {
        let Orders { breakpoints, watches, journal } = orders;
        if breakpoints.is_empty() && watches.is_empty() {
            return;
        }
        let dictionary = world.forth().dictionary();
        let arm = |breakpoint: &Breakpoint| Armed {
            trigger: Trigger::of(&breakpoint.target, world, &dictionary, journal),
            condition: breakpoint.condition.as_ref().map(|it| it.bind(&dictionary)),
            log: breakpoint.log.iter().map(|it| it.bind(&dictionary)).collect(),
        };
        let track =
            |watch: &Watch| Some(Tracker::new(watch.expr.place(world, &dictionary).ok()?, true));
        let mut armed: Vec<Armed> = breakpoints.iter().map(arm).collect();
        let mut watched: Vec<_> = watches.iter().map(track).collect();

        let mut moved = armed.len() != self.armed.len() || watched.len() != self.watched.len();
        for (new, old) in armed.iter_mut().zip(&self.armed) {
            moved |= !new.trigger.carry_on_from(&old.trigger);
        }
        for (new, old) in watched.iter_mut().zip(&self.watched) {
            let is_same = new.as_ref().map(|it| it.place) == old.as_ref().map(|it| it.place);
            moved |= !is_same;
            if is_same {
                new.clone_from(old);
            }
        }
        (self.armed, self.watched, self.dictionary) = (armed, watched, dictionary);
        // An open definition gains cells without becoming another word.
        let newest = world.forth().newest_word().filter(|_| !world.forth().is_defining());
        self.newest = newest.map(|word| word.ca);
        if moved {
            self.place_probes();
        }
    }

    fn place_probes(&mut self) {
        self.lookout.clear_addresses();
        let probes = &mut self.lookout.probes;
        for armed in &self.armed {
            match &armed.trigger {
                Trigger::Entry(words) => words.iter().for_each(|word| probes.hook(word.0)),
                Trigger::Cells(cells, _) => cells.iter().for_each(|cell| probes.hook(cell.ca.0)),
                Trigger::Code(guard) => guard.place_probes(probes),
                Trigger::Address(at) => probes.stop_at(*at),
                _ => {}
            }
        }
        let trackers = self.armed.iter().filter_map(|it| match &it.trigger {
            Trigger::Access(tracker) => Some(tracker),
            _ => None,
        });
        for tracker in trackers.chain(self.watched.iter().flatten()) {
            for at in tracker.bytes() {
                if tracker.writes { probes.report_writes(at) } else { probes.report_reads(at) }
            }
        }
    }

    fn aim(&mut self) {
        let mut words =
            self.words.max(if self.stale.is_some() { Words::InRam } else { Words::None });
        self.lookout.separation = None;
        for armed in &self.armed {
            match armed.trigger {
                Trigger::Separation { resting: true, .. } => words = Words::All,
                Trigger::Separation { limit, .. } => {
                    self.lookout.separation = self.lookout.separation.max(Some(limit))
                }
                _ => {}
            }
        }
        self.lookout.words = words;
    }

    /// Ties names again if this event could involve one that has moved.
    fn keep_up(&mut self, orders: Orders, world: &World, event: Event) {
        if event.dictionary_rewritten && self.follows_names() {
            self.stale = Some(None);
        } else if event.dictionary_grew && self.follows_names() {
            self.stale.get_or_insert(self.newest);
        }
        let Some(tied_for) = self.stale else { return };
        let is_guarded = || self.armed.iter().any(|it| matches!(it.trigger, Trigger::Code(_)));
        let in_ram = WordEntry::at(world, event)
            .is_some_and(|entry| !entry.word.is_in_rom() || Guard::is_store(entry) && is_guarded());
        let may_hit = || {
            let accesses = self.lookout.probes.accesses();
            let touches =
                |tracker: &Tracker| accesses.iter().any(|access| tracker.is_touched_by(access));
            self.watched.iter().flatten().any(touches)
                || self.armed.iter().any(|it| match &it.trigger {
                    Trigger::Access(tracker) => touches(tracker),
                    trigger => trigger.clone().check(world, event, accesses).is_some(),
                })
        };
        if in_ram || may_hit() {
            let newest = world.forth().newest_word().map(|word| word.ca);
            let line = |index: usize| match self.armed[index].trigger {
                Trigger::Cells(_, line) => line,
                _ => None,
            };
            match tied_for {
                Some(_) if tied_for == newest => {}
                Some(older) if !orders.heed_growth(world, older, line) => self.newest = newest,
                _ => self.tie(orders, world),
            }
            self.stale = self.stale.filter(|_| !in_ram);
        }
    }

    pub fn examine(&mut self, orders: Orders, world: &World, event: Event, found: &mut Sightings) {
        found.hits.clear();
        found.changes.clear();
        if !self.follows_names() || event == Event::default() {
            return;
        }
        self.keep_up(orders, world, event);
        let accesses = if event.signals.contains(Signals::ACCESS) {
            self.lookout.probes.accesses()
        } else {
            &[]
        };
        for (index, armed) in self.armed.iter_mut().enumerate() {
            let Some(cause) = armed.trigger.check(world, event, accesses) else { continue };
            match armed.condition.as_ref().map(|it| it.eval(world, &self.dictionary)) {
                Some(Ok(0)) => {}
                Some(Err(error)) => {
                    found.hits.push((index, Cause::BadCondition(error.to_string())))
                }
                _ => found.hits.push((index, cause)),
            }
        }
        for (index, tracker) in self.watched.iter_mut().enumerate() {
            let change = tracker.as_mut().and_then(|it| it.check(world, accesses));
            found.changes.extend(change.filter(|it| it.old != it.new).map(|it| (index, it)));
        }
        self.aim();
    }

    pub fn logged_values(&self, index: usize, world: &World) -> Box<[Option<i64>]> {
        self.armed[index].log.iter().map(|value| value.eval(world, &self.dictionary).ok()).collect()
    }
}

impl Sightings {
    /// The first hit of a breakpoint that stops.
    pub fn stop(&self, breakpoints: &[Breakpoint], at: TStates) -> Option<Hit> {
        let (index, cause) =
            self.hits.iter().find(|(index, _)| breakpoints[*index].log.is_empty())?;
        Some(Hit { id: breakpoints[*index].id, at, cause: cause.clone() })
    }
}

impl Trigger {
    fn of(
        target: &Target,
        world: &World,
        dictionary: &Dictionary,
        journal: &[(TStates, Note)],
    ) -> Trigger {
        let track = |place: &Expr, writes| match place.place_or_address(world, dictionary) {
            Ok(place) => Trigger::Access(Tracker::new(place, writes)),
            Err(_) => Trigger::Never,
        };
        match *target {
            Target::Word(ref name) => {
                Trigger::Entry(dictionary.named(name).flat_map(Word::entries).collect())
            }
            Target::Address(at) => Trigger::Address(unmirror(at)),
            Target::Write(ref place) => track(place, true),
            Target::Read(ref place) => track(place, false),
            Target::Separation(limit) => {
                Trigger::Separation { limit, resting: world.forth().separation() <= limit }
            }
            Target::Error => Trigger::Fault,
            Target::Line(ref place) => {
                let map = SourceMap::after(journal.get(..world.state.noted).unwrap_or(journal));
                let stops = map.stops_for(dictionary, place);
                let line = stops.first().map(|(_, location)| location.token.line);
                Trigger::Cells(stops.iter().map(|it| it.0).collect(), line)
            }
            Target::Code => Trigger::Code(Guard::over(dictionary)),
        }
    }

    /// Takes over the progress of `old` if both look at the same thing, and says whether they do.
    fn carry_on_from(&mut self, old: &Trigger) -> bool {
        let is_same = match (&*self, old) {
            (Trigger::Access(new), Trigger::Access(old)) => new.place == old.place,
            (Trigger::Separation { .. }, _) => true,
            (new, old) => new == old,
        };
        if is_same {
            self.clone_from(old);
        }
        is_same
    }

    fn check(&mut self, world: &World, event: Event, accesses: &[Access]) -> Option<Cause> {
        match self {
            Trigger::Entry(words) => {
                words.contains(&WordEntry::at(world, event)?.word).then_some(Cause::Reached)
            }
            Trigger::Address(at) => {
                let is_there = event.signals.contains(Signals::ADDRESS)
                    && unmirror(world.machine().pc()) == *at;
                is_there.then_some(Cause::Reached)
            }
            Trigger::Access(tracker) => {
                let change = tracker.check(world, accesses)?;
                Some(if tracker.writes { Cause::Wrote(change) } else { Cause::Read(change.new) })
            }
            Trigger::Separation { limit, resting } => {
                let separation = world.forth().separation();
                let fell =
                    !*resting && separation <= *limit && event.signals.contains(Signals::STACK);
                let recovered = separation > *limit && event.signals.contains(Signals::HOOK);
                *resting = fell || *resting && !recovered;
                fell.then_some(Cause::Separation(separation))
            }
            Trigger::Fault => {
                Some(Cause::Fault(Box::new(world.fault().filter(|_| event.faulted)?.clone())))
            }
            Trigger::Cells(cells, _) => {
                let entry = WordEntry::at(world, event)?;
                cells
                    .iter()
                    .any(|cell| (cell.ca, cell.at + 2) == (entry.word, entry.ip))
                    .then_some(Cause::Reached)
            }
            Trigger::Code(guard) => guard.check(world, accesses).map(Cause::Overwrote),
            Trigger::Never => None,
        }
    }
}

impl Tracker {
    fn new(place: Place, writes: bool) -> Tracker {
        Tracker { place, writes, halfway: None }
    }

    fn bytes(&self) -> impl Iterator<Item = Addr> + use<> {
        let place = self.place;
        (0..place.bytes).map(move |offset| unmirror(place.at + offset))
    }

    fn is_touched_by(&self, access: &Access) -> bool {
        access.overwrote.is_some() == self.writes && self.bytes().any(|at| at == access.at)
    }

    fn check(&mut self, world: &World, accesses: &[Access]) -> Option<Change> {
        if !accesses.iter().any(|access| self.is_touched_by(access)) {
            return None;
        }
        let new = self.place.read(world.machine().memory());
        let (mut old, mut untouched) = (new.to_le_bytes(), None);
        for (byte, at) in old.iter_mut().zip(self.bytes()) {
            match accesses.iter().find(|access| access.at == at && self.is_touched_by(access)) {
                Some(access) => *byte = access.overwrote.unwrap_or(*byte),
                None => untouched = Some(at),
            }
        }
        let old = u16::from_le_bytes(old);
        if let Some(old) = self.halfway.take() {
            return Some(Change { old, new });
        }
        if untouched.is_some_and(|at| self.will_touch(world, at)) {
            self.halfway = Some(old);
            return None;
        }
        Some(Change { old, new })
    }

    fn will_touch(&self, world: &World, at: Addr) -> bool {
        let memory = |at| world.machine().memory().byte(at);
        let (mut future, mut registers) = (DryRun::new(&memory), world.machine().registers);
        (0..OTHER_BYTE_WITHIN).any(|_| {
            future.step(&mut registers);
            future
                .accesses
                .iter()
                .any(|&(it, value)| unmirror(it) == at && value.is_some() == self.writes)
        })
    }
}
