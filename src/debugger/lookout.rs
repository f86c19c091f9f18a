//! What one run along the timeline is looking out for, and what it is told.

use super::Gauge;
use crate::forth::{entry, sysvar};
use crate::machine::{HOOK, Memory, Probes, Sentinel, Signals, USER_RAM};
use crate::z80::Addr;

const _: () = assert!(HOOK.0 == entry::WORD_ENTRY.0);
pub(super) const COLD_START: Addr = Addr(0);
/// From HERE to the bottom of the data stack.
const STACK_GAP: i32 = 12;

/// Whose entries end a run, besides those given to [`Probes::hook`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Words {
    #[default]
    None,
    InRam,
    All,
}

/// A run may also end for reasons of the world's own, so check each [`Event`] for what you want.
#[derive(Clone)]
pub struct Lookout {
    pub probes: Probes,
    pub words: Words,
    /// Ends the run when the separation falls to this.
    pub separation: Option<i32>,
}

impl Default for Lookout {
    fn default() -> Self {
        let mut lookout =
            Lookout { probes: Probes::default(), words: Words::None, separation: None };
        lookout.clear_addresses();
        lookout
    }
}

impl Lookout {
    /// Leaves only the addresses that a [`World`](super::World) needs probed for itself.
    pub(super) fn clear_addresses(&mut self) {
        let probes = &mut self.probes;
        probes.clear_addresses();
        probes.stop_at(entry::ABORT);
        probes.stop_at(entry::LOAD_BLOCK);
        probes.stop_at(COLD_START);
        probes.hook(entry::REDEFINE.0);
        probes.guard(sysvar::SPARE);
        probes.report_writes(sysvar::STKBOT);
        probes.report_writes(sysvar::STKBOT + 1);
        probes.want(Signals::MIC | Signals::FRAME_DONE);
    }
}

/// What happened on the way to the present instruction boundary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Event {
    pub signals: Signals,
    /// A FORTH error is about to be reported, or the machine has crashed.
    pub faulted: bool,
    /// HERE rose.
    pub dictionary_grew: bool,
    /// HERE fell, or memory was changed from outside.
    pub dictionary_rewritten: bool,
    /// The typist ran out of things to type.
    pub typing_ended: bool,
}

/// The gauge's records and the lookout's wishes, in the form that is quickest to check.
#[derive(Clone, Copy)]
pub(super) struct Alarms {
    /// All three stack figures are of the address below SP, so that an SP of 0 is the highest.
    least_room: i32,
    least_below_sp: u16,
    most_above_here: i32,
    first_word: u32,
}

impl Alarms {
    pub fn new(gauge: &Gauge, lookout: &Lookout, at_every_word: bool) -> Alarms {
        let first_word = match if at_every_word { Words::All } else { lookout.words } {
            Words::None => u32::MAX,
            Words::InRam => USER_RAM.0.into(),
            Words::All => 0,
        };
        if !gauge.is_on {
            return Alarms {
                least_room: i32::MIN,
                least_below_sp: 0,
                most_above_here: i32::MAX,
                first_word,
            };
        }
        Alarms {
            least_room: (gauge.lowest.separation - 1).max(lookout.separation.unwrap_or(i32::MIN)),
            least_below_sp: gauge.below_return_stack.0,
            most_above_here: STACK_GAP + 2 * gauge.peak_depth + 1,
            first_word,
        }
    }
}

impl Sentinel for Alarms {
    #[inline(always)]
    fn stack_alarm(&self, sp: Addr, memory: &Memory) -> bool {
        let below_sp = (sp - 1).0;
        i32::from(below_sp) - i32::from(memory.cell(sysvar::SPARE)) < self.least_room
            || below_sp < self.least_below_sp
    }

    #[inline(always)]
    fn hook_alarm(&self, de: Addr, memory: &Memory) -> bool {
        let [spare, here] = [sysvar::SPARE, sysvar::STKBOT].map(|at| i32::from(memory.cell(at)));
        spare - here > self.most_above_here || u32::from(de.0) >= self.first_word
    }
}
