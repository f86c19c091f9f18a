//! A bare Ace with any ROM, driven through its keyboard by scripts in the conformance cases' form.

use std::sync::Arc;

use crate::forth::{Forth, sysvar};
use crate::machine::clock::FRAME;
use crate::machine::{Alarms, Firmware, Keys, Machine, Memory, Probes, Ram, Signals};
use crate::media::tape::{Block, Recorder};
use crate::z80::{Addr, TStates};

const PATIENCE_IN_FRAMES: u64 = 6000;
const ENTER_PRESSED: u8 = 0x20;

pub struct Bench {
    pub machine: Machine,
    /// The least room between the two stacks so far.
    pub lowest_separation: i32,
    /// Time spent between ENTER and the next prompt.
    pub busy: TStates,
    probes: Probes,
    recorder: Recorder,
}

fn separation(sp: Addr, memory: &Memory) -> i32 {
    i32::from((sp - 1).0) + 1 - i32::from(memory.cell(sysvar::SPARE))
}

impl Bench {
    /// Switches on and waits for the prompt.
    pub fn new(firmware: &Arc<Firmware>, ram: Ram, wait_states: bool) -> Bench {
        let mut probes = Probes::default();
        probes.report_writes(sysvar::STATIN);
        probes.want(Signals::MIC);
        let mut bench = Bench {
            machine: Machine::new(firmware.clone(), ram, wait_states),
            lowest_separation: i32::MIN,
            busy: TStates(0),
            probes,
            recorder: Recorder::default(),
        };
        bench.run(FRAME * 2);
        bench.obey("%mark");
        bench
    }

    pub fn forth(&self) -> Forth<'_> {
        Forth::new(self.machine.memory(), &self.machine.registers)
    }

    /// The screen's rows, without trailing spaces or blank rows. Code points are screen bytes.
    pub fn rows(&self) -> Vec<String> {
        let text = |row: &[u8]| row.iter().copied().map(char::from).collect::<String>();
        let rows = self.machine.memory().screen().chunks(32).map(text);
        rows.map(|row| row.trim_end_matches(' ').to_owned()).filter(|row| !row.is_empty()).collect()
    }

    pub fn saved_blocks(&self) -> Vec<Block> {
        self.recorder.takes(TStates::NEVER).into_iter().flat_map(|take| take.blocks).collect()
    }

    /// Runs until the instruction at `address` is next.
    pub fn run_to(&mut self, address: Addr) {
        let (mut probes, limit) = (Probes::default(), self.machine.now() + FRAME * 50);
        probes.stop_at(address);
        self.machine.run(limit, &mut probes, Alarms::NONE);
        assert_eq!(self.machine.pc(), address);
    }

    pub fn obey_all(&mut self, script: &[impl AsRef<str>]) {
        script.iter().for_each(|line| self.obey(line.as_ref()));
    }

    /// Enters a line and waits, or obeys a `%` directive.
    pub fn obey(&mut self, line: &str) {
        let key = |name: &str| name.replace('_', " ").parse::<Keys>().unwrap();
        match line.split_once(' ').unwrap_or((line, "")) {
            ("%start", text) => self.type_text(&format!("{text}\r")),
            ("%keys", text) => self.type_text(text),
            ("%hold", name) => self.machine.set_keys(self.machine.keys() | key(name)),
            ("%release", _) => self.machine.set_keys(Keys::NONE),
            ("%shift", name) => self.tap(Keys::SHIFT | key(name)),
            ("%frames", count) => self.run(FRAME * count.parse().unwrap()),
            ("%wait", _) => self.wait(),
            ("%mark", _) => (self.lowest_separation, self.busy) = (i32::MAX, TStates(0)),
            _ => {
                self.type_text(&format!("{line}\r"));
                self.wait();
            }
        }
    }

    fn type_text(&mut self, text: &str) {
        text.bytes().for_each(|code| self.tap(Keys::for_code(code).unwrap()));
    }

    fn tap(&mut self, keys: Keys) {
        self.machine.set_keys(keys);
        self.run(FRAME * 4);
        self.machine.set_keys(Keys::NONE);
        self.run(FRAME * 2);
    }

    fn wait(&mut self) {
        for _ in 0..PATIENCE_IN_FRAMES {
            if !self.is_busy() || self.forth().is_pausing_list() {
                return;
            }
            self.run(FRAME);
        }
    }

    pub fn is_busy(&self) -> bool {
        self.machine.memory().byte(sysvar::STATIN) & ENTER_PRESSED != 0
    }

    /// Ends half way through a frame, so that no key or comparison races the interrupt.
    fn run(&mut self, duration: TStates) {
        let end = self.machine.frame_start() + duration + TStates(FRAME.0 / 2);
        while self.machine.now() < end {
            let (began, was_busy) = (self.machine.now(), self.is_busy());
            let signals = self.machine.run(
                end,
                &mut self.probes,
                Alarms { least_room: self.lowest_separation.saturating_sub(1), ..Alarms::NONE },
            );
            let room = separation(Addr(self.machine.registers.sp), self.machine.memory());
            self.lowest_separation = self.lowest_separation.min(room);
            if was_busy {
                self.busy += self.machine.now() - began;
            }
            if signals.contains(Signals::MIC) {
                self.recorder.edge(self.machine.now(), self.machine.mic());
            }
        }
    }
}
