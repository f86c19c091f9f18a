//! The source map, `words`, `see`, `call`, watch formats and the code guard.

use acescope::Ram;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::shared::options;
use crate::support::{Ace, Folder};

pub const PROGRAM: &str = "\
0 VARIABLE TOTAL
: ADD ( n -- )
\tTOTAL @ + TOTAL ! ;
: SIGNED DUP 0< IF NEGATE
  ELSE 1+ THEN ;
: RUN 3 0 DO I SIGNED ADD LOOP ;
";

/// An Ace that has loaded `text` as `main.fth`.
pub fn loaded(text: &str) -> (Ace, Folder) {
    let (mut ace, folder) = (Ace::with(&options().ram(Ram::K19)), Folder::new());
    ace.run(&format!("load {}", folder.write("main.fth", text)));
    (ace, folder)
}

/// Such as `3:2 TOTAL`.
pub fn place(source: &Value) -> String {
    format!("{}:{} {}", source["line"], source["column"], source["token"].as_str().unwrap_or("-"))
}

fn places(ace: &mut Ace, command: &str, count: usize) -> Vec<String> {
    (0..count).map(|_| place(&ace.fields(command)["source"])).collect()
}

fn definitions(ace: &mut Ace) -> Vec<String> {
    let words = ace.fields("words")["words"].take();
    let line =
        |word: &Value| format!("{} {}", word["name"].as_str().unwrap(), word["source"]["line"]);
    words.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn stepping_walks_the_tokens_and_a_backtrace_gives_their_places() {
    let (mut ace, _folder) = loaded(PROGRAM);
    assert!(ace.fields("state")["source"].is_null());
    assert_eq!(place(&ace.fields("break RUN\nenter RUN")["source"]), "6:3 RUN");
    assert_eq!(
        places(&mut ace, "step", 8),
        ["6:7 3", "6:9 0", "6:11 DO", "6:14 I", "6:16 SIGNED", "4:10 DUP", "4:14 0<", "4:17 IF"]
    );
    assert_eq!(
        places(&mut ace, "next", 5),
        ["5:8 1+", "5:11 THEN", "5:16 ;", "6:23 ADD", "6:27 LOOP"]
    );
    let calls = ace.fields("break ADD\ncontinue\nstep\nbacktrace")["calls"].take();
    let calls: Vec<_> = calls.as_array().unwrap().iter().map(|it| place(&it["source"])).collect();
    assert_eq!(calls, ["1:12 TOTAL", "3:2 TOTAL", "6:23 ADD"]);
}

#[test]
fn a_line_breakpoint_waits_for_its_file_and_stops_where_the_line_runs() {
    let (mut ace, folder) = (Ace::new(), Folder::new());
    assert!(ace.run("break my game.fth:5").text.ends_with("(no such file is loaded yet)"));
    let load = format!("load {}", folder.write("my game.fth", format!("{PROGRAM}-4 SIGNED RUN")));
    let stop = ace.fields(&load);
    assert_eq!(
        (place(&stop["source"]), &stop["chain"]),
        ("5:8 1+".into(), &json!(["RUN", "SIGNED", "1+"]))
    );

    ace.run("delete\nbreak my game.fth:3:12 if TOTAL == 1\ncontinue");
    assert_eq!(place(&ace.fields("state")["source"]), "3:12 TOTAL");
    ace.run("expect stack 4 3\ndelete\ncontinue\nbreak my game.fth:1");
    assert_eq!(place(&ace.fields("back continue")["source"]), "3:2 TOTAL");
    assert!(ace.run("break my game.fth:7").text.contains("no code has been compiled"));
}

#[test]
fn places_follow_redefine_and_forget() {
    let (mut ace, folder) = loaded(PROGRAM);
    let patch = folder.write(
        "patch.fth",
        "\n\n\n\n\n\n\n\n: ADD 2 * TOTAL @ + TOTAL ! ;\nREDEFINE ADD\n: LAST ;",
    );
    assert_eq!(ace.fields(&format!("load {patch}"))["warnings"], json!([]));
    assert_eq!(definitions(&mut ace), ["TOTAL 1", "ADD 9", "SIGNED 4", "RUN 6", "LAST 11"]);
    ace.run("break main.fth:5\nenter RUN");
    assert_eq!(places(&mut ace, "step", 5), ["5:11 THEN", "5:16 ;", "6:23 ADD", "9:7 2", "9:9 *"]);

    ace.run("delete\ncontinue\nenter : SIGNED ; REDEFINE SIGNED\ntry enter REDEFINE DUP");
    assert_eq!(definitions(&mut ace), ["TOTAL 1", "ADD 9", "SIGNED null", "RUN 6", "LAST 11"]);
    ace.run("enter FORGET RUN\nenter : RUN 3 0 DO LOOP ;");
    assert_eq!(definitions(&mut ace), ["TOTAL 1", "ADD 9", "SIGNED null", "RUN null"]);
    ace.run("break RUN\nenter RUN");
    assert!(ace.fields("step")["source"].is_null());
}

#[test]
fn words_gives_sizes_values_callers_and_totals() {
    let (mut ace, _folder) = loaded(PROGRAM);
    let all = ace.fields("enter RUN 7 CONSTANT SEVEN\nwords");
    let total = &all["words"][0];
    assert_eq!(
        [&total["kind"], &total["bytes"], &total["value"], &total["callers"]],
        [&json!("variable"), &json!(14), &json!(6), &json!(["ADD"])]
    );
    let totals = all["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it["file"].is_null(), it["bytes"].as_i64().unwrap()));
    assert_eq!(totals.collect::<Vec<_>>(), [(false, ace.value("$here") - 15441 - 14), (true, 14)]);
    assert_eq!(all["free"], 0x8000 - ace.value("$here"));
    assert_eq!(ace.fields("words rom negate")["words"].as_array().unwrap().len(), 3);

    ace.run("set cell(&RUN - 3) 9300");
    assert!(ace.run("words").text.ends_with("(after RUN) points to 2454, where there is no word"));
    assert!(ace.failure("see ADD").contains("the dictionary is damaged"));
}

#[test]
fn a_load_warns_once_of_callers_left_with_the_old_word() {
    let (mut ace, folder) = loaded(PROGRAM);
    let warnings =
        ace.fields(&format!("load {}", folder.write("new.fth", ": ADD DROP ;")))["warnings"].take();
    let expected = "ADD is defined again, but RUN still calls the old ADD; load the new one before its \
                    callers, or put REDEFINE ADD straight after it";
    assert_eq!(warnings, json!([expected]));
    assert_eq!(
        ace.fields(&format!("load {}", folder.write("more.fth", ": X ;")))["warnings"],
        json!([])
    );

    let listed = ace.run("break ADD").text;
    assert!(
        ["covers all 2", "main.fth:2:3, ", "new.fth:1:3"].iter().all(|it| listed.contains(it)),
        "{listed}"
    );
    assert_eq!(ace.run("see ADD").text, ": ADD DROP ;\n\\ `see 0x3C67` shows another ADD");
    assert_eq!(ace.fields("see 0x3C67")["source"], ": ADD TOTAL @ + TOTAL ! ;");
    assert_eq!(ace.fields("see RUN")["notes"], json!([]));
    assert!(ace.failure("see dup").starts_with("DUP is the ROM's"));
}

#[test]
fn a_script_calls_a_word_and_a_failure_names_its_line() {
    let folder = Folder::new();
    folder.write("main.fth", PROGRAM);
    let script = "load main.fth\nenter 1 2 3 16 BASE C!\nset TOTAL 5\ncall ADD 99 (TOTAL * 4)\n\
                  expect TOTAL == 25\nexpect stack 99\ncall SIGNED -12\nexpect stack 13\n";
    folder.write("check.scope", script);
    let ran = folder.run(&["run", "check.scope"]);
    assert!(ran.stdout.contains("ADD ( 99 20 -- 99 )"), "{}", ran.stdout);
    assert!(
        ran.stderr.contains("check.scope:8: expected the stack ( 13 ), found ( 12 )"),
        "{}",
        ran.stderr
    );
    assert_eq!(ran.status, 1);

    let (mut ace, _folder) = loaded(": SPIN BEGIN 0 UNTIL ;");
    assert!(ace.failure("call DROP").starts_with("ERROR 2"));
    ace.run("start SPIN");
    assert!(ace.failure("call SPIN").contains("only from the prompt"));
}

#[test]
fn watches_show_in_each_format_and_keep_it_in_a_saved_session() {
    let (mut ace, folder) = loaded("-2 VARIABLE V 1 , 3 , CREATE F -1.5 SWAP , ,");
    for (watch, text) in [
        ("V", "65534"),
        ("V as signed", "-2"),
        ("V as hex", "0xFFFE"),
        ("V as byte", "254"),
        ("V as double", "131070"),
        ("V as signed 3", "-2 1 3"),
        ("&V as byte 3", "254 255 1"),
        ("(V - 3) as signed", "-5"),
        ("F as float", "-1.5"),
    ] {
        assert_eq!(
            ace.fields(&format!("unwatch\nwatch {watch}\nwatch"))["watches"][0]["text"],
            text,
            "{watch}"
        );
    }
    assert!(ace.failure("watch V as octal").starts_with("octal is not a format"));
    let session = folder.path("kept.session");
    ace.run(&format!("save {}", session.display()));
    assert_eq!(
        Ace::with(&options()).run(&format!("load {}\nwatch", session.display())).text,
        "F = -1.5"
    );
}

#[test]
fn the_code_guard_ignores_compiling_and_stops_a_stray_store() {
    let (mut ace, folder) = (Ace::with(&options().ram(Ram::K19)), Folder::new());
    let tidy = "\n: ADD DROP ; REDEFINE ADD\n: NOW ; IMMEDIATE : GONE NOW ; FORGET GONE\n\
                VOCABULARY V V DEFINITIONS CREATE T 9 ALLOT 1 T ! FORTH DEFINITIONS\n\
                DEFINER D , DOES> ; 1 D E 2 E ! RUN 5 TOTAL !\n: STRAY 0 SWAP ! ;";
    ace.run(&format!("break code\nload {}", folder.write("main.fth", format!("{PROGRAM}{tidy}"))));
    assert_eq!(ace.fields("break")["breakpoints"][0]["hits"], 0);

    let stop = ace.fields("enter FIND RUN 4 + STRAY");
    assert_eq!(stop["chain"], json!(["STRAY", "!"]));
    let at = ace.value("&RUN") + 4;
    assert_eq!(
        stop["reason"],
        format!("break code, hit 1: 3 -> 0 at {at:04X}, in the thread of RUN")
    );
    assert_eq!(ace.fields("continue")["stop"], "prompt");
    let stop = ace.fields("enter : NEW ; 0 FIND NEW 1- C!");
    assert!(stop["reason"].as_str().unwrap().ends_with("in the header of NEW"));
}

#[test]
fn every_inspection_answers_on_a_damaged_dictionary_and_on_random_ram() {
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 40, ..ProptestConfig::default() };
    let noise = prop::collection::vec(prop_oneof![any::<u8>(), Just(0x3C), Just(0x10)], 1..900);
    proptest!(config, |(noise in noise, start in 0x3C00..0x3CD0u16)| {
        let (mut ace, folder) = loaded(&format!("{PROGRAM}: MAIN BEGIN RUN 0 UNTIL ;"));
        ace.run("break code log 1\nbreak main.fth:3 log 1\nwatch TOTAL as float 9\nstart MAIN\nmark\nframe");
        ace.run(&format!("load {} at {start}", folder.write("noise.bin", noise)));
        let inspections = ["state", "backtrace", "words", "see RUN", "break", "profile", "coverage", "trace"];
        for command in inspections.iter().chain(&["frame 3"]).chain(&inspections) {
            let text = ace.run(&format!("try {command}")).text;
            prop_assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{command}");
        }
    });
}

#[test]
fn breakpoints_find_their_words_in_a_file_that_runs_each_as_it_goes() {
    let (mut ace, folder) = (Ace::new(), Folder::new());
    let line = |number| format!(": W{number} {number} DROP ; W{number}\n");
    let file = folder.write("run.fth", (1..=9).map(line).collect::<String>());
    ace.run("break W4\nbreak run.fth:7");
    for _ in 0..2 {
        assert_eq!(ace.fields(&format!("load {file}"))["word"], "W4");
        assert_eq!(place(&ace.fields("continue")["source"]), "7:6 7");
        assert_eq!(ace.fields("continue")["stop"], "prompt");
    }
}
