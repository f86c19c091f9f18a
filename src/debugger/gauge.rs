//! The extremes that the two stacks have reached since the last mark.

use crate::forth::Forth;
use crate::machine::Machine;
use crate::z80::{Addr, TStates};

/// The first instant at which the stacks were at their closest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lowest {
    /// Negative if they collided.
    pub separation: i32,
    pub at: TStates,
    /// What FRAMES held.
    pub frame: u32,
    pub in_interrupt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gauge {
    pub since: TStates,
    pub lowest: Lowest,
    /// Cells, on entry to any word.
    pub peak_depth: i32,
    /// The lowest address that SP has freed: one below the return stack at its deepest.
    pub(super) below_return_stack: Addr,
    /// Off while the ROM starts up, when SP and SPARE mean nothing.
    pub(super) is_on: bool,
}

impl Gauge {
    pub(super) fn starting_at(machine: &Machine, is_on: bool) -> Gauge {
        Gauge {
            since: machine.now(),
            lowest: reading(machine),
            peak_depth: forth(machine).depth().max(0),
            below_return_stack: Addr(machine.registers.sp) - 1,
            is_on,
        }
    }

    /// Bytes.
    pub fn peak_return_stack(&self, forth: Forth) -> u32 {
        forth.ramtop().saturating_sub(u32::from(self.below_return_stack.0) + 1)
    }

    pub(super) fn check_separation(&mut self, machine: &Machine) {
        if !self.is_on {
            return;
        }
        self.below_return_stack = self.below_return_stack.min(Addr(machine.registers.sp) - 1);
        if forth(machine).separation() < self.lowest.separation {
            self.lowest = reading(machine);
        }
    }

    pub(super) fn check_depth(&mut self, machine: &Machine) {
        if self.is_on {
            self.peak_depth = self.peak_depth.max(forth(machine).depth());
        }
    }
}

fn forth(machine: &Machine) -> Forth<'_> {
    Forth::new(machine.memory(), &machine.registers)
}

fn reading(machine: &Machine) -> Lowest {
    let (separation, frame) = (forth(machine).separation(), forth(machine).frames());
    Lowest { separation, at: machine.now(), frame, in_interrupt: machine.service().is_some() }
}
