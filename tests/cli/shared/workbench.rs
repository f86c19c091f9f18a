//! The workbench on the published programs and the conformance cases.

use std::collections::HashSet;

use acescope::Ram;
use serde_json::Value;

use super::{cases, options, shared};
use crate::measure::{own_total, row};
use crate::support::{Ace, Folder};

const DEADLINE: [(&str, u64); 6] = [
    ("routines", 230),
    ("clock", 69),
    ("service", 21),
    ("input", 80),
    ("caller", 230),
    ("settings", 0),
];
const FLOW: [(&str, u64); 4] = [("routines", 492), ("reset", 19), ("caller", 252), ("settings", 0)];

fn load(program: &str, file: &str) -> String {
    format!("load {}", shared(&format!("published/{program}/{file}.fth")).display())
}

fn published(program: &str, files: &[(&str, u64)]) -> Ace {
    let mut ace = Ace::with(&options());
    files.iter().for_each(|(file, _)| drop(ace.run(&load(program, file))));
    ace
}

#[test]
#[ignore = "needs ../shared"]
fn stepping_from_dpoll_walks_its_tokens_in_order() {
    let mut ace = published("turn-deadline", &DEADLINE);
    let source = ace.fields("start TURNS\nbreak DPOLL\ncontinue\nstate")["source"].take();
    assert!(source["file"].as_str().unwrap().ends_with("routines.fth"));
    assert_eq!(source["line"], 9);

    let text = std::fs::read_to_string(shared("published/turn-deadline/routines.fth")).unwrap();
    let lines = text.lines().zip(1..).skip(8).take(2);
    let tokens = lines.flat_map(|(line, number)| line.split(' ').map(move |it| (number, line, it)));
    for (number, line, token) in tokens.skip(2).take_while(|it| it.2 != "THEN") {
        let source = ace.fields("step")["source"].take();
        assert_eq!((&source["line"], &source["token"]), (&number.into(), &token.into()));
        assert!(line[source["column"].as_u64().unwrap() as usize - 1..].starts_with(token));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn words_sums_to_the_bytes_of_each_file() {
    for (program, files) in [("turn-deadline", &DEADLINE[..]), ("game-flow", &FLOW)] {
        let listed = published(program, files).fields("words");
        for &(file, bytes) in files {
            let is_in_file =
                |it: &Value| it["file"].as_str().unwrap().ends_with(&format!("/{file}.fth"));
            let words =
                listed["words"].as_array().unwrap().iter().filter(|it| is_in_file(&it["source"]));
            let totals = listed["files"].as_array().unwrap().iter().filter(|it| is_in_file(it));
            assert_eq!(words.map(|it| it["bytes"].as_u64().unwrap()).sum::<u64>(), bytes, "{file}");
            assert_eq!(
                totals.map(|it| it["bytes"].as_u64().unwrap()).sum::<u64>(),
                bytes,
                "{file}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn loading_the_faulty_reset_after_its_caller_warns() {
    let warnings =
        published("game-flow", &FLOW).fields(&load("game-flow", "reset-faulty"))["warnings"].take();
    assert_eq!(warnings.as_array().unwrap().len(), 1);
    assert!(warnings[0].as_str().unwrap().contains("GTICK still calls the old GRESET"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_profile_accounts_for_every_t_state() {
    let mut ace = published("turn-deadline", &DEADLINE);
    let profile = ace.fields("start TURNS\nframe 5\nprofile");
    assert_eq!(ace.fields("state")["t_states"], own_total(&profile));

    let start = ace.value("$t");
    let profile = ace.fields("mark\nbreak DPOLL\npress 2\nframe 250\nprofile");
    assert_eq!(own_total(&profile), ace.value("$t") - start);
    assert_eq!(row(&profile, "DPOLL")["calls"], ace.fields("break")["breakpoints"][0]["hits"]);
}

/// Checks that definitions survive `see` and recompiling, and counts them.
#[derive(Default)]
struct RoundTrips {
    /// Each dictionary that has been checked, up to the end of a word.
    seen: HashSet<Vec<u8>>,
    definitions: usize,
    with_raw_cells: Vec<String>,
    raw_cells: u64,
}

/// The word FORTH, which the dictionary starts with.
const FORTH: usize = 0x3C40;

impl RoundTrips {
    fn check(&mut self, ace: &mut Ace, case: &str) {
        let (listed, is_defining) = (ace.fields("words"), ace.value("byte(0x3C3E) & 4") != 0);
        let memory = dump(ace, 0, listed["here"].as_u64().unwrap() as usize);
        let words = listed["words"].as_array().unwrap();
        let number = |word: &Value, field: &str| word[field].as_u64().unwrap() as usize;
        let vocabularies = words.iter().filter(|it| it["kind"] == "vocabulary");
        let vocabularies: Vec<_> =
            vocabularies.map(|it| number(it, "address") + 2).chain([0x3C4C]).collect();
        for word in &words[..words.len().saturating_sub(is_defining.into())] {
            let (ca, name) = (number(word, "address"), word["name"].as_str().unwrap());
            let start = ca - 5 - name.chars().count();
            let mut original = memory[..start + number(word, "bytes")].to_vec();
            // Later words fill in the length, and become a vocabulary's newest.
            original[ca - 5..ca - 3].fill(0);
            for &newest in vocabularies.iter().filter(|&&at| at <= ca + 2) {
                let cell =
                    |at: usize| usize::from(u16::from_le_bytes([memory[at], memory[at + 1]]));
                let mut links =
                    std::iter::successors(Some(cell(newest)), |link| Some(cell(link - 2)));
                let link = links.find(|&link| link < start).unwrap() as u16;
                original[newest..newest + 2].copy_from_slice(&link.to_le_bytes());
            }
            if !self.seen.insert([case.as_bytes(), &original[start..]].concat()) {
                continue;
            }
            let listing = ace.fields(&format!("see {ca}"));
            let source = listing["source"].as_str().unwrap();
            let older_vocabulary =
                (word["kind"] == "vocabulary").then(|| &original[ca + 5..ca + 7]);
            let recompiled = recompile(&original[..start], older_vocabulary, source);
            assert!(
                recompiled == original[start..],
                "{case}: {source}\n{recompiled:02X?}\n{:02X?}",
                &original[start..]
            );
            self.definitions += 1;
            if listing["raw_cells"] != 0 {
                self.raw_cells += listing["raw_cells"].as_u64().unwrap();
                self.with_raw_cells.push(format!(
                    "{case}: {}",
                    source.split_whitespace().collect::<Vec<_>>().join(" ")
                ));
            }
        }
    }
}

fn dump(ace: &mut Ace, start: usize, end: usize) -> Vec<u8> {
    hex::decode(ace.fields(&format!("dump {start} {}", end - start))["hex"].as_str().unwrap())
        .unwrap()
}

/// What `source` adds to a fresh Ace that holds only the dictionary in `memory`.
fn recompile(memory: &[u8], older_vocabulary: Option<&[u8]>, source: &str) -> Vec<u8> {
    let (mut ace, folder) = (Ace::with(&options().ram(Ram::K51)), Folder::new());
    let here = memory.len();
    ace.run(&format!("load {} at {FORTH}", folder.write("older.bin", &memory[FORTH..])));
    ace.run(&format!(
        "set cell(0x3C37) {here}\nset cell(0x3C3B) {}\nset cell(0x3C39) 0",
        here + 12
    ));
    if let Some(link) = older_vocabulary {
        ace.run(&format!("set cell(0x3C35) {} + 256 * {}", link[0], link[1]));
    }
    // Typed, so that comments are stored and nothing rests on how files are read.
    source.lines().for_each(|line| drop(ace.run(&format!("enter {line}"))));
    let end = ace.value("$here") as usize;
    dump(&mut ace, here, end)
}

#[test]
#[ignore = "needs ../shared"]
fn every_published_definition_survives_see() {
    let mut trips = RoundTrips::default();
    for (program, files, faulty) in
        [("turn-deadline", &DEADLINE[..], "service-faulty"), ("game-flow", &FLOW, "reset-faulty")]
    {
        let mut ace = published(program, files);
        ace.run(&load(program, faulty));
        trips.check(&mut ace, program);
    }
    assert_eq!((trips.definitions, trips.raw_cells), (34, 0));
}

#[test]
#[ignore = "needs ../shared"]
fn every_conformance_definition_survives_see() {
    let mut trips = RoundTrips::default();
    for case in cases::all() {
        let mut ace = cases::machine_for(&case);
        for input in case["input"].as_array().unwrap() {
            cases::play(&mut ace, input.as_str().unwrap());
            if ace.fields("state")["awaiting_input"] == true {
                trips.check(&mut ace, case["name"].as_str().unwrap());
            }
        }
    }
    let counts = (trips.definitions, trips.with_raw_cells.len(), trips.raw_cells);
    assert_eq!(counts, (500, 10, 12), "{:#?}", trips.with_raw_cells);
}
