//! Running instructions to see what they would do, with no machine to do it to.

use super::{ANY, Addr, Bus, Cpu, Registers, TStates};

/// A bus that reads from a function, and only takes note of writes.
pub struct DryRun<'a> {
    memory: &'a dyn Fn(Addr) -> u8,
    pub elapsed: TStates,
    /// Each data access, with the value if it was a write.
    pub accesses: Vec<(Addr, Option<u8>)>,
    /// What every port reads as.
    pub port_value: u8,
    /// Each port read or written, with the value.
    pub port_traffic: Vec<(u16, u8)>,
}

impl<'a> DryRun<'a> {
    pub fn new(memory: &'a dyn Fn(Addr) -> u8) -> Self {
        DryRun {
            memory,
            elapsed: TStates(0),
            accesses: Vec::new(),
            port_value: 0xFF,
            port_traffic: Vec::new(),
        }
    }

    /// Runs one instruction, and says whether it jumped.
    pub fn step(&mut self, registers: &mut Registers) -> bool {
        let mut cpu = Cpu::new(registers, self);
        cpu.execute::<ANY>();
        let jumped = cpu.jumped;
        cpu.finish();
        jumped
    }
}

impl Bus for &mut DryRun<'_> {
    fn fetch(&mut self, at: Addr) -> u8 {
        self.idle(1);
        self.operand(at)
    }

    fn operand(&mut self, at: Addr) -> u8 {
        self.idle(3);
        self.peek(at)
    }

    fn read(&mut self, at: Addr) -> u8 {
        self.accesses.push((at, None));
        self.operand(at)
    }

    fn write(&mut self, at: Addr, value: u8) {
        self.accesses.push((at, Some(value)));
        self.idle(3);
    }

    fn input(&mut self, port: u16) -> u8 {
        self.output(port, self.port_value);
        self.port_value
    }

    fn output(&mut self, port: u16, value: u8) {
        self.idle(4);
        self.port_traffic.push((port, value));
    }

    fn idle(&mut self, t_states: u8) {
        self.elapsed += TStates(t_states.into());
    }

    fn peek(&self, at: Addr) -> u8 {
        (self.memory)(at)
    }
}
