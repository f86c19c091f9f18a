use super::*;

fn bytes_of_newest(ace: &Ace) -> Vec<u8> {
    let word = ace.forth().newest_word().unwrap();
    ace.machine.memory().span(word.start, word.bytes().into()).collect()
}

/// The listing of the newest word, once it has been shown to compile back to the same bytes.
fn see(source: &str) -> Listing {
    let mut ace = Ace::with(source);
    let dictionary = ace.forth().dictionary();
    let word = dictionary.user_words().last().unwrap();
    let listing = ace.forth().decompile(&dictionary, word, 64);
    let before = (ace.forth().here(), bytes_of_newest(&ace));
    ace.enter(&format!("FORGET {}", word.name));
    assert_eq!(ace.forth().here(), word.start);
    if word.kind == Kind::Vocabulary {
        // FORGET leaves VOCLNK pointing into the forgotten word.
        ace.machine.memory_mut().store_all(sysvar::VOCLNK, &before.1[before.1.len() - 2..]);
    }
    ace.enter(&listing.lines.join("\n"));
    assert_eq!((ace.forth().here(), bytes_of_newest(&ace)), before, "{:?}", listing.lines);
    listing
}

#[test]
fn plain_source_comes_back_as_it_was_written() {
    for (earlier, definition) in [
        ("", ": A 1 -2 40000 ASCII \" 1.5 -.001 9.99999E62 0. .\" £ (x\" A ;"),
        ("", ": A ( a (b)\n  DUP ; IMMEDIATE"),
        ("", ": A\n  BEGIN\n    DUP\n  WHILE\n    1-\n  REPEAT ;"),
        (
            "",
            ": A\n  0 DO\n    I IF\n      EXIT\n    ELSE\n      BEGIN\n        0\n      UNTIL\n    THEN\n    2\n  +LOOP ;",
        ),
        ("", "-1 VARIABLE V 2 , 3 ,"),
        ("", "7 CONSTANT C"),
        ("", "CREATE T 1 C, 2 C, 3 C,"),
        ("", "CREATE M HERE HERE 2- ! 253 C, 233 C,"),
        ("", "VOCABULARY V"),
        ("", "DEFINER PAIR\n  , C,\nDOES>\n  @ ;"),
        ("DEFINER PAIR , C, DOES> @ ;", "9 300 PAIR P 1 ,"),
        ("DEFINER ROW 1+ , DOES> ;", "CREATE R FIND ROW 2+ @ HERE 2- ! 4 ,"),
        ("", "-1 COMPILER S\n  0 ,\nRUNS>\n  DROP ;"),
        ("0 COMPILER NOP RUNS> DROP ;", ": A NOP ;"),
        ("1 CONSTANT 1", ": A 1 01 ;"),
        ("VOCABULARY V V DEFINITIONS : IN-V ; FORTH DEFINITIONS", ": A [ V ] IN-V [ FORTH ] DUP ;"),
        ("VOCABULARY V", "V DEFINITIONS\n: A DUP ;"),
    ] {
        let listing = see(&format!("{earlier}\n{definition}"));
        assert_eq!((listing.lines.join("\n").as_str(), listing.raw_cells), (definition, 0));
    }
}

#[test]
fn what_no_name_gives_is_written_as_cells() {
    for (source, text, note) in [
        (
            ": X ; : A [ FIND X ] LITERAL ; : X [ FIND A 2+ 2+ @ , ] ;",
            ": X [ 15447 , ] ;",
            "15447 is an older X",
        ),
        ("2 COMPILER N , RUNS> @ ; : A [ 5 ] N ;", ": A [ FIND N 2+ @ , 5 , ] ;", ""),
        (": A [ FIND IF , ] ;", ": A [ FIND IF , ] ;", ""),
        (
            ": A [ 4739 , 1 , ] ;",
            ": A\n  [ 4739 , 1 , ] ;",
            "its branches are not the ROM compiler's",
        ),
        (": A [ 4171 , 3 C, ] ;", ": A [ 4171 , 3 C, ] ;", "4171 is (ASCII)"),
        (": A [ 9 C, ] ;", ": A [ 46601 , ] ; -2 ALLOT 4 C,", "46601 is not a word"),
    ] {
        let listing = see(source);
        assert_eq!((listing.lines.join("\n").as_str(), listing.raw_cells), (text, 1));
        assert_eq!(listing.notes.first().map_or("", String::as_str), note);
    }
}
