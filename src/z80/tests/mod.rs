mod shared;
mod vectors;
mod zex;

use super::*;

/// Runs `count` instructions of `code`, which is at address 0.
fn run(code: &[u8], count: usize, registers: &mut Registers) -> u64 {
    let memory = |at: Addr| code.get(at.index()).copied().unwrap_or(0);
    let mut bus = DryRun::new(&memory);
    for _ in 0..count {
        bus.step(registers);
    }
    bus.elapsed.0
}

#[test]
fn decimal_adjust_gives_every_two_digit_sum() {
    let bcd = |n: u8| n / 10 * 16 + n % 10;
    for (left, right) in (0..100).flat_map(|left| (0..100).map(move |right| (left, right))) {
        let mut registers = Registers::default();
        run(&[0x3E, bcd(left), 0xC6, bcd(right), 0x27], 3, &mut registers);
        let [a, f] = registers.af.to_be_bytes();
        assert_eq!((a, f & flag::CARRY != 0), (bcd((left + right) % 100), left + right > 99));
    }
}

#[test]
fn scf_leaks_flags_only_after_an_instruction_that_left_them_alone() {
    // CP 28 puts the operand's bits 5 and 3 in F, while A stays 0.
    let xy_after = |code: &[u8], count| {
        let mut registers = Registers::default();
        run(code, count, &mut registers);
        registers.af as u8 & flag::XY
    };
    assert_eq!(
        [xy_after(&[0xFE, 0x28, 0x37], 2), xy_after(&[0xFE, 0x28, 0x00, 0x37], 3)],
        [0, 0x28]
    );
}

#[test]
fn a_run_of_prefixes_is_one_step_each_and_the_last_one_counts() {
    let (code, mut registers) =
        ([0xDD, 0xFD, 0x21, 0x34, 0x12], Registers { iff1: true, ..Registers::default() });
    assert_eq!(run(&code, 1, &mut registers), 4);
    assert!(!registers.accepts_interrupt());
    assert_eq!(run(&code, 1, &mut registers), 14);
    assert_eq!((registers.ix, registers.iy, registers.r), (0, 0x1234, 3));
}

#[test]
fn every_name_reaches_its_own_register() {
    for (name, register) in Register::NAMED {
        let mut registers = Registers::default();
        registers.set(Register::named(&name.to_uppercase()).unwrap(), 0x5A);
        assert_eq!((registers.get(register), register.name()), (0x5A, name));
        let changed = Register::NAMED.iter().filter(|it| registers.get(it.1) != 0).count();
        assert!(changed <= 2, "{name}");
    }
}
