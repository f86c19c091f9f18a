use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::machine::charset;

fn parse(text: &str, keep_comments: bool) -> Result<Source, SourceError> {
    Source::parse(text, keep_comments, &Dictionary::default())
}

fn typed(text: &str, keep_comments: bool) -> Vec<String> {
    let source = parse(text, keep_comments).unwrap();
    source.lines.iter().map(|line| charset::to_text(&line.codes)).collect()
}

fn error(text: &str) -> String {
    parse(text, false).unwrap_err().to_string()
}

#[test]
fn a_file_types_the_same_however_it_was_saved() {
    for text in [
        ": A 1\n2 ;\n",
        ": A 1\r\n2 ;",
        ": A 1\r2 ;\r",
        "\u{FEFF}: A 1\n\n\n2 ;\n\u{1A}",
        "\t:\tA\u{A0}1  \n    2 ;",
        "\\ what A does\n: A ( -- 1 2 ) 1 \\ one\n2 ( naïve ) ;",
        "( a title\n  on two lines )\n: A ( ) 1\n2 ;",
        "( : OLD 3\n  .\" x\" f(x) ; )\n: A 1\n2 ;",
        ": A ( n -- f(n) ) 1\n2 ; ( done :( )",
    ] {
        assert_eq!(typed(text, false), [": A 1", "2 ;"], "{text:?}");
    }
}

#[test]
fn what_only_looks_like_a_comment_or_string_is_untouched() {
    for line in [
        ": (RND) ASCII ( ASCII \" ascii \\ ;",
        ": A .\"  ( not \\ one )  \" (RND) ;",
        ": ( 1 ; 0 VARIABLE \\ FIND .\" 2",
        ": B .\" £5 ©\" ;",
        "STRING GREETING two  spaces",
    ] {
        assert_eq!(typed(line, false), [line]);
    }
    assert_eq!(typed(": A CREATE ( a comment ) ;", false), [": A CREATE ;"]);
}

#[test]
fn only_comments_that_the_ace_can_store_are_kept() {
    let text = "( top )\n: A ( n -- f(n) ) [ ( no ) ] ( ) ( one\n  two) 1 ; \\ end";
    assert_eq!(typed(text, true), [": A ( n -- f[n] ) [ ] ( one two)", "1 ;"]);
    assert_eq!([true, false].map(|it| parse(text, it).unwrap().comments_left_out), [4, 6]);
}

#[test]
fn an_open_comment_that_would_swallow_code_is_refused() {
    for (text, line) in [
        ("1 ( slip\n: A 1 ;\n( next )", 3),
        ("1 ( slip\nprose\nDUP DROP ( next )", 3),
        ("1 ( slip\n.\" 1) first\"", 2),
        ("1 ( slip\nascii ) EMIT", 2),
        ("1 ( slip\n2 \\ :)", 2),
        ("1 ( slip\nX (RND) Y", 2),
    ] {
        let start = format!("1:3: this comment has no ) on its line, and the one on line {line} ");
        assert!(error(text).starts_with(&start), "{text}");
    }
    assert_eq!(error("\n  ( never"), "2:3: this comment is never closed; add a )");
}

#[test]
fn what_cannot_be_typed_is_named_with_its_place() {
    assert_eq!(
        error("1\n: A .\" café\" ;"),
        "2:11: the Ace has no character 'é' (U+00E9); it has only ASCII, £ and ©"
    );
    assert!(error(": A .\" \u{FFFD}5\" ;").starts_with("1:8: this character is not in UTF-8"));
    assert!(error(": A .“ x” ;").ends_with("write \" instead"));
    assert!(error("\u{1B}[2J").contains("'\\u{1b}'"));
    assert_eq!(error(": A .\" open ;\n\""), "1:5: this string has no closing \" on its line");
    assert!(error(": A .\" \" ;").starts_with("1:5: the Ace has no empty strings"));
    assert!(
        error(&format!(": A .\" {}\" ;", "x".repeat(800))).starts_with("1:5: this does not fit")
    );
}

#[test]
fn a_long_line_is_never_cut_before_a_name() {
    for phrase in ["0 VARIABLE V ", "ARRAY A ", "ASCII x ", ": W .\" a b\" ; ", "5 OTHER-FILES X "]
    {
        for padding in 0..phrase.len() {
            let long = format!("1{} {}", "0".repeat(padding), phrase.repeat(300));
            let lines = typed(&format!("DEFINER ARRAY DOES> ;\n{long}"), false);
            assert_eq!(lines[1..].join(" "), long.trim_end());
            for line in &lines[1..] {
                assert!(line.len() <= LONGEST_LINE);
                let ends = ["VARIABLE", "ARRAY", "ASCII", ":", ".\"", "a", "OTHER-FILES"];
                assert!(!ends.contains(&line.rsplit(' ').next().unwrap()), "{line}");
            }
        }
    }
}

#[test]
fn the_input_left_tells_which_token_the_rom_is_at() {
    let source = parse("\n\t: HI ( c ) .\" a b\" ASCII  x ;", false).unwrap();
    let line = &source.lines[0];
    let place = |token: Option<&Token>| token.map(|it| (it.line, it.column, it.width));
    assert_eq!(place(line.token_consumed(0)), Some((2, 30, 1)));
    assert_eq!(place(line.token_consumed(2)), Some((2, 21, 8)));
    assert_eq!(place(line.token_consumed(7)), Some((2, 13, 7)));
    assert_eq!(line.token_consumed(15), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_typeable_lines_or_an_error_inside_the_file(
        text in r#"(([():;\\"\[\]]|\."|ASCII|CREATE|[a-z]{1,400}|.)[ \t\r\n]{0,2}){0,40}"#,
        keep_comments: bool,
    ) {
        let lines: Vec<&str> = lines_of(&text).collect();
        match parse(&text, keep_comments) {
            Err(error) => {
                prop_assert!((1..=lines.len()).contains(&(error.line as usize)));
                prop_assert!(!error.message.contains(char::is_control));
            }
            Ok(source) => for line in source.lines {
                prop_assert!((1..=LONGEST_LINE).contains(&line.codes.len()));
                prop_assert!(line.codes.iter().all(|code| (0x20..0x80).contains(code)));
                for token in line.tokens {
                    let mut there = lines[token.line as usize - 1].chars().skip(token.column as usize - 1);
                    prop_assert_eq!(there.next(), token.text.chars().next());
                }
            },
        }
    }
}
