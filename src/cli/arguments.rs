//! The command line.

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::machine::Ram;

/// A Jupiter Ace emulator and FORTH-aware debugger for the terminal.
#[derive(Parser)]
#[command(name = "acescope", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Try:  acescope --example turn-deadline")]
pub struct Cli {
    #[command(subcommand)]
    pub action: Option<Action>,
    #[command(flatten)]
    pub work: Work,
}

impl Cli {
    /// After an option, clap takes a subcommand for a FILE. Unless there is such a file, it is meant.
    pub fn from_process() -> Cli {
        let mut arguments: Vec<_> = std::env::args_os().collect();
        let glance = Cli::command().ignore_errors(true).try_get_matches_from(&arguments).ok();
        let first_file = glance.as_ref().and_then(|it| it.get_one::<String>("files"));
        let is_subcommand = |name: &&String| {
            Cli::command().find_subcommand(name).is_some() && !Path::new(name).is_file()
        };
        let name = first_file.filter(is_subcommand);
        if let Some(index) =
            name.and_then(|name| arguments.iter().skip(1).position(|it| it == &**name))
        {
            arguments[1..=index + 1].rotate_right(1);
        }
        Cli::parse_from(arguments)
    }
}

#[derive(Subcommand)]
pub enum Action {
    /// Run without the TUI; given no commands, wait for the prompt and print the screen
    Run {
        #[command(flatten)]
        work: Work,
        /// Print one JSON object for each command
        #[arg(long)]
        json: bool,
        /// Go on after a failure
        #[arg(long)]
        keep_going: bool,
    },
    /// Run check scripts, each on a fresh machine
    Test {
        /// A .scope script, or a folder to search for them
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        machine: MachineOptions,
    },
    /// List the embedded examples, or write them out to edit
    Examples {
        #[command(subcommand)]
        action: Option<ExamplesAction>,
    },
    /// Work with the built-in ROM
    Rom {
        #[command(subcommand)]
        action: RomAction,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Subcommand)]
pub enum ExamplesAction {
    /// Write every example into a folder, keeping any file that is already there
    Export { folder: PathBuf },
}

#[derive(Subcommand)]
pub enum RomAction {
    /// Write its 8,192-byte image
    Export { path: PathBuf },
}

#[derive(Args)]
pub struct MachineOptions {
    /// An 8,192-byte ROM image, MAME's jupace.zip, or `builtin` (the default)
    #[arg(long, value_name = "PATH", env = "ACESCOPE_ROM")]
    pub rom: Option<std::ffi::OsString>,
    /// Default 3k; a tape or snapshot picks the size it needs
    #[arg(long, value_name = "3k|19k|35k|51k")]
    pub ram: Option<Ram>,
    /// Never make the processor wait for the video circuit
    #[arg(long)]
    pub no_wait_states: bool,
    /// Store ( ) comments inside definitions, as typing them would
    #[arg(long)]
    pub keep_comments: bool,
}

#[derive(Args)]
pub struct Work {
    /// FORTH source, a tape, a snapshot, a saved session, a .scope script, or - for a script on
    /// standard input
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub files: Vec<String>,
    /// Load an embedded example first; `acescope examples` lists them
    #[arg(long, value_name = "NAME")]
    pub example: Option<String>,
    /// Set a breakpoint before anything loads
    #[arg(long = "break", value_name = "WORD", allow_hyphen_values = true)]
    pub breaks: Vec<String>,
    /// Watch a variable
    #[arg(long = "watch", value_name = "NAME", allow_hyphen_values = true)]
    pub watches: Vec<String>,
    /// Run a command after the files
    #[arg(short = 'c', long = "command", value_name = "COMMAND")]
    pub commands: Vec<String>,
    #[command(flatten)]
    pub machine: MachineOptions,
    /// A built-in theme's name, or the path of a theme file
    #[arg(long, value_name = "NAME|PATH")]
    pub theme: Option<String>,
    /// Continue the session that was saved when acescope was last cut off
    #[arg(long)]
    pub resume: bool,
}
