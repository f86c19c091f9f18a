//! The command line: exit statuses, JSON, scripts, configuration and bad input.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, Ran, project};

#[track_caller]
fn assert_refused(ran: &Ran, status: i32, parts: &[&str]) {
    assert_eq!((ran.status, ran.stderr.lines().count()), (status, 1), "{}", ran.stderr);
    for part in parts {
        assert!(ran.stderr.contains(part), "{part}: {}", ran.stderr);
    }
}

#[test]
fn with_no_commands_it_waits_and_prints_the_screen() {
    let folder = Folder::new();
    folder.write("sum.fth", "20 22 + .");
    let ran = folder.run(&["run", "sum.fth"]);
    assert_eq!((ran.status, ran.stdout.lines().nth(1)), (0, Some("20 22 + . 42  OK")));

    folder.write("spin.fth", ": SPIN CLS .\" SPIN hi\" BEGIN 0 UNTIL ; SPIN");
    let ran = folder.run(&["run", "spin.fth"]);
    assert!(ran.status == 0 && ran.stdout.contains("SPIN hi") && ran.stdout.contains("runs on"));
    assert_refused(
        &folder.run(&["run", "spin.fth", "-c", "wait 10"]),
        1,
        &["still running after 10 frames"],
    );
}

#[test]
fn json_gives_one_object_for_each_file_and_command() {
    let folder = Folder::new();
    folder.write("v.fth", "7 VARIABLE V -1");
    let commands = ["print V + 1", "dump &V 2", "expect V == 8", "nonsense", "continue", "state"];
    let arguments: Vec<_> = commands.into_iter().flat_map(|it| ["-c", it]).collect();
    let ran = folder.run(&[&["run", "--json", "--keep-going", "v.fth"], &arguments[..]].concat());
    let replies = ran.json();
    assert_eq!(
        replies.iter().map(|it| &it["ok"]).collect::<Vec<_>>(),
        [true, true, true, false, false, true, true]
    );
    assert_eq!((&replies[0]["here"], &replies[0]["warnings"]), (&json!(15451), &json!([])));
    assert_eq!((&replies[1]["value"], &replies[2]["hex"]), (&json!(8), &json!("0700")));
    assert_eq!(replies[3]["error"], "expected V == 8, found 7 against 8");
    assert_eq!((&replies[5]["stop"], &replies[6]["stack"]), (&json!("prompt"), &json!([65535])));
    assert_eq!(replies[6]["screen"][23], "\0\u{97}");
    assert!(ran.status == 2 && !ran.stdout.contains(|it: char| it.is_control() && it != '\n'));
}

#[test]
fn a_failed_load_names_the_place_the_word_and_the_cause() {
    let folder = Folder::new();
    for (source, parts) in [
        ("1 DROP\n: A 1\n  DUPP ;", &["a.fth:3:3", "unknown word DUPP"][..]),
        ("\n\tCREATE B  2000 ALLOT 1", &["a.fth:2:17", "ERROR 1 at ALLOT", "--ram 19k"]),
        (": A 0 PICK ; : B A ;\n5 B 6", &["a.fth:2:3", "ERROR 7 at B in B > A > PICK"]),
        (": A IF ;", &["a.fth:1:8", "ERROR 5"]),
        (": A A ; A", &["a.fth:1:9", "crashed"]),
        (": A BEGIN 0 UNTIL ; A\n1", &["a.fth:1:21", "still running"]),
    ] {
        folder.write("a.fth", source);
        assert_refused(&folder.run(&["run", "a.fth"]), 1, parts);
    }
    folder.write("a.fth", ": A .\" ERROR 13\" ; A\nFORGET A");
    assert_eq!(folder.run(&["run", "a.fth"]).status, 0);
}

#[test]
fn bad_input_gets_one_line_and_status_2() {
    let folder = Folder::new();
    folder.write("short.rom", [0; 100]);
    folder.write("photo.fth", [0, 0xFF, 0x80, 1]);
    folder.write("loop.scope", "load loop.scope\nload loop.scope");
    folder.write("cut.session", "acescope session 1\n\x1F");
    folder.write("new.session", "acescope session 99\n");
    for (arguments, parts) in [
        (&["run", "nowhere.fth"][..], &["nowhere.fth cannot be read"][..]),
        (&["run", "."], &["cannot be read"]),
        (&["run", "photo.fth"], &["photo.fth is a binary file"]),
        (&["run", "--rom", "short.rom"], &["short.rom holds 100 bytes", "8,192"]),
        (&["run", "--example", "pong"], &["pong", "turn-deadline"]),
        (&["run", "-c", "contniue"], &["did you mean `continue`"]),
        (&["run", "-c", "frame two"], &["two is not a count", "usage: frame [N]"]),
        (&["run", "-c", "press F1"], &["no key F1"]),
        (&["run", "-c", "enter é"], &["no key for 'é'"]),
        (&["run", "loop.scope"], &["does a script load itself"]),
        (&["run", "cut.session"], &["damaged session"]),
        (&["run", "new.session"], &["format 99", "upgrade"]),
        (&["run", "\x1B[2J\nx"], &["\u{FFFD}[2J x"]),
        (&["test", "nowhere"], &["nowhere cannot be read: No such file"]),
        (&["test", "short.rom"], &["not a .scope script"]),
        (&["--theme", "plaid"], &["plaid", "dark"]),
        (&[], &["acescope run"]),
    ] {
        assert_refused(&folder.run(arguments), 2, parts);
    }
}

#[test]
fn a_script_finds_files_beside_itself_and_failures_give_its_line() {
    let folder = Folder::new();
    folder.write("my game/a.fth", "3 VARIABLE LIVES");
    folder.write(
        "my game/t.SCOPE",
        "\u{FEFF}# lives\r\n\r\n  LOAD a.fth\r\nexpect lives == 3\r\nexpect stack 1\r\nprint 1",
    );
    let ran = folder.run(&["run", "my game/t.SCOPE"]);
    assert_refused(&ran, 1, &["my game/t.SCOPE:5: expected the stack ( 1 ), found ( )"]);
    assert_eq!(ran.stdout.lines().count(), 1);
}

#[test]
fn standard_input_is_answered_a_line_at_a_time_and_a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    let mut command = folder.command(&["run", "-"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut answer) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "print 2 + 3").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "5\n");
    while writeln!(input, "screen").is_ok() {}
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
}

#[test]
fn a_breakpoint_in_one_file_is_not_run_past_by_the_next() {
    let folder = Folder::new();
    folder.write("a.fth", ": A 1+ ; 1 A\nA");
    folder.write("b.fth", "10 *");
    let commands = [
        "-c",
        "expect stack 1",
        "-c",
        "continue",
        "-c",
        "expect stack 2",
        "-c",
        "continue",
        "-c",
        "expect stack 30",
    ];
    let ran = folder.run(
        &[&["run", "--break", "a", "--break", "TYPO", "a.fth", "b.fth"], &commands[..]].concat(),
    );
    assert_refused(&ran, 0, &["warning: no word is named TYPO"]);
}

#[test]
fn options_beat_the_environment_which_beats_the_config_file() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["rom", "export", "ace.rom"]).status, 0);
    let mut image = std::fs::read(folder.path("ace.rom")).unwrap();
    assert_eq!(image.len(), 8192);
    image[0x1D80] ^= 1;
    folder.write("ace.rom", image);
    folder.write("config.toml", "rom = 'ace.rom'\r\nram = '19K'");
    let machine = |arguments: &[&str], rom: &str| {
        let mut command = folder.command(&[&["run", "--json", "-c", "state"], arguments].concat());
        let state = Ran::from(command.current_dir("/").env("ACESCOPE_ROM", rom).output().unwrap())
            .json()
            .remove(0);
        format!("{} {}", state["rom"].as_str().unwrap(), state["ram"].as_str().unwrap())
    };
    assert_eq!(machine(&[], ""), "custom 19k");
    assert_eq!(machine(&[], "builtin"), "built-in 19k");
    assert_eq!(machine(&["--rom", "builtin", "--ram", "35k"], "missing.rom"), "built-in 35k");

    assert_eq!(folder.run(&["run", "-c", "save s.session"]).status, 0);
    assert_refused(
        &folder.run(&["run", "--rom", "builtin", "s.session"]),
        2,
        &["recorded on the custom ROM", "--rom"],
    );
    folder.write("config.toml", "ram = '3k'\nthem = 'dark'");
    assert_refused(&folder.run(&["run"]), 2, &["config.toml:2", "them"]);
}

#[test]
fn exported_examples_run_and_are_never_overwritten() {
    let folder = Folder::new();
    assert!(folder.run(&["examples"]).stdout.contains("game-flow"));
    folder.write("mine/game-flow/policy.fth", ": GRESET 0 ;");
    assert!(folder.run(&["examples", "export", "mine"]).stdout.contains("kept 1"));
    assert_eq!(std::fs::read(folder.path("mine/game-flow/policy.fth")).unwrap(), b": GRESET 0 ;");
    assert_eq!(
        folder
            .run(&[
                "run",
                "mine/turn-deadline/turn-deadline.scope",
                "-c",
                "frame 9",
                "-c",
                "expect screen TURN 0"
            ])
            .status,
        0
    );
}

#[test]
fn completions_and_the_man_page_know_the_options() {
    let folder = Folder::new();
    assert!(folder.run(&["completions", "zsh"]).stdout.contains("--no-wait-states"));
    assert!(folder.run(&["man"]).stdout.contains(r"no\-wait\-states"));
}

/// `UPDATE_DOCS=1` rewrites the page's tables.
#[test]
fn the_reference_page_lists_every_command() {
    const HEADING: &str = "\n## Reference\n";
    let (path, tables) =
        (project("docs/commands.md"), Folder::new().run(&["run", "-c", "help markdown"]).stdout);
    let page = std::fs::read_to_string(&path).unwrap();
    let expected =
        format!("{}{HEADING}{}\n", page.split_once(HEADING).unwrap().0, tables.trim_end());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert_eq!(page, expected);
}

#[test]
fn a_script_means_the_same_with_any_line_ends_and_spaces() {
    let folder = Folder::new();
    let script =
        "# Adds.\nenter 2\u{A0}3 +\t. 96 EMIT\nexpect screen EMIT\u{A0}`\nexpect stack 1\n";
    for line_end in ["\n", "\r\n", "\r"] {
        folder.write("a.scope", script.replace('\n', line_end));
        assert_refused(&folder.run(&["run", "a.scope"]), 1, &["a.scope:4: expected the stack"]);
    }
}

#[test]
fn rom_export_can_be_repeated_but_replaces_no_other_file() {
    let folder = Folder::new();
    for contents in [&b": GO ;"[..], &[0; 8192]] {
        let path = folder.write("mine", contents);
        assert_refused(&folder.run(&["rom", "export", "mine"]), 1, &["mine exists"]);
        assert_eq!(std::fs::read(path).unwrap(), contents);
    }
    assert_eq!([0; 2].map(|_| folder.run(&["rom", "export", "ace.rom"]).status), [0, 0]);
}

#[test]
fn options_may_come_before_the_subcommand() {
    let ran = Folder::new().run(&["--ram", "19k", "run", "--json", "-c", "state"]);
    assert_eq!(ran.json()[0]["ram"], "19k");
}

#[test]
fn a_script_that_expects_nothing_is_not_counted_as_a_pass() {
    let folder = Folder::new();
    folder.write("a.scope", "load parts/check.scope");
    folder.write("parts/check.scope", "enter 1\nexpect stack 1");
    folder.write("b.scope", "enter 1");
    let ran = folder.run(&["test", "."]);
    let report = "ok    a.scope\nran   b.scope\n1 passed, 0 failed, 1 ran with no `expect`\n";
    assert_eq!((ran.status, ran.stdout.as_str()), (0, report));
}

#[test]
fn a_breakpoint_in_a_file_that_never_loads_is_warned_of() {
    let ran = Folder::new().run(&["run", "--break", "nope.fth:1", "-c", "frame"]);
    assert!(ran.stderr.contains("nope.fth was never loaded"), "{}", ran.stderr);
}

#[test]
fn a_load_that_a_breakpoint_stopped_warns_when_it_ends() {
    let folder = Folder::new();
    folder.write("a.fth", ": A ;\n: B A ;\nB\n: A 1 ;\n: C");
    let ran = folder.run(&["run", "--break", "B", "a.fth", "-c", "continue", "-c", "frame"]);
    let warnings: Vec<&str> = ran.stderr.lines().collect();
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert!(warnings[0].contains("ends inside the definition of C"), "{warnings:?}");
    assert!(warnings[1].contains("B still calls the old A"), "{warnings:?}");
}

#[test]
fn an_unknown_word_fails_however_long_its_line_took_to_reach_it() {
    let folder = Folder::new();
    folder.write("slow.fth", ": NAP 9000 0 DO 9 0 DO LOOP LOOP ;\nNAP TYPO");
    folder.write("next.fth", ": B ;");
    for arguments in [
        &["run", "slow.fth"][..],
        &["run", "slow.fth", "-c", "wait"],
        &["run", "slow.fth", "next.fth"],
        &["run", "--break", "DUP", "-c", "enter 1 DUP TYPO", "-c", "continue"],
    ] {
        assert_refused(&folder.run(arguments), 1, &["unknown word TYPO"]);
    }
    let again = folder.run(&["run", "-c", "try enter TYPO", "-c", "wait", "-c", "load next.fth"]);
    assert_eq!(again.status, 0, "{}", again.stderr);
}

#[test]
fn a_missing_semicolon_is_named_as_the_cause() {
    let folder = Folder::new();
    folder.write("a.fth", ": A 1\n: B 2 ;");
    assert_refused(&folder.run(&["run", "a.fth"]), 1, &["a.fth:2:3: unknown word B", "with ;"]);
}
