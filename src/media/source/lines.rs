//! Fitting tokens into the Ace's input buffer.

use super::scanner::{Cut, Piece};
use super::{SourceError, Token, TypedLine};
use crate::machine::{COLUMNS, charset};

/// The input buffer grows to 22 rows, two cells of which are its own.
pub const LONGEST_LINE: usize = 22 * COLUMNS - 2;

pub(super) fn assemble(pieces: &[Piece]) -> Result<Vec<TypedLine>, SourceError> {
    let mut lines = Vec::new();
    for mut rest in pieces.chunk_by(|one, next| one.token.line == next.token.line) {
        while !rest.is_empty() {
            let (now, later) = rest.split_at(count_to_type(rest)?);
            lines.push(typed_line(now)?);
            rest = later;
        }
    }
    Ok(lines)
}

/// How many of `pieces` fit in `room` characters.
fn count_fitting(pieces: &[Piece], room: usize) -> usize {
    let mut length = 0;
    let fits = |piece: &&Piece| {
        length += piece.token.text.chars().count() + if length == 0 { 0 } else { piece.gap };
        length <= room
    };
    pieces.iter().take_while(fits).count()
}

/// Those up to a word that would drop the others. Failing that, all of `pieces` if they fit, or else
/// those up to the last and safest place to cut.
fn count_to_type(pieces: &[Piece]) -> Result<usize, SourceError> {
    let fitting = count_fitting(pieces, LONGEST_LINE);
    let drops_the_rest = |&count: &usize| match (pieces[count - 1].cut, &pieces[count..]) {
        (Cut::NeededPastOneRow, rest @ [next, ..]) => {
            count_fitting(rest, COLUMNS.saturating_sub(next.gap)) < rest.len()
        }
        (cut, _) => cut == Cut::Needed,
    };
    let needed = (1..=fitting).find(drops_the_rest);
    let (None, Some(too_far)) = (needed, pieces.get(fitting)) else {
        return Ok(needed.unwrap_or(fitting));
    };
    let last = (0..fitting).max_by_key(|&index| pieces[index].cut);
    last.filter(|&index| pieces[index].cut != Cut::Never).map(|index| index + 1).ok_or_else(|| {
        let message = format!("this does not fit the Ace's line of {LONGEST_LINE} characters");
        error_at(&too_far.token, 0, message)
    })
}

fn typed_line(pieces: &[Piece]) -> Result<TypedLine, SourceError> {
    let mut line = TypedLine::default();
    for Piece { token, gap, .. } in pieces {
        if !line.codes.is_empty() {
            line.codes.extend(std::iter::repeat_n(b' ', *gap));
        }
        for (character, offset) in token.text.chars().zip(0..) {
            let code = charset::from_char(character);
            line.codes.push(code.ok_or_else(|| error_at(token, offset, lacks(character)))?);
        }
        line.tokens.push(token.clone());
    }
    Ok(line)
}

fn lacks(character: char) -> String {
    let number = u32::from(character);
    let remedy = match character {
        '\0' => return "this is not FORTH source: it holds zero bytes; save it as UTF-8".into(),
        char::REPLACEMENT_CHARACTER => {
            return "this character is not in UTF-8; save the file as that".into();
        }
        '“' | '”' => "write \" instead",
        '‘' | '’' => "write ' instead",
        '–' | '—' | '−' => "write - instead",
        _ => "it has only ASCII, £ and ©",
    };
    format!("the Ace has no character '{}' (U+{number:04X}); {remedy}", character.escape_debug())
}

fn error_at(token: &Token, offset: u32, message: String) -> SourceError {
    SourceError { line: token.line, column: token.column + offset.min(token.width), message }
}
