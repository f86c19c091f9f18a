//! The examples and walkthroughs hold on the stock ROM too.

use super::stock;
use crate::{examples, walkthroughs};

#[test]
#[ignore = "needs the stock ROM"]
fn every_script_passes() {
    // This fails unless the variable names the stock ROM.
    stock();
    let rom = std::fs::canonicalize(std::env::var("ACESCOPE_ROM").unwrap()).unwrap();
    examples::assert_every_script_passes(rom.to_str().unwrap());
}

#[test]
#[ignore = "needs the stock ROM"]
fn each_faulty_variant_fails_for_its_reason() {
    examples::assert_faults_are_caught(&stock());
}

#[test]
#[ignore = "needs the stock ROM"]
fn the_walkthroughs_reach_their_conclusions() {
    for name in ["race", "score", "stacks"] {
        walkthroughs::replayed(name, &stock());
    }
}
