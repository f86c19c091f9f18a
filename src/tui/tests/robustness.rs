use super::{DEADLINE, Decoded, Desk, key};
use crate::debugger::Input;
use crate::z80::{Addr, Register};

const PAGE_KEYS: [&str; 10] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0"];

impl Desk {
    fn tap(&mut self, name: &str) -> &mut Desk {
        self.send_in(0, key(name)).pass(0)
    }
}

#[test]
fn every_view_draws_at_every_size() {
    let mut desk = Desk::stopped_in_bump();
    desk.command("race 2 over 2").edit_step("4").keys("Esc");
    let small = (0..82).flat_map(|width| (0..26).map(move |height| (width, height)));
    for (width, height) in small {
        assert_eq!(
            desk.resize(width, height).text().contains("PAUSED"),
            width >= 80 && height >= 24
        );
    }
    let mut random = fastrand::Rng::with_seed(1);
    let edges = [
        (1, 1),
        (80, 24),
        (82, 25),
        (149, 24),
        (152, 24),
        (176, 48),
        (178, 49),
        (304, 96),
        (400, 130),
    ];
    for view in PAGE_KEYS.into_iter().chain(["?", ":", "e", "q"]) {
        let others: Vec<_> = (0..25).map(|_| (random.u16(80..240), random.u16(24..70))).collect();
        desk.tap("Esc").tap(view);
        for (width, height) in edges.into_iter().chain(others) {
            assert_eq!(desk.resize(width, height).text().lines().count(), usize::from(height));
        }
    }
}

#[test]
fn every_pane_draws_random_ram_as_text() {
    for seed in 0..40 {
        let (mut random, mut desk) =
            (fastrand::Rng::with_seed(seed), Desk::open(&["break DPOLL", DEADLINE]));
        let session = &mut desk.app.interpreter.session;
        // All of it, or a little damage that leaves the dictionary half walkable.
        let (count, length) = if seed % 2 == 0 { (1, 0x2000) } else { (seed, 1) };
        for _ in 0..count {
            let at = Addr(if length == 1 { random.u16(0x3C00..0x4000) } else { 0x2000 });
            session.input(Input::Poke { at, bytes: (0..length).map(|_| random.u8(..)).collect() });
        }
        if seed % 4 == 0 {
            session.input(Input::SetRegister(Register::named("sp").unwrap(), random.u16(..)));
        }
        desk.resize(random.u16(80..200), random.u16(24..60)).tap("u");
        for page in PAGE_KEYS {
            let text = desk.tap(page).tap("End").tap("Right").tap("f").text();
            assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "seed {seed}");
            assert!(text.contains("PAUSED"), "seed {seed}");
        }
    }
}

#[test]
fn random_keys_never_wedge_it() {
    let keys = "Tab Esc Enter Up Down Left Right Home End PageUp PageDown Ctrl-C Ctrl-F Ctrl-U Ctrl-K \
                c f i F I S b d e g l m t u v w , . : ? [ ] 1 2 5 7 8 0 £";
    let keys: Vec<_> = keys.split(' ').collect();
    for seed in 0..4 {
        let (mut random, mut desk) = (fastrand::Rng::with_seed(seed), Desk::stopped_in_bump());
        for _ in 0..400 {
            desk.send_in(random.u64(0..40), key(random.choice(&keys).unwrap())).pass(0);
        }
        desk.keys("Esc Esc Ctrl-C").shows("PAUSED").shows("? help");
    }
}

#[test]
fn the_mono_theme_is_plain_ascii_on_every_page() {
    let mut desk = Desk::open(&["theme mono", DEADLINE, "race 2 over 2"]);
    for view in PAGE_KEYS.into_iter().chain(["?"]) {
        let text = desk.tap(view).text();
        assert!(text.is_ascii() && !text.contains("??"), "{text}");
    }
}

#[test]
fn text_pasted_into_the_debugger_is_never_taken_for_keys() {
    let mut desk = Desk::stopped_in_bump();
    desk.send_in(0, Decoded::Paste("print 6 * 7\nqq".into())).pass(10).shows("42").shows(":qq");
    assert_eq!(desk.app.exit, None);
}
