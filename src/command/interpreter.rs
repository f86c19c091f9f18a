//! Runs command lines and scripts on a session.

use std::io::{self, BufRead, Read};
use std::path::{Component, Path, PathBuf};

use super::args::split_word;
use super::rerun::{Rerun, Setup};
use super::warnings::Known;
use super::{Args, Call, Failure, Reply, Result, examples, find};
pub use crate::debugger::Unattended;
use crate::debugger::{Expr, Origin, Pace, Profile, Session};
use crate::media::file;
use crate::z80::Addr;

const DEEPEST_NESTING: usize = 16;
const LONGEST_LINE: usize = 64 << 10;
/// Scripts that load each other over and over would otherwise run for ever within the nesting limit.
const MOST_SCRIPTS: usize = 10_000;

/// The front end, as a running command sees it.
pub trait Host: Pace {
    /// A command within a script has answered.
    fn show(&mut self, _line: &str, _reply: &Reply) {}

    /// A command within a script has failed. To carry on, report it and answer true; otherwise the
    /// failure becomes that of the whole script.
    fn tolerate(&mut self, _line: &str, _failure: &Failure) -> bool {
        false
    }

    /// Something happened that is no part of the command's reply.
    fn notify(&mut self, _news: &str) {}

    /// Whether nobody is there any more to run a script for.
    fn has_left(&self) -> bool {
        false
    }
}

impl Host for Unattended {}

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub keep_comments: bool,
    /// The user chose the RAM size, so no file may change it.
    pub ram_is_fixed: bool,
    /// Outside scripts, `continue`, `wait` and `enter` leave the running to the front end.
    pub live: bool,
}

struct Script {
    /// Standard input has none.
    origin: Option<Origin>,
    /// That of the command which loaded it.
    depth: usize,
}

pub struct Interpreter {
    pub session: Session,
    pub settings: Settings,
    pub(super) archive: super::recording::Archive,
    /// Kept, so that asking again replays only what is new.
    pub profile: Profile,
    pub(super) setup: Setup,
    /// A breakpoint stopped a load, and only more typing has been asked for since. That joins the
    /// queue, so that the stop is not run past.
    pub(super) typing_is_held: bool,
    /// The one under way.
    pub(super) rerun: Option<Rerun>,
    pub(super) unfinished_load: Option<Known>,
    /// Those being run, innermost last.
    scripts: Vec<Script>,
    scripts_run: usize,
    /// Commands running within commands.
    depth: usize,
}

impl Interpreter {
    pub fn new(session: Session, settings: Settings) -> Interpreter {
        Interpreter {
            session,
            settings,
            archive: Default::default(),
            profile: Profile::default(),
            setup: Setup::default(),
            typing_is_held: false,
            rerun: None,
            unfinished_load: None,
            scripts: Vec::new(),
            scripts_run: 0,
            depth: 0,
        }
    }

    /// A blank line and a `#` comment do nothing.
    pub fn execute(&mut self, line: &str, host: &mut dyn Host) -> Result {
        let (name, rest) = split_word(line);
        if is_blank(line) {
            return Ok(Reply::Done {});
        } else if line.len() > LONGEST_LINE {
            return Err(Failure::bad_input(format!(
                "the command is over {LONGEST_LINE} bytes long; split it"
            )));
        } else if self.depth > DEEPEST_NESTING {
            return Err(Failure::bad_input(format!(
                "scripts and commands are nested over {DEEPEST_NESTING} deep; does a script load itself?"
            )));
        }
        let command = find(name)?;
        self.typing_is_held &= matches!(command.name, "load" | "start" | "watch");
        if self.depth == 0 {
            self.scripts_run = 0;
        }
        self.depth += 1;
        let result =
            (command.run)(&mut Call { args: Args::new(command, rest), interpreter: self, host });
        self.depth -= 1;
        self.warnings_of_resumed_load().iter().for_each(|warning| host.notify(warning));
        self.keep_saved_files()?.inspect(|news| host.notify(news));
        result
    }

    /// The session as a file, which `load` opens again.
    pub fn session_bytes(&self) -> io::Result<Vec<u8>> {
        self.session.to_bytes(&self.setup.recipe)
    }

    /// Whether the user or a script gave the running command, rather than another command.
    pub(super) fn is_direct(&self) -> bool {
        self.depth == 1 + self.scripts.last().map_or(0, |script| script.depth)
    }

    pub(super) fn is_live(&self) -> bool {
        self.settings.live && self.depth == 1
    }

    pub fn eval(&self, expr: &Expr) -> Result<i64> {
        Ok(expr.eval(self.session.world(), &self.session.dictionary())?)
    }

    pub fn address(&self, expr: &Expr) -> Result<Addr> {
        Ok(expr.address(self.session.world(), &self.session.dictionary())?)
    }

    /// Lines are run as they arrive, so that another program can hold a conversation.
    pub(super) fn run_script(
        &mut self,
        origin: Option<Origin>,
        mut text: impl BufRead,
        host: &mut dyn Host,
    ) -> Result {
        self.scripts_run += 1;
        if self.scripts_run > MOST_SCRIPTS {
            return Err(Failure::bad_input(format!(
                "one command has run over {MOST_SCRIPTS} scripts; do they load each other?"
            )));
        }
        let name = origin.as_ref().map_or("standard input".to_owned(), Origin::to_string);
        // A file is itself one step of the outer setup, and has a setup of its own.
        let outer = origin.is_some().then(|| std::mem::take(&mut self.setup));
        self.scripts.push(Script { origin, depth: self.depth });
        let mut run_lines = || {
            for number in 1.. {
                let mut bytes = Vec::new();
                let read = (&mut text).take(LONGEST_LINE as u64 + 2).read_until(b'\n', &mut bytes);
                if read.map_err(|error| {
                    Failure::bad_input(format!("{name} cannot be read: {error}"))
                })? == 0
                    || host.has_left()
                {
                    break;
                }
                let line = String::from_utf8_lossy(&bytes);
                let line = line.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']);
                self.run_script_line(line, (&name, number), host)?;
            }
            Ok(Reply::Script {})
        };
        let result = run_lines();
        self.scripts.pop();
        if let Some(outer) = outer {
            self.setup = outer;
        }
        result
    }

    fn run_script_line(
        &mut self,
        line: &str,
        (name, number): (&str, usize),
        host: &mut dyn Host,
    ) -> Result<()> {
        match self.execute(line, host) {
            Ok(_) if is_blank(line) => {}
            Ok(reply) => host.show(line, &reply),
            Err(mut failure) => {
                let place = format!("{name}:{number}: ");
                if !failure.message.contains(&place) {
                    failure.message.insert_str(0, &place);
                }
                let is_runaway = self.depth > DEEPEST_NESTING
                    || self.scripts_run > MOST_SCRIPTS
                    || line.len() > LONGEST_LINE;
                if is_runaway || !host.tolerate(line, &failure) {
                    return Err(failure);
                }
            }
        }
        Ok(())
    }

    fn running_script(&self) -> Option<&Origin> {
        self.scripts.last()?.origin.as_ref()
    }

    /// What `path` means here: in a script, it is relative to the script.
    pub fn origin_of(&self, path: &str) -> Origin {
        let beside = |script: &Path| script.parent().unwrap_or(script).join(path);
        match (path.strip_prefix(Origin::EXAMPLE_PREFIX), self.running_script()) {
            (Some(example), _) => Origin::Example(without_dots(Path::new(example))),
            (_, Some(Origin::Example(script))) if Path::new(path).is_relative() => {
                Origin::Example(without_dots(&beside(script)))
            }
            _ => Origin::Disk(self.path_of(path)),
        }
    }

    /// The same, for a file to write. An embedded script writes to the current folder.
    pub fn path_of(&self, path: &str) -> PathBuf {
        let path = file::in_home(Path::new(path));
        let path = match self.running_script() {
            Some(Origin::Disk(script)) => script.parent().unwrap_or(script).join(path),
            _ => path,
        };
        // The folder is resolved, so that one file has one name; the file itself may be a link.
        let path = std::path::absolute(&path).unwrap_or(path);
        let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        in_real_folder().unwrap_or(path)
    }

    pub fn read(origin: &Origin) -> Result<Vec<u8>> {
        match origin {
            Origin::Example(path) => examples::file(path).map(<[u8]>::to_vec),
            Origin::Disk(path) => file::read(path).map_err(|it| Failure::unreadable(origin, it)),
        }
    }

    /// Fails if `path` is a file with something in it that is not `what`.
    pub fn check_replaceable(
        path: &Path,
        what: &str,
        is_one: impl FnOnce(&[u8]) -> bool,
    ) -> Result<()> {
        let old = if path.is_file() { Self::read(&Origin::Disk(path.into()))? } else { Vec::new() };
        if old.is_empty() || is_one(&old) {
            return Ok(());
        }
        Err(Failure::in_the_way(path, &format!("not {what}")))
    }

    pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
        file::write_atomically(path, bytes).map_err(|error| Failure::unwritable(path, error))
    }
}

fn is_blank(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir => drop(plain.pop()),
            _ => {}
        }
    }
    plain
}
