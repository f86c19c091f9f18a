//! Typing, breakpoints, stepping and the stack gauge.

use serde_json::json;

use crate::support::{Ace, Folder};

const FRAME: i64 = 64_896;

fn words_visited(ace: &mut Ace, command: &str, count: usize) -> String {
    let word = |_| ace.fields(command)["word"].as_str().unwrap().to_owned();
    (0..count).map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_character_can_be_typed_at_any_point_of_the_frame() {
    let text: String = ('!'..='~').chain(['©']).filter(|&it| it != '"').collect();
    for phase in (0..2400).step_by(100) {
        let mut ace = Ace::new();
        ace.run(&format!("goto $t + {phase}\nenter : T CLS .\" {text}\" ; T"));
        let screen = ace.run("screen").text.replace('\n', "");
        assert!(screen.starts_with(&text.replace('`', "£")), "{phase}: {screen}");
    }
}

#[test]
fn a_load_is_not_spoiled_by_whatever_was_left_at_the_prompt() {
    let folder = Folder::new();
    let file = folder.write("a.fth", "100 10 BEEP\n: Hi .\" Hi\" ;\nCLS Hi");
    for mess in [
        "type 12 junk",
        "hold 5\nframe 60",
        "tap GRAPHICS INVERSE CAPS-LOCK",
        "try enter : OPEN 1 OOPS ;",
    ] {
        let mut ace = Ace::new();
        ace.run(&format!("{mess}\nload {file}\nexpect stack\nexpect $here == 15458"));
        assert_eq!(ace.fields("screen")["screen"][0], "Hi Hi OK", "{mess}");
    }
}

#[test]
fn a_listing_that_pauses_for_a_key_is_awaiting_input() {
    let mut ace = Ace::new();
    ace.run(&format!("enter : T {};\nenter LIST T\nexpect !$prompt", "IF 1 THEN ".repeat(8)));
    ace.run("press ENTER\nwait\nexpect screen OK");
}

#[test]
fn press_takes_exactly_six_frames_and_hold_takes_none() {
    let mut ace = Ace::new();
    let before = ace.value("$t");
    assert_eq!(ace.fields("hold SHIFT\npress 5\nstate")["keys"], "SHIFT");
    assert_eq!(ace.value("$t") - before, 6 * FRAME);
}

#[test]
fn steps_go_into_over_and_out() {
    let mut ace = Ace::new();
    ace.run("enter : A 2 0 DO I >R R> OVER DROP DROP LOOP ; 0 COMPILER N RUNS> DROP ; : B A N A 1+ ;\nbreak B\nenter 5 B\ndelete");
    assert_eq!(
        words_visited(&mut ace, "step", 10),
        "A (LITERAL) (LITERAL) (DO) I >R R> OVER DROP DROP"
    );
    assert_eq!(words_visited(&mut ace, "next", 4), "(LOOP) I >R R>");
    assert_eq!(words_visited(&mut ace, "finish", 1), "N");
    assert_eq!(words_visited(&mut ace, "next", 2), "A 1+");
    assert_eq!(words_visited(&mut ace, "back next", 3), "A N A");
    assert_eq!(words_visited(&mut ace, "step 6\nback finish", 1), "A");
    assert_eq!(ace.fields("back finish")["chain"], json!(["B"]));
    assert_eq!(ace.fields("next\nexpect stack 6\nstep")["stop"], "prompt");
}

#[test]
fn frames_pass_while_interrupts_are_off() {
    let mut ace = Ace::new();
    ace.run("start 100 2000 BEEP\nframe 10");
    let (frames, before) = (ace.value("$frames"), ace.value("$t"));
    assert_eq!(ace.fields("frame 3")["frames"], frames);
    assert!((ace.value("$t") - before - 3 * FRAME).abs() < 30);
    ace.run(&format!("back frame 3\nexpect $t == {before}"));
}

#[test]
fn conditions_and_hit_counts_rewind() {
    let mut ace = Ace::new();
    ace.run("break ODD if $tos % 2 == 1\nenter : ODD DROP ; : GO 10 0 DO I ODD LOOP ; GO");
    ace.run("continue\ncontinue\nexpect stack 5");
    assert_eq!(ace.fields("break")["breakpoints"][0]["hits"], 3);
    assert_eq!(ace.fields("back continue\nexpect stack 3\nbreak")["breakpoints"][0]["hits"], 2);
    assert_eq!(ace.fields("goto $t + 9000000\nbreak")["breakpoints"][0]["hits"], 5);
    assert_eq!(ace.fields("back continue 6")["stop"], "start");
}

#[test]
fn breakpoints_and_watches_follow_their_names() {
    let mut ace = Ace::new();
    ace.run(
        "break B\nwatch V\nbreak write V if V == 9\nenter : A ; 1 VARIABLE V : B ; : C 9 V ! B ;",
    );
    for change in [
        "enter : A 1 2 3 DROP DROP DROP ; REDEFINE A",
        "enter FORGET A\nenter 1 VARIABLE V : D ; : B ; : C D 9 V ! B ;",
        "reset\nenter : B ; 1 VARIABLE V : C 9 V ! B ;",
    ] {
        let stop = ace.fields(&format!("{change}\nenter 1 V ! C"));
        assert_eq!(
            (&stop["old"], &stop["new"], &stop["chain"]),
            (&json!(1), &json!(9), &json!(["C", "!"])),
            "{change}"
        );
        assert_eq!(ace.fields("continue")["word"], "B");
        assert_eq!(ace.fields("wait\nwatch")["watches"][0]["value"], 9);
    }
}

#[test]
fn a_watchpoint_sees_a_whole_cell_once_through_any_mirror() {
    let mut ace = Ace::new();
    let stop =
        ace.fields("enter 255 VARIABLE V\nbreak write V\nenter 256 V 3072 - ! V @ 7 V 1+ C!");
    assert_eq!((&stop["old"], &stop["new"]), (&json!(255), &json!(256)));
    assert_eq!(ace.fields("break read V\ncontinue")["reason"], "break read V, hit 1: 256");
    assert_eq!(ace.fields("continue")["new"], 7 * 256);
    assert_eq!(ace.fields("continue")["stop"], "prompt");
}

#[test]
fn a_logging_breakpoint_records_and_the_timeline_marks_the_present() {
    let mut ace = Ace::new();
    ace.run("enter 0 VARIABLE V : S V ! ; : GO 4 1 DO I S LOOP ;\nbreak S log $tos, V\nwatch V\nenter GO");
    let records = ace.fields("log")["records"].clone();
    assert_eq!(
        (0..3).map(|it| &records[it]["values"]).collect::<Vec<_>>(),
        [&json!([1, 0]), &json!([2, 1]), &json!([3, 2])]
    );
    let timeline = ace.fields(&format!("goto {}\ntimeline 1", records[1]["t_states"]));
    assert_eq!(
        (&timeline["past"][0]["text"], &timeline["future"][0]["text"]),
        (&json!("hit S  $tos = 2  V = 1"), &json!("V 1 -> 2"))
    );
}

#[test]
fn an_error_and_a_crash_stop_with_the_stacks_intact() {
    let mut ace = Ace::new();
    let stop = ace.fields("break error\nenter : A 0 PICK ; : B A ; 1 2 B");
    assert_eq!((&stop["stop"], &stop["chain"]), (&json!("breakpoint"), &json!(["B", "A", "PICK"])));
    ace.run("expect stack 1 2\nexpect $error == 7");
    assert!(ace.failure("wait").starts_with("ERROR 7"));
    ace.run("expect stack\ndelete");
    assert!(ace.failure("enter 5 0 CALL").contains("crashed"));
    ace.run("back step\nexpect stack 5 0");
}

#[test]
fn the_lowest_separation_is_exact_and_can_be_visited() {
    let mut ace = Ace::new();
    ace.run("enter : DOWN DUP IF 1- DOWN THEN ; : PILE 30 0 DO I LOOP 30 0 DO DROP LOOP ;\nenter PILE\nmark\nenter 50 DOWN");
    let report = ace.fields("stacks");
    let lowest = report["min_separation"].as_i64().unwrap();
    assert!(
        report["peak_depth"].as_i64().unwrap() < 30
            && report["peak_return_stack"].as_i64().unwrap() > 100
    );
    assert_eq!(report["headroom"], lowest - 32);
    assert_eq!(
        ace.fields(&format!("goto lowest\nexpect $separation == {lowest}\nstate"))["chain"],
        report["lowest"]["chain"]
    );
    ace.run(&format!("back stepi\nexpect $min_separation > {lowest}"));

    ace.run("wait\nbreak separation 820\nenter 50 DOWN\nexpect $separation <= 820\nback stepi\nexpect $separation > 820");
    ace.run("delete\nwait\ntry enter : X X ; X");
    assert!(ace.run("stacks").text.contains("lowest collided by"));
}

#[test]
fn set_changes_what_it_names_and_refuses_what_does_not_fit() {
    let mut ace = Ace::new();
    ace.run("enter 0 VARIABLE DE\nset DE -1\nset byte(&DE + 1) 2\nset $de 5\nset $frames 70000");
    ace.run("expect DE == 767 && $de == 5 && $frames == 70000");
    assert!(ace.failure("set DE 65536").contains("does not fit"));
    assert!(ace.failure("set byte(0x4000) 1").contains("no RAM"));
}

#[test]
fn a_breakpoint_on_a_compiler_word_stops_where_it_compiles_and_where_it_runs() {
    let mut ace = Ace::new();
    ace.run("enter 0 COMPILER TWO RUNS> DROP 2 ;\nbreak TWO");
    assert_eq!(ace.fields("enter : GO TWO ;")["stop"], "breakpoint");
    assert_eq!(ace.fields("continue\nenter GO")["chain"], serde_json::json!(["GO", "TWO"]));
}

#[test]
fn a_breakpoint_takes_an_address_as_an_expression() {
    let mut ace = Ace::new();
    ace.run("enter CREATE MC 0 C, 253 C, 233 C, : GO MC CALL ;\nbreak &MC + 1");
    assert_eq!(ace.fields("enter GO")["pc"], ace.value("&MC") + 1);
    assert!(ace.run("break &GO").text.contains("`break GO` stops on entry"));
}

#[test]
fn a_quoted_name_in_a_list_may_hold_a_comma() {
    let mut ace = Ace::new();
    ace.run("enter 7 VARIABLE A,B : GO ;\nbreak GO log $hl' & 0,'A,B', 'A,B' + 1\nenter GO");
    assert_eq!(ace.fields("log")["records"][0]["values"], serde_json::json!([0, 7, 8]));
}

#[test]
fn a_runaway_stack_is_reported_in_a_short_line() {
    let mut ace = Ace::new();
    let overflow = ace.failure("enter : R 1 DROP R ; R");
    assert!(overflow.starts_with("ERROR 1 in ... > R > ") && overflow.len() < 100, "{overflow}");
    ace.run("enter : FILL 0 DO 7 LOOP ; 200 FILL");
    let expected = format!("expected the stack ( 7 ), found 200 cells ( .. {})", "7 ".repeat(17));
    assert_eq!(ace.failure("expect stack 7"), expected);
    assert!(ace.run("break separation 800").text.contains("waits for a rise"));
}

#[test]
fn an_address_may_be_a_signed_cell_but_never_wraps_round() {
    let mut ace = Ace::with(&acescope::Options::default().ram(acescope::Ram::K51));
    ace.run("set byte(-20000) 7");
    assert_eq!(ace.fields("dump 45536 1")["hex"], "07");
    for line in ["set byte(81000) 1", "print cell(81000)", "break write 81000", "memory 81000"] {
        assert!(ace.failure(line).contains("81000 is not an address"), "{line}");
    }
}

#[test]
fn finish_at_a_words_breakpoint_leaves_that_word_and_no_more() {
    for then in ["", "delete"] {
        let mut ace = Ace::new();
        ace.run("enter : LEAF 1 ; : MID LEAF DROP ; : TOP MID CR ;\nbreak LEAF\nenter TOP");
        assert_eq!(ace.fields(&format!("{then}\nfinish"))["chain"], json!(["TOP", "MID", "DROP"]));
        assert_eq!(ace.fields("finish")["chain"], json!(["TOP", "CR"]));
    }
}

#[test]
fn a_rom_word_stops_only_for_the_users_calls() {
    let mut ace = Ace::new();
    ace.run("break SWAP log 1\nenter : A 1 2 SWAP . . ; 0 VARIABLE V A 3 4 SWAP");
    assert_eq!(ace.fields("break")["breakpoints"][0]["hits"], 2);
}

#[test]
fn a_line_that_fails_is_back_at_the_prompt_whenever_it_does() {
    let mut ace = Ace::new();
    ace.run("enter : W 0 DO LOOP DROP DROP ;");
    for passes in 300..400 {
        ace.run(&format!("try enter {passes} W\nexpect $prompt\nexpect stack"));
    }
}

#[test]
fn running_on_from_break_error_fails_once() {
    let mut ace = Ace::new();
    assert_eq!(ace.fields("break error\nenter 0 PICK")["stop"], "breakpoint");
    assert!(ace.failure("continue").starts_with("ERROR 7"));
    ace.run("continue");
}

#[test]
fn an_access_from_the_prompt_is_not_blamed_on_the_word_that_it_hits() {
    for access in ["C!", "!", "C@", "@"] {
        let mut ace = Ace::new();
        ace.run("enter : A DUP 1 DUP ;\nbreak code\nbreak read &A + 4");
        let stop = ace.fields(&format!("enter 0 FIND A 4 + {access}"));
        assert_eq!((&stop["stop"], &stop["chain"]), (&json!("breakpoint"), &json!([])), "{access}");
    }
}

#[test]
fn variables_named_like_keywords_can_be_expected() {
    let mut ace = Ace::new();
    ace.run("enter 3 VARIABLE STACK 4 VARIABLE SCREEN\nexpect STACK == 3\nexpect SCREEN == 4");
    assert!(ace.failure("expect stack # none").contains("a line of its own"));
}

#[test]
fn back_finish_finds_a_word_that_has_moved_its_return_address() {
    let mut ace = Ace::new();
    let entered = ace.fields("enter : SKIP R> DROP ; : A SKIP ; : B A ;\nbreak SKIP\nenter B");
    assert_eq!(ace.fields("delete\nstep 2\nback finish")["t_states"], entered["t_states"]);
}
