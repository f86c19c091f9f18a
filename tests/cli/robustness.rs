//! No command line, however odd, may panic or hang.

use acescope::{Debugger, Options};

use crate::support::Ace;

#[rustfmt::skip]
const ARGUMENTS: [&str; 48] = [
    "0", "1", "2", "3", "-1", "40", "99999999999999999999", "0x", "0x3C3B", "0xFFFF", "V", "GO", "DUP", "&V", "'", "''",
    "\"", "(", ")", ",", "é", "\t", "\u{1B}", "$pc", "$sp", "$iy", "byte(", "cell(15400)", "cell(15415)", "/", "==",
    "if", "log", "by", "over", "hold", "write", "read", "separation", "error", "frame", "step", "finish", "stack",
    "screen", "ENTER", "SHIFT+", "a.fth:1",
];
/// These write files, or wait for ten minutes of Ace time.
const LEFT_OUT: [&str; 9] =
    ["save", "screenshot", "sound", "tape", "load", "trace", "profile", "try", "until"];

#[test]
fn random_command_lines_get_an_answer_or_one_plain_line() {
    let help = Ace::new().run("help").text;
    let names = help.lines().flat_map(|line| line.split_once(": ").unwrap().1.split(' '));
    let names: Vec<_> = names.filter(|name| !LEFT_OUT.contains(name)).collect();
    let seeds = std::env::var("ACESCOPE_SEEDS").map_or(12, |it| it.parse().unwrap());
    for seed in 0..seeds {
        let (mut random, mut ace) =
            (fastrand::Rng::with_seed(seed), Debugger::new(&Options::default()));
        ace.execute("enter 0 VARIABLE V : GO 900 0 DO I V ! LOOP ;").unwrap();
        for _ in 0..300 {
            let arguments: Vec<_> =
                (0..random.usize(0..4)).map(|_| random.choice(ARGUMENTS).unwrap()).collect();
            let line = format!("{} {}", random.choice(&names).unwrap(), arguments.join(" "));
            match ace.execute(&line) {
                Ok(answer) => assert!(!answer.text.contains('\u{1B}'), "{line}"),
                Err(failure) => assert_eq!(failure.to_string().lines().count(), 1, "{line}"),
            }
        }
    }
}
