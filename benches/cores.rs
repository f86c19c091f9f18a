//! Emulated MHz of the whole `acescope run` process, beside the bare `z80emu` crate.
//!
//! Ours has history, the stack gauge, wait states and a word breakpoint on, and its time includes
//! starting up and typing the program. The baseline starts from a copy of the running machine.

mod support;

use serde_json::Value;
use support::{Result, median, run, timed};
use z80emu::host::TsCounter;
use z80emu::{Cpu, InterruptMode, Io, Memory, Prefix, StkReg16, Z80NMOS};

const FRAME: u64 = 64_896;
const INTERRUPT_PULSE: u64 = 1664;
const OUR_FRAMES: u64 = 60_000;
const BASELINE_FRAMES: u64 = 10_000;

const WORKLOADS: [(&str, &[&str]); 7] = [
    (
        "arithmetic loop",
        &["start 0 VARIABLE N : W BEGIN 100 0 DO I DUP * N @ + N ! LOOP INKEY DROP 0 UNTIL ; W"],
    ),
    ("turn-deadline", &["example turn-deadline", "press 2"]),
    (
        "sieve",
        &[
            "enter CREATE F 2000 ALLOT : GO 2000 0 DO 1 F I + C! LOOP 45 2 DO F I + C@ IF 2000 I I * DO 0 F I + C! J +LOOP THEN LOOP ;",
            "start : W BEGIN GO 0 UNTIL ; W",
        ],
    ),
    (
        "recursion in FAST",
        &[
            "start : FIB DUP 2 < IF EXIT THEN DUP 1- FIB SWAP 2- FIB + ; : W BEGIN 12 FIB DROP 0 UNTIL ; FAST W",
        ],
    ),
    (
        "printing",
        &[
            "enter : W BEGIN 100 0 DO I . I 3 MOD 0= IF .\" fizz \" THEN I 63 AND I 31 AND 3 PLOT LOOP CLS 0 UNTIL ;",
            "start W",
        ],
    ),
    ("floats", &["start : W BEGIN 1. 50 1 DO I UFLOAT F* 3.5 F/ 1. F+ LOOP DROP DROP 0 UNTIL ; W"]),
    (
        // A checksum, an LDIR, and an indexed loop that calls a multiplication, all at 5000.
        "machine code",
        &[
            "enter 16 BASE C! : ^ C, ; CREATE GAP 5000 HERE - ALLOT",
            "enter 21 ^ 6000 , 1 ^ 400 , 86AF , 7CB , B23 , 785F , 7BB1 , F520 , 21 ^ 6000 , 11 ^ 6800 , 1 ^ 80 , B0ED ,",
            "enter 21DD , 6000 , 4006 , 7EDD , 1 ^ 86DD , 2 ^ 77DD , 0 ^ 23DD , CDC5 , 5038 , C1 ^ EE10 , C3 ^ 5000 ,",
            "enter 21 ^ 0 , 11 ^ 57 , 806 , 1729 , 130 , 19 ^ F910 , 52ED , C9 ^",
            "start 5000 CALL",
        ],
    ),
];

/// Flat memory and no keys: less than a real Ace needs, in the baseline's favour.
struct Board {
    memory: Box<[u8; 0x10000]>,
    pulse_end: u64,
}

impl Memory for Board {
    type Timestamp = u64;

    fn read_debug(&self, address: u16) -> u8 {
        self.memory[usize::from(address)]
    }

    fn write_mem(&mut self, address: u16, value: u8, _: u64) {
        if address >= 0x2000 {
            self.memory[usize::from(address)] = value;
        }
    }
}

impl Io for Board {
    type Timestamp = u64;
    type WrIoBreak = ();
    type RetiBreak = ();

    fn is_irq(&mut self, now: u64) -> bool {
        now < self.pulse_end
    }
}

fn baseline(setup: &[&str]) -> Result<(Z80NMOS, Box<[u8; 0x10000]>)> {
    let output = run(
        &["--json", "--ram", "19k"],
        &[setup, &["frame 50", "state", "dump 0 65536"]].concat(),
    )?;
    let replies: Vec<Value> = output
        .lines()
        .rev()
        .take(2)
        .map(serde_json::from_str)
        .collect::<std::result::Result<_, _>>()?;
    let memory = hex::decode(replies[0]["hex"].as_str().ok_or("no dump")?)?;
    let register = |name: &str| replies[1]["registers"][name].as_u64().unwrap_or(0) as u16;
    let mut cpu = Z80NMOS::default();
    for set in ["'", ""] {
        cpu.exx();
        cpu.ex_af_af();
        for (pair, name) in
            [(StkReg16::AF, "af"), (StkReg16::BC, "bc"), (StkReg16::DE, "de"), (StkReg16::HL, "hl")]
        {
            cpu.set_reg16(pair, register(&format!("{name}{set}")));
        }
    }
    cpu.set_index16(Prefix::Xdd, register("ix"));
    cpu.set_index16(Prefix::Yfd, register("iy"));
    cpu.set_sp(register("sp"));
    cpu.set_pc(register("pc"));
    cpu.set_im(InterruptMode::Mode1);
    cpu.set_iffs(true, true);
    Ok((cpu, memory.into_boxed_slice().try_into().map_err(|_| "short dump")?))
}

fn run_baseline(mut cpu: Z80NMOS, memory: Box<[u8; 0x10000]>) -> Result {
    let frames = |board: &Board| u64::from(board.read_mem16(0x3C2B, 0));
    let (mut board, mut clock) = (Board { memory, pulse_end: 0 }, TsCounter::<u64>::default());
    let before = frames(&board);
    for frame in 0..BASELINE_FRAMES {
        board.pulse_end = frame * FRAME + INTERRUPT_PULSE;
        cpu.execute_with_limit(&mut board, &mut clock, (frame + 1) * FRAME)
            .map_err(|_| "the baseline halted")?;
    }
    if frames(&board) == (before + BASELINE_FRAMES) % 0x10000 {
        Ok(())
    } else {
        Err("the baseline lost frames".into())
    }
}

fn main() -> Result {
    println!("{:20}{:>10}{:>10}{:>8}", "emulated MHz", "acescope", "z80emu", "ratio");
    let megahertz =
        |frames: u64, time: std::time::Duration| (frames * FRAME) as f64 / time.as_secs_f64() / 1e6;
    let long_run = format!("continue {OUR_FRAMES}");
    for (name, setup) in WORKLOADS {
        let commands = [setup, &["break VLIST", &long_run, "expect !$prompt"]].concat();
        let ours = megahertz(OUR_FRAMES, median(|| timed(|| run(&["--ram", "19k"], &commands)))?);
        let (cpu, memory) = baseline(setup)?;
        let theirs = megahertz(
            BASELINE_FRAMES,
            median(|| timed(|| run_baseline(cpu.clone(), memory.clone())))?,
        );
        println!("{name:20}{ours:10.0}{theirs:10.0}{:8.2}", ours / theirs);
    }
    Ok(())
}
