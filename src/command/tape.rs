//! Loading tapes, and working the deck.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::media::{file_failure, fit_ram};
use super::reply::{joined, plural};
use super::{Call, Failure, Interpreter, Loaded, Moved, Reply, Result, motion, recording};
use crate::debugger::{Cassette, Input, Origin, Outcome, Stop, Typing, WAIT_LIMIT, World};
use crate::forth::{Dictionary, Kind, Prompt, Word};
use crate::machine::{Ram, charset};
use crate::media::Content;
use crate::media::tape::{FileKind, Header, Tape, TapeFile, ram_for};
use crate::z80::Addr;

/// A program that has not listened to the tape for this many frames has started itself.
const LEAVE_RUNNING: u64 = 50;
const NEWEST_WORDS: usize = 8;
const USUAL_STARTS: [&str; 6] = ["RUN", "GO", "PLAY", "GAME", "START", "MAIN"];

/// The deck, for the `tape` command and the tape pane. It is cheap to make.
#[derive(Clone, Debug, Serialize)]
pub struct TapeReport {
    /// The file that is in the deck.
    pub tape: Option<String>,
    pub files: Vec<TapeRow>,
    /// How much of the tape has been played, from 0 to 1.
    pub position: f64,
    pub motor: Motor,
    /// Why it is waiting.
    pub waiting: Option<String>,
    /// Where SAVE and BSAVE append.
    pub saves_to: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Motor {
    Stopped,
    Playing,
    Recording,
    Waiting,
}

impl fmt::Display for Motor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct TapeRow {
    pub number: usize,
    pub kind: FileKind,
    pub name: String,
    pub length: u16,
    pub address: Addr,
    /// How much of it has been played, from 0 to 1.
    pub played: f64,
}

impl TapeReport {
    pub fn of(interpreter: &Interpreter) -> TapeReport {
        let world = interpreter.session.world();
        let (cassette, deck, now) =
            (world.cassette(), world.machine().deck(), world.machine().now());
        let played = |start: usize, length: usize| {
            deck.position().saturating_sub(start).min(length) as f64 / length.max(1) as f64
        };
        let row = |(number, file): (usize, &TapeFile)| {
            let Header { kind, length, address, .. } = file.header;
            let played = played(file.pulses.start, file.pulses.len());
            TapeRow { number, kind, name: file.header.title(), length, address, played }
        };
        let waiting = world.hopeless_load().map(|it| it.to_string());
        TapeReport {
            tape: cassette.map(|it| it.origin.file_name()),
            files: (1..).zip(cassette.iter().flat_map(|it| it.files.iter())).map(row).collect(),
            position: cassette.map_or(0.0, |it| played(0, it.pulses.len())),
            motor: match () {
                () if waiting.is_some() => Motor::Waiting,
                () if world.recorder().is_recording(now) => Motor::Recording,
                () if deck.is_rolling(now) && !deck.is_at_end() => Motor::Playing,
                () => Motor::Stopped,
            },
            waiting,
            saves_to: interpreter.archive.destination.to_string(),
        }
    }
}

impl fmt::Display for TapeRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match self.kind {
            FileKind::Dictionary => "dictionary".to_owned(),
            FileKind::Bytes => format!("bytes at {}", self.address),
        };
        let TapeRow { number, name, length, played, .. } = self;
        write!(f, "{number:>2} {name:<10} {length:>5} {place:<13} {:>3.0}%", 100.0 * played)
    }
}

impl fmt::Display for TapeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.tape {
            Some(name) => writeln!(f, "{name}: {} at {:.0}%", self.motor, 100.0 * self.position)?,
            None => writeln!(f, "no tape is in the deck")?,
        }
        self.files.iter().try_for_each(|row| writeln!(f, "{row}"))?;
        self.waiting.iter().try_for_each(|why| writeln!(f, "{why}"))?;
        write!(f, "SAVE goes to {}", self.saves_to)
    }
}

pub(super) fn command(call: &mut Call) -> Result {
    let input = match call.args.next_word().map(str::to_lowercase).as_deref() {
        None | Some("list") => None,
        Some("insert") => Some(read(call)?),
        Some("eject") => Some(Input::EjectTape),
        Some("rewind") => Some(Input::WindTape(0)),
        Some("wind") if call.args.flag("pulse") => {
            Some(Input::WindTape(call.args.parsed("a pulse number")?))
        }
        Some("wind") => Some(Input::WindTape(chosen_file(call)?.pulses.start)),
        Some("load") => {
            let (file, origin) = (chosen_file(call)?, cassette(call)?.origin.clone());
            call.args.end()?;
            let ready = make_ready(call, &origin, &file, std::slice::from_ref(&file))?;
            return load_file(call, &origin, &file, ready);
        }
        Some("record") => return recording::choose_destination(call),
        Some("write") => return recording::convert(call, &cassette(call)?.tape.clone()),
        Some(other) => return Err(call.args.misuse(format!("a tape cannot {other}"))),
    };
    call.args.end()?;
    input.into_iter().for_each(|input| call.interpreter.session.input(input));
    Ok(TapeReport::of(call.interpreter).into())
}

fn read(call: &mut Call) -> Result<Input> {
    let origin = call.interpreter.origin_of(call.args.path()?);
    match Content::identify(origin.path(), &Interpreter::read(&origin)?) {
        Ok(Content::Tape(tape)) => Ok(Input::InsertTape(origin, Arc::new(tape))),
        Ok(_) => Err(Failure::bad_input(format!("{origin} is not a tape; open it with `load`"))),
        Err(error) => Err(file_failure(&origin, error)),
    }
}

fn cassette<'a>(call: &'a Call) -> Result<&'a Cassette> {
    let cassette = call.interpreter.session.world().cassette();
    cassette.ok_or_else(|| Failure::failed("no tape is in the deck; `tape insert FILE` first"))
}

/// By name or number; with neither, the next one.
fn chosen_file(call: &mut Call) -> Result<TapeFile> {
    let (word, cassette) = (call.args.next_word(), cassette(call)?);
    let Some(word) = word else {
        let next = cassette.ahead(call.interpreter.session.world().machine().deck()).first();
        return next
            .cloned()
            .ok_or_else(|| Failure::failed("no file lies ahead; name one, or `tape rewind`"));
    };
    let files = &cassette.files;
    let numbered = || files.get(word.parse::<usize>().ok()?.checked_sub(1)?);
    let exact = || files.iter().find(|it| it.header.title() == word);
    let in_any_case = || files.iter().find(|it| it.header.title().eq_ignore_ascii_case(word));
    numbered().or_else(exact).or_else(in_any_case).cloned().ok_or_else(|| {
        Failure::failed(format!(
            "the tape has no file {word}; it has {}",
            listed(files.iter(), files)
        ))
    })
}

fn listed<'a>(some: impl Iterator<Item = &'a TapeFile>, all: &[TapeFile]) -> String {
    let number = |file: &TapeFile| all.partition_point(|it| it.pulses.start <= file.pulses.start);
    joined(some.map(|file| format!("{} {}", number(file), file.header.title())), ", ")
}

/// Inserts the tape and loads its first file. SAVE appends, so of a dictionary that is on the tape
/// several times, the last is the one that is meant.
pub(super) fn load(call: &mut Call, origin: Origin, tape: Tape) -> Result {
    let files = tape.files();
    let insert = Input::InsertTape(origin.clone(), Arc::new(tape));
    let Some(first) = files.first() else {
        return Err(Failure::bad_input(format!(
            "{origin} has no file that LOAD can read; for a program's own loader, use `tape insert`"
        )));
    };
    let is_version = |it: &&TapeFile| {
        it.header.kind == FileKind::Dictionary && it.header.has_name_of(&first.header)
    };
    let file = files.iter().rfind(is_version).unwrap_or(first);
    let wanted: Vec<TapeFile> =
        files.iter().filter(|it| *it == file || !is_version(it)).cloned().collect();
    let ready = make_ready(call, &origin, file, &wanted)?;
    call.interpreter.session.input(insert);
    load_file(call, &origin, file, ready)
}

enum Readiness {
    AtPrompt,
    /// LOAD has been typed already.
    Listening,
    Stopped(Box<Outcome>),
}

/// Gets to the prompt, with RAM enough for `file` and, if that is ours to choose, for `all`.
fn make_ready(
    call: &mut Call,
    origin: &Origin,
    file: &TapeFile,
    all: &[TapeFile],
) -> Result<Readiness> {
    if call.interpreter.session.world().hopeless_load().is_some() {
        return Ok(Readiness::Listening);
    }
    if !call.interpreter.typing_is_held {
        let frames = if call.interpreter.settings.live { LEAVE_RUNNING } else { WAIT_LIMIT.into() };
        let outcome = motion::wait_for_prompt(&mut call.interpreter.session, frames, call.host);
        motion::check(&outcome)?;
        if matches!(outcome.stop, Stop::Breakpoint(_)) {
            return Ok(Readiness::Stopped(Box::new(outcome)));
        }
        let prompt = call.interpreter.session.world().forth().prompt();
        if !matches!(prompt, Some(Prompt::Idle | Prompt::UnknownWord)) {
            return Err(Failure::failed(format!(
                "a program is running, so {origin} was not loaded; `reset` first, or use `tape insert`"
            )));
        }
    }
    let here = call.interpreter.session.world().forth().here();
    let wanted = all.iter().map(|it| it.ram_to_run).fold(ram_for(all, here), Ram::max);
    fit_ram(call, origin, ram_for(std::slice::from_ref(file), here), wanted)?;
    Ok(Readiness::AtPrompt)
}

fn load_file(call: &mut Call, origin: &Origin, file: &TapeFile, ready: Readiness) -> Result {
    let before = call.interpreter.session.world().forth().here();
    let mut outcome = match ready {
        Readiness::Stopped(outcome) => {
            let stop = Moved::new(&call.interpreter.session, &outcome).reason;
            return Err(Failure::failed(format!(
                "{origin} was not loaded: the program stopped at {stop}; `reset` first"
            )));
        }
        Readiness::Listening => None,
        Readiness::AtPrompt => {
            let line = file.header.load_line().and_then(|line| charset::from_text(&line).ok());
            let line = line.ok_or_else(|| {
                Failure::failed(format!(
                    "{origin} has {}, a name that cannot be typed; only a program can load it",
                    file.header
                ))
            })?;
            call.interpreter.session.input(Input::WindTape(file.pulses.start));
            let Some(outcome) = call.type_text(Typing::Line(line))? else {
                let summary = "waiting behind the stopped load".to_owned();
                return Ok(Loaded::new(origin, summary, &call.interpreter.session).into());
            };
            Some(outcome).filter(|it| it.stop != Stop::Arrived)
        }
    };
    let outcome = outcome.take().unwrap_or_else(|| play(call));
    let session = &call.interpreter.session;
    motion::check(&outcome)?;
    motion::complain_of_hopeless_load(session)?;
    if !matches!(outcome.stop, Stop::Arrived | Stop::Prompt) {
        let loaded = Loaded::new(origin, "stopped; `continue` carries on".to_owned(), session);
        return Ok(Loaded { stopped: Some(Moved::new(session, &outcome)), ..loaded }.into());
    }
    Ok(Reply::from(Loaded::new(origin, summary(session.world(), file, before), session)))
}

/// Runs to the prompt, or until whatever was loaded has stopped listening.
fn play(call: &mut Call) -> Outcome {
    let mut deaf_frames = 0;
    call.interpreter.session.wait_or(u64::MAX, call.host, |world| {
        let deck = world.machine().deck();
        let is_playing = deck.is_rolling(world.machine().now()) && !deck.is_at_end();
        deaf_frames = if is_playing { 0 } else { deaf_frames + 1 };
        deaf_frames >= LEAVE_RUNNING
    })
}

fn summary(world: &World, file: &TapeFile, before: Addr) -> String {
    let (forth, Header { kind, length, address, .. }) = (world.forth(), file.header);
    let place = match kind {
        FileKind::Dictionary => format!(", HERE {}", forth.here().0),
        FileKind::Bytes => format!(" at {}", address.0),
    };
    let (size, ram) = (plural(length.into(), "byte"), world.machine().memory().ram());
    let mut text = format!("{}, {size}{place}, {ram} RAM", file.header.title());
    let files = world.cassette().map_or(&[][..], |it| &it.files);
    if forth.prompt().is_none() {
        let played = |it: &&TapeFile| {
            it.pulses.start > file.pulses.start
                && it.pulses.end <= world.machine().deck().position()
        };
        let chained =
            files.iter().filter(played).map(|it| format!("; it loaded {}", it.header.title()));
        return text + &joined(chained, "") + ", left running";
    }
    if kind == FileKind::Dictionary {
        text += &hints(&forth.dictionary(), before, &file.header.title());
    }
    if files.len() > 1 {
        let others = listed(files.iter().filter(|it| *it != file), files);
        text += &format!("\nalso on the tape, for `tape load N`: {others}");
    }
    text
}

/// Nothing starts by itself, and a tape has no instructions.
pub(super) fn hints(dictionary: &Dictionary, loaded_from: Addr, title: &str) -> String {
    let is_typeable =
        |word: &Word| charset::from_text(&word.name).is_ok() && !word.name.contains(' ');
    let loaded = dictionary
        .user_words()
        .iter()
        .rev()
        .filter(|it| it.start >= loaded_from && is_typeable(it));
    let newest = joined(loaded.clone().take(NEWEST_WORDS).map(|it| &it.name), " ");
    let named = |name: &str| {
        loaded.clone().find(|it| {
            it.name.eq_ignore_ascii_case(name)
                && !matches!(it.kind, Kind::Variable | Kind::Constant)
        })
    };
    match [title, &title.replace(['-', '_'], "")].into_iter().chain(USUAL_STARTS).find_map(named) {
        Some(start) => format!("\nnewest words: {newest}\nto start it, try {}", start.name),
        None if newest.is_empty() => String::new(),
        None => format!("\nnewest words: {newest}"),
    }
}
