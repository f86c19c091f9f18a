//! The dictionary: listing it, decompiling a word, and calling one.

use std::fmt;

use serde::Serialize;

use super::position::SourcePlace;
use super::reply::{cells_in_words, joined, plural, write_lines};
use super::{Call, Command, Completes, Failure, Reply, Result, Topic};
use crate::debugger::{ExprError, Input, Session};
use crate::forth::{Dictionary, Kind, Listing, Prompt, Word, sysvar};

const LISTING_WIDTH: usize = 64;
const CALLERS_SHOWN: usize = 6;

pub const TOPIC: Topic = Topic {
    title: "Words",
    commands: &[
        Command {
            name: "words",
            aliases: &[],
            usage: "[rom] [TEXT]",
            help: "List the program's words, or the ROM's, with kind, address, bytes, value and callers, then the bytes of each file and the room left. With TEXT, only names that contain it",
            completes: Completes::Names,
            run: words,
        },
        Command {
            name: "see",
            aliases: &[],
            usage: "WORD",
            help: "Decompile a word to source that compiles back to the same bytes. A compilation address picks one of several with the same name",
            completes: Completes::Names,
            run: see,
        },
        Command {
            name: "call",
            aliases: &[],
            usage: "WORD [ARG...]",
            help: "From the prompt, make the arguments the whole data stack, run the word, and show the stack that it leaves",
            completes: Completes::Names,
            run: call_word,
        },
    ],
};

#[derive(Clone, Debug, Serialize)]
pub struct WordList {
    /// Oldest first.
    pub words: Vec<WordLine>,
    /// Of the whole program, whatever `words` is narrowed to.
    pub files: Vec<FileTotal>,
    pub here: u16,
    /// From HERE to RAMTOP, which the dictionary shares with both stacks.
    pub free: u32,
    /// Where the walk broke, if it did.
    pub damage: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct WordLine {
    pub name: String,
    pub kind: Kind,
    pub immediate: bool,
    /// The compilation address.
    pub address: u16,
    /// Header included; 0 for a ROM word.
    pub bytes: u16,
    /// What a variable or a constant holds.
    pub value: Option<u16>,
    /// The words that call it or, for a DEFINER word, that it made.
    pub callers: Vec<String>,
    pub vocabulary: String,
    /// Its name now means a newer word.
    pub superseded: bool,
    pub source: Option<SourcePlace>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FileTotal {
    /// `None` for words typed by hand or loaded from a tape or a snapshot.
    pub file: Option<String>,
    pub words: usize,
    pub bytes: u32,
}

impl WordList {
    pub fn of(
        session: &Session,
        dictionary: &Dictionary,
        which: impl Fn(&Word) -> bool,
    ) -> WordList {
        let (forth, map, callers) =
            (session.world().forth(), session.source_map(), dictionary.callers());
        let line = |word: &Word| WordLine {
            name: word.name.clone(),
            kind: word.kind,
            immediate: word.immediate,
            address: word.ca.0.0,
            bytes: if word.is_in_rom() { 0 } else { word.bytes() },
            value: matches!(word.kind, Kind::Variable | Kind::Constant)
                .then(|| forth.memory().cell(word.pf())),
            callers: callers
                .get(&word.ca)
                .into_iter()
                .flatten()
                .map(|it| it.name.clone())
                .collect(),
            vocabulary: dictionary.name_of(word.vocabulary),
            superseded: dictionary.is_superseded(word),
            source: map.of_word(word).map(SourcePlace::from),
        };
        let mut files: Vec<(Option<_>, usize, u32)> = Vec::new();
        for word in dictionary.user_words() {
            let origin = map.of_word(word).map(|location| &location.file.origin);
            match files.iter_mut().rfind(|total| total.0 == origin) {
                Some(total) => *total = (origin, total.1 + 1, total.2 + u32::from(word.bytes())),
                None => files.push((origin, 1, word.bytes().into())),
            }
        }
        let files = files.into_iter().map(|(origin, words, bytes)| FileTotal {
            file: origin.map(ToString::to_string),
            words,
            bytes,
        });
        WordList {
            words: dictionary.words().iter().filter(|word| which(word)).map(line).collect(),
            files: files.collect(),
            here: forth.here().0,
            free: forth.free(),
            damage: dictionary.damage().map(ToString::to_string),
        }
    }
}

impl WordLine {
    /// Such as "old, immediate, used by A B".
    pub fn remarks(&self) -> String {
        let (shown, others) = self.callers.split_at(self.callers.len().min(CALLERS_SHOWN));
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        let remarks = [
            (self.superseded, "old".to_owned()),
            (self.immediate, "immediate".to_owned()),
            (self.vocabulary != "FORTH", format!("in {}", self.vocabulary)),
            (!shown.is_empty(), format!("used by {}{more}", shown.join(" "))),
        ];
        joined(remarks.into_iter().filter(|it| it.0).map(|it| it.1), ", ")
    }
}

impl fmt::Display for WordList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.words.iter().map(|word| word.name.chars().count()).fold(4, usize::max);
        if !self.words.is_empty() {
            writeln!(f, "{:width$}  kind       addr bytes value", "word")?;
        }
        for word in &self.words {
            let WordLine { name, kind, address, bytes, .. } = word;
            let value = joined(word.value, "");
            let line = format!(
                "{name:width$}  {kind:10} {address:04X} {bytes:5} {value:>5}  {}",
                word.remarks()
            );
            writeln!(f, "{}", line.trim_end())?;
        }
        for FileTotal { file, words, bytes } in &self.files {
            let file = file.as_deref().unwrap_or("not from a source file");
            writeln!(
                f,
                "{file}: {}, {}",
                plural((*bytes).into(), "byte"),
                plural(*words as u64, "word")
            )?;
        }
        write!(
            f,
            "HERE {}, {} left for the dictionary and both stacks",
            self.here,
            plural(self.free.into(), "byte")
        )?;
        self.damage.iter().try_for_each(|damage| write!(f, "\nwarning: {damage}"))
    }
}

fn words(call: &mut Call) -> Result {
    let (in_rom, text) =
        (call.args.flag("rom"), call.args.next_word().unwrap_or_default().to_uppercase());
    let is_listed =
        |word: &Word| (word.ca.0 < sysvar::DICTIONARY_START) == in_rom && word.name.contains(&text);
    call.look(|session| WordList::of(session, &session.dictionary(), is_listed).into())
}

#[derive(Clone, Debug, Serialize)]
pub struct Decompiled {
    pub word: String,
    pub address: u16,
    pub source: String,
    /// Thread cells that no name gives, which are written with `,`.
    pub raw_cells: usize,
    pub notes: Vec<String>,
}

impl fmt::Display for Decompiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let notes = self.notes.iter().map(|note| format!("\\ {note}"));
        write_lines(f, std::iter::once(self.source.clone()).chain(notes), "")
    }
}

/// The word with this name, which may be in single quotes, or else at this compilation address.
pub(super) fn find_word<'d>(
    call: &Call,
    dictionary: &'d Dictionary,
    text: &str,
) -> Result<&'d Word> {
    let unquoted = text.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
    let by_address = || dictionary.containing(call.interpreter.address(&text.parse().ok()?).ok()?);
    let found = dictionary.find(text).or_else(|| dictionary.find(unquoted?)).or_else(by_address);
    found.ok_or_else(|| match dictionary.damage() {
        Some(damage) => Failure::failed(format!("{text} cannot be found; {damage}")),
        None => ExprError::UnknownWord(text.to_owned()).into(),
    })
}

fn see(call: &mut Call) -> Result {
    let (name, dictionary) = (call.args.word("the word")?, call.interpreter.session.dictionary());
    call.args.end()?;
    let word = find_word(call, &dictionary, name)?;
    if word.ca.0 < sysvar::DICTIONARY_START {
        let Word { name, code, .. } = word;
        return Err(Failure::failed(format!(
            "{name} is the ROM's, so it has no source; `disassemble 0x{code}` shows its code"
        )));
    }
    let forth = call.interpreter.session.world().forth();
    let Listing { lines, raw_cells, mut notes, .. } =
        forth.decompile(&dictionary, word, LISTING_WIDTH);
    let others = dictionary.named(&word.name).filter(|it| it.ca != word.ca && !it.is_in_rom());
    notes.extend(others.map(|other| format!("`see 0x{}` shows another {}", other.ca, other.name)));
    Ok(Decompiled {
        word: word.name.clone(),
        address: word.ca.0.0,
        source: lines.join("\n"),
        raw_cells,
        notes,
    }
    .into())
}

#[derive(Clone, Debug, Serialize)]
pub struct Returned {
    pub word: String,
    pub arguments: Vec<u16>,
    pub stack: Vec<u16>,
}

impl fmt::Display for Returned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = (cells_in_words(&self.arguments), cells_in_words(&self.stack));
        write!(f, "{} ( {before}-- {after})", self.word)
    }
}

/// The arguments are stored rather than typed, so that BASE and words named like numbers do not matter.
fn call_word(call: &mut Call) -> Result {
    let (name, dictionary) = (call.args.word("the word")?, call.interpreter.session.dictionary());
    let word = find_word(call, &dictionary, name)?;
    let (arguments, world) = (call.cells()?, call.interpreter.session.world());
    let forth = world.forth();
    if !world.is_idle()
        || forth.is_defining()
        || matches!(forth.prompt(), Some(Prompt::Query | Prompt::Retype))
    {
        return Err(Failure::failed(
            "a word can be called only from the prompt; `wait`, or `press BREAK`, first",
        ));
    }
    if dictionary.find(&word.name).is_none_or(|found| found.ca != word.ca)
        || !dictionary.is_in_context(word)
    {
        return Err(Failure::failed(format!(
            "the prompt does not find that {}; select its vocabulary, or use EXECUTE",
            word.name
        )));
    }
    let (bottom, bytes): (_, Vec<u8>) =
        (forth.stack_bottom(), arguments.iter().flat_map(|it| it.to_le_bytes()).collect());
    if bytes.len() as i32 >= forth.headroom() + 2 * forth.depth() {
        return Err(Failure::failed(
            "the arguments do not fit on the data stack; give fewer, or try a larger --ram",
        ));
    }
    let spare = (bottom + bytes.len() as u16).0.to_le_bytes().into();
    for (at, bytes) in
        [(bottom, bytes), (sysvar::SPARE, spare)].into_iter().filter(|it| !it.1.is_empty())
    {
        call.interpreter.session.input(Input::Poke { at, bytes });
    }
    let reply = call.interpreter.execute(&format!("enter {}", word.name), call.host)?;
    if matches!(&reply, Reply::Moved(moved) if moved.breakpoint.is_some()) {
        return Ok(reply);
    }
    Ok(Returned {
        word: word.name.clone(),
        arguments,
        stack: call.interpreter.session.world().forth().stack(),
    }
    .into())
}
