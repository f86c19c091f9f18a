//! Arithmetic and its flags.

use super::flag::{CARRY, HALF, PARITY, SIGN, SUBTRACT, XY, ZERO};
use super::{Addr, Bus, Cpu, Trail};

#[inline(always)]
pub(super) const fn when(condition: bool, bits: u8) -> u8 {
    condition as u8 * bits
}

/// The flags that a result alone decides.
#[inline(always)]
pub(super) const fn sign_zero_parity(value: u8) -> u8 {
    const fn flags_of(value: u8) -> u8 {
        value & (SIGN | XY)
            | when(value == 0, ZERO)
            | when(value.count_ones().is_multiple_of(2), PARITY)
    }
    const FLAGS: [u8; 256] = seq_macro::seq!(VALUE in 0..=255 { [#(flags_of(VALUE),)*] });
    // The mask tells the compiler that carry never depends on this load.
    FLAGS[value as usize] & (SIGN | ZERO | XY | PARITY)
}

#[inline(always)]
pub(super) const fn sign_zero(value: u8) -> u8 {
    sign_zero_parity(value) & !PARITY
}

#[inline(always)]
pub(super) const fn parity(value: u8) -> u8 {
    sign_zero_parity(value) & PARITY
}

/// The result and carry of RLC, RRC, RL, RR, SLA, SRA, SLL or SRL.
#[inline(always)]
pub(super) const fn shift(kind: u8, value: u8, carry: u8) -> (u8, u8) {
    let incoming = match kind & 7 {
        0 | 5 => value >> 7,
        1 => value & 1,
        2 | 3 => carry,
        6 => 1,
        _ => 0,
    };
    if kind & 1 == 0 {
        (value << 1 | incoming, value >> 7)
    } else {
        (value >> 1 | incoming << 7, value & 1)
    }
}

impl<B: Bus> Cpu<'_, B> {
    #[inline(always)]
    pub(super) fn set_flags(&mut self, flags: u8) {
        self.reg.f = flags;
        self.reg.trail = Trail(flags.into());
    }

    #[inline(always)]
    pub(super) fn kept(&self, flags: u8) -> u8 {
        self.reg.f & flags
    }

    /// ADD, ADC, SUB, SBC, AND, XOR, OR, CP.
    #[inline(always)]
    pub(super) fn accumulate(&mut self, kind: u8, value: u8) {
        let a = self.reg.a;
        let logic = |result, half| (result, sign_zero_parity(result) | half);
        let (result, flags) = match kind & 7 {
            0 => sum::<false>(a, value, 0),
            1 => sum::<false>(a, value, self.kept(CARRY)),
            2 => sum::<true>(a, value, 0),
            3 => sum::<true>(a, value, self.kept(CARRY)),
            4 => logic(a & value, HALF),
            5 => logic(a ^ value, 0),
            6 => logic(a | value, 0),
            _ => (a, sum::<true>(a, value, 0).1 & !XY | value & XY),
        };
        self.reg.a = result;
        self.set_flags(flags);
    }

    /// INC, or DEC if `down`.
    #[inline(always)]
    pub(super) fn count(&mut self, value: u8, down: bool) -> u8 {
        let result = if down { value.wrapping_sub(1) } else { value.wrapping_add(1) };
        let overflow = when(result == if down { 0x7F } else { 0x80 }, PARITY);
        let half = (result ^ value) & HALF;
        self.set_flags(
            self.kept(CARRY) | sign_zero(result) | half | overflow | when(down, SUBTRACT),
        );
        result
    }

    /// ADD HL, which keeps S, Z and P/V.
    #[inline(always)]
    pub(super) fn add_pairs(&mut self, left: u16, right: u16) -> u16 {
        let (result, flags) = self.sum_pairs::<false>(left, right, 0);
        self.set_flags(self.kept(SIGN | ZERO | PARITY) | flags & (XY | HALF | CARRY));
        result
    }

    #[inline(always)]
    pub(super) fn sum_pairs<const MINUS: bool>(
        &mut self,
        left: u16,
        right: u16,
        carry: u8,
    ) -> (u16, u8) {
        self.bus.idle(7);
        self.reg.memptr = Addr(left) + 1;
        let (result, flags) = wide_sum::<MINUS, 8>(left.into(), right.into(), carry);
        (result as u16, flags)
    }

    /// RLCA, RRCA, RLA, RRA.
    #[inline(always)]
    pub(super) fn rotate_accumulator(&mut self, kind: u8) {
        let (result, carry) = shift(kind, self.reg.a, self.kept(CARRY));
        self.reg.a = result;
        self.set_flags(self.kept(SIGN | ZERO | PARITY) | result & XY | carry);
    }

    #[inline(always)]
    pub(super) fn decimal_adjust(&mut self) {
        let a = self.reg.a;
        let carry = self.kept(CARRY) != 0 || a > 0x99;
        let correction = when(self.kept(HALF) != 0 || a & 0x0F > 9, 0x06) | when(carry, 0x60);
        let result = if self.kept(SUBTRACT) == 0 {
            a.wrapping_add(correction)
        } else {
            a.wrapping_sub(correction)
        };
        self.reg.a = result;
        let half = (a ^ result) & HALF;
        self.set_flags(sign_zero_parity(result) | self.kept(SUBTRACT) | half | when(carry, CARRY));
    }

    #[inline(always)]
    pub(super) fn complement(&mut self) {
        self.reg.a = !self.reg.a;
        self.set_flags(self.kept(!XY) | self.reg.a & XY | HALF | SUBTRACT);
    }

    /// SCF and CCF, whose bits 5 and 3 depend on the Q latch.
    #[inline(always)]
    pub(super) fn set_carry(&mut self, carry: bool, q: u8) {
        let xy = ((q ^ self.reg.f) | self.reg.a) & XY;
        self.set_flags(self.kept(SIGN | ZERO | PARITY) | xy | if carry { CARRY } else { HALF });
    }
}

#[inline(always)]
pub(super) fn sum<const MINUS: bool>(left: u8, right: u8, carry: u8) -> (u8, u8) {
    let (result, flags) = wide_sum::<MINUS, 0>(left.into(), right.into(), carry);
    (result as u8, flags)
}

/// Adds or subtracts values whose top byte, which gives the flags, starts at bit `TOP`.
#[inline(always)]
fn wide_sum<const MINUS: bool, const TOP: u32>(left: u32, right: u32, carry: u8) -> (u32, u8) {
    let carry = u32::from(carry);
    let result =
        if MINUS { left.wrapping_sub(right).wrapping_sub(carry) } else { left + right + carry };
    let overflow = (if MINUS { left ^ right } else { !(left ^ right) }) & (left ^ result);
    let top = (result >> TOP) as u8;
    let flags =
        if TOP == 0 { sign_zero(top) } else { top & (SIGN | XY) | when(result as u16 == 0, ZERO) }
            | ((left ^ right ^ result) >> TOP) as u8 & HALF
            | (overflow >> (TOP + 5)) as u8 & PARITY
            | when(MINUS, SUBTRACT)
            | (result >> (TOP + 8)) as u8 & CARRY;
    (result, flags)
}
