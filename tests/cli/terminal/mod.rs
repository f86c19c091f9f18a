//! The real program on a pseudo-terminal.

mod pty;

use std::time::Duration;

use pty::{ACESCOPE, Link, Terminal};
use rustix::process::Signal;

use crate::support::Folder;

const DEADLINE: [&str; 2] = ["--example", "turn-deadline"];

fn start(home: &Folder, arguments: &[&str], link: Link) -> Terminal {
    Terminal::start(pty::command(ACESCOPE, &home.path("")).args(arguments), (80, 24), link)
}

fn playing(home: &Folder, link: Link) -> Terminal {
    let mut terminal = start(home, &DEADLINE, link);
    terminal.wait_for("TURN 0 TIMER 0");
    terminal.wait_for("TURNS ›");
    terminal
}

#[test]
fn play_stop_step_resize_and_quit() {
    let home = Folder::new();
    let mut terminal = playing(&home, Link::DIRECT);
    terminal.send("1");
    terminal.wait_for("TURN 1 TIMER 0");
    terminal.send("\t:break DPOLL\r");
    terminal.wait_for("break DPOLL, hit 1");
    terminal.send("c");
    terminal.wait_for("break DPOLL, hit 2");
    terminal.resize(60, 20);
    terminal.wait_for("60x20");
    terminal.resize(120, 40);
    terminal.wait_for("Return stack");
    terminal.send("q");
    assert!(terminal.wait_for_exit().success() && terminal.is_restored());
}

#[test]
fn a_terminal_that_answers_nothing_still_gets_every_picture() {
    let home = Folder::new();
    let mut terminal = playing(&home, Link { answers_reports: false, ..Link::DIRECT });
    terminal.send("2\x03");
    terminal.wait_for("PAUSED");
    terminal.send("q");
    assert!(terminal.wait_for_exit().success() && terminal.is_restored());
}

#[test]
fn editing_an_example_edits_and_runs_a_copy() {
    let home = Folder::new();
    let mut terminal = playing(&home, Link::DIRECT);
    terminal.send("\t:list SHOW\re");
    terminal.wait_for("edit the copy?");
    terminal.send("y\x06\" TURN\r\x1B[C\x1B[CMY \x12");
    terminal.wait_for("MY TURN 0 TIMER 0");
    assert!(home.path("acescope-examples/turn-deadline/turns.fth").exists());
}

#[test]
fn kitty_keys_go_down_and_up() {
    let home = Folder::new();
    let mut terminal = playing(&home, Link::DIRECT);
    terminal.send("\x1B[?31u\x1B[49;;49u");
    terminal.wait_for("held 1");
    terminal.send("\x1B[49;1:3u");
    terminal.wait_until("the release", |it| !it.text().contains("held"));
    terminal.wait_for("TURN 1 TIMER 0");
}

#[test]
fn a_signal_or_a_hang_up_saves_the_instant_for_resume() {
    for hangs_up in [false, true] {
        let home = Folder::new();
        let mut terminal = playing(&home, Link::DIRECT);
        terminal.send("\x03:press 1\r:goto 987654321\r:print $t + 1\r");
        terminal.wait_for("987654322");
        if hangs_up {
            terminal.hang_up()
        } else {
            terminal.signal(Signal::Term)
        }
        assert_eq!(terminal.wait_for_exit().code(), Some(if hangs_up { 129 } else { 143 }));
        assert!(hangs_up || terminal.is_restored() && terminal.text().contains("--resume"));

        start(&home, &[], Link::DIRECT).wait_for("interrupted session");
        let mut resumed = start(&home, &["--resume"], Link::DIRECT);
        resumed.wait_for("PAUSED");
        resumed.send(":print $t + 2\r");
        resumed.wait_for("987654323");
        resumed.wait_for("TURN 1 TIMER 0");
    }
}

#[test]
fn a_stalled_link_delays_neither_keys_nor_the_exit() {
    let home = Folder::new();
    let noise = [
        "--ram",
        "19k",
        "-c",
        "enter : N 0 BEGIN 9984 9216 DO 7 + DUP I C! LOOP 3 + 0 UNTIL ;",
        "-c",
        "start N",
    ];
    for answers_reports in [true, false] {
        let mut terminal = start(&home, &noise, Link { answers_reports, ..Link::DIRECT });
        terminal.wait_for("─ decompiled");
        terminal.link.is_stalled = true;
        terminal.pass(Duration::from_millis(500));
        terminal.send("\x03q");
        assert!(terminal.wait_for_exit().success());
    }
}

#[test]
fn suspending_gives_the_shell_its_terminal_back() {
    let home = Folder::new();
    let shell = pty::command("sh", &home.path("")).arg("-i").env("PS1", "shell> ");
    let mut terminal = Terminal::start(shell, (80, 24), Link::DIRECT);
    terminal.send(&format!("'{ACESCOPE}' --example turn-deadline\r"));
    terminal.wait_for("TURNS ›");
    terminal.send("\x1A");
    terminal.wait_until("the shell", |it| it.text().matches("shell>").count() == 2);
    terminal.send("echo $((6 * 7))x\r");
    terminal.wait_for("42x");
    assert!(!terminal.screen.screen().alternate_screen());
    terminal.send("fg\r");
    terminal.wait_for("TURN 0 TIMER 0");
    terminal.send("1");
    terminal.wait_for("TURN 1 TIMER 0");
    terminal.send("\tq");
    terminal.wait_until("the exit", |it| !it.screen.screen().alternate_screen());
}

#[test]
fn plain_terminals_get_only_what_they_can_show() {
    let home = Folder::new();
    let received = |variables: &[(&str, &str)]| {
        let command =
            pty::command(ACESCOPE, &home.path("")).args(DEADLINE).envs(variables.iter().copied());
        let mut terminal = Terminal::start(command, (80, 24), Link::DIRECT);
        terminal.wait_for("TURN 0 TIMER 0");
        terminal.wait_for("dictionary");
        String::from_utf8_lossy(&terminal.received).into_owned()
    };
    let sixteen = received(&[("TERM", "xterm"), ("LANG", "C")]);
    assert!(sixteen.is_ascii() && sixteen.contains("40m") && !sixteen.contains("8;5;"));
    assert!(!received(&[("TERM", "linux")]).contains(['›', '▖']));
    let colourless = received(&[("NO_COLOR", "1")]);
    assert!(
        colourless.contains('│')
            && !["[3", "[4", "[9"].iter().any(|it| colourless.contains(&format!("{it}8;5")))
    );
}

#[test]
fn names_and_source_never_reach_the_terminal_as_sequences() {
    let home = Folder::new();
    let file = home.write("a\x1B]0;x\x07.fth", "\\ \x1B]0;x\x07 \u{9D}0;x\u{9C}\n: W ;\n\\ Enough plain text for this to count as source rather than as a binary file.\n");
    let mut terminal = start(&home, &[&file], Link::DIRECT);
    terminal.wait_for("HERE");
    for (keys, sign) in [("\t2", ": W ;"), ("7", "bytes left"), ("e", "Edit")] {
        terminal.send(keys);
        terminal.wait_for(sign);
    }
    let received = String::from_utf8_lossy(&terminal.received);
    assert!(!received.contains("\x1B]") && !received.contains(['\x07', '\u{9C}', '\u{9D}']));
}

#[test]
fn bad_input_is_one_line_on_a_restored_terminal() {
    let home = Folder::new();
    for (arguments, named) in
        [(&["gone.fth"][..], "gone.fth"), (&["--theme", "pink"], "no theme pink")]
    {
        let mut terminal = start(&home, arguments, Link::DIRECT);
        assert_eq!(terminal.wait_for_exit().code(), Some(2));
        terminal.wait_for(named);
        assert!(terminal.is_restored());
    }
    assert!(home.run(&["run", "--theme", "pink"]).stderr.contains("no theme pink"));
    let ran = home.run(&[]);
    assert!(ran.status == 2 && ran.stderr.contains("acescope run"), "{}", ran.stderr);
}
