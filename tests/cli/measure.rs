//! `profile`, `coverage` and `trace`.

use serde_json::{Value, json};

use crate::support::{Ace, Folder};
use crate::workbench::{PROGRAM, loaded};

const POLLING: &str =
    ": POLL ; : PAUSE 0 DO LOOP ; : MAIN BEGIN POLL 10 PAUSE POLL 200 PAUSE 0 UNTIL ;";

pub fn row(profile: &Value, name: &str) -> Value {
    profile["words"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
}

pub fn own_total(profile: &Value) -> i64 {
    profile["words"].as_array().unwrap().iter().map(|it| it["own"].as_i64().unwrap()).sum()
}

fn t_states(ace: &mut Ace, script: &str) -> i64 {
    ace.fields(&format!("{script}\nstate"))["t_states"].as_i64().unwrap()
}

#[test]
fn a_words_times_are_those_that_stepping_over_it_measures() {
    let (mut ace, _folder) = loaded(PROGRAM);
    let start = t_states(&mut ace, "break ADD\nenter RUN\ndelete\nmark");
    let elapsed = t_states(&mut ace, "next") - start;
    let profile = ace.fields("profile");
    let interrupt = profile["interrupt"].as_i64().unwrap();
    assert_eq!((own_total(&profile), &profile["elapsed"]), (elapsed, &json!(elapsed)));
    assert_eq!(row(&profile, "ADD")["inclusive"], elapsed - interrupt);
    assert_eq!(
        ["RUN", "ADD", "TOTAL", "+"].map(|it| row(&profile, it)["calls"].take()),
        [0, 1, 2, 1]
    );
    assert_eq!(row(&profile, "RUN")["own"], 0);
}

#[test]
fn intervals_and_counts_agree_with_a_logging_breakpoint() {
    let (mut ace, _folder) = loaded(POLLING);
    ace.run("start MAIN\nframe\nmark\nbreak POLL log $t\nframe 40");
    let records = ace.fields("log 1000")["records"].take();
    let times: Vec<i64> =
        records.as_array().unwrap().iter().map(|it| it["t_states"].as_i64().unwrap()).collect();
    let intervals = || times.windows(2).map(|pair| pair[1] - pair[0]);
    let profile = ace.fields("profile");
    let poll = row(&profile, "POLL");
    assert_eq!(poll["calls"], times.len());
    assert_eq!(poll["shortest_interval"], intervals().min().unwrap());
    assert_eq!(poll["longest_interval"], intervals().max().unwrap());
    assert_eq!(row(&profile, "(interrupt)")["calls"], 40);
}

#[test]
fn asking_often_or_going_back_changes_no_figure() {
    let (mut once, _folder) = loaded(POLLING);
    let (mut often, _folder) = loaded(POLLING);
    once.run("start MAIN\nmark\nstep 3\nstepi 7\nframe 9");
    often.run("start MAIN\nmark\nprofile\nstep 3\nprofile\nstepi 7\nprofile\nframe 12\nprofile\nback frame 3");
    assert_eq!(once.fields("profile"), often.fields("profile"));
}

#[test]
fn recursion_counts_once_and_folded_stacks_add_up() {
    let (mut ace, folder) = loaded(": DOWN DUP IF 1- DOWN THEN ; : A;B 300 DOWN 0 PICK ;");
    let profile = ace.fields("mark\ntry enter A;B\nprofile by inclusive");
    let [outer, down] = ["A;B", "DOWN"].map(|name| row(&profile, name));
    assert_eq!(down["calls"], 301);
    assert!(down["inclusive"].as_i64() < outer["inclusive"].as_i64());
    assert_eq!(profile["words"][0]["name"], "(prompt)");

    let path = folder.path("stacks.folded");
    ace.run(&format!("profile folded {}", path.display()));
    let folded = std::fs::read_to_string(path).unwrap();
    let times = folded.lines().map(|line| line.rsplit_once(' ').unwrap().1.parse::<i64>().unwrap());
    assert_eq!(times.sum::<i64>(), own_total(&profile));
    assert!(folded.contains("\nA；B;DOWN;DOWN;1- "));

    let source = folder.path("main.fth");
    assert!(
        ace.failure(&format!("profile folded {}", source.display())).contains("is not a trace")
    );
    assert!(std::fs::read_to_string(source).unwrap().starts_with(": DOWN"));
}

#[test]
fn coverage_lists_what_never_ran_and_follows_moved_words() {
    let missed = |ace: &mut Ace, script: &str| {
        let missed = ace.fields(&format!("{script}\ncoverage"))["missed"].take();
        let run = |it: &Value| {
            format!("{}:{} {}", it["line"], it["column"], it["text"].as_str().unwrap())
        };
        missed.as_array().unwrap().iter().map(run).collect::<Vec<_>>()
    };
    let (mut ace, _folder) = loaded(PROGRAM);
    assert_eq!(missed(&mut ace, "enter RUN"), ["4:20 NEGATE"]);
    assert_eq!(missed(&mut ace, "enter : ADD DROP ; REDEFINE ADD"), ["4:20 NEGATE"]);
    assert_eq!(
        missed(&mut ace, "mark\nenter -1 SIGNED"),
        ["5:8 1+", "6:7 3 0 DO I SIGNED ADD LOOP ;"]
    );
}

#[test]
fn a_trace_shows_the_stack_around_each_word() {
    let traced = |ace: &mut Ace, command: &str| {
        let text = ace.run(command).text;
        let without_time =
            |line: &str| line.split_whitespace().skip(2).collect::<Vec<_>>().join(" ");
        text.lines().filter(|line| line.starts_with("T ")).map(without_time).collect::<Vec<_>>()
    };
    let (mut ace, folder) = loaded(PROGRAM);
    ace.run("mark\nenter 9 RUN\nframe 100");
    assert_eq!(traced(&mut ace, "trace depth 1"), ["RUN ( 9 -- 9 )"]);
    assert_eq!(
        traced(&mut ace, "trace add depth 1"),
        ["ADD ( 9 1 -- 9 )", "ADD ( 9 2 -- 9 )", "ADD ( 9 3 -- 9 )"]
    );
    assert_eq!(
        traced(&mut ace, "trace SIGNED last 5"),
        [
            "SIGNED ( 9 2 -- 9 3 )",
            "DUP ( 9 2 -- 9 2 2 )",
            "0< ( 9 2 2 -- 9 2 0 )",
            "IF ( 9 2 0 -- 9 2 )",
            "1+ ( 9 2 -- 9 3 )"
        ]
    );
    let path = folder.path("trace.txt");
    ace.run(&format!("trace to {}", path.display()));
    assert_eq!(std::fs::read_to_string(path).unwrap(), ace.run("trace last 100").text + "\n");

    ace.run("enter : BAD 0 PICK ;\nmark\ntry enter BAD");
    assert_eq!(
        traced(&mut ace, "trace"),
        ["BAD ( 9 -- ? )", "0 ( 9 -- 9 0 )", "PICK ( 9 0 -- ? )"]
    );
}

#[test]
fn a_report_replaces_an_earlier_report_and_nothing_else() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    ace.run(&format!("enter {POLLING}\nstart MAIN\nframe 5"));
    let report = folder.path("report").display().to_string();
    for command in ["trace last 3 to", "profile folded", "trace DUP to", "profile folded"] {
        assert!(ace.run(&format!("{command} {report}")).text.starts_with("wrote "));
        for text in [": A 1 ;", "load a.fth\nframe 10", "T 5 and other notes"] {
            let path = folder.write("other", text);
            assert!(ace.failure(&format!("{command} {path}")).contains("choose another name"));
            assert_eq!(std::fs::read_to_string(path).unwrap(), text);
        }
    }
}
