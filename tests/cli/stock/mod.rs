//! Tests on the stock ROM, whose path `ACESCOPE_ROM` must give.

mod examples;
mod media;

use acescope::Options;

pub fn stock() -> Options {
    let options = Options::default()
        .rom(std::env::var_os("ACESCOPE_ROM").expect("ACESCOPE_ROM is not set"))
        .unwrap();
    assert_eq!(crate::support::Ace::with(&options).fields("state")["rom"], "stock");
    options
}

#[test]
#[ignore = "needs the stock ROM"]
fn a_trace_shows_only_the_words_that_were_written() {
    let mut ace = crate::support::Ace::with(&stock());
    ace.run("enter : GO -2.5 INT [ FIND ABS ] LITERAL EXECUTE ;\nmark\nenter GO");
    let calls = ace.fields("trace")["calls"].take();
    let words: Vec<_> = calls.as_array().unwrap().iter().map(|it| it["word"].clone()).collect();
    assert_eq!(words.len(), 6, "{words:?}");
    assert_eq!([&words[2], &words[4], &words[5]], ["INT", "EXECUTE", "ABS"]);
}
