//! The Ace, and all else that rewinds with it, at one instant.

use std::sync::Arc;

use super::hand::Hand;
use super::lookout::COLD_START;
use super::typist::{Report, Typist, unknown_word};
use super::{Cassette, NotOnTape, ram_pack, tape};

use super::{
    Event, Fault, FaultKind, Gauge, Input, Location, Lookout, Redefinition, SourceFile, Stamped,
};
use crate::forth::{Ca, Forth, Prompt, entry, sysvar};
use crate::machine::clock::FRAME;
use crate::machine::{Deck, Frozen, Keys, Machine, Signals};
use crate::media::tape::Recorder;
use crate::z80::{Addr, TStates};

/// ERR_NO holds this or more when ABORT has no error to report.
const NO_ERROR: u8 = 0x80;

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
        !self.is_typing() && self.forth().prompt().is_some()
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
            let next_input = inputs.get(self.state.applied).map_or(TStates::NEVER, |it| it.at);
            let pause = until.min(next_input).min(self.state.typist.due).min(self.state.hand.due());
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

    /// Lets those of `inputs` take effect that were given at this very instant.
    pub(super) fn take_inputs(&mut self, inputs: &[Stamped]) {
        self.catch_up(inputs, TStates::NEVER, &mut Event::default());
    }

    /// Does all that is due by now, in order, but no input from `before` on. The typist goes first
    /// on a tie, as it did originally.
    fn catch_up(&mut self, inputs: &[Stamped], before: TStates, event: &mut Event) {
        loop {
            let (due, now) = (self.state.typist.due.min(self.state.hand.due()), self.state.now);
            match inputs
                .get(self.state.applied)
                .filter(|it| it.at <= now && it.at < due.min(before))
            {
                Some(Stamped { at, input }) => {
                    self.state.applied += 1;
                    self.apply(input, *at);
                    event.dictionary_rewritten |= !input.is_keys();
                    self.update_keys(*at);
                }
                None if due <= now && due == self.state.hand.due() => {
                    self.state.hand.let_up_at(due);
                    self.update_keys(due);
                }
                None if due <= now => {
                    self.let_typist_act();
                    event.typing_ended = !self.is_typing();
                    self.update_keys(due);
                }
                None => return,
            }
        }
    }

    fn take_in(&mut self, event: &mut Event, lookout: &Lookout) {
        let (signals, now) = (event.signals, self.machine.now());
        if signals.contains(Signals::STACK) {
            self.state.gauge.check_separation(&self.machine);
        }
        if signals.contains(Signals::HOOK) {
            self.state.gauge.check_depth(&self.machine);
            self.follow_redefine(event);
        }
        if signals.contains(Signals::MIC) {
            self.state.recorder.edge(now, self.machine.mic());
        }
        let moves_here = |at: Addr| at.since(sysvar::STKBOT) < 2;
        let accesses = lookout.probes.accesses();
        if signals.contains(Signals::ACCESS)
            && accesses.iter().any(|it| it.overwrote.is_some() && moves_here(it.at))
        {
            self.follow_here(event);
        }
        if signals.contains(Signals::ADDRESS) {
            self.look_for_fault(event);
        }
    }

    fn follow_here(&mut self, event: &mut Event) {
        let to = self.forth().here();
        let from = std::mem::replace(&mut self.state.here, to);
        (event.dictionary_grew, event.dictionary_rewritten) = (to > from, to < from);
        if to != from && !self.is_redefining() {
            let location = self.state.typist.token_running(self.forth());
            let growing = (self.forth().newest_word().map(|word| word.ca), location.clone());
            if std::mem::replace(&mut self.state.growing, growing) != self.state.growing
                || to < from
            {
                self.note(self.machine.now(), Note::Here { from, to, location });
            }
        }
    }

    /// HERE goes up and down while REDEFINE works, so only its end says what became of the words.
    fn follow_redefine(&mut self, event: &mut Event) {
        let sp = Addr(self.machine.registers.sp);
        if let Some(over) = self.state.redefining.take_if(|it| it.has_returned(sp)) {
            self.note(self.machine.now(), over.into_note(self.forth().here()));
            event.dictionary_rewritten = true;
        }
        if self.forth().word_being_entered() == Some(entry::REDEFINE) {
            self.state.redefining = Redefinition::requested(self.forth(), sp);
        }
    }

    pub(super) fn is_redefining(&self) -> bool {
        self.state.redefining.is_some()
    }

    fn look_for_fault(&mut self, event: &mut Event) {
        self.state.redefining.take_if(|_| self.machine.pc() == entry::ABORT);
        self.state.not_on_tape.take_if(|_| matches!(self.machine.pc(), entry::ABORT | COLD_START));
        let number = self.machine.memory().byte(sysvar::ERR_NO);
        let kind = match self.machine.pc() {
            entry::ABORT if number < NO_ERROR => FaultKind::Error(number),
            COLD_START if self.state.gauge.is_on => FaultKind::Crash,
            entry::LOAD_BLOCK => {
                let Surroundings { cassette, recorder, not_on_tape, .. } = &mut self.state;
                let missing = tape::cue(&mut self.machine, cassette.as_ref(), recorder).err();
                // A search comes by again for each block that it passes.
                let is_news = std::mem::replace(not_on_tape, missing.clone()) != missing;
                let Some(missing) = missing.filter(|_| is_news) else { return };
                FaultKind::NotOnTape(missing)
            }
            _ => return,
        };
        self.record_fault(kind.clone(), self.state.typist.token_running(self.forth()));
        event.faulted = true;
        if kind == FaultKind::Crash {
            self.restart(self.machine.now(), true);
        } else if self.state.typist.needs_keyboard() {
            self.state.typist.cancel();
        }
        self.update_keys(self.machine.now());
    }

    fn describe(&self, kind: FaultKind, location: Option<Location>) -> Fault {
        let dictionary = self.forth().dictionary();
        let chain = self.forth().call_chain(&dictionary).into_iter();
        let chain = chain.map(|call| dictionary.name_of(call.word)).collect();
        Fault { kind, at: self.machine.now(), location, chain, ram: self.machine.memory().ram() }
    }

    fn record_fault(&mut self, kind: FaultKind, location: Option<Location>) {
        let fault = self.describe(kind, location);
        self.note(fault.at, Note::Fault(fault.clone()));
        self.state.fault = Some(fault);
    }

    fn restart(&mut self, at: TStates, keep_gauge: bool) {
        (self.state.typist, self.state.redefining) = (Typist::booting(at), None);
        (self.state.gauge.is_on, self.state.keep_gauge) = (false, keep_gauge);
        self.note(at, Note::Restarted);
    }

    fn let_typist_act(&mut self) {
        let at = self.state.typist.due;
        match self.state.typist.act(&self.machine) {
            Some(Report::Booted) if self.state.keep_gauge => {
                self.state.gauge.is_on = true;
                self.state.gauge.check_separation(&self.machine);
            }
            Some(Report::Booted) => self.state.gauge = Gauge::starting_at(&self.machine, true),
            Some(Report::Finished { entered }) if self.state.typist.current().is_none() => {
                let left_running = self.forth().prompt() != Some(Prompt::Idle);
                self.note(at, Note::Typed { entered, left_running });
            }
            Some(Report::Failed(kind, location)) => self.record_fault(kind, location),
            Some(Report::Finished { .. }) | None => {}
        }
    }

    fn apply(&mut self, input: &Input, at: TStates) {
        let (state, machine) = (&mut self.state, &mut *self.machine);
        match input {
            Input::Hold(keys) => state.hand.hold(*keys),
            Input::Press(keys, frames) => state.hand.press(*keys, at + FRAME * *frames),
            Input::Release(keys) => state.hand.release(*keys),
            Input::Type(typing) => state.typist.enqueue(typing.clone(), at),
            Input::CancelTyping => state.typist.cancel(),
            Input::Poke { at, bytes } => machine.memory_mut().store_all(*at, bytes),
            Input::SetRegister(register, value) => machine.set_register(*register, *value),
            Input::Mark => self.mark(),
            Input::FitRam(ram) => {
                ram_pack::fit(machine, *ram);
                self.mark();
            }
            Input::WindTape(position) => {
                machine.deck_mut().wind_to(*position);
                state.not_on_tape = None;
            }
            Input::EjectTape => (*machine.deck_mut(), state.cassette) = (Deck::default(), None),
            Input::InsertTape(origin, tape) => {
                let cassette = Cassette::new(origin.clone(), tape.clone(), at);
                *machine.deck_mut() = Deck::with_tape(cassette.pulses.clone());
                (state.cassette, state.not_on_tape) = (Some(cassette), None);
            }
            Input::Reset(ram) => {
                machine.power_cycle(*ram);
                (state.hand, state.fault, state.not_on_tape) = (Hand::default(), None, None);
                self.restart(at, false);
            }
            Input::Restore(_, snapshot) => {
                machine.power_cycle(snapshot.ram);
                snapshot.write_into(machine.memory_mut());
                (machine.registers, state.not_on_tape) = (snapshot.registers, None);
                (state.typist, state.gauge) = (Typist::idle(), Gauge::starting_at(machine, true));
                self.note(at, Note::Restarted);
            }
        }
        self.state.here = self.forth().here();
        self.state.gauge.check_separation(&self.machine);
    }

    fn update_keys(&mut self, at: TStates) {
        let typist = &self.state.typist;
        let (pressed, shown) = if typist.needs_keyboard() {
            (typist.down, Keys::NONE)
        } else {
            (self.held() | typist.down, self.held() | typist.down)
        };
        self.machine.set_keys(pressed);
        if std::mem::replace(&mut self.state.noted_keys, shown) != shown {
            self.note(at, Note::Keys(shown));
        }
    }

    fn note(&mut self, at: TStates, note: Note) {
        self.state.noted += 1;
        self.notes.push((at, note));
    }
}
