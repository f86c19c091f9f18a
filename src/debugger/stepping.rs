//! Telling from word entries alone which word is inside which.

use super::{Event, World};
use crate::forth::{Ca, Runtime, Word, entry};
use crate::machine::{Memory, ROM_SIZE, Signals};
use crate::z80::Addr;

/// How far one step goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Instruction,
    /// To the next word that the user's own code calls.
    Into,
    /// To the next word of all, those that ROM words call included.
    IntoRom,
    Over,
    Out,
}

/// The instant at which a word is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordEntry {
    pub word: Ca,
    /// Where the caller's IP is on the return stack.
    pub slot: Addr,
    /// Just past the calling cell.
    pub ip: Addr,
    /// A RUNS> word moves its caller's IP past its operands.
    moves_ip: bool,
    is_typed: bool,
    /// A thread in RAM has this word, or EXECUTE, in the calling cell.
    is_compiled: bool,
}

impl WordEntry {
    /// The entry that `event` reports, if it does.
    pub fn at(world: &World, event: Event) -> Option<WordEntry> {
        Self::present(world).filter(|_| event.signals.contains(Signals::HOOK))
    }

    /// The entry that the world is stopped at, if it is.
    pub fn present(world: &World) -> Option<WordEntry> {
        let (word, machine) = (world.forth().word_being_entered()?, world.machine());
        Some(Self::of(word, Addr(machine.registers.sp), machine.memory()))
    }

    /// The entry to a word that has its return address at `slot`.
    pub(super) fn of(word: Ca, slot: Addr, memory: &Memory) -> WordEntry {
        let moves_ip = Addr(memory.cell(word.0)) == entry::code::RUNS;
        let ip = Addr(memory.cell(slot));
        // The stock interpreter enters a nameless word of its own with the same IP.
        let is_typed = ip == entry::TYPED_WORD_IP && Word::header_at(memory, word).is_some();
        // The stock INT hands its caller's IP on to a nameless word.
        let is_compiled = ip.index() >= ROM_SIZE
            && [word, entry::EXECUTE].contains(&Ca(Addr(memory.cell(ip - 2))));
        WordEntry { word, slot, ip, moves_ip, is_typed, is_compiled }
    }

    /// Whether the user wrote this call, rather than the ROM making it for its own purposes.
    pub fn is_users(self) -> bool {
        self.is_compiled || self.is_typed() || !self.word.is_in_rom()
    }

    /// Whether the prompt called it.
    pub fn is_typed(self) -> bool {
        self.is_typed
    }

    /// Whether this word returns from the thread that it is in.
    pub fn is_exit(self) -> bool {
        self.word == entry::EXIT
            || matches!(
                Runtime::at(self.word),
                Some(Runtime::Semicolon | Runtime::Does | Runtime::Runs)
            )
    }

    /// Whether a later entry, which `world` is stopped at, was made from within this word. It was if
    /// this word's return address is still in place under the stack's top; `>R` and DO, which also
    /// deepen the stack, put something else there.
    pub fn encloses(self, world: &World) -> bool {
        let (sp, found) =
            (Addr(world.machine().registers.sp), Addr(world.machine().memory().cell(self.slot)));
        sp.as_limit() < self.slot.as_limit() && (found == self.ip || self.moves_ip)
    }
}
