//! The published programs, with the figures that come with them.

use serde_json::{Value, json};

use super::{options, shared};
use crate::support::Ace;

/// A folder, and its files in order with HERE after each.
pub type Program = (&'static str, &'static [(&'static str, u64)]);

pub const DEADLINE: Program = (
    "turn-deadline",
    &[
        ("routines", 15671),
        ("clock", 15740),
        ("service", 15761),
        ("input", 15841),
        ("caller", 16071),
        ("settings", 16071),
    ],
);
const DISCARDING: Program = (
    "turn-deadline",
    &[
        ("routines", 15671),
        ("clock", 15740),
        ("service-faulty", 15767),
        ("input", 15847),
        ("caller", 16077),
        ("settings", 16077),
    ],
);
pub const FLOW: Program = (
    "game-flow",
    &[
        ("routines", 15933),
        ("reset", 15952),
        ("caller", 16204),
        ("settings", 16204),
        ("trace", 16204),
    ],
);
const RESETTING: Program = (
    "game-flow",
    &[
        ("routines", 15933),
        ("reset-faulty", 15970),
        ("caller", 16222),
        ("settings", 16222),
        ("trace", 16222),
    ],
);

pub fn files((folder, files): Program) -> Vec<String> {
    files
        .iter()
        .map(|(name, _)| shared(&format!("published/{folder}/{name}.fth")).display().to_string())
        .collect()
}

fn loaded(program: Program, first: &str) -> Ace {
    let mut ace = Ace::with(&options());
    ace.run(&format!("{first}\nexpect $here == 15441"));
    for (path, (_, here)) in files(program).iter().zip(program.1) {
        assert_eq!(ace.fields(&format!("load {path}"))["here"], *here, "{path}");
    }
    ace
}

fn top_row(reply: &Value) -> &str {
    reply["screen"][0].as_str().unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn the_deadline_program_plays_as_published() {
    let mut ace = loaded(DEADLINE, "");
    for (play, row) in [
        ("start TURNS\nframe 100", "TURN 0 TIMER 0"),
        ("press 1 120", "TURN 1 TIMER 0"),
        ("press 2\nframe 205", "TURN 2 TIMER 1"),
        ("press 1\npress 2\nframe 300", "TURN 3 TIMER 0"),
    ] {
        assert_eq!(top_row(&ace.fields(&format!("{play}\nscreen"))), row);
    }
    let state = ace.fields("press 0\nwait\nexpect stack\nstate");
    assert!(
        state["min_separation"].as_u64().unwrap().abs_diff(257) <= 4,
        "{}",
        state["min_separation"]
    );

    let play = "start TURNS\nframe 5\npress 1\npress 2\nframe 205\nexpect screen TURN 1 TIMER 1\nexpect DR == 200";
    loaded(DISCARDING, "").run(play);
}

#[test]
#[ignore = "needs ../shared"]
fn a_stop_on_dpoll_has_the_right_stack_and_frames_step_by_one() {
    let mut ace = loaded(DEADLINE, "break DPOLL");
    let state = ace.fields("start TURNS\nstate");
    let frames = state["frames"].as_i64().unwrap();
    assert_eq!(
        (&state["word"], &state["stack"][0], &state["depth"]),
        (&json!("DPOLL"), &json!(0), &json!(2))
    );
    assert!((0..=1).contains(&(frames - ace.value("$tos"))));
    for passed in 1..=200 {
        assert_eq!(ace.fields("frame")["frames"], frames + passed);
    }
    assert_eq!(ace.fields("continue")["word"], "DPOLL");
}

#[test]
#[ignore = "needs ../shared"]
fn the_trace_stops_at_each_gstep_and_shows_the_published_screens() {
    for (program, rows, resets) in [
        (FLOW, ["STATE 1 SCORE 4", "STATE 2 SCORE 6", "STATE 1 SCORE 2"], 2),
        (RESETTING, ["STATE 1 SCORE 0", "STATE 2 SCORE 2", "STATE 1 SCORE 2"], 3),
    ] {
        let mut ace = loaded(program, "break GSTEP");
        for _ in 0..15 {
            assert_eq!(ace.fields("expect stack\nstate")["chain"], json!(["GTICK", "GSTEP"]));
            ace.run("continue");
        }
        ace.run(&format!("expect $prompt && GR == {resets}\ndelete\nbreak GSHOW"));
        for row in rows.into_iter().rev() {
            ace.run(&format!("back continue\nnext\nexpect screen {row}\nback continue"));
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn going_back_finds_the_store_that_zeroes_the_score_on_resume() {
    let mut ace = loaded(RESETTING, "");
    let stop = ace.fields("break GSHOW\nback continue 3\ndelete\nbreak write GV\nback continue");
    assert_eq!(
        (&stop["old"], &stop["new"], &stop["chain"]),
        (&json!(4), &json!(0), &json!(["GTICK", "!"]))
    );
    assert_eq!(stop["source"]["line"], 10);
    ace.run("expect GS == 1 && GC == 1 && GF == 0");
}

#[test]
#[ignore = "needs ../shared"]
fn the_race_has_the_published_bands_and_their_edges_replay() {
    let (key_wins, expiry_wins, both) = ("TURN 0 TIMER 0", "TURN 1 TIMER 1", "TURN 1 TIMER 0");
    let three = [(key_wins, None), (expiry_wins, Some("discarded")), (both, None)];
    let four = [three[0], three[1], (expiry_wins, Some("missed")), three[2]];
    for (hold, expected) in [(4, &three[..]), (1, &four)] {
        let mut ace = loaded(DEADLINE, "");
        ace.run("start TURNS\nframe 5\npress 2\nuntil DR <= 3");
        let (start, race) = (ace.value("$t"), ace.fields(&format!("race 2 over 6 hold {hold}")));
        let bands = race["bands"].as_array().unwrap();
        assert_eq!(
            bands.iter().map(|it| (top_row(it), it["lost"].as_str())).collect::<Vec<_>>(),
            expected
        );
        for (band, edge) in bands.iter().flat_map(|band| [(band, "from"), (band, "to")]) {
            let judged = start + (6 + hold + 10) * 64_896;
            // A release in the past drops the previous press.
            let replay = format!(
                "goto {start}\nrelease\ngoto {}\npress 2 {hold}\ngoto {judged}\nscreen",
                band[edge]
            );
            assert_eq!(
                ace.fields(&replay)["screen"],
                band["screen"],
                "{edge} of {}",
                band["label"]
            );
        }
    }
}
