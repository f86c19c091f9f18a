use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::{DEADLINE, Decoded, Desk, key};

#[test]
fn with_no_arguments_it_is_a_prompt_that_points_to_the_examples() {
    let mut desk = Desk::open(&[]);
    desk.shows(":example turn-deadline").shows("built-in").shows("ACE");
    desk.type_text("2 3 + .\n").pass(500).shows("2 3 + . 5  OK");
    desk.keys("Tab").shows("DEBUG").command("example turn-deadline");
    desk.shows("TURN 0 TIMER 0").keys("1").shows("TURN 1 TIMER 0");
}

#[test]
fn the_clock_keeps_true_time_or_the_chosen_speed() {
    let mut desk = Desk::open(&[DEADLINE]);
    let mut frames_in_four_seconds = |keys| {
        let before = desk.keys(keys).value("$frames");
        desk.pass(4000).value("$frames") - before
    };
    for (keys, expected) in [("Tab", 200), ("- -", 50), ("= +", 400), ("F5", 0)] {
        let frames = frames_in_four_seconds(keys);
        assert!(frames.abs_diff(expected) <= 3, "{keys}: {frames} frames");
    }
}

#[test]
fn pasted_and_rushed_lines_wait_for_the_prompt() {
    let text = ": W 3000 0 DO LOOP ;\nW 1000 .\nW 11 22 + .\n";
    let (mut pasted, mut typed) = (Desk::open(&[]), Desk::open(&[]));
    pasted.send_in(0, Decoded::Paste(text.into()));
    typed.type_text(text);
    for desk in [&mut pasted, &mut typed] {
        desk.pass(1000).shows("W 1000 . 1000  OK").shows("W 11 22 + . 33  OK");
    }
}

#[test]
fn a_paste_with_a_character_that_the_ace_lacks_is_refused_whole() {
    let mut desk = Desk::open(&[]);
    desk.send_in(0, Decoded::Paste("777 “x”\n".into()))
        .pass(500)
        .shows("nothing was pasted")
        .lacks("777");
}

#[test]
fn auto_repeat_counts_once_and_separate_strikes_each_count() {
    for first_repeat in [33, 250, 500, 660] {
        let mut desk = Desk::open(&[DEADLINE]);
        for at in [0].into_iter().chain((first_repeat..2400).step_by(33)) {
            desk.send_in(at, key("1"));
        }
        desk.pass(3000).shows("TURN 1 TIMER 0").lacks("held");
        desk.keys("1 1 1").shows("TURN 4 TIMER 0");
    }
}

#[test]
fn a_key_straight_after_a_held_one_counts_and_leaves_neither_down() {
    let mut desk = Desk::open(&[DEADLINE]);
    for at in (0..1000).step_by(33) {
        desk.send_in(at, key(if at < 500 { "1" } else { "2" }));
    }
    assert!(
        desk.pass(2000).shows("TURN 1 TIMER 1").app.interpreter.session.world().held().is_empty()
    );
}

#[test]
fn where_releases_are_reported_a_key_is_down_until_its_release() {
    let mut desk = Desk::open(&[DEADLINE]);
    desk.send_in(0, Decoded::ReportsReleases).keys("1").pass(2000).shows("held 1").shows("TURN 1 ");
    let release =
        KeyEvent::new_with_kind(KeyCode::Char('1'), KeyModifiers::NONE, KeyEventKind::Release);
    desk.send_in(0, Decoded::Key(release.into())).pass(500).lacks("held");
}

#[test]
fn a_key_pressed_while_paused_is_held_for_the_steps_that_follow() {
    let mut desk = Desk::open(&[DEADLINE]);
    desk.keys("Ctrl-C").shows("PAUSED").keys("Tab 1").shows("held 1").shows("TURN 0 ");
    desk.keys("Tab f f f f f f").shows("held 1").shows("TURN 1 ");
    desk.keys("c").pass(1000).lacks("held").shows("TURN 1 ");
}

#[test]
fn escape_is_break_and_errors_are_explained() {
    let mut desk = Desk::open(&["load ~/count.fth", "start COUNT"]);
    desk.keys("Esc")
        .shows("ERROR 3")
        .type_text("DROP\n")
        .pass(500)
        .shows("ERROR 2")
        .shows("RUNNING");
    assert!(desk.text_in(|theme| theme.error).starts_with("ERROR 2"));
}

#[test]
fn nothing_is_drawn_while_paused() {
    let mut desk = Desk::open(&[DEADLINE]);
    let changes = desk.keys("Ctrl-C").tty.changes;
    assert_eq!(desk.pass(60_000).tty.changes, changes);
}

#[test]
fn a_large_terminal_shows_every_pixel_and_a_small_one_says_what_it_lacks() {
    let mut desk = Desk::open(&[DEADLINE]);
    desk.keys("Tab v").shows("176x48").resize(180, 50).shows("braille").lacks("TURN 0");
    desk.command("display text").shows("TURN 0").resize(79, 24).shows("needs 80x24");
}

#[test]
fn the_speaker_shows() {
    Desk::open(&["enter 100 2000 BEEP"]).pass(900).shows("♪ sound").pass(3000).lacks("♪");
}

#[test]
fn a_game_key_that_arrives_just_after_a_breakpoint_is_not_a_command() {
    let mut desk = Desk::open(&[
        "load ~/count.fth",
        "start COUNT",
        "frame 9",
        "break BUMP if N == 0",
        "continue",
    ]);
    desk.keys("Tab q").shows("break BUMP");
    for _ in 0..60 {
        desk.keys("q").pass(200);
    }
    assert_eq!(desk.app.exit, None);
    assert!(desk.pass(1000).keys("q").app.exit.is_some());
}
