//! Loading and saving.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::reply::{joined, plural};
use super::rerun::{Setup, load_step};
use super::warnings::Known;
use super::{Call, Command, Completes, Failure, Interpreter, Moved, Reply, Result, Topic, export};
use super::{media, recording, tape};
use crate::debugger::{
    OpenError, Origin, Outcome, SESSION_SIGNATURE, Session, SourceFile, Stop, Typing,
};
use crate::media::source::{Source, lines_of};
use crate::media::tape::TapeFormat;
use crate::media::{Content, has_extension};

pub const TOPIC: Topic = Topic {
    title: "Files",
    commands: &[
        Command {
            name: "load",
            aliases: &[],
            usage: "FILE [at ADDR]",
            help: "Type FORTH source a line at a time, load a tape or a snapshot, open a saved session, or run a `.scope` script (`-` is standard input). A last line that runs on is left running. With `at`, put the file's raw bytes in memory",
            completes: Completes::Paths,
            run: load,
        },
        Command {
            name: "save",
            aliases: &[],
            usage: "PATH [as NAME]",
            help: "Write the session, with its history. As `.scope`, write a script that replays it; as `.ace`, a snapshot; as `.tap`, `.tzx` or `.wav`, the dictionary, named NAME or after the file",
            completes: Completes::Paths,
            run: save,
        },
    ],
};

#[derive(Clone, Debug, Serialize)]
pub struct Loaded {
    pub file: String,
    pub here: u16,
    /// What became of it, such as how many bytes it took.
    pub summary: String,
    pub warnings: Vec<String>,
    /// Where a breakpoint stopped it.
    #[serde(flatten)]
    pub stopped: Option<Moved>,
}

impl Loaded {
    pub(super) fn new(origin: &Origin, summary: String, session: &Session) -> Loaded {
        let here = session.world().forth().here().0;
        Loaded { file: origin.to_string(), here, summary, warnings: Vec::new(), stopped: None }
    }
}

impl fmt::Display for Loaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {}",
            Path::new(&self.file).file_name().unwrap_or_default().display(),
            self.summary
        )?;
        self.warnings.iter().try_for_each(|warning| write!(f, "\nwarning: {warning}"))?;
        self.stopped.iter().try_for_each(|stop| write!(f, "\n{stop}"))
    }
}

fn load(call: &mut Call) -> Result {
    let path = call.args.path_before("at")?;
    if path == "-" {
        return call.interpreter.run_script(None, std::io::stdin().lock(), call.host);
    }
    let origin = call.interpreter.origin_of(path);
    let bytes = Interpreter::read(&origin)?;
    if is_session(&bytes) {
        return open_session(call, &origin, &bytes);
    }
    let step = load_step(&origin, call.args);
    let known = call.interpreter.unfinished_load.clone();
    let known = known.unwrap_or_else(|| Known::of(&call.interpreter.session));
    let mut result = load_content(call, origin, &bytes);
    if let Ok(Reply::Loaded(loaded)) = &mut result {
        loaded.warnings = call.interpreter.warnings_since(known);
    }
    call.interpreter.remember_load(step, &result);
    result
}

fn load_content(call: &mut Call, origin: Origin, bytes: &[u8]) -> Result {
    if call.args.flag("at") {
        return media::load_bytes(call, origin, bytes);
    }
    call.args.end()?;
    match Content::identify(origin.path(), bytes)
        .map_err(|error| media::file_failure(&origin, error))?
    {
        Content::Text(script) if has_extension(origin.path(), "scope") => {
            let script = joined(lines_of(&script), "\n");
            call.interpreter.run_script(Some(origin), script.as_bytes(), call.host)
        }
        Content::Text(text) => load_source(call, origin, text),
        Content::Tape(tape) => tape::load(call, origin, tape),
        Content::Snapshot(snapshot) => media::load_snapshot(call, origin, snapshot),
    }
}

fn load_source(call: &mut Call, origin: Origin, text: String) -> Result {
    let source = Source::parse(
        &text,
        call.interpreter.settings.keep_comments,
        &call.interpreter.session.dictionary(),
    )
    .map_err(|error| Failure {
        place: Some((origin.clone(), error.line, error.column)),
        ..Failure::bad_input(format!("{origin}:{error}"))
    })?;
    let (comments, forth) =
        (source.comments_left_out as u64, call.interpreter.session.world().forth());
    // The typist abandons a definition that an unknown word has left open.
    let abandoned = forth.newest_word().filter(|_| forth.is_stuck_in_definition());
    let before = abandoned.map_or(forth.here(), |it| it.start);
    let file = Arc::new(SourceFile { origin, text, source });

    if call.interpreter.rerun.is_some() {
        for (id, place) in call.interpreter.session.follow_edits(&file) {
            call.host.notify(&format!("breakpoint {id} follows its line to {place}"));
        }
    }
    let outcome = call.type_text(Typing::Source(file.clone()))?;

    let session = &call.interpreter.session;
    let forth = session.world().forth();
    let mut summary = match &outcome {
        None => "waiting behind the stopped load".to_owned(),
        Some(it) if it.stop != Stop::Arrived => match session.world().is_typing() {
            true => "stopped; `continue` types the rest".to_owned(),
            false => "stopped; the rest will not be typed".to_owned(),
        },
        Some(_) => {
            let bytes = i32::from(forth.here().0) - i32::from(before.0);
            let free = forth.free();
            let running = if forth.prompt().is_none() { ", left running" } else { "" };
            format!("{bytes} bytes, HERE {}, {free} left{running}", forth.here().0)
        }
    };
    if comments > 0 {
        summary += &format!("; {} left out", plural(comments, "comment"));
    }
    let mut loaded = Loaded::new(&file.origin, summary, session);
    loaded.stopped =
        outcome.filter(|it| it.stop != Stop::Arrived).map(|it| Moved::new(session, &it));
    Ok(loaded.into())
}

fn is_session(bytes: &[u8]) -> bool {
    bytes.starts_with(SESSION_SIGNATURE.as_bytes())
}

/// Breakpoints and watches that were set beforehand, as on the command line, are kept.
fn open_session(call: &mut Call, origin: &Origin, bytes: &[u8]) -> Result {
    call.args.end()?;
    let opened = Session::from_bytes(bytes, call.interpreter.session.rom(), call.host);
    let (mut session, recipe) = opened.map_err(|error| match error {
        OpenError::Cancelled => {
            Failure { message: format!("{origin} {error}"), ..Failure::cancelled() }
        }
        _ => Failure::bad_input(format!("{origin} {error}")),
    })?;
    session.take_over_from(&call.interpreter.session);
    let summary = format!(
        "session reopened at frame {}, on the {} ROM",
        session.world().forth().frames(),
        session.rom()
    );
    let mut loaded = Loaded::new(origin, summary, &session);
    let here =
        Outcome { stop: Stop::Arrived, from: session.now(), passed: Vec::new(), fault: None };
    loaded.stopped = Some(Moved::new(&session, &here));
    call.interpreter.archive.skip_history_of(&session);
    call.interpreter.unfinished_load = session.world().loading().map(|_| Known::of(&session));
    (call.interpreter.session, call.interpreter.setup) = (session, Setup::following(recipe));
    Ok(loaded.into())
}

fn save(call: &mut Call) -> Result {
    let path = call.interpreter.path_of(call.args.path_before("as")?);
    if TapeFormat::of_path(&path).is_some() {
        return recording::save_dictionary(call, &path);
    }
    call.args.end()?;
    if has_extension(&path, "ace") {
        return media::save_snapshot(call, &path);
    }
    let name = Origin::Disk(path.clone());
    let (what, bytes) = if has_extension(&path, "scope") {
        Interpreter::check_replaceable(&path, "an unedited recording", export::is_unedited)?;
        ("a recorded script", export::script(call.interpreter, &path).into_bytes())
    } else {
        Interpreter::check_replaceable(&path, "a session", is_session)?;
        ("a session", call.interpreter.session_bytes().map_err(Failure::failed)?)
    };
    Interpreter::write(&path, &bytes)?;
    Ok(Reply::message(format!("wrote {what} to {name}")))
}
