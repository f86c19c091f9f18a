//! Tries real Ace software on both ROMs, and writes `docs/compatibility.md`.
//!
//! `ACESCOPE_SOFTWARE` names a folder that holds the repositories, and `ACESCOPE_ROM` the stock ROM.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use acescope::{Debugger, Options, Ram};
use serde::Deserialize;

use crate::stock::stock;
use crate::support::project;

const REPOSITORIES: [&str; 2] = ["markgbeckett/jupiter_ace", "rcmolina/JupiterACE"];
const SOURCE: [&str; 3] = ["fs", "fth", "4th"];
const MEDIA: [&str; 4] = ["tap", "tzx", "wav", "ace"];
/// A FORTH system for the PC, with its own sources.
const NOT_FOR_THE_ACE: &str = "pforth";
/// What comes before this line of the page is prose, and is kept.
const MARKER: &str = "<!-- The rest of this page is generated. -->";
const DICTIONARY_START: u64 = 0x3C51;

#[derive(Deserialize)]
struct Trials {
    trial: Vec<Trial>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Trial {
    files: Vec<String>,
    steps: Vec<String>,
    game: bool,
    refused: Option<String>,
    only_built_in: bool,
    unlisted: bool,
    note: String,
}

struct Attempt {
    /// `plays`, `runs`, `loads` or `refused`; or what went wrong that the trial did not expect.
    verdict: Result<&'static str, String>,
    dictionary: Option<String>,
}

fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension().is_some_and(|it| among.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|it| panic!("{}: {it}", folder.display()));
    let mut paths: Vec<PathBuf> = entries.map(|it| it.unwrap().path()).collect();
    paths.sort();
    let expand = |path: PathBuf| match path.is_dir() {
        true if path.ends_with(NOT_FOR_THE_ACE) || path.ends_with(".git") => Vec::new(),
        true => files_under(&path),
        false if has_extension(&path, &SOURCE) || has_extension(&path, &MEDIA) => vec![path],
        false => Vec::new(),
    };
    paths.into_iter().flat_map(expand).collect()
}

fn step(ace: &mut Debugger, line: &str) -> Result<(), String> {
    let mut run = |line: &str| ace.execute(line).map_err(|failure| format!("{line}: {failure}"));
    if line == "sounds" {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("software/sound.wav");
        run("frame 50")?;
        run(&format!("sound \"{}\" last 40", path.display()))?;
        let is_heard =
            hound::WavReader::open(path).unwrap().samples::<i16>().any(|it| it.unwrap() != 0);
        return is_heard.then_some(()).ok_or_else(|| "it is silent".into());
    } else if line != "moves" {
        return run(line).map(drop);
    }
    let before = run("dump 0x2400 768")?.text;
    for _ in 0..200 {
        if run("continue 10")?.fields["stop"] != "limit" {
            return Err("the program ended".into());
        } else if run("dump 0x2400 768")?.text != before {
            return Ok(());
        }
    }
    Err("the picture stands still".into())
}

fn attempt(
    options: &Options,
    path: &Path,
    trial: &Trial,
    refused: Option<&str>,
    picture: &Path,
) -> Attempt {
    let ram = if has_extension(path, &SOURCE) { Ram::K19 } else { Ram::K3 };
    let mut ace = Debugger::new(&options.clone().ram(ram));
    let loaded = match (ace.execute(&format!("load \"{}\"", path.display())), refused) {
        (Ok(loaded), None) => loaded,
        (Err(failure), Some(cause)) if failure.to_string().contains(cause) => {
            return Attempt { verdict: Ok("refused"), dictionary: None };
        }
        (other, _) => {
            let text = other.map_or_else(|it| it.to_string(), |_| "it loaded".into());
            return Attempt { verdict: Err(text), dictionary: None };
        }
    };
    let length = loaded.fields["here"].as_u64().unwrap() - DICTIONARY_START;
    // What ALLOT reserves holds whatever the ROM left there, so source is compared word by word.
    let dump = format!("dump {DICTIONARY_START} {length}");
    let listing = if length == 0 || has_extension(path, &SOURCE) { "words" } else { &dump };
    let dictionary = Some(ace.execute(listing).unwrap().text);
    let outcome = trial.steps.iter().try_for_each(|line| step(&mut ace, line));
    ace.execute(&format!("screenshot \"{}\"", picture.display())).unwrap();
    let verdict = match () {
        () if trial.game => "plays",
        () if trial.steps.is_empty() => "loads",
        () => "runs",
    };
    Attempt { verdict: outcome.map(|()| verdict), dictionary }
}

#[test]
#[ignore = "needs the stock ROM and the software"]
fn real_files_load_and_run_alike_on_both_roms() {
    let root =
        PathBuf::from(std::env::var_os("ACESCOPE_SOFTWARE").expect("ACESCOPE_SOFTWARE is not set"));
    let trials: Trials = toml::from_str(include_str!("trials.toml")).unwrap();
    let pictures = Path::new(env!("CARGO_TARGET_TMPDIR")).join("software");
    fs::create_dir_all(&pictures).unwrap();
    let (roms, untried) =
        ([("stock", stock()), ("built-in", Options::default())], Trial::default());
    let (mut tables, mut verdicts, mut problems) = (String::new(), Vec::new(), Vec::new());

    for repository in REPOSITORIES {
        let _ = writeln!(
            tables,
            "\n## {repository}\n\n| File | Stock ROM | Built-in ROM | Note |\n|---|---|---|---|"
        );
        let folder = root.join(repository);
        for path in files_under(&folder) {
            let name = path.strip_prefix(&folder).unwrap().display().to_string();
            let fits = |trial: &&Trial| trial.files.iter().any(|part| name.contains(part));
            let trial = trials.trial.iter().find(fits).unwrap_or(&untried);
            let [on_stock, on_built_in] = roms.each_ref().map(|(rom, options)| {
                let refused =
                    trial.refused.as_deref().filter(|_| *rom != "stock" || !trial.only_built_in);
                let picture = pictures.join(format!("{}.{rom}.png", name.replace('/', "_")));
                let attempt = attempt(options, &path, trial, refused, &picture);
                problems.extend(
                    attempt.verdict.clone().err().map(|why| format!("{name}, {rom}: {why}")),
                );
                attempt
            });
            if on_built_in.dictionary.is_some() && on_stock.dictionary != on_built_in.dictionary {
                problems.push(format!("{name}: the dictionaries differ"));
            }
            if trial.unlisted {
                continue;
            }
            let pair = [on_stock, on_built_in].map(|it| it.verdict.unwrap_or("**fails**"));
            let _ = writeln!(tables, "| {name} | {} | {} | {} |", pair[0], pair[1], trial.note);
            verdicts.push((has_extension(&path, &SOURCE), pair));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));

    let page = project("docs/compatibility.md");
    let old = fs::read_to_string(&page).unwrap();
    let prose = old.split_once(MARKER).unwrap().0;
    fs::write(page, format!("{prose}{MARKER}\n{}{tables}", totals(&verdicts))).unwrap();
}

fn totals(verdicts: &[(bool, [&str; 2])]) -> String {
    let mut table =
        "\n| Files | ROM | Plays | Runs | Loads | Refused |\n|---|---|---|---|---|---|\n"
            .to_owned();
    for (is_source, kind) in [(false, "tapes and snapshots"), (true, "source files")] {
        let these: Vec<_> = verdicts.iter().filter(|it| it.0 == is_source).collect();
        for (index, rom) in ["stock", "built-in"].into_iter().enumerate() {
            let count =
                |verdict| these.iter().filter(|it| it.1[index] == verdict).count().to_string();
            let counts = ["plays", "runs", "loads", "refused"].map(count).join(" | ");
            let _ = writeln!(table, "| {} {kind} | {rom} | {counts} |", these.len());
        }
    }
    table
}
