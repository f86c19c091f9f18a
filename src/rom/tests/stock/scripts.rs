//! Seeded random sessions at the keyboard, one generator for each part of the language.
//!
//! They stay clear of what a program cannot rely on: uninitialised memory, the bytes of the ROM,
//! and exactly where memory runs out.

use fastrand::Rng;

/// A word with the cells that it takes and leaves.
type Effect = (&'static str, usize, usize);

#[rustfmt::skip]
const INTEGER_WORDS: &[Effect] = &[
    ("+", 2, 1), ("-", 2, 1), ("*", 2, 1), ("/", 2, 1), ("MOD", 2, 1), ("/MOD", 2, 2),
    ("*/", 3, 1), ("*/MOD", 3, 2), ("NEGATE", 1, 1), ("ABS", 1, 1), ("MAX", 2, 1), ("MIN", 2, 1),
    ("1+", 1, 1), ("1-", 1, 1), ("2+", 1, 1), ("2-", 1, 1), ("AND", 2, 1), ("OR", 2, 1),
    ("XOR", 2, 1), ("=", 2, 1), ("<", 2, 1), (">", 2, 1), ("U<", 2, 1), ("0=", 1, 1), ("0<", 1, 1),
    ("0>", 1, 1), ("DUP", 1, 2), ("DROP", 1, 0), ("SWAP", 2, 2), ("OVER", 2, 3), ("ROT", 3, 3),
    ("3 PICK", 3, 4), ("4 ROLL", 4, 4), ("U*", 2, 2), ("U/MOD", 3, 2), ("D+", 4, 2), ("D<", 4, 1),
    ("DNEGATE", 2, 2), (".", 1, 0), ("U.", 1, 0),
];

#[rustfmt::skip]
const ANY_WORDS: &[&str] = &[
    ":", ": A ;", ": B 1 ;", ": E", ";", ";", "A", "B", "[", "]", "IF", "ELSE", "THEN", "BEGIN",
    "1 UNTIL", "0 WHILE", "REPEAT", "2 0 DO", "LOOP", "1 +LOOP", "DOES>", "RUNS>", "DEFINER D",
    "LITERAL", "0 COMPILER C", "CREATE", "5 VARIABLE", "7 CONSTANT", "IMMEDIATE", "ASCII", "FIND",
    "NUMBER", "32 WORD", "41 WORD", "(", "( a)", ".\"", ".\" b\"", "QUIT", "ABORT", "LINE", "QUERY",
    "RETYPE", "INVIS", "VIS", "CLS", "CR", "HERE", "DROP", "0 0 PICK", "1 ,", "2 C,", "1.5", "-3",
    "what", "FORGET", "FORGET A", "LIST", "EDIT", "REDEFINE", "FAST", "SLOW", "30 0 AT",
    "2. 1. 0. F/",
];

pub type Generator = fn(&mut Script);

pub struct Script {
    rng: Rng,
    pub lines: Vec<String>,
}

impl Script {
    pub fn generate(generator: Generator, seed: u64) -> Vec<String> {
        let mut script = Script { rng: Rng::with_seed(seed), lines: Vec::new() };
        generator(&mut script);
        script.lines
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(..odds) == 0
    }

    fn several(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..=most)).map(|_| item(self)).collect::<Vec<_>>().join(" ")
    }

    fn text(&mut self, alphabet: &str, longest: usize) -> String {
        let length = self.rng.usize(1..=longest);
        (0..length).map(|_| char::from(self.pick(alphabet.as_bytes()))).collect()
    }

    fn integer(&mut self) -> i16 {
        match self.rng.u8(..4) {
            0 => self.pick(&[0, 1, -1, 2, 255, 256, i16::MAX, i16::MIN, i16::MIN + 1]),
            1 => self.rng.i16(..),
            _ => self.rng.i16(-20..100),
        }
    }

    fn float(&mut self) -> String {
        let sign = self.pick(&["", "", "-"]);
        let digits = self.pick(&["0123456789", "09", "05", "9", "01"]);
        let mut number = self.text(digits, 8);
        number.insert(self.rng.usize(..=number.len()), '.');
        let exponent = match self.rng.u8(..6) {
            0 => format!("E{}", self.rng.i8(-58..55)),
            1 => format!("E{}", self.rng.i8(-8..8)),
            2 => format!("E{}", self.pick(&[-56, -32, -31, 30, 31, 54])),
            _ => String::new(),
        };
        format!("{sign}{number}{exponent}")
    }

    /// Straight-line code that never takes more than it has pushed.
    fn calculation(&mut self, steps: usize) -> String {
        let (mut words, mut depth) = (Vec::new(), 0);
        for _ in 0..steps {
            let (word, takes, leaves) = self.pick(INTEGER_WORDS);
            while depth < takes {
                words.push(self.integer().to_string());
                depth += 1;
            }
            words.push(word.to_owned());
            depth = depth - takes + leaves;
        }
        words.join(" ")
    }

    /// Part of a definition that ends, and leaves the stack no shallower.
    fn body(&mut self, nesting: u8, calls: &[&str]) -> String {
        self.several(4, |it| {
            let inner = |it: &mut Self| it.body(nesting - 1, calls);
            match it.rng.u8(..if nesting == 0 { 7 } else { 13 }) {
                0 => format!(".\" {}\"", it.text("abc XYZ(", 34)),
                1 => format!("( {})", it.text("abc -\"", 12)),
                2 => format!("{} F.", it.float()),
                3 => format!("ASCII {} EMIT", it.text("az;)\"", 2)),
                4 | 5 if !calls.is_empty() => it.pick(calls).to_owned(),
                4..7 => it.calculation(2),
                7 => format!("{} IF {} THEN", it.rng.u8(..2), inner(it)),
                8 => format!("{} IF {} ELSE {} THEN", it.rng.u8(..2), inner(it), inner(it)),
                9 => {
                    let (first, leave) = (it.integer(), it.pick(&["", "", "LEAVE", "I' ."]));
                    let limit = first.saturating_add(it.rng.i16(-1..3));
                    format!("{limit} {first} DO I . {leave} {} LOOP", inner(it))
                }
                10 => {
                    let (limit, first) = (it.integer(), it.integer());
                    let step = it.pick(&[20_000, -20_000, i16::MAX, i16::MIN]);
                    format!("{limit} {first} DO 2 0 DO J . LOOP {step} +LOOP")
                }
                11 => format!("2 >R BEGIN {} R> 1- DUP >R 0= UNTIL R> DROP", inner(it)),
                _ => format!("2 BEGIN ?DUP WHILE >R {} R> 1- REPEAT", inner(it)),
            }
        })
    }

    /// Enters text in lines that the input buffer can hold.
    fn enter(&mut self, text: &str) {
        let mut rest = text;
        while let Some(cut) = rest.get(200..).and_then(|tail| tail.find(" THEN ")) {
            self.lines.push(rest[..200 + cut].to_owned());
            rest = &rest[200 + cut + 1..];
        }
        self.lines.push(rest.to_owned());
    }

    /// Defines `name` as one of the kinds of word, and gives a phrase that uses it.
    fn define(&mut self, name: &str, kind: u8, calls: &[&str]) -> String {
        let (number, body) = (self.integer(), self.body(1, calls));
        let (definition, usage) = match kind {
            0 => (format!("{number} VARIABLE {name}"), format!("{name} @")),
            1 => (format!("{number} CONSTANT {name}"), name.to_owned()),
            2 => (format!("CREATE {name} {number} , 1 C,"), format!("{name} C@")),
            3 => {
                let definer = format!("DEFINER {name} , DOES> @ {body} ;");
                (format!("{definer} {number} {name} {name}'"), format!("{name}'"))
            }
            4 => (format!("2 COMPILER {name} {number} , RUNS> @ {body} ;"), name.to_owned()),
            5 => (format!("-1 COMPILER {name} 1 , 9 C, RUNS> 2+ C@ {body} ;"), name.to_owned()),
            _ => (format!(": {name} {body} ;"), name.to_owned()),
        };
        self.enter(&definition);
        usage
    }

    /// Defines a few words that call each other, and gives their names, kinds and uses.
    fn define_some(&mut self) -> Vec<(&'static str, u8, String)> {
        let mut words: Vec<(&str, u8, String)> = Vec::new();
        for name in &["A", "bee", "C", "LONG-NAME"][..self.rng.usize(1..=4)] {
            let calls: Vec<&str> = words.iter().map(|(_, _, usage)| usage.as_str()).collect();
            let kind = self.rng.u8(..9);
            let usage = self.define(name, kind, &calls);
            words.push((name, kind, usage));
        }
        let uses: Vec<&str> = words.iter().map(|(_, _, usage)| usage.as_str()).collect();
        self.enter(&format!(": ALL {} ;", uses.join(" ")));
        words
    }

    fn editing_key(&mut self) {
        let line = match self.rng.u8(..10) {
            0..3 => format!("%keys {}", self.text("12 3 xZ+~m", 40)),
            3 => format!("%shift {}", self.pick(&["1", "2", "3", "4", "9"])),
            _ => format!("%shift {}", self.pick(&["5", "6", "7", "7", "8", "0"])),
        };
        let repeats = if self.one_in(4) { self.rng.usize(..6) } else { 1 };
        self.lines.extend(std::iter::repeat_n(line, repeats));
    }
}

pub fn integers(it: &mut Script) {
    let (mode, code) = (it.pick(&["FAST", "SLOW"]), it.calculation(25));
    it.enter(&format!("{mode} : T {code} ; T"));
    let code = it.calculation(8);
    it.enter(&code);
}

pub fn number_text(it: &mut Script) {
    let picture = it.several(6, |it| it.pick(&["#", "#", "#S", "46 HOLD", "-1 SIGN"]).to_owned());
    let (low, high, base) = (it.integer(), it.integer(), it.pick(&[2, 8, 10, 10, 16, 36, 60]));
    it.enter(&format!(": P <# {picture} #> TYPE ; : C 0 0 32 WORD CONVERT ;"));
    it.enter(&format!("{low} {high} {base} BASE C! OVER . DUP U. P"));
    for _ in 0..6 {
        let alphabet = it.pick(&["0123456789", "01.E-", "19.eE-", "09AFGZaz:@[`-"]);
        let (reader, token) = (it.pick(&["NUMBER", "NUMBER", "C"]), it.text(alphabet, 7));
        it.lines.extend([format!("{reader} {token}"), "%shift 1".into()]);
    }
}

/// Whether a quotient is so little above half way between two floats that the stock ROM, whose
/// division is slightly inexact, might round it down.
fn is_just_over_a_half(dividend: &str, divisor: &str) -> bool {
    let [dividend, divisor] = [dividend, divisor].map(|float| {
        let digits = float.chars().take_while(|&it| it != 'E').filter(char::is_ascii_digit);
        let digits: String = digits.skip_while(|&it| it == '0').chain(['0'; 6]).take(6).collect();
        digits.parse::<u64>().unwrap()
    });
    let scaled = dividend * if dividend < divisor { 1_000_000 } else { 100_000 };
    let twice_the_rest = scaled.checked_rem(divisor).unwrap_or(0) * 2;
    twice_the_rest > divisor && twice_the_rest <= divisor + divisor / 2000
}

pub fn floats(it: &mut Script) {
    for _ in 0..6 {
        let (first, second, integer) = (it.float(), it.float(), it.integer());
        let line = match it.rng.u8(..8) {
            0 => format!("{first} INT {integer} UFLOAT"),
            1 => format!("{first} {first} FNEGATE F+ {second} FNEGATE"),
            2 | 3 if !is_just_over_a_half(&first, &second) => format!("{first} {second} F/"),
            _ => format!("{first} {second} {}", it.pick(&["F+", "F-", "F*"])),
        };
        it.enter(&format!("{line} OVER OVER F."));
    }
}

pub fn control_flow(it: &mut Script) {
    let body = it.body(2, &[]);
    it.enter(&format!(": T {body} ; T"));
}

pub fn listings(it: &mut Script) {
    let words = it.define_some();
    let body = it.body(2, &["ALL", "FORTH"]);
    it.enter(&format!(": T {body} ;"));
    for name in ["T", "ALL", words[it.rng.usize(..words.len())].0] {
        let verb = it.pick(&["LIST", "EDIT"]);
        it.lines.push(format!("{verb} {name}"));
        let carry_on = if verb == "LIST" { ["%shift 1", "%wait"] } else { ["", ""] };
        it.lines.extend(carry_on.repeat(4).into_iter().map(str::to_owned));
    }
}

pub fn redefinitions(it: &mut Script) {
    let words = it.define_some();
    for _ in 0..2 {
        let index = it.rng.usize(..words.len());
        let (name, kind, _) = &words[index];
        let calls: Vec<&str> = words[..index].iter().map(|(_, _, usage)| usage.as_str()).collect();
        // Callers were compiled for one kind of use and one length of operand.
        let kind = if *kind == 1 || *kind > 5 { it.pick(&[1, 6]) } else { *kind };
        it.define(name, kind, &calls);
        if kind == 3 {
            it.enter(&format!("FORGET {name}'"));
        }
        it.enter(&format!("1 2 REDEFINE {name}"));
        it.enter("ALL");
    }
    let name = words[it.rng.usize(..words.len())].0;
    it.lines.extend([format!("FORGET {name}"), ": T HERE ; T".into()]);
}

pub fn vocabularies(it: &mut Script) {
    it.enter("VOCABULARY V : W 0 ; V DEFINITIONS VOCABULARY U");
    for number in 1..12 {
        let (vocabulary, name) = (it.pick(&["FORTH", "V", "V U"]), it.pick(&["W", "X", "Y"]));
        let line = match it.rng.u8(..8) {
            0 | 1 => format!("{vocabulary} DEFINITIONS"),
            2 => format!("{vocabulary} {name}"),
            3 => format!("{vocabulary} FIND {name}"),
            4 => format!("{number} CONSTANT {name} REDEFINE {name}"),
            5 => format!(": Z {number} ; FORGET Z"),
            _ => format!(": {name} {number} ;"),
        };
        it.lines.extend([line, "%shift 1".into()]);
    }
}

pub fn mistakes(it: &mut Script) {
    for _ in 0..6 {
        let line = it.several(5, |it| it.pick(ANY_WORDS).to_owned());
        it.lines.push(line);
        if !it.one_in(4) {
            it.lines.push("%shift 1".into());
        }
    }
}

pub fn drawing(it: &mut Script) {
    let code = it.several(24, |it| {
        let (x, y, small) = (it.rng.i16(-2..70), it.rng.i16(0..50), it.rng.i16(-1..23));
        match it.rng.u8(..9) {
            0..3 => format!("{x} {y} {small} PLOT"),
            3 => format!("{} {} {small} PLOT", x % 4, y % 4),
            4 => format!("{small} {x} AT"),
            5 => format!("{} EMIT", it.rng.u16(..300)),
            6 => format!("{x} SPACES"),
            7 => "CR 12345 . 15388 @".to_owned(),
            _ => it.pick(&["CR CR CR", "SPACE", "22 30 AT", "9216 40 TYPE", "CLS"]).to_owned(),
        }
    });
    it.enter(&format!(": T {code} ;"));
    let rest = it.several(12, |it| it.integer().to_string());
    it.enter(&format!("T {rest}"));
}

pub fn editing(it: &mut Script) {
    let opening = match it.rng.u8(..4) {
        0 => format!(": T {} ; EDIT T", it.body(1, &[])),
        1 => "1 2  oops 3 4".to_owned(),
        2 => format!("{} 0 AT", it.rng.u8(..23)),
        _ => String::new(),
    };
    it.enter(&opening);
    for _ in 0..40 {
        it.editing_key();
        if it.one_in(15) {
            it.lines.push(String::new());
        }
    }
}
