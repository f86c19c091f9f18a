mod calls;
mod decompile;
mod dictionary;

use std::sync::Arc;

use super::*;
use crate::machine::clock::FRAME;
use crate::machine::{Alarms, Firmware, Keys, Machine, Memory, Probes, Ram};
use crate::media::source::Source;
use crate::rom::builtin;
use crate::z80::{Addr, TStates};

/// A bare machine to type on.
struct Ace {
    machine: Machine,
    probes: Probes,
}

impl Ace {
    fn with(source: &str) -> Ace {
        let machine = Machine::new(Arc::new(Firmware::new(*builtin::IMAGE)), Ram::K19, true);
        let mut ace = Ace { machine, probes: Probes::default() };
        ace.wait();
        ace.enter(source);
        ace
    }

    fn forth(&self) -> Forth<'_> {
        Forth::new(self.machine.memory(), &self.machine.registers)
    }

    fn frames(&mut self, keys: Keys, count: u64) {
        self.machine.set_keys(keys);
        // A chord that goes down during the key scan is seen without its shift, and lost.
        let until = self.machine.frame_start() + FRAME * count + TStates(FRAME.0 / 2);
        while self.machine.now() < until {
            self.machine.run(until, &mut self.probes, Alarms::NONE);
        }
    }

    fn step(&mut self) {
        self.machine.run(self.machine.now(), &mut self.probes, Alarms::NONE);
    }

    fn wait(&mut self) {
        let is_waiting = |_| {
            self.frames(Keys::NONE, 2);
            self.forth().prompt().is_some()
        };
        assert!((0..500).any(is_waiting));
    }

    fn type_codes(&mut self, codes: &[u8]) {
        for &code in codes {
            self.frames(Keys::for_code(code).unwrap(), 4);
            self.frames(Keys::NONE, 2);
        }
    }

    fn enter(&mut self, source: &str) {
        for line in Source::parse(source, true, &Dictionary::default()).unwrap().lines {
            self.type_codes(&line.codes);
            self.frames(Keys::ENTER, 4);
            self.wait();
        }
    }

    /// Types a word's name and stops on entry to it.
    fn run_into(&mut self, name: &str) {
        self.type_codes(name.as_bytes());
        self.machine.set_keys(Keys::ENTER);
        self.step_to(name);
        self.machine.set_keys(Keys::NONE);
    }

    fn step_to(&mut self, name: &str) {
        let ca = self.forth().dictionary().find(name).unwrap().ca;
        let has_arrived = |_| {
            self.step();
            self.forth().word_being_entered() == Some(ca)
        };
        assert!((0..1_000_000).any(has_arrived));
    }
}

#[test]
fn each_kind_of_prompt_is_told_apart() {
    for (source, prompt, text) in [
        ("1 2", Prompt::Idle, ""),
        ("1 NOSUCH 2", Prompt::UnknownWord, "NOSUCH 2"),
        ("QUERY", Prompt::Query, ""),
        ("RETYPE", Prompt::Retype, ""),
        ("30000 15384 ! 1", Prompt::Idle, ""),
    ] {
        let ace = Ace::with(source);
        assert_eq!(ace.forth().prompt(), Some(prompt), "{source}");
        assert_eq!(ace.forth().input_text(), text.as_bytes(), "{source}");
    }
    let blank = Memory::new(&[0; 0x2000], Ram::K3);
    assert_eq!(Forth::new(&blank, &Default::default()).prompt(), None);
}

#[test]
fn the_data_stack_reads_bottom_first_and_shows_an_underflow() {
    let mut ace = Ace::with(": X DROP DROP DROP DROP CR ; FAST 1 -2 3");
    assert_eq!(
        (ace.forth().stack(), ace.forth().stack_top(2)),
        (vec![1, 65534, 3], vec![65534, 3])
    );
    ace.run_into("X");
    ace.step_to("CR");
    assert_eq!((ace.forth().depth(), ace.forth().stack()), (-1, vec![]));
}
