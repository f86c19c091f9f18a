//! How long each feature takes on a small input and on a large one.

mod support;

use std::time::Duration;

use acescope::{Debugger, Options, Ram};
use support::{Result, median, run, timed};

const MINUTE: u64 = 3005;
const HOUR: u64 = 60 * MINUTE;

struct Bench {
    options: Options,
    folder: tempfile::TempDir,
}

impl Bench {
    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// A machine that has obeyed these lines.
    fn after(&self, script: &str) -> Result<Debugger> {
        let mut ace = Debugger::new(&self.options);
        obey(&mut ace, script).map(|()| ace)
    }

    /// Times `work`, each time on a fresh machine that has obeyed `setup`.
    fn fresh(&self, setup: &str, work: &str) -> Result<Duration> {
        median(|| self.after(setup).and_then(|mut ace| timed(|| obey(&mut ace, work))))
    }

    /// Source of about this many bytes, in which each word calls the one before.
    fn source(&self, bytes: usize) -> Result<String> {
        let (mut text, path) = (": W0 ;\n".to_owned(), self.path(&format!("{bytes}.fth")));
        for number in 1..bytes / 80 {
            let (previous, limit) = (number - 1, number * 7);
            text += &format!(
                ": W{number:<4} ( n -- n )  \\ one more step\n  DUP {limit:5} < IF W{previous:<4} ELSE 1+ THEN ;\n"
            );
        }
        std::fs::write(&path, text)?;
        Ok(path)
    }
}

fn obey(ace: &mut Debugger, script: &str) -> Result {
    script.lines().try_for_each(|line| Ok(ace.execute(line).map(drop)?))
}

fn row(name: &str, sizes: &str, times: [Result<Duration>; 2]) -> Result {
    let [small, large] = times.map(|time| time.map(|it| it.as_secs_f64() * 1000.0));
    println!("{name:34}{sizes:24}{:10.2}{:10.2}", small?, large?);
    Ok(())
}

fn loading(bench: &Bench) -> Result {
    let start_up = median(|| timed(|| run(&["--example", "turn-deadline"], &["frame"])))?;
    println!("{:58}{:10.2}", "process start to a running example", start_up.as_secs_f64() * 1000.0);
    let sources = [bench.source(4000)?, bench.source(40_000)?];
    for (name, setup) in
        [("load source", ""), ("  with a breakpoint and a watch", "break W1\nwatch X")]
    {
        row(
            name,
            "4 KB, 40 KB",
            sources.each_ref().map(|path| bench.fresh(setup, &format!("load {path}"))),
        )?;
    }
    let tape = |bytes: u32| {
        let path = bench.path(&format!("{bytes}.tap"));
        bench.after(&format!("enter CREATE B {bytes} ALLOT\nsave {path}"))?;
        bench.fresh("", &format!("load {path}"))
    };
    row("load a tape", "3 KB, 30 KB", [tape(3000), tape(30_000)])
}

fn running(bench: &Bench, playing: &str) -> Result {
    for (name, setup, afterwards) in [
        ("run", "unwatch", ""),
        ("  with the example's watches", "", ""),
        ("  with a hot condition on `@`", "break @ if DR > 60000", ""),
        ("  with a watchpoint", "break write DP if DR > 60000", ""),
        ("  and then `profile`", "mark", "profile"),
    ] {
        let time = |frames| {
            bench.fresh(&format!("{playing}\n{setup}"), &format!("continue {frames}\n{afterwards}"))
        };
        row(name, "1 min, 10 min", [MINUTE, 10 * MINUTE].map(time))?;
    }
    ["race 2", "race LEFT"].into_iter().try_for_each(|race| {
        let time = |frames| bench.fresh(playing, &format!("{race} over {frames}"));
        row(race, "5 frames, 50 frames", [5, 50].map(time))
    })
}

fn history(bench: &Bench, playing: &str) -> Result {
    let mut aces = [
        bench.after(&format!("{playing}\nframe {MINUTE}"))?,
        bench.after(&format!("{playing}\nframe {HOUR}"))?,
    ];
    for command in ["back stepi", "back step", "back frame"] {
        // The cost depends on how far back the last checkpoint is, so try all such distances.
        let worst = |ace: &mut Debugger| {
            (0..200).step_by(10).try_fold(Duration::ZERO, |worst, frames| {
                let setup = format!("goto end\nback frame {}", frames + 1);
                Ok(worst
                    .max(median(|| obey(ace, &setup).and_then(|()| timed(|| obey(ace, command))))?))
            })
        };
        row(&format!("{command}, at worst"), "1 min, 1 hour", aces.each_mut().map(worst))?;
    }
    let session = bench.path("bench.session");
    for (name, setup, work) in [
        ("back continue, all the way", "goto end\nbreak DTOGGLE", "back continue"),
        ("save", "goto end\ndelete", &format!("save {session}")),
        ("reopen", &format!("save {session}"), &format!("load {session}")),
    ] {
        let time = |ace: &mut Debugger| {
            median(|| obey(ace, setup).and_then(|()| timed(|| obey(ace, work))))
        };
        row(name, "1 min, 1 hour", aces.each_mut().map(time))?;
    }
    // The worst case: a byte changes in every kilobyte of a 51K Ace between any two checkpoints.
    let churn = "start CREATE B 24000 ALLOT 24000 ALLOT : W BEGIN 48 0 DO 15403 C@ B I 1000 * + C! LOOP 0 UNTIL ; W";
    let mut worst = bench.after(&format!("{churn}\nframe {HOUR}"))?;
    for (name, ace) in [("turn-deadline", &mut aces[1]), ("all of 51K changing", &mut worst)] {
        let bytes = ace.execute("timeline 0")?.fields["history_bytes"].as_f64().ok_or("no size")?;
        println!("an hour of history, {name}: {:.1} MiB", bytes / f64::from(1 << 20));
    }
    Ok(())
}

fn main() -> Result {
    let options = std::env::var_os("ACESCOPE_ROM")
        .map_or(Ok(Options::default()), |rom| Options::default().rom(rom))?;
    let bench = Bench { options: options.ram(Ram::K51), folder: tempfile::tempdir()? };
    println!("{:58}{:>10}{:>10}", "milliseconds", "small", "large");
    let playing = "example turn-deadline\npress 2";
    loading(&bench)?;
    running(&bench, playing)?;
    history(&bench, playing)
}
