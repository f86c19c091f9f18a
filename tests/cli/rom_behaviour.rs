//! Corners of Ace FORTH that the conformance cases leave out. The stock suite runs these on the
//! stock ROM too, which is what vouches for the expected values.

use acescope::forth::{Prompt, sysvar};
use acescope::machine::{Deck, Ram};
use acescope::media::tape::Tape;

use super::{Bench, switch_on};

fn after(script: &[&str]) -> Bench {
    let mut ace = switch_on(Ram::K3);
    ace.obey_all(script);
    ace
}

/// What a line prints with the echo off.
fn output(line: &str) -> String {
    let rows = after(&["INVIS CLS", line]).rows();
    rows[..rows.len() - 1].join("|")
}

#[test]
fn float_rounding_and_range() {
    for (line, printed) in [
        ("2.53567 2. F/ F.", "1.26783"),
        ("2.53567 .5 F* F.", "1.26784"),
        ("100000. .06 F- F.", "100000."),
        ("1.E-64 10. F/ F. 0. 0. F/ F.", "0. 0."),
        ("9.99999E62 9.E56 F+", "ERROR 8"),
        ("1.E62 .1 F/", "ERROR 8"),
        ("1.E62 1.E-64 F/", "ERROR 8"),
        ("1.E257 F.", "10."),
    ] {
        assert_eq!(output(line), printed, "{line}");
    }
}

#[test]
fn abort_resets_only_an_error_number_that_it_prints() {
    assert_eq!(after(&["128 15421 C! ABORT", "15421 C@"]).forth().stack(), [128]);
}

#[test]
fn word_counts_up_to_255_but_takes_less() {
    let ace = after(&[&format!("32 WORD {}", "a".repeat(254))]);
    assert_eq!(ace.machine.memory().byte(acescope::z80::Addr(9985)), 254);
    assert_eq!(ace.forth().input_text(), b"a");
}

#[test]
fn allot_stops_at_882_bytes() {
    assert_eq!([output("882 ALLOT"), output("883 ALLOT")], ["", "ERROR 1"]);
}

#[test]
fn a_nearly_full_dictionary_can_be_saved() {
    assert_eq!(after(&[": T ; 872 ALLOT", "SAVE full"]).saved_blocks().len(), 2);
}

#[test]
fn an_error_drops_the_open_definition_whatever_is_current() {
    let ace = after(&["VOCABULARY V V DEFINITIONS : A [ FORTH DEFINITIONS 0 PICK"]);
    assert_eq!(ace.forth().here(), sysvar::DICTIONARY_START + 13);
}

#[test]
fn redefine_searches_context_and_leaves_voclnk() {
    let ace = after(&[
        ": W 1 ; : T W ; VOCABULARY V V DEFINITIONS 15413 @",
        "FORTH : W 2 ; 3 CONSTANT W REDEFINE W T SWAP 15413 @ =",
    ]);
    assert_eq!(ace.forth().stack(), [3, 1]);
}

#[test]
fn edit_adds_no_row_for_a_line_that_just_fills_one() {
    let ace = after(&[": T 11111 22222 11111 22222 12345 ; EDIT T"]);
    let rows = (0x2700 - ace.machine.memory().cell(sysvar::L_HALF)) / 32;
    assert_eq!((rows, ace.forth().prompt()), (4, Some(Prompt::Retype)));
}

#[test]
fn edit_compiles_its_last_page_itself() {
    let ace = after(&[": T ; EDIT T", "oops "]);
    assert_eq!(ace.forth().prompt(), Some(Prompt::Retype));
}

#[test]
fn the_input_buffer_stops_at_22_rows() {
    let ace = after(&[&format!("%keys {}", "x".repeat(720))]);
    assert_eq!(ace.forth().input_text().len(), 22 * 32 - 2);
}

#[test]
fn a_saved_dictionary_loads_above_other_words() {
    let saver = after(&[
        "DEFINER D , DOES> @ ; 4 D K 2 COMPILER C 5 , RUNS> @ ;",
        "VOCABULARY V V DEFINITIONS : T K C .\" hi\" ; SAVE a",
    ]);
    let mut ace = after(&[": OLD 3 ;"]);
    *ace.machine.deck_mut() = Deck::with_tape(Tape::of_blocks(&saver.saved_blocks()).pulses());
    ace.obey_all(&["LOAD a", "%frames 2", "OLD V T 6 D L L"]);
    assert_eq!(ace.forth().stack(), [3, 4, 5, 6]);
}

#[test]
fn a_long_file_name_stays_out_of_the_rest_of_the_header() {
    let blocks = after(&["1 2 BSAVE abcdefghijklmnopqrs"]).saved_blocks();
    assert_eq!(*blocks[0].payload, *b" abcdefghij\x02\0\x01\0          ");
}
