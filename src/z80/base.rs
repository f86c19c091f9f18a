//! Instructions with no prefix, and the same ones under a DD or FD prefix.

use std::mem::swap;

use super::cpu::{decode, known_after_prefix};
use super::{ANY, Addr, Bus, Code, Cpu, Trail, flag};

const MEMORY: u8 = 6;
const HL: u8 = 2;
const AF: u8 = 3;

const fn known(code: Code, indexed: bool) -> Option<u8> {
    match (indexed, code) {
        (true, _) => known_after_prefix(code),
        (false, ANY) => None,
        (false, _) => Some(code as u8),
    }
}

impl<B: Bus> Cpu<'_, B> {
    /// With `X`, an index register stands in for HL.
    #[inline(always)]
    pub(super) fn base<const CODE: Code, const X: bool>(&mut self, op: u8, q: u8) {
        decode!(op, known(CODE, X), {
            0x00 | 0xDD | 0xED | 0xFD => {},
            0xCB => if X { self.indexed_bit_instruction() },

            0x40..=0x75 | 0x77..=0x7F => self.copy::<X>(op >> 3 & 7, op & 7),
            0x06 | 0x0E | 0x16 | 0x1E | 0x26 | 0x2E | 0x3E => {
                let value = self.operand();
                self.set_register::<X>(op >> 3, value);
            },
            0x36 => {
                let at = self.memory_operand::<X>(2);
                let value = self.operand();
                self.bus.write(at, value);
            },
            0x02 | 0x12 => self.store_accumulator(Addr(self.pair::<false>(op >> 4))),
            0x0A | 0x1A => self.load_accumulator(Addr(self.pair::<false>(op >> 4))),
            0x32 => {
                let at = self.absolute();
                self.store_accumulator(at);
            },
            0x3A => {
                let at = self.absolute();
                self.load_accumulator(at);
            },

            0x01 | 0x11 | 0x21 | 0x31 => {
                let value = self.operand_pair();
                self.set_pair::<X>(op >> 4, value);
            },
            0x22 => self.store_pair::<X>(HL),
            0x2A => self.load_pair::<X>(HL),
            0xF9 => {
                self.bus.idle(2);
                self.set_sp(self.pair::<X>(HL));
            },
            0xC5 | 0xD5 | 0xE5 | 0xF5 => {
                self.push(if op >> 4 & 3 == AF { self.af() } else { self.pair::<X>(op >> 4) });
            },
            0xC1 | 0xD1 | 0xE1 => {
                let value = self.pop();
                self.set_pair::<X>(op >> 4, value);
            },
            0xF1 => [self.reg.a, self.reg.f] = self.pop().to_be_bytes(),

            0x08 => {
                let af = self.af();
                [self.reg.a, self.reg.f] = std::mem::replace(&mut self.rest.alt_af, af).to_be_bytes();
            },
            0xD9 => {
                swap(&mut self.reg.bc, &mut self.rest.alt_bc);
                swap(&mut self.reg.de, &mut self.rest.alt_de);
                swap(&mut self.reg.hl, &mut self.rest.alt_hl);
            },
            0xEB => swap(&mut self.reg.de, &mut self.reg.hl),
            0xE3 => {
                let value = self.bus.read_pair(self.reg.sp);
                self.bus.idle(1);
                self.bus.write_pair(self.reg.sp, self.pair::<X>(HL));
                self.bus.idle(2);
                self.set_pair::<X>(HL, value);
                self.reg.memptr = Addr(value);
            },

            0x80..=0xBF => {
                let value = self.source::<X>(op & 7);
                self.accumulate(op >> 3, value);
            },
            0xC6 | 0xCE | 0xD6 | 0xDE | 0xE6 | 0xEE | 0xF6 | 0xFE => {
                let value = self.operand();
                self.accumulate(op >> 3, value);
            },
            0x04 | 0x05 | 0x0C | 0x0D | 0x14 | 0x15 | 0x1C | 0x1D | 0x24 | 0x25 | 0x2C | 0x2D | 0x3C | 0x3D => {
                let value = self.count(self.register::<X>(op >> 3), op & 1 != 0);
                self.set_register::<X>(op >> 3, value);
            },
            0x34 | 0x35 => {
                let at = self.memory_operand::<X>(5);
                let value = self.bus.read(at);
                self.bus.idle(1);
                let value = self.count(value, op & 1 != 0);
                self.bus.write(at, value);
            },
            0x03 | 0x0B | 0x13 | 0x1B | 0x23 | 0x2B | 0x33 | 0x3B => {
                self.bus.idle(2);
                let step = if op & 8 == 0 { 1 } else { -1 };
                self.set_pair::<X>(op >> 4, self.pair::<X>(op >> 4).wrapping_add_signed(step));
            },
            0x09 | 0x19 | 0x29 | 0x39 => {
                let value = self.add_pairs(self.pair::<X>(HL), self.pair::<X>(op >> 4));
                self.set_pair::<X>(HL, value);
            },
            0x07 | 0x0F | 0x17 | 0x1F => self.rotate_accumulator(op >> 3),
            0x27 => self.decimal_adjust(),
            0x2F => self.complement(),
            0x37 => self.set_carry(true, q),
            0x3F => self.set_carry(self.kept(flag::CARRY) == 0, q),

            0x10 => {
                self.bus.idle(1);
                self.reg.bc = self.reg.bc.wrapping_sub(0x100);
                let offset = self.operand();
                self.jump_relative_if(self.reg.bc > 0xFF, offset);
            },
            0x18 | 0x20 | 0x28 | 0x30 | 0x38 => {
                let offset = self.operand();
                self.jump_relative_if(op == 0x18 || self.condition(op >> 3 & 3), offset);
            },
            0xC3 | 0xC2 | 0xCA | 0xD2 | 0xDA | 0xE2 | 0xEA | 0xF2 | 0xFA => {
                self.reg.memptr = Addr(self.operand_pair());
                if op == 0xC3 || self.condition(op >> 3) {
                    self.jump(self.reg.memptr);
                }
            },
            0xE9 => (self.reg.pc, self.jumped) = (Addr(self.pair::<X>(HL)), true),
            0xCD | 0xC4 | 0xCC | 0xD4 | 0xDC | 0xE4 | 0xEC | 0xF4 | 0xFC => {
                self.reg.memptr = Addr(self.operand_pair());
                if op == 0xCD || self.condition(op >> 3) {
                    self.call(self.reg.memptr);
                }
            },
            0xC7 | 0xCF | 0xD7 | 0xDF | 0xE7 | 0xEF | 0xF7 | 0xFF => self.call(Addr(u16::from(op & 0x38))),
            0xC9 => self.ret(),
            0xC0 | 0xC8 | 0xD0 | 0xD8 | 0xE0 | 0xE8 | 0xF0 | 0xF8 => {
                self.bus.idle(1);
                if self.condition(op >> 3) {
                    self.ret();
                }
            },

            0xDB => {
                let port = u16::from_be_bytes([self.reg.a, self.operand()]);
                self.reg.a = self.bus.input(port);
                self.reg.memptr = Addr(port) + 1;
            },
            0xD3 => {
                let port = u16::from_be_bytes([self.reg.a, self.operand()]);
                self.bus.output(port, self.reg.a);
                self.latch_accumulator_over(port);
            },

            0x76 => {
                self.rest.halted = true;
                self.bus.interrupt_state_changed();
            },
            0xF3 | 0xFB => {
                let enable = op == 0xFB;
                (self.rest.iff1, self.rest.iff2) = (enable, enable);
                self.reg.trail = Trail(if enable { Trail::SHIELDED } else { 0 });
                self.bus.interrupt_state_changed();
            },
        });
    }

    #[inline(always)]
    fn source<const X: bool>(&mut self, code: u8) -> u8 {
        if code != MEMORY {
            return self.register::<X>(code);
        }
        let at = self.memory_operand::<X>(5);
        self.bus.read(at)
    }

    /// `LD r,r'`. Beside `(IX+d)`, H and L mean themselves.
    #[inline(always)]
    fn copy<const X: bool>(&mut self, to: u8, from: u8) {
        if to == MEMORY {
            let at = self.memory_operand::<X>(5);
            return self.bus.write(at, self.register::<false>(from));
        }
        let value = self.source::<X>(from);
        if from == MEMORY {
            self.set_register::<false>(to, value)
        } else {
            self.set_register::<X>(to, value)
        }
    }

    #[inline(always)]
    fn load_accumulator(&mut self, at: Addr) {
        self.reg.a = self.bus.read(at);
        self.reg.memptr = at + 1;
    }

    #[inline(always)]
    fn store_accumulator(&mut self, at: Addr) {
        self.bus.write(at, self.reg.a);
        self.latch_accumulator_over(at.0);
    }

    #[inline(always)]
    fn latch_accumulator_over(&mut self, address: u16) {
        self.reg.memptr = Addr(u16::from_be_bytes([self.reg.a, (address as u8).wrapping_add(1)]));
    }

    #[inline(always)]
    pub(super) fn load_pair<const X: bool>(&mut self, code: u8) {
        let at = self.absolute();
        let value = self.bus.read_pair(at);
        self.set_pair::<X>(code, value);
    }

    #[inline(always)]
    pub(super) fn store_pair<const X: bool>(&mut self, code: u8) {
        let at = self.absolute();
        self.bus.write_pair(at, self.pair::<X>(code));
    }
}
