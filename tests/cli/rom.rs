//! The built-in ROM on a bare machine.

#![cfg(test)]

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use acescope::machine::{Firmware, Ram};
use acescope::rom::builtin;

#[path = "rom_behaviour.rs"]
mod behaviour;
#[path = "rom_bench.rs"]
mod bench;
#[path = "rom_entry_points.rs"]
mod entry_points;

use bench::Bench;

fn switch_on(ram: Ram) -> Bench {
    static ROM: LazyLock<Arc<Firmware>> = LazyLock::new(|| Firmware::new(*builtin::IMAGE).into());
    Bench::new(&ROM, ram, false)
}

#[test]
fn every_character_looks_different() {
    let ace = switch_on(Ram::K3);
    let glyphs: HashSet<_> = (0x20..0x80).map(|code| ace.machine.memory().pixels(code)).collect();
    assert_eq!(glyphs.len(), 96);
}

/// The stock ROM crashes here: it writes the forgotten word's length over the data stack.
#[test]
fn a_definition_can_follow_forgetting_a_long_name() {
    let mut ace = switch_on(Ram::K3);
    ace.obey_all(&[": ELEVEN-LONG ; FORGET ELEVEN-LONG", ": T 7 ; T"]);
    assert_eq!(ace.forth().stack(), [7]);
}

/// The stock ROM's handler is then shorter than the interrupt pulse, and runs twice a frame.
#[test]
fn two_keys_at_once_do_not_hurry_the_clock() {
    let mut ace = switch_on(Ram::K3);
    let before = ace.forth().frames();
    ace.obey_all(&["%hold z", "%hold a", "%frames 50"]);
    assert_eq!(ace.forth().frames() - before, 50);
}
