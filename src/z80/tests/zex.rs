//! Frank Cringle's instruction exerciser, under just enough of CP/M to print.

use std::cell::Cell;

use crate::z80::{Addr, DryRun, Registers};

const PROGRAM: u16 = 0x100;
const BDOS: u16 = 5;

#[test]
#[ignore = "needs ZEXALL, the path of zexall.com"]
fn every_group_of_the_exerciser_passes() {
    let mut bytes = vec![0; 0x10000];
    let program = std::fs::read(std::env::var_os("ZEXALL").expect("ZEXALL is not set")).unwrap();
    bytes[PROGRAM.into()..][..program.len()].copy_from_slice(&program);
    // A return, and the top of memory.
    bytes[BDOS.into()..][..3].copy_from_slice(&[0xC9, 0x00, 0xF0]);
    let memory = Cell::from_mut(&mut bytes[..]).as_slice_of_cells();
    let read = |at: Addr| memory[at.index()].get();
    let (mut bus, mut registers) =
        (DryRun::new(&read), Registers { pc: PROGRAM, ..Registers::default() });
    let mut printed = String::new();
    while registers.pc != 0 {
        match (registers.pc, registers.bc as u8) {
            (BDOS, 2) => printed.push(char::from(registers.de as u8)),
            (BDOS, 9) => printed.extend(
                (registers.de..).map(|at| char::from(read(Addr(at)))).take_while(|&it| it != '$'),
            ),
            _ => {}
        }
        bus.step(&mut registers);
        for (at, value) in bus.accesses.drain(..) {
            value.inspect(|&value| memory[at.index()].set(value));
        }
    }
    assert_eq!(printed.matches("OK").count(), 67, "{printed}");
}
