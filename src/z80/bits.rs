//! The CB instructions: shifts, BIT, RES and SET.

use super::alu::{shift, sign_zero_parity};
use super::flag::{CARRY, HALF, XY};
use super::{Addr, Bus, Cpu};

impl<B: Bus> Cpu<'_, B> {
    #[inline(always)]
    pub(super) fn bit_instruction(&mut self, op: u8) {
        if op & 7 == 6 {
            self.operate_on_memory(op, Addr(self.reg.hl));
        } else {
            let value = self.register::<false>(op);
            if let Some(result) = self.operate_on_bits(op, value, value) {
                self.set_register::<false>(op, result);
            }
        }
    }

    /// DD CB and FD CB. The result also lands in the register that the opcode names.
    #[inline(always)]
    pub(super) fn indexed_bit_instruction(&mut self) {
        let at = self.memory_operand::<true>(0);
        let op = self.operand();
        self.bus.idle(2);
        if let Some(result) = self.operate_on_memory(op, at) {
            self.set_register::<false>(op, result);
        }
    }

    #[inline(always)]
    fn operate_on_memory(&mut self, op: u8, at: Addr) -> Option<u8> {
        let value = self.bus.read(at);
        self.bus.idle(1);
        let result = self.operate_on_bits(op, value, (self.reg.memptr.0 >> 8) as u8)?;
        self.bus.write(at, result);
        Some(result)
    }

    /// BIT has no result, and takes flag bits 5 and 3 from `leak`.
    #[inline(always)]
    fn operate_on_bits(&mut self, op: u8, value: u8, leak: u8) -> Option<u8> {
        let mask = 1 << (op >> 3 & 7);
        match op >> 6 {
            0 => {
                let (result, carry) = shift(op >> 3, value, self.kept(CARRY));
                self.set_flags(sign_zero_parity(result) | carry);
                Some(result)
            }
            1 => {
                self.set_flags(
                    sign_zero_parity(value & mask) & !XY | leak & XY | HALF | self.kept(CARRY),
                );
                None
            }
            2 => Some(value & !mask),
            _ => Some(value | mask),
        }
    }
}
