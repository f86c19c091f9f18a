//! Tapes, snapshots, raw bytes, pictures and sound. Every file here is made by the program itself.

use std::fs;

use acescope::{Options, Ram};

use crate::support::{Ace, Folder};

pub const PROGRAM: &str = "7 VARIABLE N\n: TWICE N @ 2 * ;\n: GO TWICE 3 * ;\n";

/// A machine whose SAVEs go to `out.tap` in `folder`.
pub fn recording(options: &Options, folder: &Folder) -> Ace {
    let mut ace = Ace::with(options);
    ace.run(&format!("tape record {}", folder.path("out.tap").display()));
    ace
}

pub fn on(command: &str, folder: &Folder, name: &str) -> String {
    format!("{command} {}", folder.path(name).display())
}

fn names(folder: &Folder, tape: &str) -> Vec<String> {
    let files = Ace::new().fields(&on("tape insert", folder, tape))["files"].take();
    files.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn one_command_turns_source_into_a_tape_that_loads_and_hints() {
    let folder = Folder::new();
    folder.write("game.fth", PROGRAM);
    for tape in ["Game.tap", "Game.tzx", "Game.wav"] {
        assert_eq!(folder.run(&["run", "game.fth", "-c", &format!("save {tape}")]).status, 0);
        fs::rename(folder.path(tape), folder.path("misnamed.fth")).unwrap();
        let ran = folder.run(&[
            "run",
            "misnamed.fth",
            "-c",
            "enter GO",
            "-c",
            "expect stack 42",
            "-c",
            "screen",
        ]);
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        for expected in ["3k RAM", "newest words: GO TWICE N", "try GO", "LOAD Game"] {
            assert!(ran.stdout.contains(expected), "{}", ran.stdout);
        }
    }
}

#[test]
fn save_writes_what_the_rom_does_and_leaves_the_machine_alone() {
    let folder = Folder::new();
    let mut ace = recording(&Options::default(), &folder);
    let before = ace.fields(&format!("load {}\nstate", folder.write("a.fth", PROGRAM)));
    assert_eq!(ace.fields(&(on("save", &folder, "ours.tap") + " as Game\nstate")), before);
    ace.run("enter SAVE Game");
    assert_eq!(
        fs::read(folder.path("ours.tap")).unwrap(),
        fs::read(folder.path("out.tap")).unwrap()
    );
}

#[test]
fn building_again_replaces_a_tape_but_never_other_files() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    let save = on("save", &folder, "a.tap");
    assert!(ace.failure(&save).contains("the dictionary is empty"));
    ace.run(&format!("enter : A ;\n{save}\nenter : B ;\n{save}"));
    assert_eq!(names(&folder, "a.tap"), ["a"]);
    ace.run(&format!("{save} as other\nenter : C 3 ;\n{save}"));
    assert_eq!(names(&folder, "a.tap"), ["a", "other", "a"]);
    Ace::new().run(&(on("load", &folder, "a.tap") + "\nenter C\nexpect stack 3"));

    let remarked = folder.path("b.tzx");
    ace.run(&on("save", &folder, "b.tzx"));
    let before = [fs::read(&remarked).unwrap(), b"\x30\x02hi".to_vec()].concat();
    ace.run(&format!("save {}", folder.write("b.tzx", &before)));
    assert!(fs::read(remarked).unwrap().starts_with(&before));
    ace.run(&on("save", &folder, "c.wav"));
    assert!(ace.failure(&on("sound", &folder, "c.wav")).contains("is a recording"));

    let precious = folder.write("notes.tap", "not a tape");
    for command in ["save", "screenshot"] {
        assert!(ace.failure(&format!("{command} {precious}")).contains("notes.tap"));
    }
    assert_eq!(fs::read(precious).unwrap(), b"not a tape");
}

#[test]
fn by_default_save_appends_to_a_tape_of_its_name_in_the_current_folder() {
    let folder = Folder::new();
    for _ in 0..2 {
        let ran =
            folder.run(&["run", "-c", "enter : A ; SAVE Mine", "-c", "enter 9216 32 BSAVE ../up"]);
        assert!(ran.status == 0 && ran.stderr.contains("appended dictionary \"Mine\" to Mine.tap"));
    }
    assert_eq!(
        [names(&folder, "Mine.tap"), names(&folder, "___up.tap")],
        [["Mine"; 2], ["../up"; 2]]
    );
}

#[test]
fn replays_races_and_reopened_sessions_append_nothing_more() {
    let folder = Folder::new();
    let mut ace = recording(&Options::default(), &folder);
    ace.run("enter : A ;\nenter SAVE one\nback frame 200\ngoto end\ntype SAVE two");
    ace.run("race ENTER over 1 settle 400");
    ace.run(&on("save", &folder, "session"));
    recording(&Options::default(), &folder).run(&(on("load", &folder, "session") + "\nframe"));
    assert_eq!(names(&folder, "out.tap"), ["one"]);
    ace.run("enter SAVE one");
    assert_eq!(names(&folder, "out.tap"), ["one", "one"]);
}

#[test]
fn a_save_that_cannot_be_written_waits_for_another_place() {
    let folder = Folder::new();
    let blocked = folder.write("out.tap", [0x1A, 0, 1, 2]);
    let mut ace = recording(&Options::default(), &folder);
    assert!(ace.failure("enter : A ; SAVE kept").contains("not yet saved"));
    ace.run(&on("tape record", &folder, "other.tzx"));
    assert_eq!(names(&folder, "other.tzx"), ["kept"]);
    assert_eq!(fs::read(blocked).unwrap(), [0x1A, 0, 1, 2]);
}

#[test]
fn a_save_that_is_broken_off_leaves_the_tape_readable() {
    let folder = Folder::new();
    let mut ace = recording(&Options::default(), &folder);
    ace.run("start 0 4000 BSAVE cut\nframe 500\npress SPACE\nwait\nenter 0 9 BSAVE whole");
    assert_eq!(names(&folder, "out.tap"), ["whole"]);
}

#[test]
fn what_was_saved_can_be_verified_and_loaded_at_once() {
    let mut ace = recording(&Options::default(), &Folder::new());
    ace.run("tape record off\nenter : A 1 ; SAVE x\nenter : B 2 ; SAVE x\nenter VERIFY x");
    ace.run("reset\nenter LOAD x\nenter A B\nexpect stack 1 2");
}

#[test]
fn a_tape_of_several_files_loads_them_in_any_order() {
    let folder = Folder::new();
    let mut maker = recording(&Options::default(), &folder);
    maker.run("enter : A 1 ; SAVE first\nreset\nenter : B 2 ; SAVE Second");
    maker.run("set cell(16200) 1234\nenter 16200 2 BSAVE data");
    let mut ace = Ace::new();
    assert!(ace.run(&on("load", &folder, "out.tap")).text.contains("2 Second, 3 data"));
    let played = ace.fields("tape")["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["played"].as_f64())
        .collect::<Vec<_>>();
    assert_eq!(played, [Some(1.0), Some(0.0), Some(0.0)]);
    ace.run("tape load data\nexpect cell(16200) == 1234\nenter LOAD Second\nenter A B\nexpect stack 1 2");

    let message = ace.failure("enter LOAD second");
    assert!(
        message.contains("dictionary \"second\"") && message.contains("\"Second\", bytes \"data\""),
        "{message}"
    );
    assert_eq!(ace.fields("tape")["motor"], "waiting");
    // DI; for ever: IN A,(FE). Once the LOAD is given up, such a loop is nobody's search.
    ace.run("press SPACE\nenter CREATE POLL 243 C, 219 C, 254 C, 24 C, 252 C,\nstart POLL CALL\ncontinue 10");
    assert!(ace.failure("tape load 4").contains("1 first, 2 Second, 3 data"));
}

#[test]
fn load_may_be_typed_before_the_tape_goes_in() {
    let folder = Folder::new();
    Ace::new().run(&format!("enter : A 1 ;\n{}", on("save", &folder, "a.tap")));
    for command in ["tape insert", "load"] {
        let mut ace = Ace::new();
        ace.run("start LOAD a");
        assert!(ace.failure("wait").contains("no tape has a file"));
        ace.run(&(on(command, &folder, "a.tap") + "\nwait\nenter A\nexpect stack 1"));
    }
}

#[test]
fn a_large_tape_gets_more_ram_and_keeps_what_was_loaded() {
    let folder = Folder::new();
    let mut maker = Ace::with(&Options::default().ram(Ram::K19));
    maker.run(&format!("enter CREATE BIG 2000 ALLOT : B 2 ;\n{}", on("save", &folder, "big.tap")));
    let mut ace = Ace::new();
    ace.run(&format!(
        "enter : A 1 ;\n{}\nenter A B\nexpect stack 1 2",
        on("load", &folder, "big.tap")
    ));
    assert_eq!(ace.value("cell(0x3C18)"), 0x8000);
    let refused = folder.run(&["run", "--ram", "3k", "big.tap"]);
    assert!(refused.status == 1 && refused.stderr.contains("use --ram 19k"), "{}", refused.stderr);

    ace.run(&on("save", &folder, "replay.scope"));
    let replayed = folder.run(&["run", "replay.scope"]);
    assert_eq!(replayed.status, 0, "{}", replayed.stderr);
}

#[test]
fn a_tape_that_types_its_own_next_line_starts_itself() {
    let folder = Folder::new();
    let mut maker = recording(&Options::default().ram(Ram::K19), &folder);
    let line = folder.write("line", format!("\0{:31}", "0 0 BLOAD code 16384 CALL"));
    // LD A,42; LD (2400),A; JR $
    let code = folder.write("code", [0x3E, 42, 0x32, 0x00, 0x24, 0x18, 0xFE]);
    maker.run(&format!("load {line} at 20000\nload {code} at 0x4000"));
    maker.run("enter 20000 32 BSAVE boot\nenter 16384 7 BSAVE code");
    let mut tape = fs::read(folder.path("out.tap")).unwrap();
    // The first file is to load into the input buffer, and the header's checksum follows suit.
    for (offset, byte) in [(15, 0xE0), (16, 0x22)] {
        tape[27] ^= std::mem::replace(&mut tape[offset], byte) ^ byte;
    }
    let mut ace = Ace::new();
    let loaded = ace.run(&format!("load {}", folder.write("auto.tap", tape))).text;
    assert!(loaded.ends_with("19k RAM; it loaded code, left running"), "{loaded}");
    assert_eq!(ace.value("byte(0x2400)"), 42);
    assert!(ace.failure(&on("load", &folder, "auto.tap")).contains("a program is running"));
}

#[test]
fn a_programs_own_loader_hears_pulses_that_the_rom_cannot_read() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    // DI; then 65,536 times: read EAR, and count in DE if it has changed; push DE; EI; JP (IY).
    let counter = folder.write(
        "counter",
        [
            0xF3, 0x11, 0, 0, 0x62, 0x6B, 0x06, 0x20, 0xDB, 0xFE, 0xE6, 0x20, 0xB8, 0x47, 0x28, 1,
            0x13, 0x2B, 0x7C, 0xB5, 0x20, 0xF2, 0xD7, 0xFB, 0xFD, 0xE9,
        ],
    );
    let tone = folder.write("tone.tzx", b"ZXTape!\x1A\x01\x0D\x12\x2C\x01\xF4\x01");
    assert!(ace.failure(&format!("load {tone}")).contains("use `tape insert`"));
    ace.run(&format!(
        "load {counter} at 16000\ntape insert {tone}\nenter 16000 CALL\nexpect stack 500"
    ));
}

#[test]
fn a_load_rewinds_with_the_rest_of_the_machine() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    Ace::new().run(&format!("enter : A 1 ;\n{}", on("save", &folder, "a.tap")));
    let loaded = ace.fields(&(on("load", &folder, "a.tap") + "\nstate"));
    let midway = ace.fields("back frame 150\ntape");
    assert!(
        midway["motor"] == "playing" && (0.1..0.9).contains(&midway["position"].as_f64().unwrap())
    );
    assert_eq!(ace.fields("goto end\nstate"), loaded);
}

#[test]
fn a_snapshot_carries_on_where_it_was() {
    let folder = Folder::new();
    for ram in Ram::ALL {
        let (mut first, mut second) = (Ace::with(&Options::default().ram(ram)), Ace::new());
        first.run("enter 0 VARIABLE N : UP 2000 0 DO N @ 1+ N ! LOOP ;\nstart 5 UP\nframe 9");
        assert!((1..2000).contains(&first.value("N")));
        first.run(&on("save", &folder, "a.ace"));
        second.run(&on("load", &folder, "a.ace"));
        let views = |ace: &mut Ace| {
            ["print $pc", "print $sp", "dump 0x3C00 1024", "screen"].map(|it| ace.run(it).text)
        };
        assert_eq!(views(&mut first), views(&mut second));
        second.run("wait\nexpect N == 2000\nexpect stack 5");
    }
}

#[test]
fn a_snapshot_inside_another_roms_code_is_refused_untouched() {
    let folder = Folder::new();
    folder.run(&["rom", "export", "other.rom"]);
    let mut image = fs::read(folder.path("other.rom")).unwrap();
    image[0x1FF8] ^= 1;
    let mut other = Ace::with(&Options::default().rom(folder.write("other.rom", image)).unwrap());
    other.run("enter : A 1 ; : B BEGIN A DROP 0 UNTIL ;\nframe\nback stepi 40");
    other.run(&on("save", &folder, "prompt.ace"));
    other.run(&format!("start B\nstep\n{}", on("save", &folder, "word.ace")));
    assert!(
        other
            .run(&format!("stepi\n{}", on("save", &folder, "inside.ace")))
            .text
            .contains("only this very ROM")
    );

    let mut ace = Ace::new();
    ace.run(&(on("load", &folder, "word.ace") + "\nframe 5\npress BREAK\nexpect screen ERROR 3"));
    ace.run(&(on("load", &folder, "prompt.ace") + "\nenter A\nexpect stack 1"));
    assert!(ace.failure(&on("load", &folder, "inside.ace")).contains("needs --rom"));
    ace.run("expect stack 1");
}

#[test]
fn raw_bytes_go_where_they_are_told_if_that_is_ram() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    let path = folder.write("look at me.bin", [0, 1, 0xFE]);
    assert!(ace.failure(&format!("load {path}")).contains("load FILE at ADDR"));
    ace.run(&format!(
        "load {path} at 0x8000 + 1\nexpect cell(0x8002) == 0xFE01\nexpect cell(0x3C18) == 0xC000"
    ));
    for address in ["100", "65534", "-1"] {
        assert!(ace.failure(&format!("load \"{path}\" at {address}")).contains("do not fit"));
    }
}

#[test]
fn a_bad_file_gets_one_line_and_status_2() {
    let folder = Folder::new();
    Ace::new().run(&format!(
        "enter : A 1 ;\n{}\n{}",
        on("save", &folder, "a.tap"),
        on("save", &folder, "a.ace")
    ));
    let [tape, snapshot] = ["a.tap", "a.ace"].map(|it| fs::read(folder.path(it)).unwrap());
    let flipped = [&tape[..32], &[!tape[32]], &tape[33..]].concat();
    let cases: [(&[u8], &str); 4] = [
        (&tape[..35], "cut-off"),
        (&flipped, "corrupt"),
        (&snapshot[..300], "cut-off"),
        (&[19, 0, 0, 0], "Spectrum"),
    ];
    for (bytes, expected) in cases {
        folder.write("bad", bytes);
        let ran = folder.run(&["run", "bad"]);
        assert!(
            ran.status == 2 && ran.stderr.lines().count() == 1 && ran.stderr.contains(expected),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_screenshot_shows_a_redefined_glyph() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    ace.run(&format!("set byte(0x2D00) 0x80\n{}", on("screenshot", &folder, "a.png")));
    let file = std::io::Cursor::new(fs::read(folder.path("a.png")).unwrap());
    let mut rgba = vec![0; 320 * 288 * 4];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut rgba).unwrap();
    assert_eq!(rgba[4 * (48 * 320 + 32)..][..8], [207, 207, 207, 255, 0, 0, 0, 255]);
}

#[test]
fn a_beep_is_recorded_at_its_pitch() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    assert!(ace.failure(&on("sound", &folder, "a.wav")).contains("no sound"));
    ace.run(&format!("enter 250 400 BEEP\n{}", on("sound", &folder, "a.wav")));
    let mut wav = hound::WavReader::open(folder.path("a.wav")).unwrap();
    let high: Vec<bool> = wav.samples::<i16>().map(|it| it.unwrap() > 8000).collect();
    let falls: Vec<usize> = (1..high.len()).filter(|&at| high[at - 1] && !high[at]).collect();
    let hertz = 44_100.0 * 100.0 / (falls[150] - falls[50]) as f64;
    assert!(falls.len() == 200 && (hertz - 500.0).abs() < 1.0, "{} at {hertz}", falls.len());
}

#[test]
fn programs_that_save_to_one_tape_at_once_lose_nothing() {
    let folder = Folder::new();
    let start = |index: usize| {
        let mut command = folder.command(&["run", "-c", "enter : A ;"]);
        for file in 0..8 {
            command.args(["-c", &format!("save all.tap as F{index}-{file}")]);
        }
        command.stdout(std::process::Stdio::null()).spawn().unwrap()
    };
    let running: Vec<_> = (0..4).map(start).collect();
    assert!(running.into_iter().all(|mut it| it.wait().unwrap().success()));
    assert_eq!(names(&folder, "all.tap").len(), 32);
}

#[test]
fn source_that_is_named_like_a_snapshot_or_a_tape_is_not_saved_over() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    for name in ["game.ace", "game.tap"] {
        let file = folder.write(name, PROGRAM);
        ace.run(&format!("load {file}"));
        assert!(ace.failure(&format!("save {file}")).contains("exists and is"));
        assert_eq!(fs::read_to_string(file).unwrap(), PROGRAM);
    }
    (0..2).for_each(|_| drop(ace.run(&on("save", &folder, "real.ace"))));
}

#[test]
fn a_tape_is_rebuilt_but_another_program_of_the_same_name_is_kept() {
    let folder = Folder::new();
    let save = |source: &str| {
        folder.write("game.fth", source);
        folder.run(&["run", "game.fth", "-c", "save game.tap"])
    };
    assert!(save("-1 VARIABLE V : A ; : B ; : GO ;").stdout.ends_with("to game.tap\n"));
    assert!(save("-2 VARIABLE V : GO 1 ;").stdout.contains("over its last build"));
    let built = std::fs::read(folder.path("game.tap")).unwrap();
    let refused = save(": OTHER ;");
    assert!(refused.status == 1 && refused.stderr.contains("another program"));
    assert_eq!(std::fs::read(folder.path("game.tap")).unwrap(), built);
}
