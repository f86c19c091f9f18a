//! The ED instructions.

use super::alu::{sign_zero, sign_zero_parity, sum, when};
use super::cpu::{decode, known_after_prefix};
use super::flag::{CARRY, PARITY};
use super::{Addr, Bus, Code, Cpu, Trail};

impl<B: Bus> Cpu<'_, B> {
    #[inline(always)]
    pub(super) fn extended<const CODE: Code>(&mut self, op: u8) {
        decode!(op, known_after_prefix(CODE), {
            0x40 | 0x48 | 0x50 | 0x58 | 0x60 | 0x68 | 0x70 | 0x78 => {
                self.reg.memptr = Addr(self.reg.bc) + 1;
                let value = self.bus.input(self.reg.bc);
                self.set_register::<false>(op >> 3, value);
                self.set_flags(sign_zero_parity(value) | self.kept(CARRY));
            },
            0x41 | 0x49 | 0x51 | 0x59 | 0x61 | 0x69 | 0x71 | 0x79 => {
                self.reg.memptr = Addr(self.reg.bc) + 1;
                self.bus.output(self.reg.bc, if op == 0x71 { 0 } else { self.register::<false>(op >> 3) });
            },
            0x42 | 0x52 | 0x62 | 0x72 => self.sum_into_hl::<true>(op >> 4),
            0x4A | 0x5A | 0x6A | 0x7A => self.sum_into_hl::<false>(op >> 4),
            0x43 | 0x53 | 0x63 | 0x73 => self.store_pair::<false>(op >> 4),
            0x4B | 0x5B | 0x6B | 0x7B => self.load_pair::<false>(op >> 4),
            0x44 | 0x4C | 0x54 | 0x5C | 0x64 | 0x6C | 0x74 | 0x7C => {
                let (result, flags) = sum::<true>(0, self.reg.a, 0);
                self.reg.a = result;
                self.set_flags(flags);
            },
            0x45 | 0x4D | 0x55 | 0x5D | 0x65 | 0x6D | 0x75 | 0x7D => {
                self.rest.iff1 = self.rest.iff2;
                self.bus.interrupt_state_changed();
                self.ret();
            },
            0x46 | 0x4E | 0x56 | 0x5E | 0x66 | 0x6E | 0x76 | 0x7E => {
                self.rest.interrupt_mode = (op >> 3 & 3).saturating_sub(1);
            },
            0x47 => {
                self.bus.idle(1);
                self.rest.i = self.reg.a;
            },
            0x4F => {
                self.bus.idle(1);
                self.bus.refresh_count_used();
                (self.rest.r, self.refreshes) = (self.reg.a, self.reg.a);
            },
            0x57 | 0x5F => {
                self.bus.idle(1);
                if op == 0x5F {
                    self.bus.refresh_count_used();
                }
                self.reg.a = if op == 0x57 { self.rest.i } else { self.r() };
                self.set_flags(sign_zero(self.reg.a) | when(self.rest.iff2, PARITY) | self.kept(CARRY));
                self.reg.trail.0 |= Trail::COPIED_IFF2;
            },
            0x67 | 0x6F => self.rotate_digits(op == 0x6F),
            0xA0 | 0xA8 | 0xB0 | 0xB8 => self.block_copy(op),
            0xA1 | 0xA9 | 0xB1 | 0xB9 => self.block_compare(op),
            0xA2 | 0xAA | 0xB2 | 0xBA => self.block_input(op),
            0xA3 | 0xAB | 0xB3 | 0xBB => self.block_output(op),
            0x00..=0x3F | 0x77 | 0x7F..=0x9F | 0xA4..=0xA7 | 0xAC..=0xAF | 0xB4..=0xB7 | 0xBC..=0xFF => {},
        });
    }

    #[inline(always)]
    fn sum_into_hl<const MINUS: bool>(&mut self, pair: u8) {
        let (result, flags) =
            self.sum_pairs::<MINUS>(self.reg.hl, self.pair::<false>(pair), self.kept(CARRY));
        self.reg.hl = result;
        self.set_flags(flags);
    }

    /// RLD and RRD.
    #[inline(always)]
    fn rotate_digits(&mut self, left: bool) {
        let (at, a) = (Addr(self.reg.hl), self.reg.a);
        let value = self.bus.read(at);
        self.bus.idle(4);
        let (stored, digit) = if left {
            (value << 4 | a & 0x0F, value >> 4)
        } else {
            (a << 4 | value >> 4, value & 0x0F)
        };
        self.bus.write(at, stored);
        self.reg.a = a & 0xF0 | digit;
        self.reg.memptr = at + 1;
        self.set_flags(sign_zero_parity(self.reg.a) | self.kept(CARRY));
    }
}
