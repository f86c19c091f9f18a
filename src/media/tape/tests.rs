use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::z80::{Addr, TStates};

const FORMATS: [TapeFormat; 3] = [TapeFormat::Tap, TapeFormat::Tzx, TapeFormat::Wav];

fn block(flag: u8, payload: &[u8]) -> Block {
    Block::new(flag, payload.into())
}

/// A dictionary file, or a byte file if it has an address.
pub(crate) fn file(name: &[u8], address: Option<u16>, data: &[u8]) -> [Block; 2] {
    let mut header = [b' '; 25];
    header[0] = if address.is_some() { 0x20 } else { 0 };
    header[1..][..name.len()].copy_from_slice(name);
    header[11..13].copy_from_slice(&(data.len() as u16).to_le_bytes());
    header[13..15].copy_from_slice(&address.unwrap_or(0x3C51).to_le_bytes());
    [block(0x00, &header), block(0xFF, data)]
}

fn tzx(blocks: &[&[u8]]) -> Vec<u8> {
    [b"ZXTape!\x1A\x01\x0D".as_slice(), &blocks.concat()].concat()
}

fn standard(block: &Block) -> Vec<u8> {
    let played = block.played();
    [&[0x10, 100, 0], &(played.len() as u16).to_le_bytes()[..], &played].concat()
}

fn failure(format: TapeFormat, bytes: &[u8]) -> String {
    Tape::parse(format, bytes).unwrap_err().to_string()
}

fn any_blocks() -> impl Strategy<Value = Vec<Block>> {
    // 25 bytes of data look like a header.
    let data = prop_oneof![vec(any::<u8>(), 1..200), vec(any::<u8>(), 25)];
    let one = (any::<[u8; 10]>(), any::<Option<u16>>(), data);
    vec(one.prop_map(|(name, address, data)| file(&name, address, &data)), 1..4)
        .prop_map(|files| files.concat())
}

proptest! {
    #![proptest_config(crate::media::seeded(24))]

    #[test]
    fn every_format_round_trips(blocks in any_blocks()) {
        let tape = Tape::of_blocks(&blocks);
        prop_assert_eq!(&tape.blocks(), &blocks);
        for format in FORMATS {
            let bytes = tape.to_bytes(format).unwrap();
            prop_assert_eq!(TapeFormat::of_content(&bytes), Some(format));
            prop_assert_eq!(&Tape::parse(format, &bytes).unwrap(), &tape);
        }
    }

    #[test]
    fn appending_keeps_what_was_there(old in any_blocks(), new in any_blocks()) {
        for format in [TapeFormat::Tap, TapeFormat::Tzx] {
            let before = Tape::of_blocks(&old).to_bytes(format).unwrap();
            let after = Tape::of_blocks(&new).appended_to(format, &before).unwrap();
            prop_assert!(after.starts_with(&before));
            prop_assert_eq!(Tape::parse(format, &after).unwrap().blocks(), [&old[..], &new].concat());
        }
    }

    #[test]
    fn the_recorder_hears_what_a_tape_plays(blocks in any_blocks()) {
        let (mut recorder, mut now) = (Recorder::default(), TStates(1_000_000));
        let pulses = Tape::of_blocks(&blocks).pulses();
        for (index, &pulse) in pulses.iter().enumerate() {
            recorder.edge(now, index % 2 == 0);
            now += TStates(pulse.into());
        }
        let heard: Vec<Block> = recorder.takes(now).into_iter().flat_map(|it| it.blocks).collect();
        prop_assert_eq!(heard, blocks);
    }
}

proptest! {
    #![proptest_config(crate::media::seeded(300))]

    #[test]
    fn a_cut_tape_is_refused_or_has_only_whole_files(blocks in any_blocks(), cut: prop::sample::Index) {
        for format in [TapeFormat::Tap, TapeFormat::Tzx] {
            let bytes = Tape::of_blocks(&blocks).to_bytes(format).unwrap();
            match Tape::parse(format, &bytes[..cut.index(bytes.len())]) {
                Ok(tape) => prop_assert!(blocks.starts_with(&tape.blocks()) && tape.blocks().len() % 2 == 0),
                Err(error) => prop_assert!(error.to_string().contains("cut-off"), "{error}"),
            }
        }
    }

    #[test]
    fn whatever_a_tzx_holds_plays_the_same_when_rewritten(
        blocks in vec((prop::sample::select(&[0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x20, 0x24, 0x25, 0x30]),
                       vec(prop_oneof![4 => Just(0), 1 => 0..4u8], 0..20)), 0..4)
    ) {
        let body: Vec<u8> = blocks.into_iter().flat_map(|(id, body)| [vec![id], body].concat()).collect();
        if let Ok(tape) = Tape::parse(TapeFormat::Tzx, &tzx(&[&body])) {
            let again = Tape::parse(TapeFormat::Tzx, &tape.to_bytes(TapeFormat::Tzx).unwrap());
            prop_assert_eq!(again.unwrap().pulses(), tape.pulses());
        }
    }
}

#[test]
fn a_tap_is_lengths_payloads_and_checksums() {
    let bytes = Tape::of_blocks(&file(b"a", Some(0x4000), &[1, 6])).to_bytes(TapeFormat::Tap);
    let expected = b"\x1A\x00 a         \x02\x00\x00\x40          \x23\x03\x00\x01\x06\x07";
    assert_eq!(bytes.unwrap(), expected);
}

#[test]
fn padding_after_a_tap_is_ignored() {
    let tape = Tape::of_blocks(&file(b"a", None, &[1, 2]));
    for filler in [0x00, 0x1A] {
        let mut bytes = tape.to_bytes(TapeFormat::Tap).unwrap();
        bytes.resize(128, filler);
        assert_eq!(Tape::parse(TapeFormat::Tap, &bytes).unwrap(), tape);
    }
}

#[test]
fn files_are_listed_with_the_line_that_loads_them() {
    let files = [
        file(b"Game", None, &[0; 40]),
        file(b"pics", Some(0x2C00), &[0; 8]),
        file(b"a b", None, &[0]),
        file(b"\x1B[2J", None, &[0]),
    ];
    let listed = Tape::of_blocks(files.as_flattened()).files();
    let lines: Vec<_> = listed.iter().map(|it| it.header.load_line()).collect();
    assert_eq!(lines, [Some("LOAD Game".into()), Some("0 0 BLOAD pics".into()), None, None]);
    assert_eq!((listed[1].header.address, listed[1].header.length), (Addr(0x2C00), 8));
    assert_eq!(listed[3].header.title(), "▀[2J");
    assert_eq!(listed[0].pulses.start, 0);
    assert_eq!(listed[1].pulses.start, 8192 + 1024 + 16 * (27 + 42) + 8);
}

#[test]
fn a_tape_needs_the_smallest_machine_that_loads_it() {
    let needs = |address, length| {
        ram_for(&Tape::of_blocks(&file(b"a", address, &vec![0; length])).files(), Addr(0x3C51))
    };
    assert_eq!([needs(None, 887), needs(None, 888)], [Ram::K3, Ram::K19]);
    assert_eq!([needs(Some(0x2400), 768), needs(Some(0x8000), 16)], [Ram::K3, Ram::K35]);
    assert_eq!(needs(Some(0xFFF0), 16), Ram::K51);
}

#[test]
fn an_interrupt_table_above_the_program_asks_for_more_ram() {
    let needs = |code: &[u8]| Tape::of_blocks(&file(b"a", None, code)).files()[0].ram_to_run;
    assert_eq!(needs(&[0xF3, 0x3E, 0x80, 0xED, 0x47, 0xED, 0x5E]), Ram::K35);
    assert_eq!(needs(&[0xED, 0x5E, 0x3E, 0xFE, 0xED, 0x47]), Ram::K51);
    assert_eq!(needs(&[0x3E, 0x80, 0xED, 0x47, 0xED, 0x56]), Ram::K3);
}

#[test]
fn a_file_spelt_as_tone_sync_and_pure_data_is_found() {
    let [header, data] = file(b"odd", None, &[9, 8, 7]);
    let pilot: [&[u8]; 3] = [&[0x24, 4, 0], &[0x12, 0x78, 0x08, 0, 1], &[0x25]];
    let pure = [&[0x14, 0x57, 3, 0xAE, 6, 8, 0, 0, 5, 0, 0], &data.played()[..]].concat();
    let sync = [0x13, 2, 0x9B, 2, 0xDF, 2];
    let bytes = tzx(&[b"\x30\x02hi", &standard(&header), &pilot.concat(), &sync, &pure]);
    let tape = Tape::parse(TapeFormat::Tzx, &bytes).unwrap();
    assert_eq!(tape.blocks(), [header, data]);
    assert!(Tape::default().appended_to(TapeFormat::Tzx, &bytes).unwrap().starts_with(&bytes));
}

#[test]
fn sampled_signal_becomes_pulses_that_a_tap_cannot_hold() {
    let samples = [[0x15, 140, 0, 0, 0, 8, 40, 0, 0].as_slice(), &[0b1110_0000; 40]].concat();
    let tape = Tape::parse(TapeFormat::Tzx, &tzx(&[&samples])).unwrap();
    assert_eq!(*tape.pulses(), [390, 650].repeat(40));
    assert_eq!(tape.to_bytes(TapeFormat::Tap), Err(MediaError::NeedsTzx));
}

#[test]
fn bad_tapes_are_named_for_what_they_are() {
    let [header, mut data] = file(b"Game", None, &[1, 2, 3]);
    let spectrum = block(0, &[b' '; 17]);
    assert!(failure(TapeFormat::Tzx, &tzx(&[&standard(&spectrum)])).contains("ZX Spectrum"));
    assert!(failure(TapeFormat::Tap, &[19, 0, 0, 3]).contains("ZX Spectrum"));
    assert!(
        failure(TapeFormat::Tzx, &tzx(&[&standard(&header)])).contains("Game has a header but")
    );
    assert!(failure(TapeFormat::Tzx, &tzx(&[&[0x19]])).contains("TZX block 19"));
    data.checksum ^= 1;
    let damaged = tzx(&[&standard(&header), &standard(&data)]);
    assert!(failure(TapeFormat::Tzx, &damaged).contains("the data of Game fails its checksum"));
    assert!(failure(TapeFormat::Tap, &[2, 0, 1, 2]).contains("block 1 fails its checksum"));
    let endless = tzx(&[&[0x24, 0xFF, 0xFF, 0x12, 1, 1, 0xFF, 0xFF, 0x25]]);
    assert!(failure(TapeFormat::Tzx, &endless).contains("too large"));
    let silence = wav::write([(0.0, 100_000)].into_iter()).unwrap();
    assert!(failure(TapeFormat::Wav, &silence).contains("no Ace tape signal"));
}

#[test]
fn a_quiet_inverted_recording_with_an_offset_and_a_fast_motor_is_read() {
    let tape = Tape::of_blocks(&file(b"worn", None, b"some bytes"));
    let (pulses, levels) = (tape.pulses(), [0.1, 0.2].into_iter().cycle());
    let recording = wav::write(levels.zip(pulses.iter().map(|&it| u64::from(it) * 92 / 100)));
    let recording = recording.unwrap();
    assert_eq!(Tape::parse(TapeFormat::Wav, &recording).unwrap(), tape);
    assert_eq!(tape.appended_to(TapeFormat::Wav, &recording), Err(MediaError::Recording));
}

#[test]
fn a_block_is_not_saved_until_the_signal_has_stopped() {
    let (mut recorder, mut now) = (Recorder::default(), TStates(1_000_000));
    // Every prefix of these zeros has a good checksum.
    let pulses = Tape::of_blocks([&block(0xFF, &[0; 20])]).pulses();
    for (index, &pulse) in pulses.iter().enumerate() {
        recorder.edge(now, index % 2 == 0);
        assert_eq!(recorder.takes(now + TStates(500)), []);
        now += TStates(pulse.into());
    }
    assert_eq!(recorder.takes(now).len(), 1);
}
