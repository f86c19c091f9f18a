//! Ways for a test to drive acescope.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use acescope::{Answer, Debugger, Options};
use serde_json::Value;

/// A debugger on which every command is expected to work, unless said otherwise.
pub struct Ace(Debugger);

impl Ace {
    pub fn new() -> Ace {
        Ace::with(&Options::default())
    }

    pub fn with(options: &Options) -> Ace {
        Ace(Debugger::new(options))
    }

    /// Runs each line, and gives the last answer.
    #[track_caller]
    pub fn run(&mut self, script: &str) -> Answer {
        let mut last = None;
        for line in script.lines() {
            match self.0.execute(line) {
                Ok(answer) => last = Some(answer),
                Err(failure) => panic!("{}: {failure}", line.trim()),
            }
        }
        last.unwrap()
    }

    #[track_caller]
    pub fn fields(&mut self, script: &str) -> Value {
        self.run(script).fields
    }

    #[track_caller]
    pub fn value(&mut self, expr: &str) -> i64 {
        self.fields(&format!("print {expr}"))["value"].as_i64().unwrap()
    }

    /// The message of a command that must fail.
    #[track_caller]
    pub fn failure(&mut self, line: &str) -> String {
        self.0.execute(line).expect_err(line).to_string()
    }
}

/// An empty folder in which the program runs, cut off from the user's own settings.
pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Gives the file's whole path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path.display().to_string()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_acescope"));
        command.args(arguments).current_dir(self.0.path()).env_remove("ACESCOPE_ROM");
        command
            .env("ACESCOPE_CONFIG", self.path("config.toml"))
            .env("XDG_STATE_HOME", self.path("state"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Ran {
    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
