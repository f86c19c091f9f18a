//! A command's arguments, taken a piece at a time.

use std::str::FromStr;

use super::{Command, Failure, Result};
use crate::debugger::{Expr, LONGEST_SESSION};
use crate::machine::Keys;
use crate::machine::clock::FRAME;

#[derive(Clone, Copy)]
pub struct Args<'a> {
    command: &'static Command,
    rest: &'a str,
}

impl<'a> Args<'a> {
    pub(super) fn new(command: &'static Command, rest: &'a str) -> Self {
        Args { command, rest }
    }

    pub fn misuse(&self, problem: impl std::fmt::Display) -> Failure {
        Failure::bad_input(format!("{problem}; usage: {}", self.command.synopsis()))
    }

    pub fn is_empty(&self) -> bool {
        self.rest.trim().is_empty()
    }

    /// All that is left, with its spaces.
    pub fn verbatim(&mut self) -> &'a str {
        std::mem::take(&mut self.rest)
    }

    /// All that is left, as text for the Ace, which has only one kind of space.
    pub fn text(&mut self) -> String {
        self.verbatim().replace(char::is_whitespace, " ")
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.rest.split_whitespace().next()
    }

    pub fn next_word(&mut self) -> Option<&'a str> {
        let (word, rest) = split_word(self.rest);
        self.rest = rest;
        Some(word).filter(|it| !it.is_empty())
    }

    /// The next word, which must be there.
    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        self.next_word().ok_or_else(|| self.misuse(format!("{what} is missing")))
    }

    /// Takes `keyword`, in any case, if it comes next.
    pub fn flag(&mut self, keyword: &str) -> bool {
        self.peek().is_some_and(|it| it.eq_ignore_ascii_case(keyword)) && self.next_word().is_some()
    }

    /// Splits off what follows `keyword`. Only lower case counts, as FORTH names are rarely in it.
    pub fn clause(&mut self, keyword: &str) -> Option<Args<'a>> {
        let mut scan = *self;
        loop {
            let before = &self.rest[..self.rest.len() - scan.rest.len()];
            if scan.next_word()? == keyword {
                self.rest = before;
                return Some(scan);
            }
        }
    }

    pub fn parsed<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let word = self.word(what)?;
        word.parse().map_err(|_| self.misuse(format!("{word} is not {what}")))
    }

    /// A count of frames or steps, if one is given.
    pub fn count(&mut self) -> Result<Option<u64>> {
        const MOST: u64 = LONGEST_SESSION.0 / FRAME.0;
        match self.peek().map(|_| self.parsed::<u64>("a count")).transpose()? {
            Some(count) if count > MOST => {
                Err(self.misuse(format!("{count} is more than the limit of {MOST}")))
            }
            count => Ok(count),
        }
    }

    /// As [`Self::count`], and nothing may follow.
    pub fn only_count(&mut self) -> Result<Option<u64>> {
        let count = self.count()?;
        self.end().map(|()| count)
    }

    pub fn keys(&mut self) -> Result<Keys> {
        self.word("the key")?.parse().map_err(Failure::bad_input)
    }

    /// All that is left, as one expression.
    pub fn expr(&mut self) -> Result<Expr> {
        if self.is_empty() {
            return Err(self.misuse("the expression is missing"));
        }
        Ok(self.verbatim().parse()?)
    }

    /// An expression that has spaces only inside brackets, so that another can follow it.
    pub fn term(&mut self, what: &str) -> Result<Expr> {
        let (all, mut open) = (self.rest, 0);
        loop {
            let word = self.word(what)?;
            if !word.ends_with('\'') {
                open += word.matches('(').count() as isize - word.matches(')').count() as isize;
            }
            if open <= 0 || self.is_empty() {
                return Ok(all[..all.len() - self.rest.len()].parse()?);
            }
        }
    }

    /// All that is left, as expressions with commas between them. A quoted name may hold one.
    pub fn exprs(&mut self) -> Result<Vec<Expr>> {
        let (mut is_quoted, mut previous) = (false, ' ');
        let separates = |next: char| {
            // The quote of `$hl'` opens nothing.
            let opens = next == '\'' && !is_quoted && !previous.is_alphanumeric();
            is_quoted = opens || is_quoted && next != '\'' && !next.is_whitespace();
            previous = next;
            next == ',' && !is_quoted
        };
        self.verbatim().split(separates).map(|it| Args { rest: it, ..*self }.expr()).collect()
    }

    /// A path in double quotes, or else all that is left.
    pub fn path(&mut self) -> Result<&'a str> {
        let all = self.verbatim().trim();
        let (path, rest) =
            all.strip_prefix('"').and_then(|it| it.rsplit_once('"')).unwrap_or((all, ""));
        self.rest = rest;
        if path.is_empty() { Err(self.misuse("the file is missing")) } else { Ok(path) }
    }

    /// As [`Self::path`], leaving `keyword` and what follows it. In `look at me.fth` it is no keyword.
    pub fn path_before(&mut self, keyword: &str) -> Result<&'a str> {
        let is_clause = |at: &usize| !self.rest[*at..].contains(['.', '"']);
        let Some(at) = self.rest.rfind(&format!(" {keyword} ")).filter(is_clause) else {
            return self.path();
        };
        let (mut head, clause) = (Args { rest: &self.rest[..at], ..*self }, &self.rest[at..]);
        let path = head.path()?;
        self.rest = clause;
        head.end().map(|()| path)
    }

    pub fn end(&self) -> Result<()> {
        self.peek().map_or(Ok(()), |extra| Err(self.misuse(format!("{extra} is not expected"))))
    }
}

/// The first word, and what follows the one space after it.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}
