//! A session as a script that replays it.
//!
//! Each input follows a `goto` to its instant. A command such as `load` runs on until its typing is
//! done; if the next input came sooner, its `goto` goes back, and the typing is pending there again.

use std::path::Path;

use super::Interpreter;
use super::inspect::Screen;
use super::reply::joined;
use crate::debugger::{Input, Origin, Stamped, Typing};
use crate::machine::{Keys, charset};
use crate::z80::TStates;

/// The first line, which vouches for the rest.
fn heading(rest: &[u8]) -> String {
    format!("# A recorded session, checksum {:08x}\n", crc32fast::hash(rest))
}

/// Once it has been edited, a recording is the user's own work.
pub(super) fn is_unedited(script: &[u8]) -> bool {
    let parts = script.split_at_checked(heading(&[]).len());
    parts.is_some_and(|(first, rest)| first == heading(rest).as_bytes())
}

pub(super) fn script(interpreter: &Interpreter, path: &Path) -> String {
    let session = &interpreter.session;
    let mut options = String::new();
    for (needed, option) in [
        (!session.rom().is_built_in(), " --rom PATH"),
        (!session.config().wait_states, " --no-wait-states"),
        (interpreter.settings.keep_comments, " --keep-comments"),
    ] {
        options += if needed { option } else { "" };
    }
    let mut lines = vec![
        format!(
            "# It ran on the {} ROM. Replay it with: acescope run{options} FILE",
            session.rom()
        ),
        "goto 0".to_owned(),
        format!("reset {}", session.config().ram),
    ];
    let folder = path.parent().unwrap_or(path);
    // Going back to the very instant of a command that ran on would undo it.
    let mut earliest = TStates(1);
    for Stamped { at, input } in session.past_inputs() {
        earliest = earliest.max(*at);
        lines.push(format!("goto {earliest}"));
        lines.extend(commands(input, folder));
        earliest +=
            TStates(matches!(input, Input::Type(_) | Input::Press(..) | Input::Reset(_)).into());
    }
    lines.push(format!("goto {}", session.now().max(earliest)));

    lines.push("\n# How it ended. Change these to how it should have.".to_owned());
    let forth = session.world().forth();
    let rows = Screen::of(session).screen.text().collect::<Vec<_>>().into_iter();
    lines.extend(
        rows.filter(|row| row.contains(char::is_alphanumeric))
            .map(|row| format!("expect screen {}", row.trim())),
    );
    if (0..100).contains(&forth.depth()) {
        lines.push(format!("expect stack {}", joined(forth.stack(), " ")).trim_end().to_owned());
    }
    for watch in session.watches() {
        lines.extend(
            interpreter.eval(&watch.expr).map(|value| format!("expect {} == {value}", watch.expr)),
        );
    }
    let rest = lines.join("\n") + "\n";
    heading(rest.as_bytes()) + &rest
}

fn commands(input: &Input, folder: &Path) -> Vec<String> {
    let quoted = |origin: &Origin| format!("\"{}\"", origin.spelled_from(folder));
    let command = match input {
        Input::Hold(keys) => format!("hold {keys}"),
        Input::Press(keys, frames) => format!("try press {keys} {frames}"),
        Input::Release(Keys::ALL) => "release".to_owned(),
        Input::Release(keys) => format!("release {keys}"),
        Input::Type(Typing::Taps(chords)) if chords.is_empty() => return Vec::new(),
        Input::Type(Typing::Taps(chords)) => format!("try tap {}", joined(chords, " ")),
        Input::Type(Typing::Line(codes)) => format!("try start {}", charset::to_text(codes)),
        Input::Type(Typing::Source(file)) => format!("try load {}", quoted(&file.origin)),
        Input::CancelTyping => "cancel".to_owned(),
        Input::SetRegister(register, value) => format!("set ${} {value}", register.name()),
        Input::Reset(ram) => format!("reset {ram}"),
        Input::FitRam(ram) => format!("ram {ram}"),
        Input::InsertTape(origin, _) => format!("tape insert {}", quoted(origin)),
        Input::EjectTape => "tape eject".to_owned(),
        Input::WindTape(pulse) => format!("tape wind pulse {pulse}"),
        Input::Restore(origin, _) => format!("load {}", quoted(origin)),
        Input::Mark => "mark".to_owned(),
        Input::Poke { at, bytes } => {
            return bytes
                .iter()
                .zip(0..=u16::MAX)
                .map(|(byte, offset)| format!("set byte(0x{}) {byte}", *at + offset))
                .collect();
        }
    };
    vec![command]
}
