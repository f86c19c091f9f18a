//! The addresses that machine code, snapshots and debuggers rely on.

use crate::forth::sysvar;
use crate::machine::Keys;
use crate::z80::{Addr, Registers};

use super::{Bench, Rom, on_both_roms, switch_on};

const SCRATCH: u16 = 0x3E00;

/// Calls a routine with the marked values below in the registers, unless `prepare` changes them.
/// Gives the registers afterwards and the T-states taken.
fn call(ace: &mut Bench, routine: u16, prepare: impl Fn(&mut Registers)) -> (Registers, u64) {
    let interrupted = ace.machine.registers;
    let registers = &mut ace.machine.registers;
    (registers.af, registers.bc, registers.de, registers.hl) = (0x4100, 0xB0C0, 0xD0E0, 0x1234);
    (registers.pc, registers.sp, registers.iff1) = (routine, SCRATCH + 0xFE, false);
    prepare(registers);
    ace.machine.memory_mut().store_all(Addr(SCRATCH + 0xFE), &SCRATCH.to_le_bytes());
    let began = ace.machine.now();
    ace.run_to(Addr(SCRATCH));
    (std::mem::replace(&mut ace.machine.registers, interrupted), (ace.machine.now() - began).0)
}

fn stack_routines(rom: &Rom) {
    let mut ace = switch_on(rom);
    ace.obey("7 8 9");
    let (r, _) = call(&mut ace, 0x0010, |_| ());
    assert_eq!((r.af, r.bc, r.de, Addr(r.hl)), (0x4100, 0xB0C0, 0xD0E0, ace.forth().spare()));
    let (r, _) = call(&mut ace, 0x084E, |r| r.de = 1);
    assert_eq!((r.af, r.bc, r.de, Addr(r.hl)), (0x4100, 0xD0E0, 1, ace.forth().spare()));
    let (r, _) = call(&mut ace, 0x0018, |_| ());
    assert_eq!((r.af, r.bc, r.de, Addr(r.hl)), (0x4100, 0xB0C0, 9, ace.forth().spare()));
    ace.obey("2");
    let (r, _) = call(&mut ace, 0x094D, |_| ());
    assert_eq!((r.bc, r.de, Addr(r.hl)), (4, 7, ace.forth().spare() - 6));
    assert_eq!(ace.forth().stack(), [7, 8, 7]);
}

fn screen_routines(rom: &Rom) {
    let mut ace = switch_on(rom);
    ace.machine.memory_mut().store_all(Addr(SCRATCH), b"\x02\0hi");
    let (r, _) = call(&mut ace, 0x0008, |_| ());
    assert_eq!((r.bc, r.de, r.hl), (0xB0C0, 0xD0E0, 0x1234));
    let (r, _) = call(&mut ace, 0x0979, |r| r.de = SCRATCH);
    assert_eq!((r.bc, r.de, r.hl), (0, SCRATCH + 4, 0x1234));
    call(&mut ace, 0x097F, |r| (r.de, r.bc) = (SCRATCH + 3, 1));
    assert_eq!(ace.rows()[0], "Ahii");

    let (r, _) = call(&mut ace, 0x0B28, |r| (r.af, r.de) = (0x0200, 37));
    assert_eq!((r.bc, r.hl), (0xB0C0, 0x2445));
    ace.obey("CR 5 .");
    let (r, _) = call(&mut ace, 0x0421, |_| ());
    assert_eq!((r.af >> 8, &*ace.rows()[0]), (0x41, "5 . 5  OK"));
    assert_eq!(ace.machine.memory().cell(sysvar::SCRPOS), 0x2420);
    call(&mut ace, 0x0A24, |_| ());
    assert_eq!(ace.rows().len(), 1);
}

fn key_scan_knows_every_key(rom: &Rom) {
    let mut ace = switch_on(rom);
    let mut scan = |keys| {
        ace.machine.set_keys(keys);
        call(&mut ace, 0x0336, |_| ()).0.af.to_be_bytes()[0]
    };
    for code in 0x20..0x80 {
        assert_eq!(scan(Keys::for_code(code).unwrap()), code);
    }
    let chords = ["SHIFT", "a+s", "a+m", "SHIFT+SYMBOL+k", "SYMBOL+q", "SHIFT+3", "SHIFT+6"];
    assert_eq!(chords.map(|chord| scan(chord.parse().unwrap())), [0, 0, 0, b'+', b'Q', b'3', 7]);
}

fn timed_routines(rom: &Rom) {
    let mut ace = switch_on(rom);
    assert_eq!(call(&mut ace, 0x0BC9, |r| r.hl = 0x0305).1, 13 * (5 + 512) + 31);
    assert_eq!(call(&mut ace, 0x0BC9, |r| r.hl = 0x0100).1, 13 * 256 + 31);
    let (r, time) = call(&mut ace, 0x0038, |_| ());
    assert_eq!((r.af, r.bc, r.de, r.hl, r.iff1), (0x4100, 0xB0C0, 0xD0E0, 0x1234, true));
    assert!(time.abs_diff(1829) < 30, "the interrupt took {time} T");
}

fn machine_code_can_run_a_thread_and_carry_on(rom: &Rom) {
    let mut ace = switch_on(rom);
    // call 04B9; the cells (0), 1+ and 1A0E; then rst 18, inc de, rst 10, jp (iy).
    ace.obey("16 BASE C! CREATE M CD C, 4B9 , 688 , E09 , 1A0E , 13DF , D7 C, E9FD , M CALL");
    assert_eq!(ace.forth().stack(), [2]);
}

fn the_font_is_packed_where_programs_look_for_it(rom: &Rom) {
    let ace = switch_on(rom);
    let memory = ace.machine.memory();
    let mut stored = memory.span(Addr(0x1D7B), 641);
    for code in 0x20..0x80 {
        let rows = match code {
            0x3F..=0x5E => 1..7,
            0x7F => 0..8,
            _ => 1..8,
        };
        let row = |row| if rows.contains(&row) { stored.next().unwrap() } else { 0 };
        assert_eq!(memory.pixels(code), std::array::from_fn(row), "code {code:02X}");
    }
    assert_eq!(memory.pixels(0x16), [0xF0, 0xF0, 0xF0, 0xF0, 0x0F, 0x0F, 0x0F, 0x0F]);
    assert_eq!(memory.pixels(0x09), [0x0F, 0x0F, 0x0F, 0x0F, 0, 0, 0, 0]);
}

/// These are the states that a snapshot made on another ROM can be resumed from.
fn waiting_for_a_line_leaves_the_documented_return_stack(rom: &Rom) {
    let states: [(&str, &[u16]); 3] =
        [("", &[0x04F7]), ("oops", &[0x0532, 0x04F9]), ("QUERY", &[0x0514, 0x04F9])];
    for (line, expected) in states {
        let mut ace = switch_on(rom);
        ace.obey(line);
        let Registers { pc, hl, sp, ix, iy, .. } = ace.machine.registers;
        let cells = (sp..0x4000).step_by(2).map(|at| ace.machine.memory().cell(Addr(at)));
        assert_eq!(cells.collect::<Vec<_>>(), expected);
        assert_eq!((pc & !6, hl, ix, iy), (0x059B & !6, 0x3C28, 0x3C00, 0x04C8));
    }
}

fn an_error_passes_abort_with_both_stacks_intact(rom: &Rom) {
    let mut ace = switch_on(rom);
    ace.obey_all(&[": T 5 0 PICK ;", "%keys T", "%hold ENTER"]);
    ace.run_to(Addr(0x00AD));
    let memory = ace.machine.memory();
    assert_eq!((memory.byte(sysvar::ERR_NO), ace.forth().stack()), (7, vec![5]));
    let callers = [0x3FFA, 0x3FFC, 0x3FFE].map(|at| memory.cell(Addr(at)));
    assert_eq!(callers, [(ace.forth().here() - 2).0, 0x0514, 0x04F9]);
}

fn a_program_can_hand_its_interrupt_on(rom: &Rom) {
    let mut ace = switch_on(rom);
    // The pushes of Valkyr's handler, a spoilt HL, and its jump.
    let handler = [0xF5, 0x08, 0xF5, 0xC5, 0xD5, 0xE5, 0x21, 0, 0, 0xC3, 0x40, 0x01];
    ace.machine.memory_mut().store_all(Addr(SCRATCH + 0x10), &handler);
    let frames = ace.forth().frames();
    let (r, _) = call(&mut ace, SCRATCH + 0x10, |r| r.alt_af = 0x5501);
    assert_eq!((r.af, r.alt_af, r.bc, r.de, r.hl), (0x4100, 0x5501, 0xB0C0, 0xD0E0, 0x1234));
    assert_eq!((r.iff1, ace.forth().frames()), (true, frames + 1));
}

on_both_roms!(
    a_program_can_hand_its_interrupt_on,
    stack_routines,
    screen_routines,
    key_scan_knows_every_key,
    timed_routines,
    machine_code_can_run_a_thread_and_carry_on,
    the_font_is_packed_where_programs_look_for_it,
    waiting_for_a_line_leaves_the_documented_return_stack,
    an_error_passes_abort_with_both_stacks_intact,
);
