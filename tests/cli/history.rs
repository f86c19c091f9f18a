//! Branches, races, saved sessions and reruns.

use serde_json::json;

use crate::support::{Ace, Folder, project};

/// Counts passes of its loop with 1 down, until 0.
const COUNTER: &str = "0 VARIABLE N\n: GO BEGIN INKEY 49 = N @ + N ! INKEY 48 = UNTIL ;";

#[test]
fn input_in_the_past_starts_a_future_and_the_old_one_can_be_returned_to() {
    let mut ace = Ace::new();
    let fork = ace.value("$t");
    let old = ace.fields("enter 1\nstate");
    ace.run(&format!("goto {fork}\nexpect stack\ncontinue\nexpect stack 1\ngoto {fork}"));
    let new = ace.fields("enter 22\nexpect stack 22\nstate");
    assert_eq!(ace.fields("branch 1\nstate"), old);
    assert_eq!(ace.fields("branch 1\nstate"), new);
}

#[test]
fn a_pressed_key_comes_up_in_every_future() {
    let mut ace = Ace::new();
    assert_eq!(ace.fields("press 1 9\nback frame 5\nset $frames 0\nstate")["keys"], "1");
    assert_eq!(ace.fields("frame 9\nstate")["keys"], "");
}

#[test]
fn a_race_agrees_with_pressing_the_key_on_a_fine_grid() {
    let folder = Folder::new();
    let mut ace = Ace::new();
    ace.run(&format!("load {}\nstart GO\nframe 3\nbreak INKEY", folder.write("a.fth", COUNTER)));
    let (before, race) = (ace.fields("state"), ace.fields("race 1 over 1 hold 1 settle 1 by N"));
    assert_eq!(
        (ace.fields("state"), &ace.fields("break")["breakpoints"][0]["hits"]),
        (before, &json!(0))
    );
    let (start, bands) = (ace.value("$t"), race["bands"].as_array().unwrap());
    assert!(bands.len() > 4);
    assert_eq!(
        (&bands[0]["from"], &bands[bands.len() - 1]["to"]),
        (&json!(start), &json!(start + 64_895))
    );
    for band in bands {
        let (from, to) = (band["from"].as_i64().unwrap(), band["to"].as_i64().unwrap());
        for at in (from..to).step_by(997).chain([to]) {
            ace.run(&format!(
                "goto {start}\ncancel\ngoto {at}\npress 1 1\nexpect N == {}",
                band["values"][0]
            ));
        }
    }
    let state = ace.fields("band 2\nstate");
    assert_eq!((&state["word"], &state["keys"]), (&json!("INKEY"), &json!("1")));
    assert!(
        ace.fields("disassemble $pc 1")["instructions"][0]["text"]
            .as_str()
            .unwrap()
            .to_lowercase()
            .starts_with("in ")
    );
}

/// With SHIFT down, each of the ROM's checks for BREAK takes longer, and most trials end alike.
#[test]
fn a_race_of_a_shifted_key_agrees_with_pressing_it() {
    let mut ace = Ace::new();
    ace.run("enter 0 VARIABLE N 0 VARIABLE LAPS");
    ace.run("start : GO BEGIN INKEY IF 1 N ! THEN 30 0 DO LOOP LAPS @ 1+ LAPS ! 0 UNTIL ; GO");
    let start = ace.fields("frame 3")["t_states"].as_i64().unwrap();
    let race = ace.fields("race Q over 2 hold 1 settle 20 by N, LAPS, $pc");
    let bands = race["bands"].as_array().unwrap();
    assert!(bands.len() > 4 && race["trials"].as_u64().unwrap() > 2 * bands.len() as u64, "{race}");
    for band in bands {
        for at in [&band["from"], &band["to"]] {
            ace.run(&format!("goto {start}\ncancel\ngoto {at}\npress Q 1"));
            ace.run(&format!("goto {}", start + 23 * 64_896));
            assert_eq!(json!(["N", "LAPS", "$pc"].map(|it| ace.value(it))), band["values"]);
        }
    }
}

#[test]
fn the_roms_own_key_reads_are_not_the_programs() {
    for (program, lost) in [("", "missed"), ("INKEY DROP", "discarded")] {
        let mut ace = Ace::new();
        ace.run(&format!("start : GO BEGIN {program} 1 DROP 0 UNTIL ; GO\nframe 20"));
        for key in ["x", "SHIFT"] {
            let race = ace.fields(&format!("race {key} over 1 settle 0"));
            assert_eq!(
                (&race["bands"][0]["lost"], &race["bands"][1]),
                (&json!(lost), &json!(null)),
                "{key}"
            );
        }
    }
}

fn played(folder: &Folder) -> Ace {
    let mut ace = Ace::new();
    ace.run(&format!(
        "watch N\nbreak GO\nload {}\nstart GO\nhold 1\nframe 9\nrelease",
        folder.write("a.fth", COUNTER)
    ));
    ace.run(
        "frame 2\nset N N + 1000\nframe 5\ntap 1\nframe 5\nback frame 3\npress 1\nback frame 4",
    );
    ace
}

#[test]
fn a_saved_session_reopens_with_its_past_its_future_and_its_branches() {
    let (folder, mut reopened) = (Folder::new(), Ace::new());
    let (mut ace, path) = (played(&folder), folder.path("a.session"));
    ace.run(&format!("save {}", path.display()));
    std::fs::remove_file(folder.path("a.fth")).unwrap();
    reopened.run(&format!("load {}", path.display()));
    for command in
        ["state", "break", "branch", "goto end\nstate", "back continue\nstate", "branch 1\nstate"]
    {
        assert_eq!(reopened.fields(command), ace.fields(command), "{command}");
    }
}

#[test]
fn save_never_replaces_a_file_of_another_kind() {
    let folder = Folder::new();
    for name in ["game.fth", "checks.scope"] {
        let path = folder.write(name, "precious");
        assert!(Ace::new().failure(&format!("save {path}")).contains("choose another name"));
        assert_eq!(std::fs::read(path).unwrap(), b"precious");
    }
}

#[test]
fn a_session_in_format_1_still_opens() {
    let mut ace = Ace::new();
    ace.run(&format!("load {}", project("tests/fixtures/format-1.session").display()));
    ace.run("expect screen TURN 1 TIMER 1\ngoto end\nexpect screen TURN 2 TIMER 1");
    assert_eq!(ace.fields("back continue")["word"], "DPOLL");
    ace.run("branch 1\nexpect screen TURN 1 TIMER 0");
}

#[test]
fn an_exported_script_replays_to_the_same_state() {
    let (folder, mut replayed) = (Folder::new(), Ace::new());
    let (mut ace, path) = (played(&folder), folder.path("bug.scope"));
    ace.run(&format!("save {0}\nsave {0}", path.display()));
    replayed.run(&format!("watch N\nload {}", path.display()));
    assert_eq!(replayed.fields("state"), ace.fields("state"));
    folder.write("bug.scope", std::fs::read_to_string(&path).unwrap() + "expect 1\n");
    assert!(ace.failure(&format!("save {}", path.display())).contains("not an unedited"));
    folder.write("a.fth", COUNTER.replace("49", "50"));
    assert!(Ace::new().failure(&format!("load {}", path.display())).contains("bug.scope:"));
}

#[test]
fn rerun_in_a_script_repeats_what_that_script_loaded() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    folder.write("a.fth", "7");
    let script =
        folder.write("a.scope", "load a.fth\nenter 1+\nrerun replay\nexpect stack 8\nrerun");
    assert!(ace.failure(&format!("load {}", folder.write("photo", [0, 1]))).contains("binary"));
    ace.run(&format!("load {script}\nenter DUP\nrerun\nexpect stack 7"));
}

#[test]
fn rerun_replays_the_same_keys_on_edited_source() {
    for (last_line, start) in [("\nGO", "frame"), ("", "start GO"), ("", "type GO\ntap ENTER")] {
        let (folder, mut ace) = (Folder::new(), Ace::new());
        let path = folder.write("a.fth", format!("{COUNTER}{last_line}"));
        ace.run(&format!("watch N\nload {path}\n{start}\nframe 7\npress 1 3\nframe 2\npress 1 1"));
        let count = ace.value("N");
        folder.write("a.fth", "OOPS");
        assert!(ace.failure("rerun replay").contains("unknown word OOPS"));
        folder.write(
            "a.fth",
            format!("0 0 DROP DROP\n{}{last_line}", COUNTER.replace("0 VAR", "1000 VAR")),
        );
        assert_eq!(
            ace.fields("rerun replay\nwatch")["watches"][0]["value"],
            count + 1000,
            "{start}"
        );
        ace.run("rerun\nexpect N == 1000");
    }
}
