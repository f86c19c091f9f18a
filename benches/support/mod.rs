//! What the benchmarks share. `ACESCOPE_ROM` chooses the ROM, as it does for the program.

use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const REPEATS: usize = 5;

pub fn median(mut measure: impl FnMut() -> Result<Duration>) -> Result<Duration> {
    let mut times = (0..REPEATS).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[REPEATS / 2])
}

pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let began = Instant::now();
    work().map(|_| began.elapsed())
}

/// What `acescope run` prints for these arguments and commands.
pub fn run(arguments: &[&str], commands: &[&str]) -> Result<String> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_acescope"));
    let output = program
        .arg("run")
        .args(arguments)
        .args(commands.iter().flat_map(|it| ["-c", it]))
        .output()?;
    if !output.status.success() {
        return Err(format!("{commands:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
