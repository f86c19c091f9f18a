//! The terminal front end.
//!
//! [`app`] takes events from the [`terminal`], turns keys into command lines or Ace keys, and runs
//! the machine in real time. [`screen`] draws the result into a buffer, of which the terminal sends
//! as much as the link allows.

mod app;
#[cfg(feature = "audio")]
mod audio;
mod bindings;
mod console;
mod editor;
mod keypad;
mod layout;
mod pace;
mod panes;
mod picture;
mod rescue;
mod rules;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use app::{App, Exit};
pub use rescue::Rescue;
use terminal::{Abilities, Terminal, Tty};

use crate::command::Interpreter;

/// As Rust's own exit status after a panic.
const PANICKED: u8 = 101;

pub struct Launch {
    /// Command lines to run first.
    pub startup: Vec<String>,
    pub theme: Option<String>,
    /// Key names and their command lines.
    pub bindings: BTreeMap<String, String>,
    pub rescue: Rescue,
}

pub fn check_theme(name: &str) -> Result<(), String> {
    theme::Theme::load(name, Abilities::from_environment(|_| None)).map(drop)
}

/// An error is one line about bad input, and the terminal is as it was.
pub fn run(interpreter: Interpreter, launch: Launch) -> Result<ExitCode, String> {
    let abilities = Abilities::from_environment(|name| std::env::var(name).ok());
    let mut app = App::new(interpreter, &launch, abilities)?;
    let no_terminal = "the TUI needs a terminal; use `acescope run` without one, or `ssh -t`";
    if !Terminal::is_present() {
        return Err(no_terminal.to_owned());
    }
    // Before the terminal is taken over, as sound libraries print their complaints.
    #[cfg(feature = "audio")]
    app.open_audio();
    let mut terminal =
        Terminal::open(abilities).map_err(|error| format!("{no_terminal} ({error})"))?;
    let report = hold_panic_report();
    let ended = run_guarded(&mut app, &mut terminal, &launch);
    drop(panic::take_hook());
    let (status, farewell) = ended?;
    terminal.close(&[report.get().map_or("", String::as_str), &farewell].concat());
    Ok(status.into())
}

/// The exit status and what to say, with the session rescued unless the user meant to leave.
fn run_guarded(app: &mut App, tty: &mut dyn Tty, launch: &Launch) -> Result<(u8, String), String> {
    match panic::catch_unwind(AssertUnwindSafe(|| app.run(tty, launch))) {
        Ok(Exit::Quit) => Ok((0, String::new())),
        Ok(Exit::BadInput(message)) => Err(message),
        Ok(Exit::Signal(number)) => Ok((128 + number as u8, app.rescue(&launch.rescue))),
        Err(_) => {
            let rescued = panic::catch_unwind(AssertUnwindSafe(|| app.rescue(&launch.rescue)));
            Ok((PANICKED, rescued.unwrap_or_default()))
        }
    }
}

/// Printed at once, a panic's report would vanish with the alternate screen.
fn hold_panic_report() -> Arc<OnceLock<String>> {
    let plain = color_eyre::config::HookBuilder::default().theme(color_eyre::config::Theme::new());
    let report = Arc::new(OnceLock::new());
    if let Ok((hook, _)) = plain.try_into_hooks() {
        let report = Arc::clone(&report);
        panic::set_hook(Box::new(move |info| {
            drop(report.set(format!("{}\n", hook.panic_report(info))))
        }));
    }
    report
}
