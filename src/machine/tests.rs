use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;

use super::clock::FRAME;
use super::*;
use crate::media::seeded;
use crate::z80::{Addr, TStates};

fn machine(pieces: &[(usize, &[u8])], ram: Ram, wait_states: bool) -> Machine {
    let mut image = [0; ROM_SIZE];
    for (at, code) in pieces {
        image[*at..][..code.len()].copy_from_slice(code);
    }
    let mut machine = Machine::new(Arc::new(Firmware::new(image)), ram, wait_states);
    machine.registers.sp = 0x4000;
    machine
}

fn run_to(machine: &mut Machine, until: u64) {
    machine.run(TStates(until), &mut Probes::default(), Alarms::NONE);
}

/// Runs one instruction, and says how long it took.
fn step(machine: &mut Machine) -> u64 {
    let began = machine.now().0;
    run_to(machine, began + 1);
    machine.now().0 - began
}

#[test]
fn the_pulse_interrupts_again_and_again_while_it_lasts() {
    // IM 1, EI, JR $; the handler is INC BC, EI, RET: 13 + 6 + 4 + 10 T a time.
    let mut ace = machine(
        &[(0, &[0xED, 0x56, 0xFB, 0x18, 0xFE]), (0x38, &[0x03, 0xFB, 0xC9])],
        Ram::K3,
        true,
    );
    ace.registers.bc = 0;
    run_to(&mut ace, FRAME.0 - 100);
    assert_eq!(u64::from(ace.registers.bc), (1664u64 - 24).div_ceil(33));
}

#[test]
fn ei_shields_the_next_instruction_and_each_mode_has_its_own_cost() {
    // LD A,10; LD I,A; IM n; EI; NOP. The bus byte 20 is JR NZ in mode 0, and half a vector in mode 2.
    for (mode, t_states, pc) in [(0x46, 9, 8), (0x56, 13, 0x38), (0x5E, 19, 0x1234)] {
        let code = [0x3E, 0x10, 0xED, 0x47, 0xED, mode, 0xFB, 0x00];
        let mut ace = machine(&[(0, &code), (0x1020, &[0x34, 0x12])], Ram::K3, true);
        assert_eq!([(); 6].map(|()| step(&mut ace)), [7, 9, 8, 4, 4, t_states]);
        assert_eq!((ace.registers.pc, ace.registers.iff1), (pc, false));
    }
}

#[test]
fn a_masked_pulse_is_lost_and_halt_waits_for_the_next() {
    // IM 1; 256 DJNZs outlast the pulse; EI; HALT. The handler halts for good.
    let code = [0xED, 0x56, 0x06, 0x00, 0x10, 0xFE, 0xFB, 0x76];
    let mut ace = machine(&[(0, &code), (0x38, &[0x76])], Ram::K3, true);
    run_to(&mut ace, FRAME.0 - 4);
    assert_eq!((ace.registers.pc, ace.registers.halted), (8, true));
    run_to(&mut ace, FRAME.0 + 40);
    assert_eq!((ace.registers.pc, ace.memory().cell(Addr(0x3FFE))), (0x39, 8));
}

#[test]
fn only_the_upper_mirrors_of_the_video_memories_wait() {
    let load = |address: u16, wait_states| {
        let [low, high] = address.to_le_bytes();
        let mut ace = machine(&[(0x1000, &[0x3A, low, high])], Ram::K3, wait_states);
        ace.memory_mut().store(Addr(address), 0x55);
        ace.registers.halted = true;
        run_to(&mut ace, 13_312);
        ace.set_register(crate::z80::Register::named("pc").unwrap(), 0x1000);
        (step(&mut ace), ace.registers.af >> 8)
    };
    // The read falls 10 T into the line, so it waits for the other 118.
    let found = [0x2000, 0x2400, 0x2800, 0x2C00, 0x3000, 0x4000].map(|address| load(address, true));
    assert_eq!(found, [(13, 0x55), (131, 0x55), (13, 0xFF), (131, 0xFF), (13, 0x55), (13, 0xFF)]);
    assert_eq!(load(0x2400, false), (13, 0x55));
}

#[test]
fn every_even_port_is_the_keyboard_the_speaker_and_mic() {
    // LD A,F7; IN A,(odd); LD A,F7; OUT (even),A; IN A,(even)
    let mut ace = machine(
        &[(0, &[0x3E, 0xF7, 0xDB, 0xFF, 0x3E, 0x08, 0xD3, 0x10, 0xDB, 0x42])],
        Ram::K3,
        true,
    );
    ace.set_keys("2+c".parse().unwrap());
    let after = [(); 5].map(|()| (step(&mut ace), ace.registers.af >> 8, ace.speaker(), ace.mic()));
    assert_eq!(after[1], (11, 0xFF, false, false));
    assert_eq!(after[3], (11, 0x08, true, true));
    assert_eq!(after[4], (11, 0xEF, false, true));
}

/// Everything that a run reports, with the machine as it was left.
fn reports(mut ace: Machine, mut probes: Probes, slice: u64) -> (Vec<String>, Machine) {
    let (mut log, mut floor, end) = (Vec::new(), u16::MAX, FRAME * 2);
    while ace.now() < end {
        let signals = ace.run(
            end.min(ace.now() + TStates(slice)),
            &mut probes,
            Alarms { least_below_sp: Addr(floor), ..Alarms::NONE },
        );
        floor = floor.min(ace.registers.sp.wrapping_sub(1));
        if !signals.is_empty() {
            log.push(format!(
                "{signals:?} {} {:?} {:?}",
                ace.now(),
                ace.registers,
                probes.accesses()
            ));
        }
    }
    (log, ace)
}

/// Random bytes, with the patterns' opcodes planted among them so that every sequence is entered.
fn code(seeds: &[(u8, u8)], length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (&(choice, filler), shift) in seeds.iter().cycle().zip(0u8..=u8::MAX).cycle() {
        let pattern = sequences::PATTERNS.get(usize::from(choice)).copied().unwrap_or_default();
        for &step in pattern {
            let opcode = (step as u16).to_be_bytes();
            let start = bytes.len();
            bytes.extend(opcode.into_iter().skip(usize::from(opcode[0] == 0)));
            let read = |at: Addr| bytes.get(at.index()).copied().unwrap_or(0);
            let end = start
                + usize::from(crate::z80::disassemble(Addr(start as u16), read, |_| None).length);
            let operand = if end - bytes.len() == 2 && step & sequences::TAKEN != 0 {
                end as u16
            } else {
                0x3D00
            };
            bytes.extend(operand.to_le_bytes().into_iter().take(end - bytes.len()));
        }
        bytes.push(filler ^ shift);
        if bytes.len() >= length {
            break;
        }
    }
    bytes.truncate(length);
    bytes
}

/// An opcode and the followers that it is run with, if it has any.
fn idiom(leader: u8, choice: usize) -> Vec<u8> {
    let idioms = super::followers::idioms_led_by(leader.into());
    let lists = idioms.get(choice % idioms.len().max(1)).into_iter().flatten();
    let operands = |code: u8| match code {
        0x3A => vec![0x10, 0x3C],
        0x36 | 0xD6 | 0xE6 | 0xFE => vec![choice as u8],
        _ => vec![],
    };
    [vec![leader], operands(leader), lists.map(|it| it[choice / 4 % it.len()]).collect()].concat()
}

/// Two random bytes, an idiom, or one of the loops that are run specially: a delay, and copies that may
/// wait for the screen or overwrite themselves.
fn piece_of_code() -> impl Strategy<Value = Vec<u8>> {
    let copy_to = |page| vec![0x11, 0x00, page, 0x01, 0x00, 0x03, 0xED, 0xB0];
    let special = prop::sample::select(vec![vec![0x10, 0xFE], copy_to(0x24), copy_to(0x3C)]);
    let idiom = any::<(u8, usize)>().prop_map(|(leader, choice)| idiom(leader, choice));
    prop_oneof![10 => vec(any::<u8>(), 2), 10 => idiom, 1 => special]
}

/// What a loop may do on each pass. Some of it makes no pass like the last, though the registers are.
const LOOP_PARTS: [&[u8]; 12] = [
    &[0x3A, 0x00, 0x3C],                   // Read what the interrupt counts.
    &[0x32, 0x01, 0x3C],                   // Store it.
    &[0xAF, 0xDB, 0xFE],                   // Read the keys.
    &[0xD3, 0xFE],                         // Move the speaker.
    &[0xCD, 0x50, 0x00],                   // Call a RET.
    &[0x06, 0x03, 0x10, 0xFE],             // An inner loop.
    &[0x21, 0x02, 0x3C, 0x34, 0xAF],       // Count in memory.
    &[0x3A, 0x00, 0x24],                   // Wait for the video circuit.
    &[0xED, 0x5F, 0xE6, 0x70, 0x28, 0x00], // Take longer for some values of R.
    &[0xED, 0x4F],                         // Set R.
    &[0xF3],
    &[0xFB],
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn skipping_the_passes_of_a_waiting_loop_is_invisible(
        parts in vec(prop::sample::select(&LOOP_PARTS), 0..4),
        slice in 1..200_000u64,
    ) {
        let count_frames = [0xF5, 0xE5, 0x21, 0x00, 0x3C, 0x34, 0xE1, 0xF1, 0xFB, 0xC9];
        let mut ace = machine(&[(0x38, &count_frames), (0x50, &[0xC9])], Ram::K3, true);
        ace.memory_mut().store_all(Addr(0x3D00), &[&parts.concat()[..], &[0xC3, 0x00, 0x3D]].concat());
        (ace.registers.pc, ace.registers.interrupt_mode, ace.registers.iff1) = (0x3D00, 1, true);
        let mut careful = Probes::default();
        careful.single_step = true;
        prop_assert!(reports(ace.clone(), Probes::default(), slice) == reports(ace, careful, u64::MAX));
    }

    #[test]
    fn fast_paths_are_invisible_on_random_code(
        seeds in vec(any::<(u8, u8)>(), 200),
        in_ram in vec(piece_of_code(), 0x200),
        start in prop_oneof![0..0x2000u16, 0x3C00..0x4000u16],
        watched in vec(prop_oneof![0..0x2000u16, 0x3C00..0x4000u16], 0..40),
        (ram, wait_states, slice) in (prop::sample::select(&Ram::ALL), any::<bool>(), 1..200_000u64),
    ) {
        let mut ace = machine(&[(0, &code(&seeds, ROM_SIZE))], ram, wait_states);
        ace.memory_mut().store_all(USER_RAM, &in_ram.concat());
        ace.registers.pc = start;
        let mut probes = Probes::default();
        probes.want(Signals::all());
        for (index, &at) in watched.iter().enumerate() {
            [Probes::stop_at, Probes::report_reads, Probes::report_writes, Probes::hook][index % 4](&mut probes, Addr(at));
        }
        let mut careful = probes.clone();
        careful.single_step = true;
        prop_assert!(reports(ace.clone(), probes, slice) == reports(ace, careful, u64::MAX));
    }
}
