//! The code guard: noticing a write into a header or a thread that no compiling word made.

use std::sync::Arc;

use super::{WordEntry, World};
use crate::forth::{Ca, Dictionary, entry};
use crate::machine::{Access, Probes};
use crate::z80::{Addr, TStates};

/// The ROM words that can write anywhere.
const STORES: [Ca; 4] = [entry::STORE, entry::C_STORE, entry::CALL, entry::BLOAD];
const IMMEDIATE_BIT: u8 = 0x40;
/// `!` writes a cell's second byte this soon after the first.
const SAME_STORE: TStates = TStates(40);

#[derive(Clone)]
pub(super) struct Guard {
    dictionary: Arc<Dictionary>,
    last_write: Option<TStates>,
}

impl PartialEq for Guard {
    fn eq(&self, other: &Guard) -> bool {
        self.dictionary.user_words() == other.dictionary.user_words()
    }
}

impl Guard {
    pub fn over(dictionary: &Dictionary) -> Guard {
        Guard { dictionary: Arc::new(dictionary.clone()), last_write: None }
    }

    /// New words must be guarded before such a call runs.
    pub fn is_store(entry: WordEntry) -> bool {
        entry.is_users() && STORES.contains(&entry.word)
    }

    /// On all of each header and thread, but for the length field that the next word fills in.
    pub fn place_probes(&self, probes: &mut Probes) {
        let words = self.dictionary.user_words();
        let unfilled = words.last().map_or(Addr(0)..Addr(0), |word| word.ca.0 - 5..word.ca.0 - 3);
        let bytes = words.iter().flat_map(|word| word.start.0..word.code_end().0).map(Addr);
        bytes.filter(|at| !unfilled.contains(at)).for_each(|at| probes.report_writes(at));
        STORES.iter().for_each(|word| probes.hook(word.0));
    }

    /// Says what was overwritten, if anything was.
    pub fn check(&mut self, world: &World, accesses: &[Access]) -> Option<String> {
        let forth = world.forth();
        if accesses.is_empty() || forth.is_defining() || world.is_redefining() {
            return None;
        }
        let damage = accesses.iter().find_map(|&Access { at, overwrote }| {
            let word = self
                .dictionary
                .containing(at)
                .filter(|it| !it.is_in_rom() && at < it.code_end())?;
            let (old, new) = (overwrote?, forth.memory().byte(at));
            let marks_immediate = at + 1 == word.ca.0 && new == old | IMMEDIATE_BIT;
            let part = if at < word.thread_start() { "header" } else { "thread" };
            (!marks_immediate)
                .then(|| format!("{old} -> {new} at {at}, in the {part} of {}", word.name))
        })?;
        let now = world.machine().now();
        self.last_write.replace(now).is_none_or(|last| now - last > SAME_STORE).then_some(damage)
    }
}
