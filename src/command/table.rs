//! The command table, which drives parsing, completion, help and the reference page.

use std::fmt::Write;
use std::path::Path;

use super::args::split_word;
use super::reply::joined;
use super::{Args, Failure, Host, Interpreter, Reply, Result};
use crate::debugger::{Session, machine_value_names};
use crate::machine::Keys;
use crate::media::file;

/// What a handler works with.
pub struct Call<'a> {
    pub interpreter: &'a mut Interpreter,
    pub args: Args<'a>,
    pub host: &'a mut dyn Host,
}

/// What a command's arguments can be completed with, besides the keywords in its usage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completes {
    Nothing,
    /// FORTH words and machine values.
    Names,
    /// Those, and the source files that are loaded.
    Places,
    Keys,
    Paths,
    Examples,
    Commands,
}

pub struct Command {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The arguments. Lower-case words in it are keywords.
    pub usage: &'static str,
    pub help: &'static str,
    pub completes: Completes,
    pub run: fn(&mut Call) -> Result,
}

pub struct Topic {
    pub title: &'static str,
    pub commands: &'static [Command],
}

pub fn topics() -> &'static [Topic] {
    use super::*;
    &[
        files::TOPIC,
        rerun::TOPIC,
        media::TOPIC,
        keys::TOPIC,
        motion::TOPIC,
        breaks::TOPIC,
        inspect::TOPIC,
        workbench::TOPIC,
        measure::TOPIC,
        stacks::TOPIC,
        history::TOPIC,
        race::TOPIC,
        check::TOPIC,
        view::TOPIC,
        HELP,
    ]
}

const HELP: Topic = Topic {
    title: "Help",
    commands: &[Command {
        name: "help",
        aliases: &["?"],
        usage: "[COMMAND|markdown]",
        help: "List the commands, explain one, or print this reference",
        completes: Completes::Commands,
        run: help,
    }],
};

pub fn commands() -> impl Iterator<Item = &'static Command> {
    topics().iter().flat_map(|topic| topic.commands)
}

pub fn find(name: &str) -> Result<&'static Command> {
    let lower = name.to_lowercase();
    commands().find(|it| it.name == lower || it.aliases.contains(&lower.as_str())).ok_or_else(
        || {
            let near =
                commands().map(|it| (strsim::damerau_levenshtein(it.name, &lower), it.name)).min();
            let remedy = match near {
                Some((distance, near)) if distance * 3 <= near.len() => {
                    format!("did you mean `{near}`?")
                }
                _ => "`help` lists the commands, and `enter` types FORTH".to_owned(),
            };
            Failure::bad_input(format!("unknown command {name}; {remedy}"))
        },
    )
}

/// The full name of the command that `line` gives, or nothing.
pub fn name_of(line: &str) -> &'static str {
    find(split_word(line).0).map_or("", |command| command.name)
}

impl Command {
    pub fn synopsis(&self) -> String {
        format!("{} {}", self.name, self.usage).trim_end().to_owned()
    }

    fn keywords(&self) -> impl Iterator<Item = &'static str> {
        let words = self.usage.split(|it: char| !it.is_ascii_alphanumeric());
        words.filter(|word| word.len() > 1 && !word.contains(char::is_uppercase))
    }

    fn explanation(&self) -> String {
        let also = if self.aliases.is_empty() {
            String::new()
        } else {
            format!(" (also `{}`)", self.aliases.join("`, `"))
        };
        format!("{}{also}", self.help)
    }
}

fn help(call: &mut Call) -> Result {
    let Some(name) = call.args.next_word() else {
        let line = |topic: &Topic| {
            format!("{}: {}", topic.title, joined(topic.commands.iter().map(|it| it.name), " "))
        };
        return Ok(Reply::message(joined(topics().iter().map(line), "\n")));
    };
    if name == "markdown" {
        return Ok(Reply::message(reference()));
    }
    let command = find(name)?;
    Ok(Reply::message(format!("{}\n{}", command.synopsis(), command.explanation())))
}

/// Every command, as Markdown tables.
fn reference() -> String {
    let mut page = String::new();
    for topic in topics() {
        let _ = writeln!(page, "\n### {}\n\n| Command | Meaning |\n|---|---|", topic.title);
        for command in topic.commands {
            let [synopsis, meaning] =
                [command.synopsis(), command.explanation()].map(|it| it.replace('|', "\\|"));
            let _ = writeln!(page, "| `{synopsis}` | {meaning} |");
        }
    }
    page
}

/// What the last word of `line` could be completed to, in order. That word is empty after a space.
pub fn complete(line: &str, session: &Session) -> Vec<String> {
    let partial = line.rsplit(char::is_whitespace).next().unwrap_or_default();
    let command = find(split_word(line).0).ok().filter(|_| line.trim_start() != partial);
    let mut candidates: Vec<String> = match command.map_or(Completes::Commands, |it| it.completes) {
        Completes::Nothing => Vec::new(),
        Completes::Commands => commands().map(|it| it.name.to_owned()).collect(),
        Completes::Keys => Keys::NAMED.iter().map(|it| it.0.to_owned()).collect(),
        Completes::Examples => super::examples::all().into_iter().map(|it| it.name).collect(),
        Completes::Paths => paths_starting(partial),
        kind @ (Completes::Names | Completes::Places) => {
            let dictionary = session.dictionary();
            let words =
                if partial.is_empty() { dictionary.user_words() } else { dictionary.words() };
            let values = machine_value_names().filter(|_| !partial.is_empty());
            let files = session.sources().into_iter().filter(|_| kind == Completes::Places);
            let files = files.map(|file| file.origin.file_name());
            words.iter().map(|word| word.name.clone()).chain(values).chain(files).collect()
        }
    };
    candidates.extend(command.into_iter().flat_map(Command::keywords).map(str::to_owned));
    candidates.retain(|it| it.to_lowercase().starts_with(&partial.to_lowercase()));
    candidates.sort();
    candidates.dedup();
    candidates
}

fn paths_starting(partial: &str) -> Vec<String> {
    let folder = &partial[..partial.rfind('/').map_or(0, |slash| slash + 1)];
    let entries = std::fs::read_dir(Path::new(".").join(file::in_home(Path::new(folder))))
        .into_iter()
        .flatten()
        .flatten();
    let spell = |entry: std::fs::DirEntry| {
        format!(
            "{folder}{}{}",
            entry.file_name().to_string_lossy(),
            if entry.path().is_dir() { "/" } else { "" }
        )
    };
    entries
        .map(spell)
        .filter(|path| !path[folder.len()..].starts_with('.') || partial.len() > folder.len())
        .collect()
}
