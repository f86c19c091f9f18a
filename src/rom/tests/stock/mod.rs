//! The built-in ROM against the stock ROM, which is run as a black box.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::forth::sysvar;
use crate::machine::{Deck, Firmware, Ram};
use crate::media::tape::Tape;
use crate::rom::builtin;
use crate::z80::Addr;

mod pace;
mod scripts;

use super::{BUILTIN, Bench, Rom};
use scripts::{Generator, Script};

/// `ACESCOPE_SEEDS` asks for another number.
const SEEDS_PER_KIND: u64 = 300;

pub static STOCK: LazyLock<Rom> = LazyLock::new(|| {
    let path = std::env::var("ACESCOPE_ROM").expect("ACESCOPE_ROM must name the stock ROM");
    let stock = std::fs::read(&path).expect("ACESCOPE_ROM cannot be read");
    let stock = stock.try_into().expect("the stock ROM has 8,192 bytes");
    assert_ne!(&stock, builtin::IMAGE, "{path} is the built-in ROM");
    Firmware::new(stock).into()
});

fn both(ram: Ram, wait_states: bool) -> [Bench; 2] {
    [&STOCK, &BUILTIN].map(|rom| Bench::new(rom, ram, wait_states))
}

/// What a program or its user can see.
fn visible(bench: &Bench) -> BTreeMap<&'static str, String> {
    let (memory, forth) = (bench.machine.memory(), bench.forth());
    let bytes = |from: Addr, to: Addr| memory.span(from, to.since(from).into()).collect::<Vec<_>>();
    let hex = |from, to| format!("{:02X?}", bytes(from, to));
    // An open definition has cells that are not filled in yet.
    let settled = if forth.is_defining() || forth.is_compiling() {
        sysvar::DICTIONARY_START
    } else {
        forth.here()
    };
    BTreeMap::from([
        ("screen", format!("{:?} {}", bench.rows(), hex(Addr(0x2400), Addr(0x2700)))),
        ("stack", format!("{:?}", forth.stack())),
        ("prompt", format!("{:?}, pausing: {}", forth.prompt(), forth.is_pausing_list())),
        ("dictionary", hex(sysvar::BASE, settled)),
        ("editor's variables", hex(sysvar::SCRPOS, sysvar::KEYCOD)),
        ("other variables", hex(sysvar::FRAMES + 4, sysvar::BASE)),
    ])
}

fn difference([stock, ours]: &[Bench; 2]) -> Option<String> {
    let (stock, ours) = (visible(stock), visible(ours));
    let (part, expected) = stock.iter().find(|(part, seen)| ours[**part] != **seen)?;
    Some(format!("{part} differs\nstock: {expected}\nours:  {}", ours[part]))
}

/// The ROMs leave different rubbish between HERE and the data stack, which mistakes can pick up.
fn clear_the_gap(bench: &mut Bench) {
    let here = bench.forth().here();
    bench.machine.memory_mut().store_all(here, &[0; 12]);
}

/// Runs a script on both ROMs, comparing them whenever they wait for a key. Says whether it got
/// to the end.
fn compare(script: &[String]) -> Result<bool, String> {
    let mut benches = both(Ram::K19, false);
    for (index, line) in script.iter().enumerate() {
        for bench in &mut benches {
            clear_the_gap(bench);
            bench.obey(line);
        }
        let is_running = |bench: &Bench| bench.is_busy() && !bench.forth().is_pausing_list();
        if line.starts_with('%') && benches.iter().any(is_running) {
            continue;
        }
        // A program that has run away says nothing about either ROM.
        if is_running(&benches[0]) {
            return Ok(false);
        }
        if let Some(difference) = difference(&benches) {
            return Err(format!("{}\n{difference}", script[..=index].join("\n")));
        }
    }
    Ok(true)
}

fn agree_on(generator: Generator) {
    let seeds = std::env::var("ACESCOPE_SEEDS").map_or(SEEDS_PER_KIND, |n| n.parse().unwrap());
    let (mut failures, mut runaways) = (Vec::new(), 0);
    for seed in 0..seeds {
        match compare(&Script::generate(generator, seed)) {
            Ok(finished) => runaways += u64::from(!finished),
            Err(why) => failures.push((seed, why)),
        }
    }
    failures.sort_by_key(|(_, why)| why.find(" differs\n"));
    for (seed, why) in failures.iter().take(3) {
        println!("seed {seed}:\n{why}\n");
    }
    assert!(failures.is_empty(), "the ROMs differ on {} of {seeds} scripts", failures.len());
    assert!(runaways <= seeds / 50, "{runaways} of {seeds} scripts ran away");
}

macro_rules! agree_on_random {
    ($($generator:ident),*) => {$(
        #[test]
        #[ignore = "needs the stock ROM"]
        fn $generator() {
            agree_on(scripts::$generator);
        }
    )*};
}

agree_on_random!(integers, number_text, floats, control_flow, listings);
agree_on_random!(redefinitions, vocabularies, mistakes, drawing, editing);

fn play(bench: &mut Bench, tape: &Tape, line: &str) {
    *bench.machine.deck_mut() = Deck::with_tape(tape.pulses());
    bench.obey_all(&[line, "%frames 2"]);
}

#[test]
#[ignore = "needs the stock ROM"]
fn tapes_are_the_same_and_load_the_same() {
    for seed in 0..20 {
        let mut program = Script::generate(scripts::redefinitions, seed);
        program.truncate(program.len() - 2);
        program.push("VOCABULARY V V DEFINITIONS : W ALL ; FORTH DEFINITIONS".into());
        program.push("9216 40 BSAVE screen SAVE Words".into());
        let [stock, ours] = both(Ram::K19, false).map(|mut bench| {
            bench.obey_all(&program);
            bench.saved_blocks()
        });
        assert_eq!(stock.len(), 4, "seed {seed}");
        assert_eq!(stock, ours, "seed {seed}");

        let tape = Tape::of_blocks(&ours);
        let mut benches = both(Ram::K19, false);
        for line in [
            "LOAD Words",
            "VERIFY Words",
            ": EARLIER 1 ; 1 2 3 LOAD Words 4",
            "VERIFY Words",
            "ALL V W EARLIER",
            "30000 0 BLOAD screen 30000 @",
            "30000 40 BVERIFY screen",
            "30001 0 BVERIFY screen",
            "0 39 BLOAD screen",
            "0 0 BLOAD screen",
        ] {
            benches.iter_mut().for_each(|bench| play(bench, &tape, line));
            assert_eq!(difference(&benches), None, "seed {seed}: {line}");
        }
    }
}
