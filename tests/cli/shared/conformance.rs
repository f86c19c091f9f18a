//! The recorded FORTH cases, and the reference emulator.

use std::process::Command;

use serde_json::Value;

use super::published::{DEADLINE, FLOW, files};
use super::{cases, options, shared};
use crate::support::{Ace, Folder, Ran};

#[test]
#[ignore = "needs ../shared"]
fn every_case_gives_its_recorded_result() {
    let all = cases::all();
    for (case, wait_states) in all.iter().flat_map(|case| [(case, false), (case, true)]) {
        let ram = case["ram"].to_string().parse().unwrap();
        let mut ace = Ace::with(&options().ram(ram).wait_states(wait_states));
        ace.run("tape record off");
        for input in case["input"].as_array().unwrap() {
            cases::play(&mut ace, input.as_str().unwrap());
        }
        let (state, name) =
            (ace.fields("state"), format!("{} (wait states: {wait_states})", case["name"]));
        assert_eq!(state["awaiting_input"], true, "{name}");
        for field in ["screen", "stack", "here"] {
            assert_eq!(state[field], case[field], "{field} of {name}");
        }
        if let Some(dictionary) = case["dictionary"].as_str() {
            assert_eq!(
                ace.fields(&format!("dump 15441 {}", dictionary.len() / 2))["hex"],
                dictionary,
                "{name}"
            );
        }
    }
    assert_eq!(all.len(), 571);
}

/// A folder holding `aceref`, and as `ace.rom` the ROM under test.
fn reference() -> Folder {
    let folder = Folder::new();
    let mut compiler = Command::new("cc");
    compiler
        .args(["-O2", "-o"])
        .arg(folder.path("aceref"))
        .arg(shared("reference/aceref.c"))
        .arg("-lz80ex");
    assert!(compiler.status().unwrap().success(), "aceref needs a C compiler and libz80ex-dev");
    match std::env::var_os("ACESCOPE_ROM") {
        Some(rom) => drop(folder.write("ace.rom", std::fs::read(rom).unwrap())),
        None => assert_eq!(folder.run(&["rom", "export", "ace.rom"]).status, 0),
    }
    folder
}

#[test]
#[ignore = "needs ../shared"]
fn the_exported_rom_passes_on_the_independent_core() {
    let folder = reference();
    let mut check = Command::new("python3");
    check.arg(shared("conformance/check.py")).args(["aceref", "ace.rom"].map(|it| folder.path(it)));
    assert_eq!(Ran::from(check.output().unwrap()).stdout, "571 passed, 0 failed\n");
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_programs_run_as_on_the_independent_core() {
    let folder = reference();
    let deadline = "%start TURNS\n%frames 100\n%hold 1\n%frames 120\n%release\n%frames 5\n%keys 2\n%frames 205\n%keys 12\n%frames 300";
    for (program, play) in [(DEADLINE, deadline), (FLOW, "3 GTICK GSHOW")] {
        let source: String =
            files(program).iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
        let script = format!("{}\n{play}\n", source.trim_end());
        let input = std::fs::File::open(
            folder.write("script", format!("{script}%state\n%dump 15360 1024\n")),
        )
        .unwrap();
        let output = Command::new(folder.path("aceref"))
            .arg(folder.path("ace.rom"))
            .stdin(input)
            .output()
            .unwrap();
        let output = Ran::from(output).stdout;
        let (state, memory) = output.trim_end().split_once('\n').unwrap();
        let theirs: Value = serde_json::from_str(state).unwrap();

        let mut ace = Ace::with(&options().wait_states(false));
        script.lines().for_each(|line| cases::play(&mut ace, line));
        let ours = ace.fields("state");
        for field in ["frames", "here", "stack", "min_separation"] {
            assert_eq!(ours[field], theirs[field], "{field}");
        }
        assert_eq!(ace.fields("dump 0x2400 768")["hex"], theirs["screen"]);
        assert_eq!(ace.fields("dump 15360 1024")["hex"], memory);
        // aceref reports the instruction boundary, where `state` reports the instant asked for.
        let [ours, theirs] = [&ours, &theirs].map(|it| it["t_states"].as_u64().unwrap());
        assert!((ours..ours + 23).contains(&theirs), "{ours} {theirs}");
    }
}
