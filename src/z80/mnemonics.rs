//! The text of every Z80 instruction, as a template with placeholders for its operand bytes.
//!
//! The disassembler fills the templates in and the ROM's assembler inverts them, so this file
//! depends on nothing else: the build script includes it too.

/// An immediate byte.
pub const BYTE: &str = "{n}";
/// An immediate word or an address.
pub const WORD: &str = "{nn}";
/// The target of a relative jump.
pub const RELATIVE: &str = "{e}";
/// The signed displacement from an index register, its sign included.
pub const DISPLACEMENT: &str = "{d}";

pub const BIT_PREFIX: u8 = 0xCB;
pub const EXTENDED_PREFIX: u8 = 0xED;
/// The prefixes that put an index register in the place of HL.
pub const INDEX_PREFIXES: [(u8, &str); 2] = [(0xDD, "ix"), (0xFD, "iy")];

const REGISTERS: [&str; 8] = ["b", "c", "d", "e", "h", "l", "(hl)", "a"];
const PAIRS: [&str; 4] = ["bc", "de", "hl", "sp"];
const STACK_PAIRS: [&str; 4] = ["bc", "de", "hl", "af"];
const CONDITIONS: [&str; 8] = ["nz", "z", "nc", "c", "po", "pe", "p", "m"];
const ARITHMETIC: [&str; 8] = ["add a,", "adc a,", "sub ", "sbc a,", "and ", "xor ", "or ", "cp "];
const SHIFTS: [&str; 8] = ["rlc", "rrc", "rl", "rr", "sla", "sra", "sll", "srl"];

/// An opcode's three octal digits, which is how the instruction set is organised.
fn fields(opcode: u8) -> (usize, usize, usize) {
    let opcode = usize::from(opcode);
    (opcode >> 6, opcode >> 3 & 7, opcode & 7)
}

/// An unprefixed instruction, or `None` for the four prefixes.
pub fn plain(opcode: u8) -> Option<String> {
    let (x, y, z) = fields(opcode);
    let (pair, odd) = (y / 2, y % 2 == 1);
    Some(match (x, z) {
        (0, 0) if y < 4 => ["nop", "ex af,af'", "djnz {e}", "jr {e}"][y].into(),
        (0, 0) => format!("jr {},{RELATIVE}", CONDITIONS[y - 4]),
        (0, 1) if odd => format!("add hl,{}", PAIRS[pair]),
        (0, 1) => format!("ld {},{WORD}", PAIRS[pair]),
        (0, 2) => {
            let (memory, register) =
                [("(bc)", "a"), ("(de)", "a"), ("({nn})", "hl"), ("({nn})", "a")][pair];
            transfer(register, memory, odd)
        }
        (0, 3) => format!("{} {}", if odd { "dec" } else { "inc" }, PAIRS[pair]),
        (0, 4) => format!("inc {}", REGISTERS[y]),
        (0, 5) => format!("dec {}", REGISTERS[y]),
        (0, 6) => format!("ld {},{BYTE}", REGISTERS[y]),
        (0, _) => ["rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf"][y].into(),
        (1, 6) if y == 6 => "halt".into(),
        (1, _) => format!("ld {},{}", REGISTERS[y], REGISTERS[z]),
        (2, _) => format!("{}{}", ARITHMETIC[y], REGISTERS[z]),
        (_, 0) => format!("ret {}", CONDITIONS[y]),
        (_, 1) if odd => ["ret", "exx", "jp (hl)", "ld sp,hl"][pair].into(),
        (_, 1) => format!("pop {}", STACK_PAIRS[pair]),
        (_, 2) => format!("jp {},{WORD}", CONDITIONS[y]),
        (_, 3) if y == 1 => return None,
        (_, 3) => {
            ["jp {nn}", "", "out ({n}),a", "in a,({n})", "ex (sp),hl", "ex de,hl", "di", "ei"][y]
                .into()
        }
        (_, 4) => format!("call {},{WORD}", CONDITIONS[y]),
        (_, 5) if y == 1 => format!("call {WORD}"),
        (_, 5) if odd => return None,
        (_, 5) => format!("push {}", STACK_PAIRS[pair]),
        (_, 6) => format!("{}{BYTE}", ARITHMETIC[y]),
        _ => format!("rst ${:02X}", y * 8),
    })
}

fn transfer(register: &str, memory: &str, loads: bool) -> String {
    if loads { format!("ld {register},{memory}") } else { format!("ld {memory},{register}") }
}

/// The instruction after a CB prefix.
pub fn bitwise(opcode: u8) -> String {
    bitwise_on(opcode, REGISTERS[fields(opcode).2])
}

fn bitwise_on(opcode: u8, operand: &str) -> String {
    match fields(opcode) {
        (0, y, _) => format!("{} {operand}", SHIFTS[y]),
        (x, y, _) => format!("{} {y},{operand}", ["bit", "res", "set"][x - 1]),
    }
}

/// The instruction after an index prefix, CB and a displacement. The undocumented forms also
/// copy their result to a register.
pub fn indexed_bitwise(index: &str, opcode: u8) -> String {
    let text = bitwise_on(opcode, &format!("({index}{DISPLACEMENT})"));
    match fields(opcode) {
        (1, _, _) | (_, _, 6) => text,
        (_, _, z) => format!("{text},{}", REGISTERS[z]),
    }
}

/// The instruction after an ED prefix, or `None` where the pair does nothing.
pub fn extended(opcode: u8) -> Option<String> {
    const BLOCKS: [[&str; 4]; 4] = [
        ["ldi", "cpi", "ini", "outi"],
        ["ldd", "cpd", "ind", "outd"],
        ["ldir", "cpir", "inir", "otir"],
        ["lddr", "cpdr", "indr", "otdr"],
    ];
    let (x, y, z) = fields(opcode);
    let (pair, odd) = (PAIRS[y / 2], y % 2 == 1);
    Some(match (x, z) {
        (1, 0) if y == 6 => "in (c)".into(),
        (1, 0) => format!("in {},(c)", REGISTERS[y]),
        (1, 1) if y == 6 => "out (c),0".into(),
        (1, 1) => format!("out (c),{}", REGISTERS[y]),
        (1, 2) => format!("{} hl,{pair}", if odd { "adc" } else { "sbc" }),
        (1, 3) => transfer(pair, "({nn})", odd),
        (1, 4) => "neg".into(),
        (1, 5) => if y == 1 { "reti" } else { "retn" }.into(),
        (1, 6) => format!("im {}", [0, 0, 1, 2][y % 4]),
        (1, 7) if y < 6 => ["ld i,a", "ld r,a", "ld a,i", "ld a,r", "rrd", "rld"][y].into(),
        (2, 0..4) if y >= 4 => BLOCKS[y - 4][z].into(),
        _ => return None,
    })
}

/// The instruction after an index prefix, or `None` where the prefix changes nothing.
pub fn indexed(index: &str, opcode: u8) -> Option<String> {
    let text = plain(opcode)?;
    let (mnemonic, operands) = text.split_once(' ')?;
    let changed = match (mnemonic, operands) {
        ("ex", "de,hl") => return None,
        ("jp", "(hl)") => format!("({index})"),
        _ if operands.contains("(hl)") => {
            operands.replace("(hl)", &format!("({index}{DISPLACEMENT})"))
        }
        _ => {
            let substitute = |operand: &str| match operand {
                "hl" => index.to_owned(),
                "h" | "l" => format!("{index}{operand}"),
                _ => operand.to_owned(),
            };
            operands.split(',').map(substitute).collect::<Vec<_>>().join(",")
        }
    };
    (changed != operands).then(|| format!("{mnemonic} {changed}"))
}
