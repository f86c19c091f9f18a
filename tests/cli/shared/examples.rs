//! The examples' checks, on the published listings whose contracts they come from.

use std::path::PathBuf;

use super::{options, shared};
use crate::examples::Library;
use crate::support::Folder;

fn listings(example: &str, names: &[&str]) -> Vec<PathBuf> {
    names.iter().map(|name| shared(&format!("published/{example}/{name}.fth"))).collect()
}

fn deadline(service: &str) -> Vec<PathBuf> {
    listings("turn-deadline", &["routines", "clock", service, "input", "caller", "settings"])
}

fn flow(policy: &str) -> Vec<PathBuf> {
    listings("game-flow", &["routines", policy, "caller", "settings"])
}

fn library(example: &str, files: &[PathBuf]) -> Library {
    let library = Library::new(options());
    library.set_program(example, files);
    library
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_deadline_passes() {
    library("turn-deadline", &deadline("service")).assert_all_pass("turn-deadline");
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_game_flow_passes() {
    library("game-flow", &flow("reset")).assert_all_pass("game-flow");
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_faults_fail_for_the_same_reasons() {
    library("turn-deadline", &deadline("service-faulty")).assert_time_is_discarded();
    library("game-flow", &flow("reset-faulty")).assert_resuming_resets();

    // The article describes this one without a listing.
    let (folder, mut files) = (Folder::new(), deadline("service"));
    let signed = std::fs::read_to_string(&files[0]).unwrap().replace("U<", "<");
    files[0] = folder.write("signed.fth", signed).into();
    library("turn-deadline", &files).assert_comparison_is_signed();
}
