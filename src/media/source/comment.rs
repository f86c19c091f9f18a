//! Where a `( )` comment ends.

use super::SourceError;
use super::scanner::Position;

/// How far past the first `)` to look for the one that balances a nested comment.
const LONGEST_NESTING: usize = 256;

/// The text of the comment that opens at `open`, and the place just after it.
pub(super) fn read(lines: &[Vec<char>], open: Position) -> Result<(String, Position), SourceError> {
    let mut parts = Vec::new();
    let mut start = open.column + 2;
    for (line, characters) in lines.iter().enumerate().skip(open.line) {
        let rest = characters.get(start..).unwrap_or_default();
        let close = closing_bracket(rest);
        let part: String = rest[..close.unwrap_or(rest.len())].iter().collect();
        if line > open.line && close.is_some() && claims_the_bracket(&part) {
            return Err(open.error(format!(
                "this comment has no ) on its line, and the one on line {} belongs to something \
                 else; add a )",
                line + 1
            )));
        }
        parts.push(if line > open.line { part.trim_start().to_owned() } else { part });
        if let Some(close) = close {
            return Ok((storable(parts.join(" ")), Position { line, column: start + close + 1 }));
        }
        start = 0;
    }
    Err(open.error("this comment is never closed; add a )".into()))
}

/// The first `)`, unless the brackets inside balance on this line, as in `( n -- f(n) )`.
fn closing_bracket(text: &[char]) -> Option<usize> {
    let first = text.iter().position(|&character| character == ')')?;
    let mut depth = 1;
    let balanced = text.iter().take(first + LONGEST_NESTING).position(|&character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    });
    balanced.or(Some(first))
}

/// The ROM would end a stored comment at an inner bracket.
fn storable(text: String) -> String {
    if text.contains(')') { text.replace('(', "[").replace(')', "]") } else { text }
}

/// Whether the text before a `)` gives it a meaning of its own, so that the earlier `(` is a slip
/// which would swallow the code in between.
fn claims_the_bracket(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_in_string = text.rsplit_once(".\" ").is_some_and(|(_, string)| !string.contains('"'));
    is_in_string
        || text.matches('(').count() > text.matches(')').count()
        || words.contains(&"\\")
        || words.last().is_some_and(|word| word.eq_ignore_ascii_case("ASCII"))
}
