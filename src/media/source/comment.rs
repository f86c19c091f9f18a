//! Where a `( )` comment ends.

use std::collections::HashSet;

use super::SourceError;
use super::scanner::Position;

/// How far past the first `)` to look for the one that balances a nested comment.
const LONGEST_NESTING: usize = 256;

/// The text of the comment that opens at `open`, and the place just after it.
pub(super) fn read(
    lines: &[Vec<char>],
    open: Position,
    code_words: &HashSet<String>,
) -> Result<(String, Position), SourceError> {
    let mut parts = Vec::new();
    let mut start = open.column + 2;
    for (line, characters) in lines.iter().enumerate().skip(open.line) {
        let rest = characters.get(start..).unwrap_or_default();
        let close = closing_bracket(rest);
        let part: String = rest[..close.unwrap_or(rest.len())].iter().collect();
        if line > open.line && looks_like_code(&part, code_words) {
            return Err(open.error(format!(
                "this comment is still open at line {}, which looks like code; end each of its lines \
                 with ), or start them with \\",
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

/// Whether a later line of an open comment is more likely a part of the program.
fn looks_like_code(text: &str, code_words: &HashSet<String>) -> bool {
    let text = text.to_ascii_uppercase();
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_code = |word: &&str| code_words.contains(*word) || word.parse::<i32>().is_ok();
    let opens_another = text.matches('(').count() > text.matches(')').count();
    opens_another
        || words.first() == Some(&":")
        || words.iter().any(|&word| matches!(word, "(" | ";" | ".\""))
        || words.len() >= 2 && words[..2].iter().all(is_code)
}
