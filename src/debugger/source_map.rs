//! Which token of which file made each byte of the dictionary.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Location, Note, Session, Target};
use crate::forth::{Call, Cell, Dictionary, Forth, Runtime, Word};
use crate::machine::charset;
use crate::z80::{Addr, TStates};

/// REDEFINE moves the newest word into the place of an older one, and closes up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redefinition {
    old: Range<Addr>,
    new: Range<Addr>,
    /// Where REDEFINE's own return address is.
    slot: Addr,
}

impl Redefinition {
    /// What REDEFINE is about to attempt, on entry to it.
    pub(super) fn requested(forth: Forth, slot: Addr) -> Option<Redefinition> {
        let (dictionary, input) = (forth.dictionary(), charset::to_text(&forth.input_text()));
        let new = dictionary.user_words().last()?;
        let is_meant = |old: &&Word| old.ca != new.ca && dictionary.is_in_context(old);
        let old = dictionary.named(input.split(' ').next()?).rfind(is_meant)?;
        Some(Redefinition { old: old.start..old.end, new: new.start..new.end, slot })
    }

    /// Asked on entry to a word.
    pub(super) fn has_returned(&self, sp: Addr) -> bool {
        sp >= self.slot
    }

    /// If HERE is not where it should be, nothing is known of the words that may have moved.
    pub(super) fn into_note(self, here: Addr) -> Note {
        match here == self.here_afterwards() {
            true => Note::Redefined(self),
            false => Note::Here { from: self.old.start, to: here, location: None },
        }
    }

    fn here_afterwards(&self) -> Addr {
        self.new.end - self.old.end.since(self.old.start)
    }

    /// Where the byte at `at` ends up, unless it is dropped.
    pub(super) fn moved(&self, at: Addr) -> Option<Addr> {
        let Redefinition { old, new, .. } = self;
        if at < old.start {
            Some(at)
        } else if new.contains(&at) {
            Some(old.start + at.since(new.start))
        } else {
            let between = (old.end..new.start).contains(&at);
            between.then(|| old.start + new.end.since(new.start) + at.since(old.end))
        }
    }
}

/// `FILE:LINE` or `FILE:LINE:COLUMN`, where FILE is the end of a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine {
    pub file: PathBuf,
    pub line: u32,
    pub column: Option<u32>,
}

impl SourceLine {
    pub fn parse(text: &str) -> Option<SourceLine> {
        fn numbered(text: &str) -> Option<(&str, u32)> {
            let (rest, number) = text.rsplit_once(':').filter(|(rest, _)| !rest.is_empty())?;
            Some((rest, number.parse().ok()?))
        }
        let (rest, last) = numbered(text)?;
        let (file, line, column) = match numbered(rest) {
            Some((file, line)) => (file, line, Some(last)),
            None => (rest, last, None),
        };
        Some(SourceLine { file: file.trim_matches('"').into(), line, column })
    }

    pub fn names(&self, path: &Path) -> bool {
        path.ends_with(&self.file)
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = super::Origin::Disk(self.file.clone());
        write!(f, "{file}:{}", self.line)?;
        self.column.iter().try_for_each(|column| write!(f, ":{column}"))
    }
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap<'a> {
    /// Where each token's bytes start, in address order. Those typed by hand have no location.
    growths: Vec<(Addr, Option<&'a Location>)>,
}

impl<'a> SourceMap<'a> {
    pub(super) fn after(notes: &'a [(TStates, Note)]) -> SourceMap<'a> {
        let since_restart = notes.rsplit(|(_, note)| *note == Note::Restarted).next();
        let mut growths: Vec<(Addr, _)> = Vec::new();
        for (_, note) in since_restart.unwrap_or_default() {
            match note {
                Note::Here { from, to, location, .. } => {
                    let kept = *from.min(to);
                    growths.truncate(growths.partition_point(|&(at, _)| at < kept));
                    growths.push((kept, location.as_ref().filter(|_| to > from)));
                }
                Note::Redefined(redefinition) => {
                    let moved = |&(at, location)| Some((redefinition.moved(at)?, location));
                    growths = growths.iter().filter_map(moved).collect();
                    growths.sort_by_key(|&(at, _)| at);
                    growths.push((redefinition.here_afterwards(), None));
                }
                _ => {}
            }
        }
        SourceMap { growths }
    }

    fn growth_holding(&self, at: Addr) -> Option<(Addr, &'a Location)> {
        let &(start, location) =
            self.growths[..self.growths.partition_point(|it| it.0 <= at)].last()?;
        Some((start, location?))
    }

    /// The word's name where it is defined. A word that came from tape has none, even if a file
    /// asked for the tape.
    pub fn of_word(&self, word: &Word) -> Option<&'a Location> {
        let (start, location) = self.growth_holding(word.start)?;
        (start == word.start && location.token.text.eq_ignore_ascii_case(&word.name))
            .then_some(location)
    }

    /// The token that compiled a thread cell or, for the start of a word, its name.
    pub fn locate(&self, dictionary: &Dictionary, at: Addr) -> Option<&'a Location> {
        let word = dictionary.containing(at)?;
        if at == word.start {
            return self.of_word(word);
        }
        self.growth_holding(at).filter(|&(start, _)| start > word.start).map(|it| it.1)
    }

    /// Where a call is: at its running cell, or else at its definition.
    pub fn of_call(&self, dictionary: &Dictionary, call: Call) -> Option<&'a Location> {
        match call.cell {
            Some(cell) => self.locate(dictionary, cell),
            None => self.of_word(dictionary.referent(call.word)?),
        }
    }

    /// Every thread cell that came from a file, in address order.
    pub fn cells<'d>(
        &self,
        dictionary: &'d Dictionary,
    ) -> impl Iterator<Item = (&'d Cell, &'a Location)> {
        let cells = dictionary.user_words().iter().flat_map(|word| &word.thread);
        cells.filter_map(|cell| Some((cell, self.locate(dictionary, cell.at)?)))
    }

    /// Where a breakpoint on `place` stops: at the first token from there on that runs whenever
    /// the code after it does. There is one cell for each time that the file was loaded.
    pub fn stops_for(
        &self,
        dictionary: &Dictionary,
        place: &SourceLine,
    ) -> Vec<(Cell, &'a Location)> {
        let wanted = (place.line, place.column.unwrap_or(1));
        let end_of = |Location { token, .. }: &Location| (token.line, token.column + token.width);
        let mut stops: Vec<(Cell, &Location)> = (self.cells(dictionary))
            .filter(|(_, location)| {
                end_of(location) > wanted && place.names(location.file.origin.path())
            })
            .filter(|(cell, _)| !cell.runtime().is_some_and(Runtime::is_marker))
            .map(|(&cell, location)| (cell, location))
            .collect();
        let first = stops.iter().map(|(_, location)| end_of(location)).min();
        stops.retain(|(_, location)| Some(end_of(location)) == first);
        stops.dedup_by_key(|(cell, _)| self.growth_holding(cell.at).map(|(start, _)| start));
        stops
    }
}

impl Session {
    /// This reads the whole journal, so keep it while the machine stands still.
    pub fn source_map(&self) -> SourceMap<'_> {
        SourceMap::after(self.past_notes())
    }

    /// The address of the token about to run, or running: a thread cell, or a word's start. On entry
    /// to a word that is its call, unless it has a breakpoint of its own or the prompt called it.
    pub fn focus(&self, dictionary: &Dictionary) -> Option<Addr> {
        let chain = self.world().forth().call_chain(dictionary);
        let cell = chain.iter().rev().find_map(|call| call.cell);
        let entered = chain.last().filter(|call| call.cell.is_none());
        let entered =
            entered.and_then(|call| dictionary.referent(call.word)).filter(|it| !it.is_in_rom());
        entered
            .filter(|word| cell.is_none() || self.counts_as_inside(word))
            .map(|word| word.start)
            .or(cell)
    }

    /// On entry to `word`: whether its own breakpoint has made it the word that is being looked at.
    pub(super) fn counts_as_inside(&self, word: &Word) -> bool {
        let is_on_it = |target: &Target| matches!(target, Target::Word(name) if *name == word.name);
        word.kind.has_thread()
            && (self.stopped_on_entry == Some(self.world().machine().now())
                || self.breakpoints().iter().any(|it| is_on_it(&it.target)))
    }
}
