use std::fs;

use super::{COUNTER, Desk, Event};
use crate::tui::app::Exit;
use crate::tui::run_guarded;

impl Desk {
    /// Opens the editor and puts `text` before the 3 of `3 BUMP`.
    pub(super) fn edit_step(&mut self, text: &str) -> &mut Desk {
        self.keys("e Ctrl-F").type_text("3 bump\n").type_text(text).shows("unsaved")
    }

    fn on_disk(&self) -> String {
        fs::read_to_string(self.file()).unwrap()
    }
}

#[test]
fn one_key_saves_and_reloads_with_breakpoints_and_watches_kept() {
    let mut desk = Desk::stopped_in_bump();
    desk.edit_step("4")
        .keys("Ctrl-R")
        .type_text("COUNT\n")
        .pass(500)
        .shows("break BUMP")
        .shows("43  002B");
    assert_eq!(desk.on_disk(), COUNTER.replace("3 BUMP", "43 BUMP"));
}

#[test]
fn a_replay_meets_the_fix_with_the_same_keys() {
    let mut desk = Desk::open(&["load ~/count.fth"]);
    desk.type_text("7 BUMP N @ .\n").pass(500).shows(". 7  OK");
    fs::write(desk.file(), COUNTER.replace("N @ +", "N @ + 1+")).unwrap();
    desk.keys("Tab R").shows(". 8  OK");
}

#[test]
fn an_error_puts_the_cursor_on_its_token() {
    let mut desk = Desk::stopped_in_bump();
    desk.edit_step("X")
        .keys("Home Up Up Ctrl-R")
        .shows("unknown word X3")
        .shows("Edit count.fth")
        .shows("─ 9:5");
}

#[test]
fn mending_a_failed_start_also_loads_the_files_that_were_to_follow() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] =
        [("a.fth", ": SIX 2 3 X* ;"), ("b.fth", "SIX 7 * .")].map(|(name, text)| {
            fs::write(folder.path().join(name), text).unwrap();
            format!("load {}", folder.path().join(name).display())
        });
    let mut desk = Desk::open(&[&first, &second]);
    desk.shows("e edits it there").keys("e Delete Ctrl-R").shows(". 42  OK");
}

#[test]
fn quitting_asks_about_unsaved_text() {
    let mut desk = Desk::stopped_in_bump();
    desk.edit_step("4")
        .keys("Esc q")
        .shows("unsaved text in count.fth")
        .keys("x Esc")
        .lacks("unsaved text");
    assert_eq!((desk.on_disk().as_str(), desk.app.exit.take()), (COUNTER, None));
    assert_eq!(desk.keys("q s").app.exit.take(), Some(Exit::Quit));
    assert!(desk.on_disk().contains("43 BUMP"));
}

#[test]
fn a_change_on_both_sides_is_the_users_to_settle() {
    for (answer, expected) in [("o", "43 BUMP"), ("t", "5 BUMP"), ("Esc", "5 BUMP")] {
        let mut desk = Desk::stopped_in_bump();
        desk.edit_step("4");
        fs::write(desk.file(), COUNTER.replace("3 BUMP", "5 BUMP")).unwrap();
        desk.keys("Ctrl-O").shows("has changed on disk").keys(answer);
        assert!(desk.on_disk().contains(expected), "{answer}");
    }
}

#[test]
fn autoreload_follows_an_outside_editor() {
    let mut desk = Desk::open(&["load ~/count.fth", "autoreload"]);
    fs::write(desk.file(), "99 CONSTANT N").unwrap();
    fs::File::options()
        .append(true)
        .open(desk.file())
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    assert_eq!(desk.pass(1000).value("N"), 99);
}

#[test]
fn a_hang_up_rescues_the_instant_and_the_unsaved_text() {
    let mut desk = Desk::stopped_in_bump();
    desk.keys("s s").edit_step("4");
    desk.app.rescue(&desk.launch.rescue);

    let mut next = Desk::unstarted(&[]);
    next.launch.rescue = desk.launch.rescue.clone();
    next.launch.startup = vec![format!("load {}", next.launch.rescue.resume().unwrap().display())];
    next.app.start(&mut next.tty, &next.launch);
    assert_eq!(next.pass(1000).shows("PAUSED").value("$t"), desk.value("$t"));
    next.keys("e").shows("43 BUMP");
    assert_eq!(desk.on_disk(), COUNTER);
}

#[test]
fn a_signal_during_long_work_ends_it_and_rescues_the_session() {
    let mut desk = Desk::unstarted(&["frame 100000000"]);
    desk.tty
        .events
        .push_back((desk.tty.clock.get() + std::time::Duration::from_millis(20), Event::Ended(15)));
    let (status, farewell) = run_guarded(&mut desk.app, &mut desk.tty, &desk.launch).unwrap();
    assert!(status == 143 && farewell.contains("--resume"), "{status} {farewell}");
}

#[test]
fn a_panic_rescues_the_session() {
    struct Broken(super::FakeTty);
    impl super::Tty for Broken {
        fn now(&self) -> std::time::Instant {
            self.0.now()
        }
        fn size(&self) -> super::Size {
            panic!("a fault in the TUI")
        }
        fn wait(&mut self, _: &super::Buffer, _: Option<std::time::Instant>) -> Option<Event> {
            None
        }
        fn picture_changed(&mut self, _: bool) {}
        fn repaint(&mut self) {}

        fn limit(&mut self, _: Option<std::num::NonZeroU32>) {}
        fn suspend(&mut self) -> bool {
            false
        }
    }
    let mut desk = Desk::unstarted(&[]);
    assert_eq!(run_guarded(&mut desk.app, &mut Broken(desk.tty), &desk.launch).unwrap().0, 101);
    assert!(desk.launch.rescue.resume().is_ok());
}

#[test]
fn a_line_breakpoint_follows_an_edit_and_counts_afresh() {
    let mut desk = Desk::open(&["load ~/count.fth", "break count.fth:9", "start COUNT", "frame 3"]);
    fs::write(desk.file(), format!("\n\n\n\n\n{COUNTER}")).unwrap();
    desk.command("rerun").command("enter COUNT").pass(500).shows("count.fth:14 hits 1");
    assert_eq!(desk.text_in(|theme| theme.selection), "3");
}

#[test]
fn nothing_is_typed_unseen_while_the_terminal_is_too_small() {
    let mut desk = Desk::stopped_in_bump();
    desk.keys("e").resize(60, 20).type_text("xx").resize(80, 24).lacks("unsaved");
    assert!(desk.resize(60, 20).shows("q quits").keys("q").app.exit.is_some());
}
