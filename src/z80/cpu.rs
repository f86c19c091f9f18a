//! The running processor: fetching, prefixes, operands, the stack and interrupts.

use super::{Addr, Bus, Registers, Trail, flag};

/// As much of an instruction as is known at compile time: an opcode (`0x7E`), a prefix and an
/// opcode (`0xED52`), a prefix alone, or [`ANY`]. Known parts cost no decoding at run time.
pub type Code = u16;

pub const ANY: Code = 0x0100;

const fn may_start_with(code: Code, prefix: u8) -> bool {
    code == ANY || code == prefix as Code || code >> 8 == prefix as Code
}

/// The opcode after a prefix, where `code` gives it.
pub(super) const fn known_after_prefix(code: Code) -> Option<u8> {
    if code > ANY { Some(code as u8) } else { None }
}

/// A `match` on an opcode that compiles only the arm which a known opcode selects.
macro_rules! decode {
    ($op:ident, $known:expr, { $($pattern:pat => $body:expr,)* }) => {
        let $op = if let Some(known) = const { $known } { known } else { $op };
        match $op {
            $($pattern => if const { matches!($known, None | Some($pattern)) } { $body },)*
        }
    };
}
pub(super) use decode;

/// The registers that nearly every instruction touches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Busy {
    pub(super) a: u8,
    pub(super) f: u8,
    pub(super) bc: u16,
    pub(super) de: u16,
    pub(super) hl: u16,
    pub(super) sp: Addr,
    pub(super) pc: Addr,
    pub(super) memptr: Addr,
    pub(super) trail: Trail,
}

impl Busy {
    #[inline(always)]
    fn of(registers: &Registers) -> Busy {
        let [a, f] = registers.af.to_be_bytes();
        let Registers { bc, de, hl, sp, pc, memptr, trail, .. } = *registers;
        Busy { a, f, bc, de, hl, sp: Addr(sp), pc: Addr(pc), memptr: Addr(memptr), trail }
    }
}

pub struct Cpu<'a, B> {
    pub(super) reg: Busy,
    /// Opcode fetches, counted from R. Only the low seven bits reach R.
    pub refreshes: u8,
    /// IX or IY, while an instruction with that prefix runs.
    pub(super) index: u16,
    /// Whether the last instruction jumped, called, returned or repeated.
    pub jumped: bool,
    pub(super) rest: &'a mut Registers,
    pub bus: B,
}

impl<'a, B: Bus> Cpu<'a, B> {
    #[inline(always)]
    pub fn new(rest: &'a mut Registers, bus: B) -> Self {
        let reg = Busy::of(rest);
        Cpu { reg, refreshes: rest.r, index: 0, jumped: false, rest, bus }
    }

    /// MEMPTR and the trail are often written and seldom read, and a dispatch loop is short of host
    /// registers. It is quicker to store them after each piece of work, and load them before.
    #[inline(always)]
    pub fn load_latches(&mut self) {
        (self.reg.memptr, self.reg.trail) = (Addr(self.rest.memptr), self.rest.trail);
    }

    #[inline(always)]
    pub fn store_latches(&mut self) {
        (self.rest.memptr, self.rest.trail) = (self.reg.memptr.0, self.reg.trail);
    }

    /// The same for SP, in code that seldom uses the stack.
    #[inline(always)]
    pub fn load_sp(&mut self) {
        self.reg.sp = Addr(self.rest.sp);
    }

    #[inline(always)]
    pub fn store_sp(&mut self) {
        self.rest.sp = self.reg.sp.0;
    }

    /// Puts the registers back and returns the bus.
    #[inline(always)]
    pub fn finish(self) -> B {
        let Busy { bc, de, hl, sp, memptr, trail, .. } = self.reg;
        (self.rest.bc, self.rest.de, self.rest.hl) = (bc, de, hl);
        (self.rest.sp, self.rest.memptr, self.rest.trail) = (sp.0, memptr.0, trail);
        (self.rest.af, self.rest.pc, self.rest.r) = (self.af(), self.reg.pc.0, self.r());
        self.bus
    }

    #[inline(always)]
    pub fn busy(&self) -> Busy {
        self.reg
    }

    #[inline(always)]
    pub fn pc(&self) -> Addr {
        self.reg.pc
    }

    #[inline(always)]
    pub fn sp(&self) -> Addr {
        self.reg.sp
    }

    #[inline(always)]
    pub fn de(&self) -> Addr {
        Addr(self.reg.de)
    }

    #[inline(always)]
    pub fn b(&self) -> u8 {
        self.register::<false>(0)
    }

    #[inline(always)]
    pub fn set_b(&mut self, value: u8) {
        self.set_register::<false>(0, value);
    }

    /// Runs the instruction at PC, which must agree with `CODE`.
    #[inline(always)]
    pub fn execute<const CODE: Code>(&mut self) {
        let q = std::mem::take(&mut self.reg.trail).q();
        self.jumped = false;
        self.bus.begin(self.reg.pc);
        let first = self.fetch();
        let starts_with = |prefix: u8| CODE != ANY || first == prefix;
        if const { may_start_with(CODE, 0xCB) } && starts_with(0xCB) {
            let op = self.fetch();
            self.bit_instruction(const { known_after_prefix(CODE) }.unwrap_or(op));
        } else if const { may_start_with(CODE, 0xED) } && starts_with(0xED) {
            let op = self.fetch();
            self.extended::<CODE>(op);
        } else if const { may_start_with(CODE, 0xDD) || may_start_with(CODE, 0xFD) }
            && (starts_with(0xDD) || starts_with(0xFD))
        {
            self.indexed::<CODE>(const { may_start_with(CODE, 0xFD) } && starts_with(0xFD), q);
        } else if const { CODE <= ANY } {
            self.base::<CODE, false>(first, q);
        }
    }

    #[inline(always)]
    fn indexed<const CODE: Code>(&mut self, use_iy: bool, q: u8) {
        if CODE <= ANY && matches!(self.bus.peek(self.reg.pc), 0xDD | 0xED | 0xFD) {
            // The next prefix replaces this one. Ending here keeps a run of them from being endless.
            self.reg.trail = Trail(Trail::SHIELDED);
            return self.bus.interrupt_state_changed();
        }
        self.index = if use_iy { self.rest.iy } else { self.rest.ix };
        let op = self.fetch();
        self.base::<CODE, true>(op, q);
        *(if use_iy { &mut self.rest.iy } else { &mut self.rest.ix }) = self.index;
    }

    /// Takes a maskable interrupt, with `data` on the bus.
    #[inline(always)]
    pub fn interrupt(&mut self, data: u8) {
        if std::mem::take(&mut self.reg.trail).has(Trail::COPIED_IFF2) {
            self.reg.f &= !flag::PARITY;
        }
        (self.rest.iff1, self.rest.iff2, self.rest.halted) = (false, false, false);
        self.refreshes = self.refreshes.wrapping_add(1);
        self.bus.begin(self.reg.pc);
        self.bus.idle(6);
        match self.rest.interrupt_mode {
            0 => self.execute_from_bus(data),
            1 => self.call(Addr(0x38)),
            _ => {
                self.call(Addr(0));
                let handler = self.bus.read_pair(Addr(u16::from_be_bytes([self.rest.i, data])));
                self.jump(Addr(handler));
            }
        }
    }

    /// Mode 0. A restart, or a relative jump whose offset is the same byte again; a bus that
    /// holds any other byte has no device behind it to supply a sensible instruction.
    #[inline(always)]
    fn execute_from_bus(&mut self, data: u8) {
        if data & 0xC7 == 0xC7 {
            self.call(Addr(u16::from(data & 0x38)));
        } else if data & 0xE7 == 0x20 {
            self.bus.idle(3);
            self.jump_relative_if(self.condition(data >> 3 & 3), data);
        }
    }

    /// Counts the 4 T cycles that a halted processor spends; the caller accounts for their time.
    #[inline(always)]
    pub fn stay_halted(&mut self, cycles: u8) {
        self.reg.trail = Trail::default();
        self.refreshes = self.refreshes.wrapping_add(cycles);
    }

    #[inline(always)]
    pub(super) fn af(&self) -> u16 {
        u16::from_be_bytes([self.reg.a, self.reg.f])
    }

    #[inline(always)]
    pub(super) fn r(&self) -> u8 {
        self.rest.r & 0x80 | self.refreshes & 0x7F
    }

    #[inline(always)]
    fn advance(&mut self, bytes: u16) -> Addr {
        let at = self.reg.pc;
        self.reg.pc = at + bytes;
        at
    }

    #[inline(always)]
    fn fetch(&mut self) -> u8 {
        self.refreshes = self.refreshes.wrapping_add(1);
        let at = self.advance(1);
        self.bus.fetch(at)
    }

    #[inline(always)]
    pub(super) fn operand(&mut self) -> u8 {
        let at = self.advance(1);
        self.bus.operand(at)
    }

    #[inline(always)]
    pub(super) fn operand_pair(&mut self) -> u16 {
        let at = self.advance(2);
        self.bus.operand_pair(at)
    }

    /// An absolute address operand. MEMPTR is left just past it.
    #[inline(always)]
    pub(super) fn absolute(&mut self) -> Addr {
        let at = Addr(self.operand_pair());
        self.reg.memptr = at + 1;
        at
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: u16) {
        self.bus.idle(1);
        self.set_sp(self.reg.sp.0.wrapping_sub(2));
        self.bus.write_pair(self.reg.sp, value);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> u16 {
        let value = self.bus.read_pair(self.reg.sp);
        self.reg.sp = self.reg.sp + 2;
        value
    }

    #[inline(always)]
    pub(super) fn set_sp(&mut self, value: u16) {
        self.reg.sp = Addr(value);
        self.bus.stack_moved();
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, to: Addr) {
        (self.reg.pc, self.reg.memptr, self.jumped) = (to, to, true);
    }

    #[inline(always)]
    pub(super) fn jump_relative_if(&mut self, taken: bool, offset: u8) {
        if taken {
            self.bus.idle(5);
            self.jump(self.reg.pc + offset as i8 as u16);
        }
    }

    #[inline(always)]
    pub(super) fn call(&mut self, to: Addr) {
        self.push(self.reg.pc.0);
        self.jump(to);
    }

    #[inline(always)]
    pub(super) fn ret(&mut self) {
        let to = self.pop();
        self.jump(Addr(to));
    }

    /// NZ, Z, NC, C, PO, PE, P, M.
    #[inline(always)]
    pub(super) fn condition(&self, code: u8) -> bool {
        let bit = [flag::ZERO, flag::CARRY, flag::PARITY, flag::SIGN][usize::from(code >> 1 & 3)];
        (self.reg.f & bit != 0) == (code & 1 != 0)
    }

    /// BC, DE, HL (or the index register), SP.
    #[inline(always)]
    pub(super) fn pair<const INDEXED: bool>(&self, code: u8) -> u16 {
        match code & 3 {
            0 => self.reg.bc,
            1 => self.reg.de,
            2 if INDEXED => self.index,
            2 => self.reg.hl,
            _ => self.reg.sp.0,
        }
    }

    #[inline(always)]
    pub(super) fn set_pair<const INDEXED: bool>(&mut self, code: u8, value: u16) {
        match code & 3 {
            0 => self.reg.bc = value,
            1 => self.reg.de = value,
            2 if INDEXED => self.index = value,
            2 => self.reg.hl = value,
            _ => self.set_sp(value),
        }
    }

    /// B, C, D, E, H, L and, as 7, A. Callers deal with 6, the memory operand.
    #[inline(always)]
    pub(super) fn register<const INDEXED: bool>(&self, code: u8) -> u8 {
        match code & 7 {
            6 | 7 => self.reg.a,
            code if code & 1 == 0 => (self.pair::<INDEXED>(code >> 1) >> 8) as u8,
            code => self.pair::<INDEXED>(code >> 1) as u8,
        }
    }

    /// As [`Self::register`]; code 6 discards the value.
    #[inline(always)]
    pub(super) fn set_register<const INDEXED: bool>(&mut self, code: u8, value: u8) {
        match code & 7 {
            6 => {}
            7 => self.reg.a = value,
            code => {
                let (old, value) = (self.pair::<INDEXED>(code >> 1), u16::from(value));
                let new =
                    if code & 1 == 0 { value << 8 | old & 0xFF } else { old & 0xFF00 | value };
                self.set_pair::<INDEXED>(code >> 1, new);
            }
        }
    }

    /// Where `(HL)` or `(IX+d)` points. Adding the displacement takes `delay` T.
    #[inline(always)]
    pub(super) fn memory_operand<const INDEXED: bool>(&mut self, delay: u8) -> Addr {
        if !INDEXED {
            return Addr(self.reg.hl);
        }
        self.reg.memptr = Addr(self.index) + self.operand() as i8 as u16;
        self.bus.idle(delay);
        self.reg.memptr
    }
}
