use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::z80::Registers;

const EVERY_KIND: &str = "5 VARIABLE V 6 CONSTANT C CREATE D 1 C,\n: W V C ; IMMEDIATE\n\
    DEFINER MAKER DOES> ; MAKER KID 0 COMPILER PLUS RUNS> DROP + ;\n\
    VOCABULARY SIDE SIDE DEFINITIONS : V PLUS ; FORTH DEFINITIONS";

#[test]
fn every_vocabulary_is_read_and_the_sizes_add_up_to_here() {
    let ace = Ace::with(EVERY_KIND);
    let dictionary = ace.forth().dictionary();
    let words = dictionary.user_words();
    let listed: Vec<_> =
        words.iter().map(|it| format!("{} {} {}", it.name, it.kind, it.bytes())).collect();
    assert_eq!(
        listed.join(", "),
        "V variable 10, C constant 10, D create 9, W colon 14, MAKER definer 23, KID child 10, \
         PLUS compiler 26, SIDE vocabulary 16, V colon 12"
    );
    assert_eq!(words[8].end, ace.forth().here());
    assert_eq!(dictionary.words().len(), 142 + 9);
    assert_eq!(dictionary.find("v").unwrap().kind, Kind::Variable);
    assert_eq!(dictionary.containing(words[3].start).unwrap().name, "W");
    assert_eq!(dictionary.name_of(words[8].thread[0].ca), "PLUS");
    assert_eq!(dictionary.name_of(Runtime::Literal.ca()), "(LITERAL)");
    assert_eq!(dictionary.callers()[&words[4].ca][0].name, "KID");
    assert_eq!((dictionary.damage(), dictionary.stale_bindings()), (None, vec![]));
}

#[test]
fn a_broken_chain_says_where_it_broke() {
    for (source, problem) in [
        ("FIND C 1- FIND B 3 - !", "the link at 3C5E (after B) points to 3C6A, which makes a loop"),
        ("9300 FIND B 3 - !", "the link at 3C5E (after B) points to 2454, where there is no word"),
    ] {
        let mut ace = Ace::with(": A ; : B ; : C ;");
        ace.enter(source);
        let dictionary = ace.forth().dictionary();
        assert_eq!(
            dictionary.damage().unwrap().to_string(),
            format!("the dictionary is damaged: {problem}")
        );
        assert_eq!(dictionary.user_words().len(), 2);
    }
}

#[test]
fn only_live_earlier_callers_make_a_binding_stale() {
    let stale = |source| {
        let bindings = Ace::with(source).forth().dictionary().stale_bindings();
        bindings
            .iter()
            .map(|it| format!("{}: {}", it.name, it.callers.join(" ")))
            .collect::<Vec<_>>()
    };
    assert_eq!(stale(": A ; : B A A ; : C A ; : A ;"), ["A: B C"]);
    assert_eq!(stale(": B DUP ; : DUP ;"), ["DUP: B"]);
    assert!(stale(": A ; : B A ; : A ; : B A ;").is_empty());
    assert!(stale(": A ; : B A ; : A 1 ; REDEFINE A").is_empty());
}

fn inspect_everything(memory: &Memory, registers: &Registers) {
    let forth = Forth::new(memory, registers);
    let dictionary = forth.dictionary();
    let _ =
        (forth.prompt(), forth.input_text(), forth.newest_word(), forth.frames(), forth.headroom());
    assert_eq!(forth.stack().len() as i32, forth.depth().max(0));
    assert!(forth.call_chain(&dictionary).len() <= forth.return_stack(&dictionary).len() + 3);
    dictionary.stale_bindings();
    for word in dictionary.user_words() {
        let listing = forth.decompile(&dictionary, word, 40);
        assert!(!listing.lines.concat().contains(char::is_control));
        assert!(listing.spans.is_sorted_by_key(|span| span.at));
    }
}

#[test]
fn every_inspection_survives_damaged_and_random_ram() {
    let ace = Ace::with(&format!("{EVERY_KIND}\n: X 1 IF .\" hi\" ELSE 3 0 DO 1.5 LOOP THEN X ;"));
    let used = 0x3C18..ace.forth().here().0;
    let value = prop_oneof![any::<u16>(), used.clone(), 0xFFF0..=0xFFFFu16, 0..0x1400u16];
    let pokes = prop::collection::vec((used.clone(), value.clone()), 0..24);
    let noise = prop::collection::vec(value.clone(), 1..64);
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 1500, ..ProptestConfig::default() };
    proptest!(config, |(pokes in pokes, noise in noise, from in 0x3C00..0x8000u16, cpu in [value.clone(), value.clone(), value])| {
        let mut memory = ace.machine.memory().clone();
        for (at, value) in (from..0x7FFC).step_by(2).zip(noise.into_iter().cycle()).chain(pokes) {
            memory.store_all(Addr(at), &value.to_le_bytes());
        }
        let [sp, pc, hl] = cpu;
        inspect_everything(&memory, &Registers { sp, pc, hl, de: hl, ..ace.machine.registers });
    });
}
