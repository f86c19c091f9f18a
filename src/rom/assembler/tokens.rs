//! `forth` lines: threaded code at about a byte a word. `source/tokens.z80` runs it.
//!
//! | First byte | Meaning |
//! |---|---|
//! | 00-1F | call the machine code at this address, high byte first |
//! | 20-3F | the same, less 2000, for the compilation address of a FORTH word |
//! | 40-7F | one of the above, looked up in `token_table` |
//! | 80-FF | push a number from 0 to 127 |

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::expression::{Expression, Portion, literal};
use super::{Origin, Part, Program};

const WORD_FLAG: i32 = 0x2000;
const FIRST_SHORT_TOKEN: u8 = 0x40;
const FIRST_NUMBER: u8 = 0x80;
/// A table entry costs two bytes and saves one at each use.
const USES_WORTH_AN_ENTRY: usize = 3;

/// The token that carries on in machine code.
pub fn to_machine_code() -> Part {
    Part::Token("leave_tokens".into())
}

/// A word of a `forth` line is a number, `=VALUE`, a FORTH word or a label.
pub fn compile(word: &str, scope: &str) -> Result<Vec<Part>, String> {
    let push = |value| vec![Part::Token("long_number".into()), Part::Word(value)];
    Ok(match (literal(word), word.strip_prefix('=').filter(|name| !name.is_empty())) {
        (Some(small @ 0..=127), _) => vec![Part::byte(FIRST_NUMBER + small as u8)],
        (Some(large), _) => push(Expression::number(large)),
        (_, Some(value)) => push(Expression::parse(value, scope)?),
        _ => vec![Part::Token(word.into())],
    })
}

/// Gives the most used tokens one byte and the rest two, and appends `token_table`.
pub fn number(program: &mut Program) {
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    for (part, _) in &program.parts {
        if let Part::Token(name) = part {
            *uses.entry(name.clone()).or_default() += 1;
        }
    }
    let mut short: Vec<_> = uses.into_iter().filter(|(_, n)| *n >= USES_WORTH_AN_ENTRY).collect();
    short.sort_by_key(|(_, uses)| Reverse(*uses));
    short.truncate((FIRST_NUMBER - FIRST_SHORT_TOKEN).into());

    let mut parts = Vec::new();
    for (part, origin) in std::mem::take(&mut program.parts) {
        let replacement = match &part {
            Part::Token(name) => match short.iter().position(|(entry, _)| entry == name) {
                Some(index) => vec![Part::byte(FIRST_SHORT_TOKEN + index as u8)],
                None => long_form(name),
            },
            _ => vec![part],
        };
        parts.extend(replacement.into_iter().map(|part| (part, origin.clone())));
    }
    let table = [Part::End, Part::Label("token_table".into())].into_iter();
    let table = table.chain(short.iter().flat_map(|(name, _)| long_form(name)));
    parts.extend(table.map(|part| (part, Origin { file: "token_table".into(), line: 0 })));
    program.parts = parts;
}

/// Labels have lower-case letters, and FORTH words have none.
fn long_form(name: &str) -> Vec<Part> {
    let address = if name.contains(|letter: char| letter.is_ascii_lowercase()) {
        Expression::name(name)
    } else {
        Expression::name(format!("[{name}]")).plus(WORD_FLAG)
    };
    [Portion::High, Portion::Low].map(|half| Part::Byte(address.clone().portion(half))).into()
}
