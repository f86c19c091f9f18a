//! What the TUI costs on the wire, measured on a real pseudo-terminal: `cargo bench --bench wire`.
//!
//! Processor time and memory are read from Linux's /proc. `ACESCOPE_WIRE_COMMAND` replaces the
//! program with a shell command that takes the same arguments, such as one that goes through ssh.

#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../tests/cli/terminal/pty.rs"]
mod pty;

use std::time::{Duration, Instant};

use pty::{ACESCOPE, Link, Terminal};

const SAMPLE: Duration = Duration::from_secs(10);
const KEYS: usize = 40;
const DEADLINE: &str = "--example turn-deadline";
/// Changes the mosaics of all but the top row in every frame, and shows the key that is down in that row. It is
/// machine code, which FORTH is far too slow for.
const CHURN: &str = "
CREATE CHURN 16 BASE C!
21 C, 20 C, 20 C, 01 C, 0E0 C, 02 C,  ( ld hl,2020; ld bc,02E0 )
7E C, 3C C, 0E6 C, 07 C, 0F6 C, 10 C, 77 C, 23 C, 0B C, 78 C, 0B1 C, 20 C, 0F3 C,
0FD C, 0E9 C, DECIMAL
: PLAY CLS BEGIN CHURN CALL INKEY ?DUP IF 9216 C! THEN 0 UNTIL ;
PLAY
";

struct Bench {
    home: tempfile::TempDir,
}

impl Bench {
    fn start(&self, arguments: &str, link: Link) -> Terminal {
        let program = std::env::var("ACESCOPE_WIRE_COMMAND").unwrap_or(ACESCOPE.to_owned());
        let command = pty::command("sh", self.home.path())
            .args(["-c", &format!("exec {program} {arguments}")]);
        Terminal::start(command, (80, 24), link)
    }

    fn settled(&self, arguments: &str, link: Link) -> Terminal {
        let mut terminal = self.start(arguments, link);
        terminal.wait_for("RUNNING");
        terminal.pass(Duration::from_secs(3));
        terminal
    }

    fn churning(&self, link: Link) -> Terminal {
        self.settled(&self.home.path().join("churn.fth").display().to_string(), link)
    }
}

/// Of all threads.
fn processor_time(terminal: &Terminal) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{}/task", terminal.child.id()))
        .into_iter()
        .flatten()
        .flatten();
    let nanoseconds = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("schedstat"))
            .ok()?
            .split(' ')
            .next()?
            .parse::<u64>()
            .ok()
    };
    Duration::from_nanos(threads.filter_map(nanoseconds).sum())
}

fn resident(terminal: &Terminal) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", terminal.child.id()))
        .unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("?").trim().to_owned()
}

fn frames(terminal: &Terminal) -> u32 {
    terminal
        .text()
        .split("FRAMES ")
        .nth(1)
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap()
        .parse()
        .unwrap()
}

fn cost(name: &str, terminal: &mut Terminal) {
    let (bytes, time) = (terminal.received.len(), processor_time(terminal));
    terminal.pass(SAMPLE);
    let rate = (terminal.received.len() - bytes) as f64 / SAMPLE.as_secs_f64();
    let share = 100.0 * (processor_time(terminal) - time).div_duration_f64(SAMPLE);
    println!("{name:44} {rate:6.0} B/s  {share:5.2}% of a core");
}

/// From sending a key to seeing its effect, less the link's delay both ways.
fn latency(
    name: &str,
    terminal: &mut Terminal,
    key_and_effect: impl Fn(usize) -> (String, String),
) {
    let mut times: Vec<_> = (0..KEYS)
        .map(|count| {
            let ((key, effect), sent) = (key_and_effect(count), Instant::now());
            terminal.send(&key);
            let top_row = |it: &Terminal| it.screen.screen().rows(0, 32).next().unwrap_or_default();
            terminal.wait_until(&effect, |it| top_row(it).starts_with(&effect));
            let time = sent.elapsed() - 2 * terminal.link.delay;
            terminal.pass(Duration::from_millis(200 + 7 * count as u64));
            time.as_millis()
        })
        .collect();
    times.sort();
    println!("{name:44} median {} ms, worst of {KEYS} {} ms", times[KEYS / 2], times[KEYS - 1]);
}

fn stall(terminal: &mut Terminal) {
    terminal.send("\x03");
    terminal.wait_for("PAUSED");
    terminal.pass(Duration::from_secs(1));
    let (before, memory, began) = (frames(terminal), resident(terminal), Instant::now());
    terminal.send("c");
    terminal.link.is_stalled = true;
    terminal.pass(2 * SAMPLE);
    terminal.send("\x03");
    let (expected, bytes) = (began.elapsed().as_secs_f64() * 50.08, terminal.received.len());
    terminal.pass(Duration::from_secs(1));
    terminal.link.is_stalled = false;
    terminal
        .wait_until("the pause", |it| it.text().contains("PAUSED") && frames(it) > before + 500);
    let stale = terminal.received.len() - bytes;
    // The counter may so far be only half redrawn.
    terminal.pass(Duration::from_secs(1));
    let ran = frames(terminal) - before;
    println!(
        "stalled for 20 s, then Ctrl-C: {ran} frames of {expected:.0}, {stale} bytes to catch up, {memory} to {}",
        resident(terminal)
    );
}

fn main() {
    let bench = Bench { home: tempfile::tempdir().unwrap() };
    std::fs::write(bench.home.path().join("churn.fth"), CHURN).unwrap();

    let began = Instant::now();
    let mut terminal = bench.start(DEADLINE, Link { answers_reports: false, ..Link::DIRECT });
    terminal.wait_for("FRAMES");
    println!("first frame, with no report answered: {:.0?}", began.elapsed());
    drop(terminal);
    let began = Instant::now();
    let mut terminal = bench.start(DEADLINE, Link::DIRECT);
    terminal.wait_for("TURN 0");
    println!("deadline example on screen: {:.0?}, {}", began.elapsed(), resident(&terminal));

    terminal.send("2");
    terminal.pass(Duration::from_secs(1));
    cost("deadline example, timer on", &mut terminal);
    terminal.send("\x03");
    terminal.pass(Duration::from_secs(1));
    cost("paused", &mut terminal);
    drop(terminal);

    let narrow = |delay| Link {
        bytes_per_second: 8000.0,
        delay: Duration::from_millis(delay),
        ..Link::DIRECT
    };
    let turn = |count: usize| ("1".to_owned(), format!("TURN {} ", count + 1));
    latency("deadline example, 64 kbit/s", &mut bench.settled(DEADLINE, narrow(0)), turn);
    let letter =
        |count: usize| (["x", "y"][count % 2].to_owned(), ["x", "y"][count % 2].to_owned());
    for (name, link) in [
        ("constant redraw, 64 kbit/s", narrow(0)),
        ("the same, 50 ms each way", narrow(50)),
        ("the same, no reports answered", Link { answers_reports: false, ..narrow(0) }),
    ] {
        latency(name, &mut bench.churning(link), letter);
    }
    stall(&mut bench.churning(narrow(0)));
}
