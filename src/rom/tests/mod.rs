//! The built-in ROM on a bare machine.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use crate::machine::{Firmware, Ram};
use crate::rom::builtin;

mod behaviour;
mod bench;
mod entry_points;
mod stock;

use bench::Bench;

type Rom = Arc<Firmware>;

static BUILTIN: LazyLock<Rom> = LazyLock::new(|| Firmware::new(*builtin::IMAGE).into());

fn switch_on(rom: &Rom) -> Bench {
    Bench::new(rom, Ram::K3, false)
}

/// Makes two tests of each function. The one on the stock ROM vouches for the expected values.
macro_rules! on_both_roms {
    ($($test:ident,)*) => {
        mod builtin {$(
            #[test]
            fn $test() {
                super::$test(&crate::rom::tests::BUILTIN);
            }
        )*}

        mod stock {$(
            #[test]
            #[ignore = "needs the stock ROM"]
            fn $test() {
                super::$test(&crate::rom::tests::stock::STOCK);
            }
        )*}
    };
}
use on_both_roms;

#[test]
fn every_character_looks_different() {
    let ace = switch_on(&BUILTIN);
    let glyphs: HashSet<_> = (0x20..0x80).map(|code| ace.machine.memory().pixels(code)).collect();
    assert_eq!(glyphs.len(), 96);
}

/// The stock ROM crashes here: it writes the forgotten word's length over the data stack.
#[test]
fn a_definition_can_follow_forgetting_a_long_name() {
    let mut ace = switch_on(&BUILTIN);
    ace.obey_all(&[": ELEVEN-LONG ; FORGET ELEVEN-LONG", ": T 7 ; T"]);
    assert_eq!(ace.forth().stack(), [7]);
}

/// The stock ROM's handler is then shorter than the interrupt pulse, and runs twice a frame.
#[test]
fn two_keys_at_once_do_not_hurry_the_clock() {
    let mut ace = switch_on(&BUILTIN);
    let before = ace.forth().frames();
    ace.obey_all(&["%hold z", "%hold a", "%frames 50"]);
    assert_eq!(ace.forth().frames() - before, 50);
}
