//! LDI, CPI, INI, OUTI and their downward and repeating forms.

use super::alu::{parity, sign_zero, sum, when};
use super::flag::{CARRY, HALF, PARITY, SIGN, SUBTRACT, XY, ZERO};
use super::{Addr, Bus, Cpu};

#[inline(always)]
const fn stepped(value: u16, op: u8) -> u16 {
    if op & 0x08 == 0 { value.wrapping_add(1) } else { value.wrapping_sub(1) }
}

/// Flag bits 5 and 3 come from bits 1 and 3 of an internal sum.
#[inline(always)]
const fn leaked(value: u8) -> u8 {
    value << 4 & 0x20 | value & 0x08
}

impl<B: Bus> Cpu<'_, B> {
    #[inline(always)]
    pub(super) fn block_copy(&mut self, op: u8) {
        let at = self.step_hl(op);
        let value = self.bus.read(at);
        self.bus.write(Addr(self.reg.de), value);
        self.bus.idle(2);
        self.reg.de = stepped(self.reg.de, op);
        let more = self.count_down();
        let leak = leaked(value.wrapping_add(self.reg.a));
        self.set_flags(self.kept(SIGN | ZERO | CARRY) | when(more, PARITY) | leak);
        self.repeat_if(op, more);
    }

    #[inline(always)]
    pub(super) fn block_compare(&mut self, op: u8) {
        let at = self.step_hl(op);
        let (difference, flags) = sum::<true>(self.reg.a, self.bus.read(at), 0);
        self.bus.idle(5);
        self.reg.memptr = Addr(stepped(self.reg.memptr.0, op));
        let more = self.count_down();
        let leak = leaked(difference.wrapping_sub(u8::from(flags & HALF != 0)));
        self.set_flags(
            flags & (SIGN | ZERO | HALF | SUBTRACT) | self.kept(CARRY) | when(more, PARITY) | leak,
        );
        self.repeat_if(op, more && difference != 0);
    }

    #[inline(always)]
    pub(super) fn block_input(&mut self, op: u8) {
        self.bus.idle(1);
        let value = self.bus.input(self.reg.bc);
        self.reg.memptr = Addr(stepped(self.reg.bc, op));
        self.reg.bc = self.reg.bc.wrapping_sub(0x100);
        let at = self.step_hl(op);
        self.bus.write(at, value);
        self.finish_transfer(op, value, self.reg.memptr.0 as u8);
    }

    #[inline(always)]
    pub(super) fn block_output(&mut self, op: u8) {
        self.bus.idle(1);
        let at = self.step_hl(op);
        let value = self.bus.read(at);
        self.reg.bc = self.reg.bc.wrapping_sub(0x100);
        self.bus.output(self.reg.bc, value);
        self.reg.memptr = Addr(stepped(self.reg.bc, op));
        self.finish_transfer(op, value, self.reg.hl as u8);
    }

    #[inline(always)]
    fn finish_transfer(&mut self, op: u8, value: u8, addend: u8) {
        let b = (self.reg.bc >> 8) as u8;
        let (total, carry) = value.overflowing_add(addend);
        let negative = value & 0x80 != 0;
        let flags = sign_zero(b) | when(carry, HALF | CARRY) | when(negative, SUBTRACT);
        self.set_flags(flags | parity(total & 7 ^ b));
        if self.repeat_if(op, b != 0) {
            // The five extra cycles pass B through the adder once more, which disturbs H and P/V.
            let next = match (carry, negative) {
                (false, _) => b,
                (true, false) => b.wrapping_add(1),
                (true, true) => b.wrapping_sub(1),
            };
            self.set_flags((self.kept(!HALF) | (b ^ next) & HALF) ^ parity(next & 7) ^ PARITY);
        }
    }

    #[inline(always)]
    fn step_hl(&mut self, op: u8) -> Addr {
        let at = self.reg.hl;
        self.reg.hl = stepped(at, op);
        Addr(at)
    }

    #[inline(always)]
    fn count_down(&mut self) -> bool {
        self.reg.bc = self.reg.bc.wrapping_sub(1);
        self.reg.bc != 0
    }

    #[inline(always)]
    fn repeat_if(&mut self, op: u8, more: bool) -> bool {
        let repeats = op & 0x10 != 0 && more;
        if repeats {
            self.bus.idle(5);
            self.jump(self.reg.pc - 2);
            self.reg.memptr = self.reg.pc + 1;
            self.set_flags(self.kept(!XY) | (self.reg.pc.0 >> 8) as u8 & XY);
        }
        repeats
    }
}
