//! One breakpoint's target, as addresses.

use super::tracker::{Interest, Tracker};
use crate::debugger::guard::Guard;
use crate::debugger::{Cause, Event, Expr, Note, SourceMap, Target, WordEntry, World};
use crate::forth::{Ca, Cell, Dictionary, Word};
use crate::machine::{Access, Probes, Signals, unmirror};
use crate::z80::{Addr, TStates};

#[derive(Clone, PartialEq)]
pub enum Trigger {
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

impl Trigger {
    pub fn of(
        target: &Target,
        world: &World,
        dictionary: &Dictionary,
        journal: &[(TStates, Note)],
    ) -> Trigger {
        let track = |place: &Expr, interest| match place.place_or_address(world, dictionary) {
            Ok(place) => Trigger::Access(Tracker::new(place, interest)),
            Err(_) => Trigger::Never,
        };
        match *target {
            Target::Word(ref name) => {
                Trigger::Entry(dictionary.named(name).flat_map(Word::entries).collect())
            }
            Target::Address(at) => Trigger::Address(unmirror(at)),
            Target::Write(ref place) => track(place, Interest::Writes),
            Target::Read(ref place) => track(place, Interest::Reads),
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

    pub fn place_probes(&self, probes: &mut Probes) {
        match self {
            Trigger::Entry(words) => words.iter().for_each(|word| probes.hook(word.0)),
            Trigger::Cells(cells, _) => cells.iter().for_each(|cell| probes.hook(cell.ca.0)),
            Trigger::Code(guard) => guard.place_probes(probes),
            Trigger::Address(at) => probes.stop_at(*at),
            Trigger::Access(tracker) => tracker.place_probes(probes),
            Trigger::Separation { .. } | Trigger::Fault | Trigger::Never => {}
        }
    }

    /// Takes over the progress of `old` if both look at the same thing, and says whether they do.
    pub fn carry_on_from(&mut self, old: &Trigger) -> bool {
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

    pub fn check(&mut self, world: &World, event: Event, accesses: &[Access]) -> Option<Cause> {
        match self {
            Trigger::Entry(words) => {
                let entry = WordEntry::at(world, event)?;
                (entry.is_users() && words.contains(&entry.word)).then_some(Cause::Reached)
            }
            Trigger::Address(at) => {
                let is_there = event.signals.contains(Signals::ADDRESS)
                    && unmirror(world.machine().pc()) == *at;
                is_there.then_some(Cause::Reached)
            }
            Trigger::Access(tracker) => {
                let change = tracker.check(world, accesses)?;
                Some(if tracker.interest == Interest::Reads {
                    Cause::Read(change.new)
                } else {
                    Cause::Wrote(change)
                })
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
