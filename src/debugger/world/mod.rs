//! The Ace, and all else that rewinds with it, at one instant.

mod events;
mod inputs;

use std::sync::Arc;

use super::gauge::Lowest;
use super::hand::Hand;
use super::typist::{Typist, unknown_word};
use super::{
    Cassette, Event, Fault, Gauge, Location, Lookout, NotOnTape, Redefinition, SourceFile, Stamped,
};
use crate::forth::{Ca, Forth, Prompt};
use crate::machine::{Frozen, Keys, Machine};
use crate::media::tape::Recorder;
use crate::z80::{Addr, TStates};

/// A fact that is kept as it happens, because it cannot be read from the machine later.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// The keys now down, other than those that type a line or a file.
    Keys(Keys),
    /// HERE moved. Later growth for the same token and newest word gets no note of its own.
    Here {
        from: Addr,
        to: Addr,
        location: Option<Location>,
    },
    /// REDEFINE has moved words. What it did to HERE on the way gets no other note.
    Redefined(Redefinition),
    /// The ROM started afresh, or a snapshot replaced memory.
    Restarted,
    /// The last line or file in the queue was typed. `entered` is when its last ENTER went down.
    Typed {
        entered: TStates,
        left_running: bool,
    },
    Fault(Fault),
}

/// All of a world but the machine.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Surroundings {
    pub now: TStates,
    /// How many inputs of the log have taken effect, and how many notes have been made.
    pub applied: usize,
    pub noted: usize,
    hand: Hand,
    noted_keys: Keys,
    typist: Typist,
    gauge: Gauge,
    /// A reset restarts the gauge; a crash only interrupts it, since it may show the cause.
    keep_gauge: bool,
    fault: Option<Fault>,
    here: Addr,
    growing: (Option<Ca>, Option<Location>),
    cassette: Option<Cassette>,
    not_on_tape: Option<NotOnTape>,
    /// The REDEFINE that is under way.
    redefining: Option<Redefinition>,
    recorder: Recorder,
}

impl Surroundings {
    /// A copy that forgets when the stacks were closest, which nothing to come depends on.
    pub fn undated(&self) -> Surroundings {
        let lowest = Lowest { at: TStates(0), frame: 0, in_interrupt: false, ..self.gauge.lowest };
        Surroundings { gauge: Gauge { lowest, ..self.gauge }, ..self.clone() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct World {
    machine: Box<Machine>,
    pub(super) state: Surroundings,
    /// The newest notes, until the timeline takes them.
    pub(super) notes: Vec<(TStates, Note)>,
}

impl World {
    pub(super) fn new(machine: Machine) -> World {
        let state = Surroundings {
            now: TStates(0),
            applied: 0,
            noted: 0,
            hand: Hand::default(),
            noted_keys: Keys::NONE,
            typist: Typist::booting(TStates(0)),
            gauge: Gauge::starting_at(&machine, false),
            keep_gauge: false,
            fault: None,
            here: Addr(0),
            growing: (None, None),
            cassette: None,
            not_on_tape: None,
            redefining: None,
            recorder: Recorder::default(),
        };
        World { machine: Box::new(machine), state, notes: Vec::new() }
    }

    /// The machine is at the first instruction boundary from this instant on.
    pub fn now(&self) -> TStates {
        self.state.now
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn forth(&self) -> Forth<'_> {
        Forth::new(self.machine.memory(), &self.machine.registers).during(self.machine.service())
    }

    pub fn gauge(&self) -> &Gauge {
        &self.state.gauge
    }

    /// The keys that `hold` and `press` have put down.
    pub fn held(&self) -> Keys {
        self.state.hand.down()
    }

    /// Whether anything is still to be typed, or the ROM is still starting.
    pub fn is_typing(&self) -> bool {
        self.state.typist.is_busy()
    }

    /// The file being typed, and how many of its lines have been.
    pub fn loading(&self) -> Option<(&Arc<SourceFile>, usize)> {
        self.state.typist.loading()
    }

    /// Whether the ROM awaits input and none is on its way.
    pub fn is_idle(&self) -> bool {
        !self.is_typing() && (self.forth().prompt().is_some() || self.forth().is_pausing_list())
    }

    /// The latest one.
    pub fn fault(&self) -> Option<&Fault> {
        self.state.fault.as_ref()
    }

    /// The complaint that the prompt is making, if it has stopped at an unknown word.
    pub fn unknown_word(&self) -> Option<Fault> {
        let forth = self.forth();
        let is_stuck = forth.prompt() == Some(Prompt::UnknownWord);
        is_stuck.then(|| self.describe(unknown_word(forth), None))
    }

    pub fn cassette(&self) -> Option<&Cassette> {
        self.state.cassette.as_ref()
    }

    /// The LOAD that is waiting now, if it will wait until another tape goes in.
    pub fn hopeless_load(&self) -> Option<&NotOnTape> {
        self.state
            .not_on_tape
            .as_ref()
            .filter(|_| self.machine.deck().is_rolling(self.machine.now()))
    }

    pub fn recorder(&self) -> &Recorder {
        &self.state.recorder
    }

    pub(super) fn mark(&mut self) {
        self.state.gauge = Gauge::starting_at(&self.machine, self.state.gauge.is_on);
    }

    pub(super) fn restore(&mut self, machine: &Frozen, state: &Surroundings) {
        machine.thaw_into(&mut self.machine);
        self.state = state.clone();
        self.notes.clear();
    }

    /// Runs towards `until`, feeding in `inputs` as they fall due, and returns at any event.
    ///
    /// An input takes effect on leaving its instant, so coming back to that instant undoes it.
    pub(super) fn advance(
        &mut self,
        until: TStates,
        inputs: &[Stamped],
        lookout: &mut Lookout,
    ) -> Event {
        let mut event = Event::default();
        while self.state.now < until {
            self.catch_up(inputs, TStates::NEVER, &mut event);
            if event != Event::default() {
                break;
            }
            let pause = until.min(self.next_due(inputs));
            if self.machine.now() < pause {
                let alarms = lookout.alarms(&self.state.gauge, self.is_redefining());
                event.signals = self.machine.run(pause, &mut lookout.probes, alarms);
                self.take_in(&mut event, lookout);
            }
            self.state.now = self.machine.now().min(until).max(self.state.now);
            self.catch_up(inputs, self.state.now, &mut event);
            if event != Event::default() {
                break;
            }
        }
        event
    }

    pub(super) fn is_redefining(&self) -> bool {
        self.state.redefining.is_some()
    }

    fn note(&mut self, at: TStates, note: Note) {
        self.state.noted += 1;
        self.notes.push((at, note));
    }
}
