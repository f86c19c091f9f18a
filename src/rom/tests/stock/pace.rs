//! Programs must keep their pace and their stack needs. `--nocapture` shows the figures.

use std::path::{Path, PathBuf};

use crate::machine::Ram;

use super::both;

const TIME_TOLERANCE: f64 = 0.10;
const ROOM_TOLERANCE: i32 = 8;

fn shared(file: &str) -> String {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let path = std::env::var_os("ACESCOPE_SHARED").map_or(beside, PathBuf::from).join(file);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Says whether the ROMs keep pace on a script. Typing is left out, as it is the same for both.
fn keeps_pace(name: &str, ram: Ram, script: &[String]) -> bool {
    let figures = [false, true].map(|wait_states| {
        let [stock, ours] = both(ram, wait_states).map(|mut bench| {
            bench.obey_all(script);
            bench
        });
        let time = ours.busy.0 as f64 / stock.busy.0 as f64 - 1.0;
        (time, ours.lowest_separation - stock.lowest_separation)
    });
    let [bare, waiting] =
        figures.map(|(time, room)| format!("{:+5.1}% {room:+} bytes", time * 100.0));
    println!("{name:26} {bare}; with wait states {waiting}");
    figures.iter().all(|(time, room)| time.abs() <= TIME_TOLERANCE && room.abs() <= ROOM_TOLERANCE)
}

fn published(program: &str, files: &[&str]) -> Vec<String> {
    let text = files.iter().map(|file| shared(&format!("published/{program}/{file}.fth")));
    text.collect::<String>().lines().map(str::to_owned).collect()
}

fn then(script: &[String], more: &[&str]) -> Vec<String> {
    script.iter().cloned().chain(more.iter().map(|line| line.to_string())).collect()
}

#[test]
#[ignore = "needs the stock ROM"]
fn published_programs() {
    let deadline = published(
        "turn-deadline",
        &["routines", "clock", "service", "input", "caller", "settings"],
    );
    let play = ["%mark", "%start TURNS", "%frames 100", "%keys 12", "%frames 205", "%keys 1210"];
    let passes = [": T 200 0 DO DSERVICE FKEY DROP DROP LOOP ;", "%mark", "DSTART T 7 SHOW"];
    let flow = published("game-flow", &["routines", "reset", "caller", "settings"]);
    let trace = [vec!["%mark".to_owned()], published("game-flow", &["trace"])].concat();
    let kept = [
        keeps_pace("turn-deadline: compile", Ram::K3, &deadline),
        keeps_pace("turn-deadline: play", Ram::K3, &then(&deadline, &play)),
        keeps_pace("turn-deadline: 200 passes", Ram::K3, &then(&deadline, &passes)),
        keeps_pace("game-flow: compile", Ram::K3, &flow),
        keeps_pace("game-flow: trace", Ram::K3, &[flow, trace].concat()),
    ];
    assert_eq!(kept, [true; 5]);
}

#[test]
#[ignore = "needs the stock ROM"]
fn conformance_programs() {
    let mut kept = Vec::new();
    for line in shared("conformance/cases.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        if let Some(name) = case["name"].as_str().unwrap().strip_prefix("program/") {
            let ram = Ram::ALL.into_iter().find(|ram| case["ram"] == ram.kilobytes()).unwrap();
            let script: Vec<String> = serde_json::from_value(case["input"].clone()).unwrap();
            kept.push(keeps_pace(name, ram, &script));
        }
    }
    assert_eq!(kept, [true; 34]);
}
