//! The embedded examples, their checks, and that those checks can fail.

use std::fs;
use std::path::PathBuf;

use acescope::{Debugger, Options};

use crate::support::{Ace, Folder, project};

const EMPTY_DICTIONARY: i64 = 15441;

/// The examples, written out so that the program under check can be swapped.
pub struct Library {
    folder: Folder,
    options: Options,
}

impl Library {
    pub fn new(options: Options) -> Library {
        let folder = Folder::new();
        assert_eq!(folder.run(&["examples", "export", "library"]).status, 0);
        Library { folder, options }
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path("library").join(file)
    }

    /// Makes the checks of `example` meet these files instead.
    pub fn set_program(&self, example: &str, files: &[PathBuf]) {
        let lines: Vec<_> = files.iter().map(|it| format!("load \"{}\"", it.display())).collect();
        fs::write(self.path(&format!("{example}/parts/program.scope")), lines.join("\n")).unwrap();
    }

    fn add_fault(&self, example: &str, fault: &str) {
        let program = self.path(&format!("{example}/parts/program.scope"));
        let text = fs::read_to_string(&program).unwrap();
        fs::write(program, format!("{text}load ../faults/{fault}.fth\n")).unwrap();
    }

    fn failure(&self, example: &str, check: &str) -> Option<String> {
        let script = self.path(&format!("{example}/checks/{check}.scope"));
        let result =
            Debugger::new(&self.options).execute(&format!("load \"{}\"", script.display()));
        result.err().map(|failure| failure.to_string())
    }

    #[track_caller]
    fn assert_passes(&self, example: &str, check: &str) {
        assert_eq!(self.failure(example, check), None);
    }

    #[track_caller]
    fn assert_fails(&self, example: &str, check: &str, reason: &str) {
        let failure = self.failure(example, check).unwrap_or_else(|| panic!("{check} passed"));
        assert!(failure.contains(reason), "{failure}");
    }

    pub fn assert_all_pass(&self, example: &str) {
        let scripts = fs::read_dir(self.path(example).join("checks")).unwrap();
        let scripts: Vec<_> = scripts.map(|it| it.unwrap().path()).collect();
        assert!(!scripts.is_empty());
        for script in scripts {
            self.assert_passes(example, script.file_stem().unwrap().to_str().unwrap());
        }
    }

    /// DPOLL itself is sound, but the deadline never comes closer.
    pub fn assert_time_is_discarded(&self) {
        self.assert_passes("turn-deadline", "synthetic-clock");
        self.assert_fails("turn-deadline", "expiry", "expected DR < 10, found 200 against 10");
    }

    /// Short waits hide it, but 65535 ticks expire after one.
    pub fn assert_comparison_is_signed(&self) {
        self.assert_passes("turn-deadline", "expiry");
        let reason = "( 77 0 1 65534 1 1 ), found ( 77 1 1 0 0 1 )";
        self.assert_fails("turn-deadline", "synthetic-clock", reason);
    }

    /// GSTEP is sound, but the resume zeroes GV, refills GL and counts a session in GR.
    pub fn assert_resuming_resets(&self) {
        self.assert_passes("game-flow", "pairs");
        let reason = "( 77 1 3 1 0 0 1 3 4 1 1 ), found ( 77 1 3 1 0 0 1 3 0 3 2 )";
        self.assert_fails("game-flow", "trace-health-3", reason);
    }
}

pub fn assert_faults_are_caught(options: &Options) {
    let with_fault = |example, fault| {
        let library = Library::new(options.clone());
        library.add_fault(example, fault);
        library
    };
    with_fault("turn-deadline", "discarding").assert_time_is_discarded();
    with_fault("turn-deadline", "signed").assert_comparison_is_signed();
    with_fault("game-flow", "reset-on-resume").assert_resuming_resets();
}

/// Runs `acescope test` on all that the program exports.
pub fn assert_every_script_passes(rom: &str) {
    let library = Library::new(Options::default());
    let ran = library.folder.run(&["test", "--rom", rom, "library"]);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    for example in ["turn-deadline", "game-flow", "timers", "fuse"] {
        assert!(ran.stdout.contains(&format!("ok    library/{example}/checks/")), "{}", ran.stdout);
    }
}

#[test]
fn every_script_passes() {
    assert_every_script_passes("builtin");
}

#[test]
fn each_faulty_variant_fails_for_its_reason() {
    assert_faults_are_caught(&Options::default());
}

#[test]
fn each_check_catches_a_slip_in_what_it_checks() {
    const TURNS: &str = "turn-deadline/turns.fth";
    const KEYS: &str = "turn-deadline/keys.fth";
    const STATES: &str = "game-flow/states.fth";
    const SESSION: &str = "game-flow/session.fth";
    let slips = [
        (
            "idle",
            "turn-deadline/deadline.fth",
            "ELAPSE\n  DA @ IF SPEND ELSE",
            "DA @ IF ELAPSE SPEND ELSE DROP",
        ),
        ("hold", KEYS, "IF DROP 0 THEN", "DROP"),
        ("rollover", KEYS, "KP @\n  OVER 0= 0= KP !", "DUP KP @ = OVER KP !"),
        ("restart", TURNS, "DA @ ADVANCE", "0 ADVANCE"),
        ("disable", TURNS, "IF DSTOP", "IF 0 DA !"),
        ("expiry-beats-key", TURNS, "DROP  1 ADVANCE  0", "SWAP 1 ADVANCE SWAP"),
        ("late-poll", TURNS, "1 ADVANCE  0", "DE @ DU @ / + 1 ADVANCE 0"),
        ("quit", TURNS, "DROP DROP ;", "DROP ;"),
        ("tearing", "turn-deadline/clock.fth", "DUP 15403 @ -", "0"),
        ("pairs", STATES, "2 C, 3 C,  4 C, 2 C,", "4 C, 2 C, 2 C, 3 C,"),
        ("byte-states", STATES, "GS @ 4 U<", "GS @ 5 U<"),
        ("wide-states", STATES, "GS @ 4 U<", "GS C@ 4 U<"),
        ("invalid-events", STATES, "15 GE @ U<", "15 GE @ <"),
        ("both-invalid", STATES, "ELSE 1 THEN", "ELSE 15 GE @ U< 1+ THEN"),
        ("init", STATES, "GX OFF  GN OFF", "GX OFF"),
        ("trace-health-5", SESSION, "GH @ GL !", "3 GL !"),
        ("score-wrap", SESSION, "GV C!", "GV !"),
        ("dictionary", SESSION, "GR @ 1+ GR !", "GR @ 1+ GR ! 90 GP 9 - C!"),
        ("several", "timers/several.fth", "DP TRADE", ""),
        ("pause", "timers/pause.fth", "DP !  1 DA !", "DROP 1 DA !"),
        ("carry", "timers/carry.fth", "DR @ ROT - DR !", "SWAP DROP"),
        ("long", "timers/long.fth", "SWAP DROP 0<", "DROP 0<"),
        ("play", "fuse/game.fth", "DCLOCK DRESUME", "1 DA !"),
    ];
    let library = Library::new(Options::default());
    for (check, file, right, wrong) in slips {
        let (example, path) = (file.split_once('/').unwrap().0, library.path(file));
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(right), "{file} lacks {right}");
        fs::write(&path, text.replace(right, wrong)).unwrap();
        library.assert_fails(example, check, "expected");
        fs::write(&path, text).unwrap();
    }
}

#[test]
fn every_listed_example_runs_with_watches_until_its_quit_key() {
    let listing = Ace::new().run("example").text;
    let names: Vec<_> = listing.lines().map(|line| line.split_once(':').unwrap().0).collect();
    assert!(names.contains(&"fuse") && names.contains(&"timers/long"), "{listing}");
    for name in names {
        let mut ace = Ace::new();
        ace.run(&format!("example {name}\nframe 200\nexpect !$prompt"));
        assert!(ace.run("watch").text.contains(" = "), "{name}");
        let quit = if name == "fuse" { 'q' } else { '0' };
        ace.run(&format!("press {quit} 10\nwait 50\nexpect stack"));
    }
}

#[test]
fn variants_do_what_their_descriptions_say() {
    let resume = "press 1\nframe 100\npress 2\nframe 10\npress 2\nframe 5";
    for (name, keys, outcome) in [
        ("turn-deadline", "press 2\nframe 450", "screen TURN 2 TIMER 1"),
        ("turn-deadline/100-ticks", "press 2\nframe 450", "screen TURN 4 TIMER 1"),
        ("turn-deadline/discarding", "press 2\nframe 450", "DA == 1 && DR == 200"),
        ("turn-deadline/signed", "press 2\nbreak FKEY\nframe 20\ncontinue", "cell($here + 12) > 2"),
        ("game-flow", resume, "GS == 1 && GV > 40 && GL == 3"),
        ("game-flow", "press 1\npress 3\npress 4\nframe 5", "GS == 1 && GR == 2"),
        ("game-flow/health-5", resume, "GL == 5"),
        ("game-flow/reset-on-resume", resume, "GS == 1 && GV < 10"),
        ("timers/several", "frame 150", "screen o#"),
        ("timers/pause", "press p 600", "DA == 1 && DR > 450"),
        ("timers/carry", "press p 500", "SECONDS == 10"),
        ("timers/long", "set $frames $frames + 180000\nframe 20", "$prompt"),
    ] {
        Ace::new().run(&format!("example {name}\nframe 20\n{keys}\nexpect {outcome}"));
    }
}

#[test]
fn the_patterns_stop_on_entry_to_their_main_word() {
    for (example, word, depth) in [("turn-deadline", "DPOLL", 2), ("game-flow", "GSTEP", 0)] {
        let arguments = [
            "run",
            "--json",
            "--example",
            example,
            "--break",
            word,
            "-c",
            "continue",
            "-c",
            "state",
        ];
        let state = Folder::new().run(&arguments).json().pop().unwrap();
        assert_eq!(state["word"], word);
        assert_eq!(state["stack"].as_array().unwrap().len(), depth);
    }
}

#[test]
fn the_patterns_are_no_larger_than_the_published_ones() {
    for (example, most) in [("turn-deadline", 630), ("game-flow", 763)] {
        let mut ace = Ace::new();
        let program = project(&format!("examples/{example}/parts/program.scope"));
        ace.run(&format!("load \"{}\"", program.display()));
        assert!((1..=most).contains(&(ace.value("$here") - EMPTY_DICTIONARY)), "{example}");
    }
}

#[test]
fn a_changed_dictionary_is_named() {
    let mut ace = Ace::new();
    ace.run("enter 1 VARIABLE V 7 CONSTANT C\nmark\nenter 2 V !\nexpect dictionary unchanged");
    ace.run("enter 8 HERE 2- !");
    let failure = ace.failure("expect dictionary unchanged");
    assert!(failure.contains("7 changed to 8") && failure.ends_with("in C"), "{failure}");
    ace.run("mark\nenter 1 ALLOT");
    assert!(ace.failure("expect dictionary unchanged").contains("HERE moved"));
}
