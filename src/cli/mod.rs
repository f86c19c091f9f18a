//! From the command line to one of the front ends.

mod arguments;
mod checks;
mod config;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::CommandFactory;

use crate::command::{Failure, Interpreter, Settings, Unattended, examples, printable};
use crate::debugger::{Config, Session};
use crate::headless;
use crate::media::has_extension;
use crate::rom::{Rom, builtin};
use crate::tui::{self, Launch, Rescue};
use arguments::{Action, Cli, ExamplesAction, MachineOptions, RomAction, Work};
use config::ConfigFile;

/// The whole `acescope` program, run on the process's own arguments.
pub fn main() -> ExitCode {
    dispatch(Cli::from_process()).unwrap_or_else(|failure| {
        headless::complain(&failure.to_string());
        failure.exit_status().into()
    })
}

fn dispatch(cli: Cli) -> Result<ExitCode, Failure> {
    match cli.action {
        None => return open_tui(&cli.work),
        Some(Action::Run { work, json, keep_going }) => {
            return run_headless(&work, json, keep_going);
        }
        Some(Action::Test { paths, machine }) => {
            return checks::run(&paths, &Setup::new(&machine)?).map(ExitCode::from);
        }
        Some(Action::Examples { action: None }) => list_examples()?,
        Some(Action::Examples { action: Some(ExamplesAction::Export { folder }) }) => {
            print(&format!("{}\n", examples::export(&folder)?))?
        }
        Some(Action::Rom { action: RomAction::Export { path } }) => export_rom(&path)?,
        Some(Action::Completions { shell }) => print_made(|out| {
            clap_complete::generate(shell, &mut Cli::command(), "acescope", out);
            Ok(())
        })?,
        Some(Action::Man) => print_made(|out| clap_mangen::Man::new(Cli::command()).render(out))?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The machine that the options and the config file ask for.
struct Setup {
    rom: Rom,
    config: Config,
    settings: Settings,
    file: ConfigFile,
}

impl Setup {
    fn new(options: &MachineOptions) -> Result<Setup, Failure> {
        let file = ConfigFile::find()?;
        let rom = options
            .rom
            .as_deref()
            .filter(|it| !it.is_empty())
            .map(Path::new)
            .or(file.rom.as_deref());
        Ok(Setup {
            rom: rom.map_or_else(|| Ok(Rom::built_in()), Rom::read).map_err(Failure::bad_input)?,
            config: Config {
                ram: options.ram.or(file.ram).unwrap_or_default(),
                wait_states: !options.no_wait_states,
            },
            settings: Settings {
                keep_comments: options.keep_comments,
                ram_is_fixed: options.ram.is_some(),
                live: false,
            },
            file,
        })
    }

    fn interpreter(&self, live: bool) -> Interpreter {
        Interpreter::new(
            Session::new(self.rom.clone(), self.config),
            Settings { live, ..self.settings },
        )
    }
}

/// Sets the breakpoints and watches, and gives the command lines that are still to run.
fn prepare(
    work: &Work,
    interpreter: &mut Interpreter,
    rescue: &mut Rescue,
) -> Result<Vec<String>, Failure> {
    let breaks = work.breaks.iter().map(|it| format!("break {it}"));
    for line in breaks.chain(work.watches.iter().map(|it| format!("watch {it}"))) {
        interpreter.execute(&line, &mut Unattended)?;
    }
    let mut files = Vec::new();
    if work.resume {
        files.push(rescue.resume().map_err(Failure::bad_input)?.display().to_string());
    }
    if let Some(name) = &work.example {
        files.push(examples::named(name)?.script.to_string());
    }
    let loads = files.iter().chain(&work.files).map(|file| format!("load \"{file}\""));
    Ok(loads.chain(work.commands.iter().cloned()).collect())
}

fn run_headless(work: &Work, json: bool, keep_going: bool) -> Result<ExitCode, Failure> {
    work.theme.as_deref().map_or(Ok(()), tui::check_theme).map_err(Failure::bad_input)?;
    let mut interpreter = Setup::new(&work.machine)?.interpreter(false);
    let lines = prepare(work, &mut interpreter, &mut Rescue::in_state_directory())?;
    let has_script =
        work.files.iter().any(|file| file == "-" || has_extension(Path::new(file), "scope"));
    let options = headless::Options {
        json,
        keep_going,
        show_result: work.commands.is_empty() && !has_script,
    };
    Ok(headless::run(&mut interpreter, &lines, options).into())
}

fn open_tui(work: &Work) -> Result<ExitCode, Failure> {
    let setup = Setup::new(&work.machine)?;
    let mut interpreter = setup.interpreter(true);
    let mut rescue = Rescue::in_state_directory();
    let startup = prepare(work, &mut interpreter, &mut rescue)?;
    let theme = work.theme.clone().or(setup.file.theme);
    let launch = Launch { startup, theme, bindings: setup.file.keys, rescue };
    tui::run(interpreter, launch).map_err(Failure::bad_input)
}

/// Any other ROM may be the user's only copy.
fn export_rom(path: &Path) -> Result<(), Failure> {
    Interpreter::check_replaceable(path, "this ROM", |old| old == builtin::IMAGE)?;
    Interpreter::write(path, builtin::IMAGE)
}

fn list_examples() -> Result<(), Failure> {
    let all = examples::all();
    let width = all.iter().map(|it| it.name.len()).max().unwrap_or(0);
    all.iter().try_for_each(|it| print(&format!("{:width$}  {}\n", it.name, it.about)))?;
    print(
        "\nOpen one with `acescope --example NAME`. Copy them to edit with `acescope examples export FOLDER`.\n",
    )
}

fn print(text: &str) -> Result<(), Failure> {
    print_made(|out| out.write_all(printable(text).as_bytes()))
}

/// A reader that has gone away is no failure.
fn print_made(make: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<(), Failure> {
    let mut bytes = Vec::new();
    match make(&mut bytes).and_then(|()| io::stdout().write_all(&bytes)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::failed(format!("the output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}
