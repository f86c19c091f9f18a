//! Breakpoints and watches tied to addresses, and the check of each event against them.
//!
//! Names are tied again when the dictionary has changed. A new word or variable cannot be used
//! before some word in RAM is entered, so that is soon enough, and a long load stays cheap.

mod tracker;
mod trigger;

use super::guard::Guard;
use super::{
    Breakpoint, Cause, Change, Event, Expr, Hit, Lookout, Note, Watch, WordEntry, Words, World,
};
use crate::forth::{Ca, Dictionary};
use crate::machine::Signals;
use crate::z80::TStates;
use tracker::{Interest, Tracker};
use trigger::Trigger;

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
        let track = |watch: &Watch| {
            Some(Tracker::new(watch.expr.place(world, &dictionary).ok()?, Interest::Changes))
        };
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
        self.armed.iter().for_each(|armed| armed.trigger.place_probes(probes));
        self.watched.iter().flatten().for_each(|tracker| tracker.place_probes(probes));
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
            let touches = |tracker: &Tracker| tracker.is_among(world, accesses);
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
        for (index, tracker) in self.watched.iter_mut().enumerate().filter(|_| !accesses.is_empty())
        {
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
