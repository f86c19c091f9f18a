//! Snapshots, raw bytes, pictures and sound, and the table rows for tapes.

use std::path::Path;
use std::sync::Arc;

use super::reply::plural;
use super::{Call, Command, Completes, Failure, Interpreter, Loaded, Reply, Result, Topic};
use crate::debugger::{Input, Listener, Lookout, Origin, World};
use crate::forth::Prompt;
use crate::machine::clock::{CLOCK_HZ, FRAME};
use crate::machine::{ROM_SIZE, Ram};
use crate::media::snapshot::Snapshot;
use crate::media::tape::{STACK_ROOM, Tape, TapeFormat};
use crate::media::{self, Content, MediaError, has_extension, wav};
use crate::z80::{Addr, TStates};

pub const TOPIC: Topic = Topic {
    title: "Tape, RAM, picture and sound",
    commands: &[
        Command {
            name: "tape",
            aliases: &[],
            usage: "[insert FILE|load [N]|wind [pulse] N|rewind|eject|record FILE|write FILE]",
            help: "List the tape, or work the deck. N is a file's number or name. `record` says where SAVE appends (`auto` is NAME.tap, `off` nowhere); `write` copies the tape as .tap, .tzx or .wav",
            completes: Completes::Paths,
            run: super::tape::command,
        },
        Command {
            name: "ram",
            aliases: &[],
            usage: "19k|35k|51k",
            help: "Fit more RAM at the prompt, keeping the dictionary",
            completes: Completes::Nothing,
            run: ram,
        },
        Command {
            name: "screenshot",
            aliases: &[],
            usage: "PATH",
            help: "Write the picture and its border as a 320x288 PNG",
            completes: Completes::Paths,
            run: screenshot,
        },
        Command {
            name: "sound",
            aliases: &[],
            usage: "PATH [last FRAMES]",
            help: "Write what the speaker has played as a WAV: from its first sound, or in the last FRAMES",
            completes: Completes::Paths,
            run: sound,
        },
    ],
};

pub(super) fn file_failure(origin: &Origin, error: MediaError) -> Failure {
    Failure::bad_input(format!("{origin} {error}"))
}

/// Fits `wanted` RAM, or at least `needed` if the user has chosen the size.
pub(super) fn fit_ram(call: &mut Call, origin: &Origin, needed: Ram, wanted: Ram) -> Result<()> {
    let world = call.interpreter.session.world();
    let present = world.machine().memory().ram();
    if present < wanted && !call.interpreter.settings.ram_is_fixed && can_fit_ram(world) {
        call.interpreter.session.input(Input::FitRam(wanted));
    } else if present < needed {
        return Err(too_little_ram(origin, needed, present));
    }
    Ok(())
}

fn ram(call: &mut Call) -> Result {
    let ram: Ram = call.args.word("the size")?.parse().map_err(Failure::bad_input)?;
    call.args.end()?;
    let world = call.interpreter.session.world();
    if ram <= world.machine().memory().ram() || !can_fit_ram(world) {
        return Err(Failure::failed(format!(
            "RAM can only grow, and only at the prompt; `reset {ram}` starts afresh"
        )));
    }
    call.interpreter.session.input(Input::FitRam(ram));
    Ok(Reply::Done {})
}

fn can_fit_ram(world: &World) -> bool {
    !world.is_typing() && matches!(world.forth().prompt(), Some(Prompt::Idle | Prompt::UnknownWord))
}

fn too_little_ram(origin: &Origin, needed: Ram, present: Ram) -> Failure {
    Failure::failed(format!(
        "{origin} needs {needed} of RAM, and the Ace has {present}; use --ram {needed}"
    ))
}

pub(super) fn load_snapshot(call: &mut Call, origin: Origin, mut snapshot: Snapshot) -> Result {
    let memory = call.interpreter.session.world().machine().memory();
    if !snapshot.resumes_on(memory) {
        let (pc, rom) = (Addr(snapshot.registers.pc), call.interpreter.session.rom());
        let (maker, remedy) = match snapshot.was_made_on_stock_rom() {
            true => ("the stock ROM", "it needs --rom with that ROM"),
            false => {
                ("another ROM", "it needs --rom with the ROM that made it, which may be `builtin`")
            }
        };
        return Err(Failure::bad_input(format!(
            "{origin} stopped inside {maker} (PC {pc}), where the {rom} ROM cannot resume; {remedy}"
        )));
    }
    if call.interpreter.settings.ram_is_fixed {
        if snapshot.ram > memory.ram() {
            return Err(too_little_ram(&origin, snapshot.ram, memory.ram()));
        }
        snapshot.ram = memory.ram();
    }
    let (ram, session) = (snapshot.ram, &mut call.interpreter.session);
    session.input(Input::Restore(origin.clone(), Arc::new(snapshot)));
    call.interpreter.typing_is_held = false;
    let forth = session.world().forth();
    let mut summary = format!("snapshot, HERE {}, {ram} RAM", forth.here().0);
    match forth.prompt() {
        Some(_) => {
            summary += &super::tape::hints(&forth.dictionary(), Addr(0), &stem(origin.path()))
        }
        None => summary += ", left running",
    }
    Ok(Loaded::new(&origin, summary, session).into())
}

pub(super) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn save_snapshot(call: &Call, path: &Path) -> Result {
    let is_snapshot = |old: &[u8]| matches!(Content::identify(path, old), Ok(Content::Snapshot(_)));
    Interpreter::check_replaceable(path, "a snapshot", is_snapshot)?;
    let session = &call.interpreter.session;
    let mut replay = session.replay(session.now());
    // Waiting for a key, nothing is lost by letting the interrupt end, and then any ROM can resume.
    if replay.world.forth().prompt().is_some() {
        let (limit, mut lookout) = (session.now() + FRAME, Lookout::default());
        while replay.world.machine().service().is_some()
            && replay.next(limit, &mut lookout).is_some()
        {}
    }
    let machine = replay.world.machine();
    let snapshot = Snapshot::of(machine.memory(), &machine.registers);
    let mut reply = write(path, "a snapshot", Ok(snapshot.to_bytes()))?;
    if !snapshot.resumes_on_any_rom() {
        reply += "; only this very ROM can resume it, so `step` first for one that goes anywhere";
    }
    Ok(Reply::message(reply))
}

/// The arguments are the address.
pub(super) fn load_bytes(call: &mut Call, origin: Origin, bytes: &[u8]) -> Result {
    let value = call.interpreter.eval(&call.args.expr()?)?;
    let (size, top) = (plural(bytes.len() as u64, "byte"), Ram::K51.end());
    let start = usize::try_from(value)
        .ok()
        .filter(|&it| (ROM_SIZE..top).contains(&it) && bytes.len() <= top - it);
    let start = start.ok_or_else(|| {
        Failure::bad_input(format!(
            "{origin} has {size}, which do not fit at {value}; RAM is {ROM_SIZE} to {}",
            top - 1
        ))
    })?;
    let reaching = |room| Ram::reaching(start + bytes.len() + room).unwrap_or(Ram::K51);
    fit_ram(call, &origin, reaching(0), reaching(STACK_ROOM))?;
    let session = &mut call.interpreter.session;
    session.input(Input::Poke { at: Addr(start as u16), bytes: bytes.to_vec() });
    let summary = format!("{size} at {start}, {} RAM", session.world().machine().memory().ram());
    Ok(Loaded::new(&origin, summary, session).into())
}

fn write(
    path: &Path,
    what: &str,
    bytes: std::result::Result<Vec<u8>, MediaError>,
) -> Result<String> {
    let name = Origin::Disk(path.into());
    Interpreter::write(path, &bytes.map_err(|error| file_failure(&name, error))?)?;
    Ok(format!("wrote {what} to {name}"))
}

fn screenshot(call: &mut Call) -> Result {
    let path = call.interpreter.path_of(call.args.path()?);
    call.args.end()?;
    Interpreter::check_replaceable(&path, "a .png file", |_| has_extension(&path, "png"))?;
    let picture = media::screenshot(call.interpreter.session.world().machine().memory());
    write(&path, "the picture", picture).map(Reply::message)
}

fn sound(call: &mut Call) -> Result {
    let path = call.interpreter.path_of(call.args.path_before("last")?);
    let frames = if call.args.flag("last") { Some(call.args.count()?.unwrap_or(0)) } else { None };
    call.args.end()?;
    Interpreter::check_replaceable(&path, "a .wav file", |_| has_extension(&path, "wav"))?;
    let is_tape = |bytes: Vec<u8>| Tape::parse(TapeFormat::Wav, &bytes).is_ok();
    if path.is_file() && media::file::read(&path).is_ok_and(is_tape) {
        return Err(file_failure(&Origin::Disk(path), MediaError::Recording));
    }
    let session = &call.interpreter.session;
    let start = session.replay(frames.map_or(TStates(0), |it| session.now() - FRAME * it)).world;
    let spells =
        Listener::default().hear(session, start, call.host).ok_or_else(Failure::cancelled)?;
    let heard = spells.into_iter().skip_while(|&(level, _)| frames.is_none() && level == 0.0);
    let t_states: u64 = heard.clone().map(|(_, t_states)| t_states).sum();
    if t_states == 0 {
        return Err(Failure::failed("the speaker has made no sound; run the program first"));
    }
    let what = format!("{:.2} s of sound", t_states as f64 / CLOCK_HZ as f64);
    write(&path, &what, wav::write(heard)).map(Reply::message)
}
