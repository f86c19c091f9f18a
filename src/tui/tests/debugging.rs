use super::{DEADLINE, Desk, key};

/// Leaves out what depends on the ROM's inner workings.
fn snapshot(name: &str, desk: &Desk) {
    let is_the_roms = |line: &str| {
        ["FRAMES", "AF", "IX", "Z80 e", "lowest", "··", "peak"].iter().any(|it| line.contains(it))
    };
    let mask = |line: &str| match is_the_roms(line) {
        true => {
            line.chars().take(40).chain("…\n".chars()).filter(|it| !it.is_ascii_digit()).collect()
        }
        false => format!("{line}\n"),
    };
    insta::assert_snapshot!(name, desk.text().lines().map(mask).collect::<String>());
}

#[test]
fn the_pages_at_a_breakpoint() {
    let mut desk = Desk::stopped_in_bump();
    for (page, name) in
        [("1", "main"), ("2", "source"), ("7", "words"), ("9", "media"), ("e", "editor")]
    {
        snapshot(name, desk.keys(page));
    }
}

#[test]
fn stepping_marks_each_token_in_turn_both_ways() {
    let mut desk = Desk::stopped_in_bump();
    desk.shows("break BUMP, hit 1").shows("COUNT › BUMP").shows("count.fth:3").keys("2");
    let mut marked = |key| desk.keys(key).text_in(|theme| theme.selection);
    assert_eq!(["s", "s", "s", "S", "n", "o"].map(&mut marked), ["N", "@", "+", "@", "+", "0"]);
}

#[test]
fn each_frame_key_moves_frames_by_one_with_the_breakpoint_still_set() {
    let mut desk = Desk::open(&["break DPOLL", DEADLINE]);
    let start = desk.shows("break DPOLL").value("$frames");
    let frames = ["f", "f", "f", "F"].map(|key| desk.keys(key).value("$frames") - start);
    assert_eq!(frames, [1, 2, 3, 2]);
    desk.shows(&format!("FRAMES {}", start + 2));
}

#[test]
fn a_changed_watch_is_marked_until_the_next_step() {
    let mut desk = Desk::stopped_in_bump();
    desk.command("set N 5")
        .keys("i")
        .lacks("*")
        .keys("c")
        .shows("hit 2")
        .shows("*")
        .keys("i")
        .lacks("*");
}

#[test]
fn a_breakpoint_goes_on_and_off_at_the_cursor() {
    let mut desk = Desk::stopped_in_bump();
    desk.keys("2 b")
        .lacks("●")
        .keys("Down Home Down Down Down Right Right b")
        .shows("count.fth:4:7")
        .shows("●  4");
    assert_eq!(desk.keys("c").text_in(|theme| theme.selection), "+");
    desk.keys("0 d").shows("deleted 1 breakpoint").lacks(" hits ");
}

#[test]
fn a_word_typed_by_hand_shows_decompiled() {
    let mut desk = Desk::open(&["enter : SQUARE DUP * ;", "break SQUARE", "enter 7 SQUARE"]);
    desk.shows("decompiled").shows(": SQUARE DUP * ;").shows("7  0007");
    assert_eq!(desk.keys("s").text_in(|theme| theme.selection), "DUP");
}

#[test]
fn the_console_completes_recalls_and_grows_for_a_long_reply() {
    let mut desk = Desk::stopped_in_bump();
    desk.type_text(":se")
        .keys("Tab")
        .shows("2 matches")
        .keys("Tab")
        .type_text(" cou")
        .keys("Tab Enter");
    desk.shows(": COUNT").shows("UNTIL").lacks("Breakpoints").keys("Esc").shows("Breakpoints");
    desk.keys(": Up").shows(":see COUNT").keys("Ctrl-U").type_text("frmae\n").shows("did you mean");
}

#[test]
fn a_race_is_drawn_and_a_band_can_be_entered() {
    let mut desk = Desk::open(&[DEADLINE, "press 2", "until DR < 4"]);
    desk.keys("6 g").type_text("2 over 6\n").shows("TURN 0 TIMER 0").shows("discarded");
    desk.keys("Down Enter").shows("held 2").command("frame 12");
    assert!(desk.text().starts_with("TURN 1 TIMER 1"));
}

#[test]
fn long_work_shows_progress_and_can_be_cancelled() {
    let mut desk = Desk::stopped_in_bump();
    desk.tty.film = Some(Vec::new());
    desk.command("delete")
        .type_text(":frame 100000000")
        .send_in(0, key("Enter"))
        .send_in(150, key("Ctrl-C"))
        .pass(500);
    desk.shows("PAUSED  cancelled");
    assert!(desk.tty.film.unwrap().iter().any(|picture| picture.contains("Ctrl-C cancel")));
}

#[test]
fn the_timeline_goes_to_a_key_and_back_to_a_future_that_was_left() {
    let mut desk = Desk::open(&[DEADLINE]);
    desk.keys("1 1 Ctrl-C 5").shows("TURN 2 ").keys(", ,").shows("TURN 1 ").shows("1 down");
    desk.command("hold 3").shows("branch 1").keys("Up Enter").shows("TURN 2 ");
}

#[test]
fn the_timeline_marks_only_the_present_in_a_theme_whose_styles_coincide() {
    let mut desk = Desk::open(&[DEADLINE, "theme mono", "break DPOLL", "frame 3"]);
    assert_eq!(desk.keys("5").shows("hit DPOLL").text().matches("       >  ").count(), 1);
}

#[test]
fn the_words_page_watches_and_the_profile_sorts() {
    let mut desk = Desk::open(&["load ~/count.fth", "start COUNT", "mark", "frame 5"]);
    desk.keys("7 w Down b 0").shows("1 BUMP hits 0").shows("N ").keys("8").shows("incl%");
    let mut first = |keys| desk.keys(keys).text_in(|theme| theme.selection);
    assert!(first("Right").starts_with("COUNT"));
    assert!(first("Right Right Right Right").starts_with('!'));
}

#[test]
fn tokens_that_never_ran_can_be_marked() {
    let mut desk = Desk::open(&["load ~/count.fth", "start COUNT", "frame 5", "mark", "frame 5"]);
    assert_eq!(desk.keys("2 u").text_in(|theme| theme.unrun), "0N!");
}

#[test]
fn the_stacks_page_names_callers_and_goes_to_the_worst_moment() {
    let mut desk = Desk::stopped_in_bump();
    desk.keys("4").shows("back to COUNT").keys("Enter");
    assert_eq!(
        desk.value("$separation"),
        i64::from(desk.app.interpreter.session.world().gauge().lowest.separation)
    );
}

#[test]
fn memory_goes_to_a_variable() {
    let mut desk = Desk::stopped_in_bump();
    desk.command("set N 0x4241").keys("3 g").type_text("&N\n").shows("41 42");
}

#[test]
fn help_lists_the_users_keys_and_every_command() {
    let mut desk = Desk::open(&[]);
    let mut seen = desk.keys("Tab ?").shows("F5  run or pause").text();
    (0..30).for_each(|_| seen += &desk.keys("Space").text());
    for command in crate::command::topics().iter().flat_map(|topic| topic.commands) {
        assert!(seen.contains(&format!("\n {}", command.name)), "{}", command.name);
    }
    desk.keys("Esc").shows("DEBUG");
}

#[test]
fn a_stop_in_a_free_run_gives_its_whole_reason() {
    let mut desk = Desk::open(&["load ~/count.fth", "break write N if N == 300"]);
    desk.type_text("COUNT\n").pass(2000).shows("PAUSED").shows("297 -> 300");
}

#[test]
fn power_on_is_not_shown_as_an_underflow() {
    Desk::open(&["goto 0"]).shows("FORTH has not started").lacks("underflow");
}

#[test]
fn a_watch_is_set_once_however_it_is_spelt_and_can_be_deleted_from_its_page() {
    let mut desk = Desk::open(&["load ~/count.fth", "watch 'n'", "frame"]);
    desk.keys("7 w 0").shows("watch 'n'").keys("d").shows(":watch NAME");
}

#[test]
fn the_chart_reaches_the_present() {
    let mut desk = Desk::open(&[DEADLINE, "press 1", "goto lowest"]);
    let lowest = desk.value("$min_separation");
    desk.keys("4").shows(&format!("│   {lowest} "));
}
