//! The processor's whole state, at rest.

use serde::{Deserialize, Serialize};

/// The bits of F.
pub mod flag {
    pub const CARRY: u8 = 0x01;
    pub const SUBTRACT: u8 = 0x02;
    pub const PARITY: u8 = 0x04;
    pub const HALF: u8 = 0x10;
    pub const ZERO: u8 = 0x40;
    pub const SIGN: u8 = 0x80;
    /// The undocumented bits 5 and 3.
    pub const XY: u8 = 0x28;
}

/// What the last instruction left for the next to see: the Q latch, and two facts about interrupts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trail(pub u16);

impl Trail {
    /// EI, or a prefix with no opcode yet: no interrupt is taken here.
    pub const SHIELDED: u16 = 0x100;
    /// `LD A,I` or `LD A,R`: an interrupt taken here clears P/V.
    pub const COPIED_IFF2: u16 = 0x200;

    /// F if the last instruction computed flags, otherwise 0.
    #[inline]
    pub const fn q(self) -> u8 {
        self.0 as u8
    }

    #[inline]
    pub const fn has(self, fact: u16) -> bool {
        self.0 & fact != 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Registers {
    pub af: u16,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    pub ix: u16,
    pub iy: u16,
    pub sp: u16,
    pub pc: u16,
    pub alt_af: u16,
    pub alt_bc: u16,
    pub alt_de: u16,
    pub alt_hl: u16,
    pub i: u8,
    pub r: u8,
    pub interrupt_mode: u8,
    pub iff1: bool,
    pub iff2: bool,
    /// PC is already past the HALT.
    pub halted: bool,
    pub memptr: u16,
    pub trail: Trail,
}

impl Registers {
    pub fn at_power_on() -> Self {
        let mut registers = Self::default();
        for pair in Pair::ALL.into_iter().filter(|&pair| !matches!(pair, Pair::Pc | Pair::Ir)) {
            registers.set(Register::Whole(pair), 0xFFFF);
        }
        registers
    }

    #[inline]
    pub const fn accepts_interrupt(&self) -> bool {
        self.iff1 && !self.trail.has(Trail::SHIELDED)
    }

    pub fn get(&self, register: Register) -> u16 {
        let mut copy = *self;
        let value = copy.update(register.pair(), |value| value);
        match register {
            Register::Whole(_) => value,
            Register::High(_) => value >> 8,
            Register::Low(_) => value & 0xFF,
        }
    }

    /// An 8-bit register takes the low byte of `value`.
    pub fn set(&mut self, register: Register, value: u16) {
        self.update(register.pair(), |old| match register {
            Register::Whole(_) => value,
            Register::High(_) => value << 8 | old & 0xFF,
            Register::Low(_) => old & 0xFF00 | value & 0xFF,
        });
    }

    fn update(&mut self, pair: Pair, change: impl FnOnce(u16) -> u16) -> u16 {
        let mut ir = u16::from_be_bytes([self.i, self.r]);
        let slot = match pair {
            Pair::Af => &mut self.af,
            Pair::Bc => &mut self.bc,
            Pair::De => &mut self.de,
            Pair::Hl => &mut self.hl,
            Pair::Ix => &mut self.ix,
            Pair::Iy => &mut self.iy,
            Pair::Sp => &mut self.sp,
            Pair::Pc => &mut self.pc,
            Pair::AltAf => &mut self.alt_af,
            Pair::AltBc => &mut self.alt_bc,
            Pair::AltDe => &mut self.alt_de,
            Pair::AltHl => &mut self.alt_hl,
            Pair::Ir => &mut ir,
        };
        *slot = change(*slot);
        let value = *slot;
        [self.i, self.r] = ir.to_be_bytes();
        value
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pair {
    Af,
    Bc,
    De,
    Hl,
    Ix,
    Iy,
    Sp,
    Pc,
    AltAf,
    AltBc,
    AltDe,
    AltHl,
    Ir,
}

impl Pair {
    const ALL: [Pair; 13] = {
        use Pair::*;
        [Af, Bc, De, Hl, Ix, Iy, Sp, Pc, AltAf, AltBc, AltDe, AltHl, Ir]
    };
}

/// A register that a user can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Register {
    Whole(Pair),
    High(Pair),
    Low(Pair),
}

impl Register {
    #[rustfmt::skip]
    pub const NAMED: [(&'static str, Register); 22] = {
        use {Pair::*, Register::*};
        [
            ("af", Whole(Af)), ("bc", Whole(Bc)), ("de", Whole(De)), ("hl", Whole(Hl)),
            ("ix", Whole(Ix)), ("iy", Whole(Iy)), ("sp", Whole(Sp)), ("pc", Whole(Pc)),
            ("af'", Whole(AltAf)), ("bc'", Whole(AltBc)), ("de'", Whole(AltDe)), ("hl'", Whole(AltHl)),
            ("a", High(Af)), ("f", Low(Af)), ("b", High(Bc)), ("c", Low(Bc)),
            ("d", High(De)), ("e", Low(De)), ("h", High(Hl)), ("l", Low(Hl)),
            ("i", High(Ir)), ("r", Low(Ir)),
        ]
    };

    pub fn named(name: &str) -> Option<Register> {
        Self::NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, it)| it)
    }

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|&&(_, it)| it == self).map_or("?", |&(name, _)| name)
    }

    const fn pair(self) -> Pair {
        let (Register::Whole(pair) | Register::High(pair) | Register::Low(pair)) = self;
        pair
    }
}
