use proptest::prelude::*;

use super::*;
use crate::debugger::tests::session_with;

fn value(text: &str) -> Result<i64> {
    let session =
        session_with("-2 VARIABLE DE  7 CONSTANT 10  3 VARIABLE (RND)  4 VARIABLE +  : GO ; 5 6");
    text.parse::<Expr>()?.eval(session.world(), &session.dictionary())
}

#[test]
fn operators_bind_as_in_c() {
    let cases = [
        ("1 + 2 * 3", 7),
        ("(1 + 2) * 3", 9),
        ("10 - 3 - 2", 5),
        ("1 << 4 | 1", 17),
        ("6 & 3 == 2", 0),
        ("-7 / 2", -3),
        ("!0 && ~0 == -1", 1),
        ("0 && 1 / 0", 0),
        ("1 << 64", 0),
        ("0 || 1 ? 2 : 1 / 0", 2),
        ("1 + (0 ? 2 : 0 ? 3 : 4)", 5),
    ];
    for (text, expected) in cases {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn a_bare_name_is_a_forth_word_and_nothing_else() {
    let cases = [
        ("de", 65534),
        ("signed(DE)", -2),
        ("cell(&DE) == DE", 1),
        ("byte(&de + 1)", 255),
        ("0xDE", 222),
        ("'10' + 10", 17),
        ("'(RND)' * ('+')", 12),
        ("cell(&'+')", 4),
        ("$IX", 0x3C00),
        ("$depth * 10 + $tos", 26),
    ];
    for (text, expected) in cases {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("DE+1", "no FORTH word is named DE+1"),
        ("GO", "GO is a colon word"),
        ("1 = 1", "lacks an operator"),
        ("(1", "lacks a )"),
        ("$3C00", "hex is written 0x"),
        ("1 % 0", "division by zero"),
        ("99999999999999999999", "too large"),
        (&"(".repeat(100), "nested more than 64"),
        (&"1 + ".repeat(100_000), "over 500 parts"),
    ];
    for (text, expected) in cases {
        let message = value(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn any_text_is_refused_or_means_the_same_when_stored() {
    let session = session_with("1 VARIABLE X");
    let piece = prop_oneof![
        "[-!~()'&$ ]{1,3}",
        " (\\+|/|%|<<|>>|==|&&) ",
        "(X|0|0x8000000000000000|cell\\(|\\$pc)",
        "\\PC"
    ];
    proptest!(crate::media::seeded(3000), |(pieces in prop::collection::vec(piece, 0..12))| {
        if let Ok(expr) = pieces.concat().parse::<Expr>() {
            let stored: Expr = expr.to_string().parse().unwrap();
            let [once, again] = [expr.bind(&session.dictionary()), stored].map(|it| it.eval(session.world(), &session.dictionary()));
            prop_assert_eq!(once, again);
        }
    });
}
