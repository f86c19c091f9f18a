//! FORTH source as people save it, turned into lines to type.

mod comment;
mod habits;
mod lines;
mod scanner;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::forth::Dictionary;
use habits::Habits;
pub use lines::LONGEST_LINE;
pub use scanner::lines_of;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub lines: Vec<TypedLine>,
    pub comments_left_out: usize,
}

/// What to type before one ENTER.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypedLine {
    pub codes: Vec<u8>,
    pub tokens: Vec<Token>,
}

/// A word or number. A string, a kept comment and `ASCII c` are one token each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// How many characters of that line it covers.
    pub width: u32,
    /// As it is typed.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct SourceError {
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl Source {
    /// With `keep_comments`, `( )` comments inside definitions are typed, so the Ace stores them.
    /// `known` holds the words that the Ace has already.
    pub fn parse(
        text: &str,
        keep_comments: bool,
        known: &Dictionary,
    ) -> Result<Source, SourceError> {
        let (pieces, comments_left_out) = scanner::scan(text, keep_comments, Habits::of(known))?;
        Ok(Source { lines: lines::assemble(&pieces)?, comments_left_out })
    }
}

impl TypedLine {
    /// The token holding the last character that the ROM has taken, when `nonblank_left`
    /// characters other than spaces are still in the input buffer.
    pub fn token_consumed(&self, nonblank_left: usize) -> Option<&Token> {
        let mut counted = 0;
        self.tokens.iter().rev().find(|token| {
            counted += token.text.chars().filter(|&character| character != ' ').count();
            counted > nonblank_left
        })
    }
}
