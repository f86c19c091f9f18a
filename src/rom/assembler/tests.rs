use super::*;
use crate::z80::{Addr, disassemble};

fn build(source: &str) -> Result<Assembled, String> {
    assemble(&[("test.z80".into(), source.into())])
}

fn bytes_at(source: &str, label: &str, count: usize) -> Vec<u8> {
    let rom = build(source).unwrap();
    let (_, address) = rom.labels.iter().find(|(name, _)| name == label).unwrap();
    rom.image[usize::from(*address)..][..count].to_vec()
}

fn problem(source: &str) -> String {
    build(source).err().unwrap()
}

#[test]
fn every_instruction_assembles_back_to_what_it_disassembles_as() {
    let text = |bytes: &[u8]| disassemble(Addr(0), |at| bytes[at.index()], |_| None).text;
    let instructions = instruction::InstructionSet::new();
    let prefixes: [&[u8]; 6] = [&[], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xFD, 0xCB, 0xFB]];
    for (prefix, opcode) in prefixes.iter().flat_map(|p| (0..=255).map(move |op| (p, op))) {
        let original = text(&[prefix, &[opcode, 0x12, 0x34, 0x56][..]].concat());
        let (mnemonic, operands) = original.split_once(' ').unwrap_or((&original, ""));
        if mnemonic == "db" {
            continue;
        }
        let parts = instructions.encode(mnemonic, operands, "").unwrap().into_iter();
        let parts = parts.map(|part| (part, Origin::default())).collect();
        let program = Program { parts, ..Program::default() };
        let rom = emit::emit(&program, &place::place(&program.parts).unwrap()).unwrap();
        assert_eq!(text(&rom.image), original);
    }
}

#[test]
fn expressions_and_local_labels() {
    let source = "X = $1234\nat $100\nf: ld a,<X+1\n.again: cp ';' ; comment\n jr .again";
    assert_eq!(bytes_at(source, "f", 6), [0x3E, 0x35, 0xFE, b';', 0x18, 0xFC]);
}

#[test]
fn pieces_fill_the_gaps_between_fixed_addresses() {
    let rom = build("at 0\n ret\nat 4\n ret\nlong: ld bc,1\n ret\nshort: ld b,2\n ret").unwrap();
    assert_eq!(rom.image[..9], [0xC9, 0x06, 2, 0xC9, 0xC9, 0x01, 1, 0, 0xC9]);
    assert_eq!(rom.free_bytes, ROM_SIZE - 9);
}

#[test]
fn headers_are_linked_in_chain_order() {
    let source = "chain B AA\nword AA $10\n ret\nword B $20 immediate code AA";
    let rom = build(source).unwrap();
    assert_eq!(rom.image[0x0B..0x10], [b'A', b'A' | 0x80, 0, 0, 2]);
    assert_eq!(rom.image[0x1C..0x20], [b'B' | 0x80, 0x0F, 0, 0x41]);
    assert_eq!(rom.image[0x10..0x12], rom.image[0x20..0x22]);
}

#[test]
fn often_used_tokens_take_one_byte() {
    let source = "at $28\nforth: ret\nat $123\nexit: ret\nat $456\noften: ret\n\
                  f: forth often 5 often often exit";
    assert_eq!(bytes_at(source, "f", 7), [0xEF, 0x40, 0x85, 0x40, 0x40, 0x01, 0x23]);
    assert_eq!(bytes_at(source, "token_table", 2), [0x04, 0x56]);
}

#[test]
fn glyphs_drawn_side_by_side_are_stored_in_turn() {
    let source = "f:\n #....... ......#.\n .#...... .......#";
    assert_eq!(bytes_at(source, "f", 4), [0x80, 0x40, 2, 1]);
}

#[test]
fn mistakes_name_their_line() {
    assert_eq!(problem("\n jp nowhere"), "test.z80:2: `nowhere` is not defined");
    assert_eq!(problem(" ld bc,de"), "test.z80:1: no such instruction: `ld bc,de`");
    assert_eq!(problem("f: ret\nf: ret"), "test.z80:2: `f` is defined twice");
    assert_eq!(problem("at 0\n jr f\nat 200\nf: ret"), "test.z80:2: 198 is out of range");
    assert_eq!(problem("at 0\n nop\nat 2\n ret"), "test.z80:3: this falls at 0001, not 0002");
    assert_eq!(problem("at 0\n jp 0\nat 2\n ret"), "test.z80:1: this runs 1 bytes past 0002");
    assert_eq!(problem(" nop"), "test.z80:2: the code runs off the end of the file");
    assert!(problem(&format!("f:{}\n ret", "\n nop".repeat(ROM_SIZE))).contains("no gap is left"));
}
