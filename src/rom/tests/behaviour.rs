//! Corners of Ace FORTH that the conformance cases leave out.

use crate::forth::{Prompt, sysvar};
use crate::machine::Deck;
use crate::media::tape::Tape;
use crate::z80::Addr;

use super::{Bench, Rom, on_both_roms, switch_on};

fn after(rom: &Rom, script: &[&str]) -> Bench {
    let mut ace = switch_on(rom);
    ace.obey_all(script);
    ace
}

/// What a line prints with the echo off.
fn output(rom: &Rom, line: &str) -> String {
    let rows = after(rom, &["INVIS CLS", line]).rows();
    rows[..rows.len() - 1].join("|")
}

fn float_rounding_and_range(rom: &Rom) {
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
        assert_eq!(output(rom, line), printed, "{line}");
    }
}

fn abort_resets_only_an_error_number_that_it_prints(rom: &Rom) {
    assert_eq!(after(rom, &["128 15421 C! ABORT", "15421 C@"]).forth().stack(), [128]);
}

fn word_counts_up_to_255_but_takes_less(rom: &Rom) {
    let ace = after(rom, &[&format!("32 WORD {}", "a".repeat(254))]);
    assert_eq!(ace.machine.memory().byte(Addr(9985)), 254);
    assert_eq!(ace.forth().input_text(), b"a");
}

fn allot_stops_at_882_bytes(rom: &Rom) {
    assert_eq!([output(rom, "882 ALLOT"), output(rom, "883 ALLOT")], ["", "ERROR 1"]);
}

fn a_nearly_full_dictionary_can_be_saved(rom: &Rom) {
    assert_eq!(after(rom, &[": T ; 872 ALLOT", "SAVE full"]).saved_blocks().len(), 2);
}

fn an_error_drops_the_open_definition_whatever_is_current(rom: &Rom) {
    let ace = after(rom, &["VOCABULARY V V DEFINITIONS : A [ FORTH DEFINITIONS 0 PICK"]);
    assert_eq!(ace.forth().here(), sysvar::DICTIONARY_START + 13);
}

fn redefine_searches_context_and_leaves_voclnk(rom: &Rom) {
    let ace = after(
        rom,
        &[
            ": W 1 ; : T W ; VOCABULARY V V DEFINITIONS 15413 @",
            "FORTH : W 2 ; 3 CONSTANT W REDEFINE W T SWAP 15413 @ =",
        ],
    );
    assert_eq!(ace.forth().stack(), [3, 1]);
}

fn edit_adds_no_row_for_a_line_that_just_fills_one(rom: &Rom) {
    let ace = after(rom, &[": T 11111 22222 11111 22222 12345 ; EDIT T"]);
    let rows = (0x2700 - ace.machine.memory().cell(sysvar::L_HALF)) / 32;
    assert_eq!((rows, ace.forth().prompt()), (4, Some(Prompt::Retype)));
}

fn edit_compiles_its_last_page_itself(rom: &Rom) {
    let ace = after(rom, &[": T ; EDIT T", "oops "]);
    assert_eq!(ace.forth().prompt(), Some(Prompt::Retype));
}

fn the_input_buffer_stops_at_22_rows(rom: &Rom) {
    let ace = after(rom, &[&format!("%keys {}", "x".repeat(720))]);
    assert_eq!(ace.forth().input_text().len(), 22 * 32 - 2);
}

fn a_saved_dictionary_loads_above_other_words(rom: &Rom) {
    let saver = after(
        rom,
        &[
            "DEFINER D , DOES> @ ; 4 D K 2 COMPILER C 5 , RUNS> @ ;",
            "VOCABULARY V V DEFINITIONS : T K C .\" hi\" ; SAVE a",
        ],
    );
    let mut ace = after(rom, &[": OLD 3 ;"]);
    *ace.machine.deck_mut() = Deck::with_tape(Tape::of_blocks(&saver.saved_blocks()).pulses());
    ace.obey_all(&["LOAD a", "%frames 2", "OLD V T 6 D L L"]);
    assert_eq!(ace.forth().stack(), [3, 4, 5, 6]);
}

fn a_long_file_name_stays_out_of_the_rest_of_the_header(rom: &Rom) {
    let blocks = after(rom, &["1 2 BSAVE abcdefghijklmnopqrs"]).saved_blocks();
    assert_eq!(*blocks[0].payload, *b" abcdefghij\x02\0\x01\0          ");
}

fn a_beep_cycle_takes_26_m_and_4_t_states(rom: &Rom) {
    const DELAY: Addr = Addr(0x0BC9);
    let mut ace = after(rom, &["%start 100 2000 BEEP"]);
    let [first, _, third] = [(); 3].map(|()| {
        ace.run_to(DELAY);
        ace.machine.now()
    });
    assert_eq!((third - first).0, 2604);
}

on_both_roms!(
    a_beep_cycle_takes_26_m_and_4_t_states,
    float_rounding_and_range,
    abort_resets_only_an_error_number_that_it_prints,
    word_counts_up_to_255_but_takes_less,
    allot_stops_at_882_bytes,
    a_nearly_full_dictionary_can_be_saved,
    an_error_drops_the_open_definition_whatever_is_current,
    redefine_searches_context_and_leaves_voclnk,
    edit_adds_no_row_for_a_line_that_just_fills_one,
    edit_compiles_its_last_page_itself,
    the_input_buffer_stops_at_22_rows,
    a_saved_dictionary_loads_above_other_words,
    a_long_file_name_stays_out_of_the_rest_of_the_header,
);
