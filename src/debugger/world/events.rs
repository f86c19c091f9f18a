//! What the world makes of the signals that the machine raises.

use super::{Note, Surroundings, World};
use crate::debugger::lookout::COLD_START;
use crate::debugger::{Event, Fault, FaultKind, Location, Lookout, Redefinition, tape};
use crate::forth::{entry, sysvar};
use crate::machine::Signals;
use crate::z80::Addr;

/// ERR_NO holds this or more when ABORT has no error to report.
const NO_ERROR: u8 = 0x80;

impl World {
    pub(super) fn take_in(&mut self, event: &mut Event, lookout: &Lookout) {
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

    pub(super) fn describe(&self, kind: FaultKind, location: Option<Location>) -> Fault {
        let chain = self.forth().names_in_chain(&self.forth().dictionary());
        Fault { kind, at: self.machine.now(), location, chain, ram: self.machine.memory().ram() }
    }

    pub(super) fn record_fault(&mut self, kind: FaultKind, location: Option<Location>) {
        let fault = self.describe(kind, location);
        self.note(fault.at, Note::Fault(fault.clone()));
        self.state.fault = Some(fault);
    }
}
