//! How inputs, the hand and the typist act on the machine.

use super::{Note, World};
use crate::debugger::hand::Hand;
use crate::debugger::typist::{Report, Typist};
use crate::debugger::{Cassette, Event, Gauge, Input, Stamped, ram_pack};
use crate::forth::Prompt;
use crate::machine::clock::FRAME;
use crate::machine::{Deck, Keys};
use crate::z80::TStates;

impl World {
    /// Lets those of `inputs` take effect that were given at this very instant.
    pub(in crate::debugger) fn take_inputs(&mut self, inputs: &[Stamped]) {
        self.catch_up(inputs, TStates::NEVER, &mut Event::default());
    }

    /// Does all that is due by now, in order, but no input from `before` on. The typist goes first
    /// on a tie, as it did originally.
    #[inline]
    pub(super) fn catch_up(&mut self, inputs: &[Stamped], before: TStates, event: &mut Event) {
        if self.next_due(inputs) <= self.state.now {
            self.work_off(inputs, before, event);
        }
    }

    /// When something next acts on the machine.
    #[inline]
    pub(super) fn next_due(&self, inputs: &[Stamped]) -> TStates {
        let input = inputs.get(self.state.applied).map_or(TStates::NEVER, |it| it.at);
        input.min(self.state.typist.due).min(self.state.hand.due())
    }

    /// Never inlined: a reset builds 64 KiB on the stack, whose probing would flush the cache.
    #[inline(never)]
    fn work_off(&mut self, inputs: &[Stamped], before: TStates, event: &mut Event) {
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

    pub(super) fn restart(&mut self, at: TStates, keep_gauge: bool) {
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

    pub(super) fn update_keys(&mut self, at: TStates) {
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
}
