//! Which words use which. FORTH binds a name when it compiles, so this goes by address.

use std::collections::HashMap;
use std::fmt;

use super::dictionary::FORTH;
use super::{Ca, Dictionary, Word};

/// How many callers a warning names before it only counts them.
const CALLERS_NAMED: usize = 8;

/// A name that was defined again while words still use an older definition of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StaleBinding {
    pub name: String,
    pub callers: Vec<String>,
    /// How many definitions the name has.
    pub definitions: usize,
    old_is_in_rom: bool,
}

impl fmt::Display for StaleBinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let StaleBinding { name, callers, .. } = self;
        let (named, others) = callers.split_at(callers.len().min(CALLERS_NAMED));
        write!(f, "{name} is defined again, but {}", named.join(", "))?;
        if !others.is_empty() {
            write!(f, " and {} more", others.len())?;
        }
        let verb = if callers.len() == 1 { "calls" } else { "call" };
        write!(f, " still {verb} the old {name}; load the new one before its callers")?;
        if !self.old_is_in_rom {
            write!(f, ", or put REDEFINE {name} straight after it")?;
        }
        Ok(())
    }
}

impl Dictionary {
    /// For each word that is used, the user words that call it or that it made, oldest first.
    pub fn callers(&self) -> HashMap<Ca, Vec<&Word>> {
        let mut callers = HashMap::<Ca, Vec<&Word>>::new();
        for word in self.user_words() {
            let called = word.thread.iter().filter_map(|cell| self.referent(cell.ca));
            for used in called.chain(self.definer_of(word)) {
                let list = callers.entry(used.ca).or_default();
                if list.last().is_none_or(|last| last.ca != word.ca) {
                    list.push(word);
                }
            }
        }
        callers
    }

    /// Callers that were themselves defined again do not count, nor does a new definition that
    /// builds on the old one.
    pub fn stale_bindings(&self) -> Vec<StaleBinding> {
        let callers = self.callers();
        let is_newest = |word: &&Word| !self.is_superseded(word);
        let stale = |new: &Word| {
            let is_older = |old: &&Word| old.ca != new.ca && old.vocabulary == new.vocabulary;
            let mut names = Vec::new();
            let mut old_is_in_rom = false;
            for old in self.named(&new.name).filter(is_older) {
                let users = callers.get(&old.ca).into_iter().flatten().copied();
                for caller in users.filter(is_newest).filter(|caller| caller.ca < new.ca) {
                    names.push(caller.name.clone());
                    old_is_in_rom |= old.is_in_rom();
                }
            }
            let definitions = self.named(&new.name).count();
            let name = new.name.clone();
            Some(StaleBinding { name, callers: names, definitions, old_is_in_rom })
        };
        let newest = self.user_words().iter().filter(is_newest);
        newest.filter_map(stale).filter(|binding| !binding.callers.is_empty()).collect()
    }

    /// What `name` meant while `word` was being compiled with `context` as the vocabulary.
    pub(super) fn meaning(&self, name: &str, context: Ca, word: &Word) -> Option<&Word> {
        let existing = || self.named_up_to(name, word.ca).rev();
        self.lineage(context).find_map(|it| existing().find(|found| found.vocabulary == it))
    }

    /// A vocabulary, its parent, and so on to FORTH.
    pub(super) fn lineage(&self, vocabulary: Ca) -> impl Iterator<Item = Ca> {
        let parent = |&child: &Ca| Some(self.at(child)?.vocabulary).filter(|_| child != FORTH);
        std::iter::successors(Some(vocabulary), parent).take(self.words().len())
    }

    /// Whether its vocabulary has a newer word of the same name.
    pub fn is_superseded(&self, word: &Word) -> bool {
        let newest = self.named(&word.name).rfind(|it| it.vocabulary == word.vocabulary);
        newest.is_some_and(|newest| newest.ca != word.ca)
    }
}
