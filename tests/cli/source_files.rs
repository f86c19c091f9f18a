//! Source files as people save them, loaded on a running Ace.

use crate::support::{Ace, Folder};
use crate::workbench::loaded;

const CLEAN: &str = "0 VARIABLE (N)\n: SHOW .\" £ ( x )\" ASCII ( EMIT\n(N) @ . ;\n";

fn dictionary(ace: &mut Ace) -> String {
    ace.run("dump 15441 ($here - 15441)").text
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_dictionary() {
    let clean = dictionary(&mut loaded(CLEAN).0);
    for text in [
        format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n\r\n")),
        CLEAN.replace("VARIABLE ", "\tvariable\t").replace("(N)", "(n)").trim_end().to_owned(),
        format!("( a title\non two lines )\n{}", CLEAN.replace('\n', " ( n -- f(n) ) \\ naïve\n")),
        CLEAN.replace('\n', " ").replace("EMIT", &format!("EMIT{}", " ".repeat(900))),
    ] {
        assert_eq!(dictionary(&mut loaded(&text).0), clean, "{text}");
    }
}

#[test]
fn nothing_on_a_long_line_is_lost() {
    let (mut ace, folder) =
        loaded("DEFINER BOX , DOES> @ ; : SHOW CLS ; 0 VARIABLE N : BUMP N @ 1+ N ! ;");
    let boxes: String = (0..100).map(|number| format!("{number} BOX B{number} ")).collect();
    let mut lines = vec![format!("{boxes} : GONE ; FORGET GONE BUMP QUIT BUMP")];
    // Around the length at which the rest no longer fits the one row that CLS keeps.
    lines.extend((20..32).map(|gap| format!("SHOW BUMP{}BUMP", " ".repeat(gap))));
    ace.run(&format!("load {}", folder.write("long.fth", lines.join("\n"))));
    assert_eq!(["N", "B0", "B99"].map(|name| ace.value(name)), [26, 0, 99]);
}

#[test]
fn comments_are_stored_only_on_request() {
    let folder = Folder::new();
    folder.write("a.4TH", "( outside )\n: A ( inside ) ; \\ after");
    let plain = folder.run(&["run", "a.4TH", "-c", "see A"]).stdout;
    assert!(plain.ends_with("3 comments left out\n: A ;\n"), "{plain}");
    let kept = folder.run(&["run", "--keep-comments", "a.4TH", "-c", "see A"]).stdout;
    assert!(kept.ends_with("2 comments left out\n: A ( inside )\n  ;\n"), "{kept}");
}

#[test]
fn a_file_that_cannot_be_typed_is_refused_before_any_of_it_is() {
    let (mut ace, folder) = (Ace::new(), Folder::new());
    for (text, message) in [
        (": A ;\n( open\n: B ( n ) ;", "bad.fth:2:1: this comment has no )"),
        (": A ;\n: B .\" 5 €\" ;", "bad.fth:2:10: the Ace has no character '€'"),
    ] {
        assert!(ace.failure(&format!("load {}", folder.write("bad.fth", text))).contains(message));
        assert_eq!(ace.value("$here"), 15441);
    }
}

#[test]
fn a_definition_that_a_failed_load_left_open_is_not_counted_against_the_next() {
    let (folder, mut ace) = (Folder::new(), Ace::new());
    ace.failure(&format!("load {}", folder.write("bad.fth", ": A NOSUCH ;")));
    let loaded = ace.run(&format!("load {}", folder.write("good.fth", ": SQ DUP * ;")));
    assert!(loaded.text.starts_with("good.fth: 15 bytes"), "{}", loaded.text);
}
