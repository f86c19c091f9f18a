//! Every word of every vocabulary, read once from memory.

use std::collections::{HashMap, VecDeque};
use std::fmt;

use super::word::Entry;
use super::{Ca, Cell, Kind, Operand, Runtime, Word, sysvar};
use crate::machine::Memory;
use crate::z80::Addr;

pub(super) const FORTH: Ca = Ca(Addr(sysvar::FORTH_NEWEST.0 - 2));

/// Where the chain of links broke.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    /// The last good word before the break, if there was one.
    pub after: Option<String>,
    /// The link field that is wrong.
    pub at: Addr,
    pub points_to: Addr,
    problem: &'static str,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the dictionary is damaged: the link at {}", self.at)?;
        if let Some(name) = &self.after {
            write!(f, " (after {name})")?;
        }
        write!(f, " points to {}, {}", self.points_to, self.problem)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dictionary {
    /// In address order, which in RAM is oldest first.
    words: Vec<Word>,
    /// Indices into `words`, by upper-case name.
    by_name: HashMap<String, Vec<usize>>,
    /// How early the ROM's search meets each word that it can reach.
    search_order: HashMap<Ca, usize>,
    damage: Option<Damage>,
}

impl Dictionary {
    pub(super) fn read(memory: &Memory) -> Dictionary {
        let here = Addr(memory.cell(sysvar::STKBOT));
        let mut search = Walk::new(memory, here);
        search.follow(Ca(Addr(memory.cell(sysvar::CONTEXT)) - 2));
        let search_order = search.words.iter().zip(0..).map(|(word, n)| (word.ca, n)).collect();

        // VOCLNK goes stale after FORGET, so vocabularies are found by their entries instead.
        let mut walk = Walk::new(memory, here);
        let mut vocabularies = VecDeque::from([FORTH]);
        while let Some(vocabulary) = vocabularies.pop_front() {
            let known = walk.words.len();
            walk.follow(vocabulary);
            let found = walk.words[known..].iter().filter(|word| word.kind == Kind::Vocabulary);
            vocabularies.extend(found.map(|word| word.ca).filter(|&ca| ca != FORTH));
        }

        let mut words = walk.words;
        words.sort_by_key(|word| word.ca);
        let mut end = here;
        for word in words.iter_mut().rev().take_while(|word| !word.is_in_rom()) {
            word.read_body(memory, end);
            end = word.start;
        }
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, word) in words.iter().enumerate() {
            by_name.entry(word.name.to_ascii_uppercase()).or_default().push(index);
        }
        Dictionary { words, by_name, search_order, damage: walk.damage }
    }

    /// The ROM's words, then those in RAM, oldest first.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// The words made since power-on, oldest first.
    pub fn user_words(&self) -> &[Word] {
        &self.words[self.words.partition_point(|word| word.ca.0 < sysvar::DICTIONARY_START)..]
    }

    /// The word that the ROM would find, or else the newest of that name in any vocabulary.
    pub fn find(&self, name: &str) -> Option<&Word> {
        let rank = |word: &&Word| self.search_rank(word).unwrap_or(usize::MAX);
        self.named(name).rev().min_by_key(rank)
    }

    /// Every definition of a name, oldest first.
    pub fn named<'a>(&'a self, name: &str) -> impl DoubleEndedIterator<Item = &'a Word> + use<'a> {
        self.named_up_to(name, Ca(Addr(u16::MAX)))
    }

    pub(super) fn named_up_to<'a>(
        &'a self,
        name: &str,
        last: Ca,
    ) -> impl DoubleEndedIterator<Item = &'a Word> + use<'a> {
        let indices = self.by_name.get(&name.to_ascii_uppercase()).map_or(&[][..], Vec::as_slice);
        let count = indices.partition_point(|&index| self.words[index].ca <= last);
        indices[..count].iter().map(|&index| &self.words[index])
    }

    pub fn at(&self, ca: Ca) -> Option<&Word> {
        self.words.binary_search_by_key(&ca, |word| word.ca).ok().map(|index| &self.words[index])
    }

    pub fn containing(&self, at: Addr) -> Option<&Word> {
        let next = self.words.partition_point(|word| word.ca.0 <= at);
        let nearby = self.words[next.saturating_sub(1)..].iter().take(2);
        nearby.rev().find(|word| word.contains(at))
    }

    /// The word that a thread cell refers to: the one at `ca`, or the COMPILER word whose RUNS>
    /// part is there.
    pub fn referent(&self, ca: Ca) -> Option<&Word> {
        let runs_there = |word: &&Word| word.entries().any(|entry| entry == ca);
        self.at(ca).or_else(|| self.containing(ca.0).filter(runs_there))
    }

    /// The DEFINER word that made `child`.
    pub fn definer_of(&self, child: &Word) -> Option<&Word> {
        self.containing(child.code).filter(|_| child.kind == Kind::Child)
    }

    /// The user word whose thread runs when `ca` is entered.
    pub fn thread_owner(&self, ca: Ca) -> Option<&Word> {
        let word = self.referent(ca)?;
        Some(self.definer_of(word).unwrap_or(word)).filter(|owner| !owner.thread.is_empty())
    }

    pub fn name_of(&self, ca: Ca) -> String {
        match (self.referent(ca), Runtime::at(ca)) {
            (Some(word), _) => word.name.clone(),
            (None, Some(runtime)) => format!("({})", runtime.spelling()),
            (None, None) => format!("0x{ca}"),
        }
    }

    /// Whether the ROM's search reaches this word.
    pub fn is_in_context(&self, word: &Word) -> bool {
        self.search_rank(word).is_some()
    }

    /// Whether `cell` comes straight after `0 UNTIL`, and so can never run.
    pub fn follows_endless_loop(&self, cell: &Cell) -> bool {
        let before = |cell: &Cell| self.containing(cell.at)?.cell_containing(cell.at - 1);
        let until = before(cell).filter(|it| it.runtime() == Some(Runtime::Until));
        until.and_then(before).is_some_and(|flag| flag.operand == Operand::Number(0))
    }

    pub fn damage(&self) -> Option<&Damage> {
        self.damage.as_ref()
    }

    fn search_rank(&self, word: &Word) -> Option<usize> {
        self.search_order.get(&word.ca).copied()
    }
}

struct Walk<'a> {
    memory: &'a Memory,
    here: Addr,
    words: Vec<Word>,
    /// Each link followed, and the vocabulary whose chain it was met in.
    visited: HashMap<Addr, Ca>,
    damage: Option<Damage>,
}

impl<'a> Walk<'a> {
    fn new(memory: &'a Memory, here: Addr) -> Self {
        Walk { memory, here, words: Vec::new(), visited: HashMap::new(), damage: None }
    }

    /// Collects a vocabulary's words, up to where it joins one that was followed before.
    fn follow(&mut self, vocabulary: Ca) {
        let mut field = vocabulary.pf();
        loop {
            let link = Addr(self.memory.cell(field));
            if link == Addr(0) {
                return;
            }
            match self.visited.insert(link, vocabulary) {
                Some(owner) if owner == vocabulary => {
                    return self.note(field, "which makes a loop");
                }
                Some(_) => return,
                None => {}
            }
            match Entry::read(self.memory, link, vocabulary) {
                Entry::Garbage => return self.note(field, "where there is no word"),
                Entry::Connector => {}
                Entry::Word(word) if !word.is_in_rom() && word.ca.0 > self.here => {
                    self.note(field, "which is above HERE");
                }
                Entry::Word(word) => self.words.push(word),
            }
            field = link - 2;
        }
    }

    fn note(&mut self, at: Addr, problem: &'static str) {
        let after = self.words.last().map(|word| word.name.clone());
        let points_to = Addr(self.memory.cell(at));
        self.damage.get_or_insert(Damage { after, at, points_to, problem });
    }
}
