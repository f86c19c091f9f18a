//! Writing tapes: what SAVE and BSAVE record, the dictionary, and copies in another format.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::media::file_failure;
use super::reply::plural;
use super::{Call, Failure, Interpreter, Reply, Result};
use crate::debugger::{Origin, Session};
use crate::machine::charset;
use crate::media::tape::{self, Block, Take, Tape, TapeFormat};
use crate::media::{Content, file};

/// For blocks that a program writes with no header. Only a `.tzx` keeps their flags.
const HEADERLESS: &str = "headerless.tzx";

#[derive(Clone, Debug, Default)]
pub(super) enum Destination {
    #[default]
    ByName,
    File(PathBuf),
    Nowhere,
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Destination::ByName => f.write_str("NAME.tap in the current folder"),
            Destination::File(path) => Origin::Disk(path.clone()).fmt(f),
            Destination::Nowhere => f.write_str("no file"),
        }
    }
}

/// Keeps what the Ace has saved. It does not rewind, so a replayed SAVE is known for what it is.
#[derive(Debug, Default)]
pub(super) struct Archive {
    pub destination: Destination,
    seen: Vec<Take>,
    /// These wait for a destination that can be written.
    unwritten: Vec<Take>,
}

impl Archive {
    /// What a reopened session saved was written when it first ran.
    pub fn skip_history_of(&mut self, session: &Session) {
        let world = session.replay(session.end()).world;
        self.seen.extend(world.recorder().takes(world.machine().now()));
    }

    fn path_for(&self, take: &Take) -> Option<PathBuf> {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || it == '_';
        match (&self.destination, take.header()) {
            (Destination::Nowhere, _) => None,
            (Destination::File(path), _) => Some(path.clone()),
            (Destination::ByName, None) => Some(HEADERLESS.into()),
            (Destination::ByName, Some(header)) => {
                let stem = header.title().replace(|it| !is_plain(it) && it != '-', "_");
                Some(
                    format!("{}{stem}.tap", if stem.starts_with(is_plain) { "" } else { "_" })
                        .into(),
                )
            }
        }
    }

    /// Says what it wrote.
    fn write_out(&mut self) -> Result<Option<String>> {
        let mut news = Vec::new();
        while let Some(take) = self.unwritten.first() {
            if let Some(path) = self.path_for(take) {
                let what = take.header().map_or("a block".to_owned(), |it| it.to_string());
                append(&path, &take.blocks).map_err(|failure| {
                    Failure::failed(format!(
                        "{what} is not yet saved, until `tape record FILE`: {failure}"
                    ))
                })?;
                news.push(format!("appended {what} to {}", Origin::Disk(path)));
            }
            self.unwritten.remove(0);
        }
        Ok(Some(news.join("\n")).filter(|it| !it.is_empty()))
    }
}

impl Interpreter {
    /// Appends what SAVE and BSAVE have finished since the last call, and says so. Every command does
    /// this; a front end that runs the machine itself must too.
    pub fn keep_saved_files(&mut self) -> Result<Option<String>> {
        let (world, archive) = (self.session.world(), &mut self.archive);
        let mut takes = world.recorder().takes(world.machine().now());
        takes.retain(|take| !archive.seen.contains(take));
        if takes.is_empty() {
            return Ok(None);
        }
        archive.seen.extend(takes.iter().cloned());
        archive.unwritten.extend(takes);
        archive.write_out()
    }
}

fn existing_bytes(path: &Path) -> Result<Vec<u8>> {
    let is_text = |bytes: &[u8]| matches!(Content::identify(path, bytes), Ok(Content::Text(_)));
    match file::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Ok(bytes) if !bytes.is_empty() && is_text(&bytes) => {
            Err(Failure::in_the_way(path, "text, not a tape"))
        }
        read => read.map_err(|error| {
            Failure::failed(format!("{} cannot be read: {error}", Origin::Disk(path.into())))
        }),
    }
}

fn format_of(path: &Path) -> Result<TapeFormat> {
    TapeFormat::of_path(path).ok_or_else(|| {
        Failure::bad_input(format!(
            "{} is no name for a tape; end it in .tap, .tzx or .wav",
            Origin::Disk(path.into())
        ))
    })
}

fn append(path: &Path, blocks: &[Block]) -> Result<()> {
    let _turn = file::take_turn(path);
    let bytes = Tape::of_blocks(blocks).appended_to(format_of(path)?, &existing_bytes(path)?);
    Interpreter::write(
        path,
        &bytes.map_err(|error| file_failure(&Origin::Disk(path.into()), error))?,
    )
}

pub(super) fn choose_destination(call: &mut Call) -> Result {
    let destination = match call.args.path()? {
        "auto" => Destination::ByName,
        "off" => Destination::Nowhere,
        path => {
            let path = call.interpreter.path_of(path);
            format_of(&path)?;
            Destination::File(path)
        }
    };
    call.args.end()?;
    let archive = &mut call.interpreter.archive;
    archive.destination = destination;
    let news = archive.write_out()?.map_or(String::new(), |it| it + "\n");
    Ok(Reply::message(format!("{news}SAVE goes to {}", archive.destination)))
}

/// Writes `tape` to the path in the arguments.
pub(super) fn convert(call: &mut Call, tape: &Tape) -> Result {
    let path = call.interpreter.path_of(call.args.path()?);
    call.args.end()?;
    write(&path, tape, &plural(tape.files().len() as u64, "file"))
}

/// Writes what SAVE would, without running the Ace.
pub(super) fn save_dictionary(call: &mut Call, path: &Path) -> Result {
    let name = call.args.flag("as").then(|| call.args.word("the name")).transpose()?;
    call.args.end()?;
    let forth = call.interpreter.session.world().forth();
    let stem = super::media::stem(path);
    let codes = match name {
        Some(name) => charset::from_text(name)
            .ok()
            .filter(|it| it.len() <= tape::NAME_LENGTH)
            .ok_or_else(|| {
                Failure::bad_input(format!(
                    "{name} is no name for a file on tape; use up to ten ASCII characters"
                ))
            })?,
        None => stem
            .chars()
            .map(|it| charset::from_char(it).filter(|_| it != ' ').unwrap_or(b'_'))
            .collect(),
    };
    if forth.is_defining() {
        return Err(Failure::failed("a definition is unfinished; end it with ; first"));
    }
    let blocks = tape::dictionary_file(forth.memory(), &codes).ok_or_else(|| {
        Failure::failed(
            "the dictionary is empty; `load` a program first, or copy a tape with `tape write`",
        )
    })?;
    let line = blocks[0].header().and_then(|it| it.load_line()).unwrap_or_default();
    let what = format!("{} for {line}", plural(blocks[1].payload.len() as u64, "byte"));
    write(path, &Tape::of_blocks(&blocks), &what)
}

/// A tape is replaced only by a later build of the same files. Otherwise it grows.
fn write(path: &Path, tape: &Tape, what: &str) -> Result {
    let _turn = file::take_turn(path);
    let (name, format, mut existing) =
        (Origin::Disk(path.into()), format_of(path)?, existing_bytes(path)?);
    let names = |blocks: &[Block]| -> Vec<_> {
        blocks.iter().map(|it| it.header().map(|it| (it.kind, it.name))).collect()
    };
    let mut done =
        format!("{} {what} to {name}", if existing.is_empty() { "wrote" } else { "appended" });
    if !existing.is_empty()
        && let Ok(earlier) = Tape::parse(format, &existing)
        && let (old, new) = (earlier.blocks(), tape.blocks())
        && names(&old) == names(&new)
        && earlier.is_all_of(format, &existing)
    {
        // Appending would be no use either, as LOAD takes the first file of a name.
        if !tape::is_rebuilt_as(&old, &new) {
            return Err(Failure::in_the_way(path, "another program of the same name"));
        }
        (existing, done) = (Vec::new(), format!("wrote {what} over its last build in {name}"));
    }
    let bytes = tape.appended_to(format, &existing).map_err(|error| file_failure(&name, error))?;
    Interpreter::write(path, &bytes).map(|()| Reply::message(done))
}
