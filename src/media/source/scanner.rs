//! Finding the tokens, which takes knowing which words read the text after them.

use super::habits::{Habits, NAME_READERS};
use super::{SourceError, Token, comment};

/// Common words that are known to read no input.
const SELF_CONTAINED: [&str; 7] = [";", ",", "C,", "!", "C!", "ALLOT", "IMMEDIATE"];

/// Whether a line may be cut after a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cut {
    Never,
    /// Nothing suggests that the word reads on.
    Likely,
    Safe,
    /// The word would drop what follows it, beyond the first row or altogether.
    NeededPastOneRow,
    Needed,
}

pub(super) struct Piece {
    pub token: Token,
    /// Spaces before it. They are kept, since a word of the program's own may read them.
    pub gap: usize,
    pub cut: Cut,
}

/// A file's lines, whichever line ending it has, without a byte-order mark.
pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{FEFF}')
        .lines()
        .flat_map(|line| line.split_terminator('\r').chain(line.is_empty().then_some("")))
}

/// The tokens to type, and how many comments were left out.
pub(super) fn scan(
    text: &str,
    keep_comments: bool,
    habits: Habits,
) -> Result<(Vec<Piece>, usize), SourceError> {
    let plain = |character| if is_blank(character) { ' ' } else { character };
    let lines: Vec<Vec<char>> =
        lines_of(text).map(|line| line.chars().map(plain).collect()).collect();
    let mut scanner = Scanner { lines: &lines, keep_comments, habits, ..Scanner::default() };
    while scanner.at.line < lines.len() {
        scanner.advance()?;
    }
    Ok((scanner.pieces, scanner.comments_left_out))
}

/// White space, and what editors leave unseen: a DOS end-of-file mark and zero-width spaces.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{1A}' | '\u{200B}' | '\u{FEFF}')
}

/// A place in the file, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub fn error(self, message: String) -> SourceError {
        SourceError { line: self.line as u32 + 1, column: self.column as u32 + 1, message }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Awaited {
    #[default]
    Nothing,
    /// With how the line may be cut after it.
    Name(Cut),
    NewDefinition {
        reads_input: bool,
    },
}

#[derive(Default)]
struct Scanner<'a> {
    lines: &'a [Vec<char>],
    keep_comments: bool,
    at: Position,
    pieces: Vec<Piece>,
    comments_left_out: usize,
    compiling: bool,
    awaited: Awaited,
    /// The name of the definition being compiled.
    defining: String,
    habits: Habits,
}

impl<'a> Scanner<'a> {
    fn line(&self) -> &'a [char] {
        &self.lines[self.at.line]
    }

    /// The first column from `from` whose character passes `test`, or the end of the line.
    fn seek(&self, from: usize, test: impl Fn(char) -> bool) -> usize {
        let line = self.line();
        (from..line.len()).find(|&column| test(line[column])).unwrap_or(line.len())
    }

    fn next_word(&self, from: usize) -> (usize, usize) {
        let start = self.seek(from, |character| character != ' ');
        (start, self.seek(start, |character| character == ' '))
    }

    fn advance(&mut self) -> Result<(), SourceError> {
        let (start, end) = self.next_word(self.at.column);
        let gap = start - self.at.column;
        self.at.column = start;
        let word = self.line()[start..end].iter().collect::<String>().to_ascii_uppercase();
        match (std::mem::take(&mut self.awaited), word.as_str()) {
            (_, "") => self.at = Position { line: self.at.line + 1, column: 0 },
            (Awaited::Nothing, "\\") => {
                self.comments_left_out += 1;
                self.at.column = self.line().len();
            }
            (Awaited::Nothing, "(") => self.comment()?,
            (Awaited::Nothing, ".\"") => self.take(self.string_end(end)?, gap, Cut::Safe),
            (Awaited::Nothing, "ASCII") => {
                let (character, after) = self.next_word(end);
                self.take(if character < after { after } else { end }, gap, Cut::Safe);
            }
            (awaited, _) => {
                let cut = self.follow(awaited, &word);
                self.take(end, gap, cut);
            }
        }
        Ok(())
    }

    /// Tracks what an ordinary word does to the ROM's interpreter.
    fn follow(&mut self, awaited: Awaited, word: &str) -> Cut {
        match awaited {
            Awaited::Nothing => {}
            Awaited::Name(cut) => return cut,
            Awaited::NewDefinition { reads_input } => {
                (self.compiling, self.defining) = (true, word.to_owned());
                self.habits.define(word, reads_input);
                return Cut::Safe;
            }
        }
        let habit = self.habits.get(word);
        if self.compiling {
            self.compiling = !matches!(word, ";" | "[");
            self.habits.add_call(&self.defining, word);
            // It may be an immediate word.
            return if habit.reads_input { Cut::Likely } else { Cut::Safe };
        }
        self.compiling = word == "]";
        self.awaited = match word {
            ":" | "COMPILER" => Awaited::NewDefinition { reads_input: false },
            "DEFINER" => Awaited::NewDefinition { reads_input: true },
            "FORGET" => Awaited::Name(Cut::Needed),
            _ if NAME_READERS.contains(&word) => Awaited::Name(Cut::Safe),
            _ => Awaited::Nothing,
        };
        match word {
            _ if self.awaited != Awaited::Nothing || habit.reads_input => Cut::Never,
            "QUIT" | "ABORT" => Cut::Needed,
            _ if habit.clears_screen => Cut::NeededPastOneRow,
            _ if SELF_CONTAINED.contains(&word) || word.parse::<i32>().is_ok() => Cut::Safe,
            _ => Cut::Likely,
        }
    }

    fn string_end(&self, opener_end: usize) -> Result<usize, SourceError> {
        let close = self.seek(opener_end, |character| character == '"');
        if close == self.line().len() {
            Err(self.at.error("this string has no closing \" on its line".into()))
        } else if close == opener_end + 1 {
            Err(self.at.error("the Ace has no empty strings; for a space, write SPACE".into()))
        } else {
            Ok(close + 1)
        }
    }

    fn comment(&mut self) -> Result<(), SourceError> {
        let (text, end) = comment::read(self.lines, self.at)?;
        if self.keep_comments && self.compiling && !text.is_empty() {
            let last = if end.line == self.at.line { end.column } else { self.line().len() };
            self.push(format!("( {text})"), last, 1, Cut::Safe);
        } else {
            self.comments_left_out += 1;
        }
        self.at = end;
        Ok(())
    }

    fn take(&mut self, end: usize, gap: usize, cut: Cut) {
        self.push(self.line()[self.at.column..end].iter().collect(), end, gap, cut);
    }

    fn push(&mut self, text: String, end: usize, gap: usize, cut: Cut) {
        let Position { line, column } = self.at;
        let width = (end - column) as u32;
        let token = Token { line: line as u32 + 1, column: column as u32 + 1, width, text };
        self.pieces.push(Piece { token, gap: gap.max(1), cut });
        self.at.column = end;
    }
}
