//! What one run along the timeline is looking out for, and what it is told.

use super::Gauge;
use crate::forth::{STACK_GAP, entry, sysvar};
use crate::machine::{Alarms, Probes, Signals, USER_RAM};
use crate::z80::Addr;

pub(super) const COLD_START: Addr = Addr(0);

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

impl Lookout {
    /// Alarms for any new record of the gauge's, and for this lookout's own wishes.
    pub(super) fn alarms(&self, gauge: &Gauge, at_every_word: bool) -> Alarms {
        let first_word = match if at_every_word { Words::All } else { self.words } {
            Words::None => u32::MAX,
            Words::InRam => USER_RAM.0.into(),
            Words::All => 0,
        };
        if !gauge.is_on {
            return Alarms { first_word, ..Alarms::NONE };
        }
        Alarms {
            least_room: (gauge.lowest.separation - 1).max(self.separation.unwrap_or(i32::MIN)),
            least_below_sp: gauge.below_return_stack,
            most_above_dictionary: STACK_GAP + 2 * gauge.peak_depth + 1,
            first_word,
        }
    }
}
