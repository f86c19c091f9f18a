use std::collections::HashSet;

use super::*;
use crate::machine::{CHARACTER_RAM, ROM_SIZE, Ram, SCREEN, charset};

/// Rows 1-6 of A to F.
const LETTERS: [[u8; 6]; 6] = [
    [0x10, 0x28, 0x44, 0x7C, 0x44, 0x44],
    [0x78, 0x44, 0x78, 0x44, 0x44, 0x78],
    [0x38, 0x44, 0x40, 0x40, 0x44, 0x38],
    [0x70, 0x48, 0x44, 0x44, 0x48, 0x70],
    [0x7C, 0x40, 0x70, 0x40, 0x40, 0x7C],
    [0x7C, 0x40, 0x70, 0x40, 0x40, 0x40],
];
const BALL: [u8; 8] = [0x3C, 0x7E, 0xFF, 0xFF, 0xFF, 0xFF, 0x7E, 0x3C];

fn define(memory: &mut Memory, code: u8, rows: &[u8]) {
    memory.store_all(CHARACTER_RAM + 8 * u16::from(code), rows);
}

/// A machine whose ROM has only the letters A to F, showing `codes`.
fn showing(codes: &[u8]) -> Memory {
    let mut rom = [0; ROM_SIZE];
    rom[0x1D7B + 31 * 7 + 2 * 6..][..36].copy_from_slice(LETTERS.as_flattened());
    let mut memory = Memory::new(&rom, Ram::K3);
    for (code, letter) in (b'A'..).zip(LETTERS) {
        define(&mut memory, code, &[&[0], &letter[..]].concat());
    }
    memory.store_all(SCREEN, codes);
    memory
}

fn drawn(widget: impl Widget, width: u16, height: u16) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    widget.render(buffer.area, &mut buffer);
    buffer
}

fn text(buffer: &Buffer) -> String {
    buffer.content.iter().map(Cell::symbol).collect()
}

fn picture(memory: &Memory, mode: Mode, width: u16, height: u16) -> Buffer {
    drawn(Picture { memory, mode, ink: Ink::default() }, width, height)
}

#[test]
fn letters_stay_letters_and_inverse_is_reversed() {
    let buffer = picture(&showing(b"AB \xC3"), Mode::Text, 4, 1);
    assert_eq!(text(&buffer), "AB C");
    let reversed: Vec<bool> =
        buffer.content.iter().map(|it| it.modifier == Modifier::REVERSED).collect();
    assert_eq!(reversed, [false, false, false, true]);
}

#[test]
fn mosaics_are_the_quadrant_blocks_of_their_codes() {
    let codes: Vec<u8> = (0x10..0x18).chain(0x90..0x98).collect();
    let mut memory = showing(&codes);
    for code in 0x10..0x18 {
        let (top, bottom) = ((code & 1) * 0x0F + (code >> 1 & 1) * 0xF0, (code >> 2 & 1) * 0x0F);
        define(&mut memory, code, [[top; 4], [bottom; 4]].as_flattened());
    }
    assert_eq!(text(&picture(&memory, Mode::Text, 16, 1)), charset::to_text(&codes));
}

#[test]
fn a_bold_or_slanted_font_is_still_text() {
    let styles: [fn(usize, u8) -> u8; 2] =
        [|_, row| row | row >> 1, |y, row| row >> u8::from(y < 3)];
    for style in styles {
        let mut memory = showing(b"ABCDEF");
        for (code, letter) in (b'A'..).zip(LETTERS) {
            let rows = letter.into_iter().enumerate().map(|(y, row)| style(y, row));
            define(&mut memory, code, &rows.chain([0, 0]).collect::<Vec<u8>>());
        }
        assert_eq!(text(&picture(&memory, Mode::Text, 6, 1)), "ABCDEF");
        define(&mut memory, b'C', &[0xAA, 0x55].repeat(4));
        assert_eq!(text(&picture(&memory, Mode::Text, 6, 1)), "AB▒DEF");
    }
}

#[test]
fn a_redefined_glyph_shows_as_what_it_has_become() {
    let mut memory = showing(b"ABCDEF\xC3");
    define(&mut memory, b'A', &[0; 8]);
    define(&mut memory, b'B', &[0xAA, 0x55].repeat(4));
    define(&mut memory, b'C', &[0x0F; 8]);
    define(&mut memory, b'D', &[0, 0, 0, 0, 0, 0, 0x40, 0]);
    define(&mut memory, b'E', &BALL);
    define(&mut memory, b'F', &[&[0], &LETTERS[0][..]].concat());
    assert_eq!(text(&picture(&memory, Mode::Text, 7, 1)), " ▒▐▖▓A▌");
}

#[test]
fn each_exact_mode_puts_a_pixel_in_its_place() {
    let mut memory = showing(&[0, 1]);
    define(&mut memory, 1, &[0, 0, 0, 0, 0, 0x10, 0, 0]);
    let places = [
        (Mode::Braille, (5, 1), "⠐"),
        (Mode::Octants, (5, 1), "\u{1CD03}"),
        (Mode::Quadrants, (5, 2), "▗"),
        (Mode::HalfBlocks, (11, 2), "▄"),
    ];
    for (mode, place, symbol) in places {
        let buffer = picture(&memory, mode, mode.size().width, mode.size().height);
        assert_eq!((buffer[place].symbol(), text(&buffer).trim()), (symbol, symbol));
    }
}

#[test]
fn every_pattern_of_eight_pixels_has_a_character_of_its_own() {
    for symbol in [blocks::braille, blocks::octant] {
        assert_eq!((0..=255).map(symbol).collect::<HashSet<char>>().len(), 256);
    }
    assert_eq!([0x04, 0xFE].map(blocks::octant), ['\u{1CD00}', '\u{1CDE5}']);
}

#[test]
fn the_mode_follows_the_room() {
    let best = |width, height| Mode::best_for(Size::new(width, height), false);
    assert_eq!(
        [best(127, 48), best(128, 48), best(256, 96)],
        [Mode::Text, Mode::Braille, Mode::HalfBlocks]
    );
    assert_eq!(Mode::Octants.next_within(Size::new(200, 60)), Mode::Text);
}

#[test]
fn ascii_is_ascii_and_nothing_spills_from_its_area() {
    let mut memory = showing(&(0..=255).collect::<Vec<u8>>());
    let noise: Vec<u8> =
        (0..1024u32).map(|it| (it.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    memory.store_all(CHARACTER_RAM, &noise);
    let (memory, ink) = (&memory, Ink { lit: Color::White, unlit: Color::Black, ascii: true });
    for mode in Mode::ALL {
        for area in [Rect::new(1, 1, 0, 0), Rect::new(2, 1, 7, 3), Rect::new(1, 1, 150, 50)] {
            let mut buffer = Buffer::empty(Rect::new(0, 0, 160, 55));
            Picture { memory, mode, ink }.render(area, &mut buffer);
            GlyphTable { memory, mode, ink, labels: Style::new() }.render(area, &mut buffer);
            assert!(text(&buffer).is_ascii());
            assert!(
                buffer.area.positions().all(|it| area.contains(it) || buffer[it] == Cell::EMPTY)
            );
        }
    }
}

#[test]
fn the_glyph_table_shows_all_128_in_any_layout() {
    let mut memory = showing(&[]);
    memory.store_all(CHARACTER_RAM, &[0xFF; 1024]);
    let table =
        GlyphTable { memory: &memory, mode: Mode::Text, ink: Ink::default(), labels: Style::new() };
    for (width, height, solid, cells) in
        [(35, 9, '█', 1), (67, 17, '⣿', 8), (47, 40, '⣿', 8), (150, 41, '█', 32)]
    {
        let shown = text(&drawn(table, width, height));
        assert_eq!((shown.matches(solid).count(), shown.contains("70")), (128 * cells, true));
    }
}

mod stock {
    use super::*;
    use crate::debugger::{Config, Session};
    use crate::media::snapshot::Snapshot;
    use crate::rom::Rom;

    #[test]
    #[ignore = "needs the stock ROM"]
    fn either_roms_font_is_text_under_the_other() {
        let path = std::env::var("ACESCOPE_ROM").expect("ACESCOPE_ROM is not set");
        let (stock, ours) = (Rom::read(path.as_ref()).unwrap(), Rom::built_in());
        let codes: Vec<u8> = (0x20..0x80).collect();
        for (font, running) in [(&stock, &ours), (&ours, &stock)] {
            let booted = Session::new(font.clone(), Config::default());
            let (machine, mut memory) =
                (booted.world().machine(), Memory::new(running.image(), Ram::K3));
            Snapshot::of(machine.memory(), &machine.registers).write_into(&mut memory);
            memory.store_all(SCREEN, &codes);
            assert_eq!(text(&picture(&memory, Mode::Text, 32, 3)), charset::to_text(&codes));
        }
    }
}
