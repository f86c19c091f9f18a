//! What the processor is wired to.

use super::Addr;

/// Memory, ports and the clock. Each method is one machine cycle and accounts for its own time.
pub trait Bus {
    /// An opcode fetch: 4 T.
    fn fetch(&mut self, at: Addr) -> u8;
    /// A further byte of the instruction: 3 T.
    fn operand(&mut self, at: Addr) -> u8;
    /// A data read: 3 T.
    fn read(&mut self, at: Addr) -> u8;
    /// A data write: 3 T.
    fn write(&mut self, at: Addr, value: u8);
    /// A port read: 4 T.
    fn input(&mut self, port: u16) -> u8;
    /// A port write: 4 T.
    fn output(&mut self, port: u16, value: u8);
    /// Cycles spent inside the processor.
    fn idle(&mut self, t_states: u8);
    /// The byte that a fetch would see, taking no time.
    fn peek(&self, at: Addr) -> u8;

    /// Two operand bytes, low first: 6 T.
    fn operand_pair(&mut self, at: Addr) -> u16 {
        u16::from_le_bytes([self.operand(at), self.operand(at + 1)])
    }

    /// Two reads, low byte first: 6 T.
    fn read_pair(&mut self, at: Addr) -> u16 {
        u16::from_le_bytes([self.read(at), self.read(at + 1)])
    }

    /// Two writes: 6 T.
    fn write_pair(&mut self, at: Addr, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.write(at, low);
        self.write(at + 1, high);
    }

    /// The instruction at `pc` starts.
    fn begin(&mut self, _pc: Addr) {}

    /// SP changed, other than by a pop.
    fn stack_moved(&mut self) {}

    /// R was read or set.
    fn refresh_count_used(&mut self) {}

    /// The processor halted, or changed whether it would take an interrupt.
    fn interrupt_state_changed(&mut self) {}
}
