//! Limits on FORTH's stacks that are checked as the machine runs.
//!
//! These three addresses are all that the machine knows of FORTH. They are here, as constants,
//! because the checks sit in the innermost loop.

use super::Memory;
use crate::z80::Addr;

/// Passed on the way into every word, with DE saying which.
pub const HOOK: Addr = Addr(0x04BF);
/// The cells that point to the end of the dictionary, and past the top of the data stack.
pub const DICTIONARY_END: Addr = Addr(0x3C37);
pub const DATA_STACK_END: Addr = Addr(0x3C3B);

/// SP is measured by the address below it, so that an SP of 0 is the highest of all.
#[derive(Clone, Copy, Debug)]
pub struct Alarms {
    /// After any instruction: the least that may lie between the data stack and that address.
    pub least_room: i32,
    /// After any instruction: the lowest that address may be.
    pub least_below_sp: Addr,
    /// At [`HOOK`]: the most that the data stack's end may be above the dictionary's.
    pub most_above_dictionary: i32,
    /// At [`HOOK`]: any DE from here up raises the alarm.
    pub first_word: u32,
}

impl Alarms {
    pub const NONE: Alarms = Alarms {
        least_room: i32::MIN,
        least_below_sp: Addr(0),
        most_above_dictionary: i32::MAX,
        first_word: u32::MAX,
    };

    #[inline(always)]
    pub(super) fn for_stack(&self, sp: Addr, memory: &Memory) -> bool {
        let below_sp = sp - 1;
        i32::from(below_sp.0) - i32::from(memory.cell(DATA_STACK_END)) < self.least_room
            || below_sp < self.least_below_sp
    }

    #[inline(always)]
    pub(super) fn at_hook(&self, de: Addr, memory: &Memory) -> bool {
        let above = i32::from(memory.cell(DATA_STACK_END)) - i32::from(memory.cell(DICTIONARY_END));
        above > self.most_above_dictionary || u32::from(de.0) >= self.first_word
    }
}
