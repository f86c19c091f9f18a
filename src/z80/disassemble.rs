//! Machine code to text, undocumented instructions included.

use super::Addr;
use super::mnemonics::{self, BYTE, DISPLACEMENT, RELATIVE, WORD};

/// One decoded instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Lower-case Zilog syntax, with numbers as `$1F`.
    pub text: String,
    /// Its size in bytes, from 1 to 4.
    pub length: u16,
}

/// A word loaded into a register is more likely a count than an address below this.
const SMALLEST_LIKELY_ADDRESS: u16 = 0x100;

/// Decodes the instruction at `at`. Addresses for which `label` has a name are shown by name.
/// Prefixes that do nothing come out as `db`.
pub fn disassemble(
    at: Addr,
    read: impl Fn(Addr) -> u8,
    label: impl Fn(Addr) -> Option<String>,
) -> Instruction {
    let (mut text, mut length) = template(at, &read);
    let name = |target: Addr| label(target).unwrap_or_else(|| format!("${target}"));
    if text.contains(DISPLACEMENT) {
        let displacement = read(at + 2).cast_signed();
        let sign = if displacement < 0 { '-' } else { '+' };
        text = text.replace(DISPLACEMENT, &format!("{sign}${:02X}", displacement.unsigned_abs()));
        length += 1;
    }
    let operand = at + length;
    if text.contains(BYTE) {
        text = text.replace(BYTE, &format!("${:02X}", read(operand)));
        length += 1;
    } else if text.contains(RELATIVE) {
        length += 1;
        let distance = i16::from(read(operand).cast_signed());
        text = text.replace(RELATIVE, &name(at + length + distance.cast_unsigned()));
    } else if text.contains(WORD) {
        let word = Addr(u16::from_le_bytes([read(operand), read(operand + 1)]));
        let is_count = text.starts_with("ld") && word.0 < SMALLEST_LIKELY_ADDRESS;
        text = text.replace(WORD, &if is_count { format!("${word}") } else { name(word) });
        length += 2;
    }
    Instruction { text, length }
}

/// The instruction's template and how many prefix and opcode bytes it has.
fn template(at: Addr, read: impl Fn(Addr) -> u8) -> (String, u16) {
    let (first, second) = (read(at), read(at + 1));
    if let Some(text) = mnemonics::plain(first) {
        return (text, 1);
    }
    match mnemonics::INDEX_PREFIXES.iter().find(|(prefix, _)| *prefix == first) {
        Some((_, index)) if second == mnemonics::BIT_PREFIX => {
            (mnemonics::indexed_bitwise(index, read(at + 3)), 3)
        }
        Some((_, index)) => mnemonics::indexed(index, second)
            .map_or_else(|| (format!("db ${first:02X}"), 1), |text| (text, 2)),
        None if first == mnemonics::BIT_PREFIX => (mnemonics::bitwise(second), 2),
        None => {
            let idle = || format!("db ${:02X},${second:02X}", mnemonics::EXTENDED_PREFIX);
            (mnemonics::extended(second).unwrap_or_else(idle), 2)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Instruction {
        let start = Addr(0x1000);
        let read = |at: Addr| bytes.get(usize::from(at.since(start))).copied().unwrap_or(0);
        let label = |at: Addr| matches!(at.0, 0x0020 | 0x1234).then(|| "named".to_owned());
        disassemble(start, read, label)
    }

    #[test]
    fn decodes_each_form() {
        let cases: [(&[u8], &str); 22] = [
            (&[0x00], "nop"),
            (&[0x76], "halt"),
            (&[0xDF], "rst $18"),
            (&[0xD3, 0xFE], "out ($FE),a"),
            (&[0x18, 0xFE], "jr $1000"),
            (&[0x38, 0x7F], "jr c,$1081"),
            (&[0x2A, 0x34, 0x12], "ld hl,(named)"),
            (&[0xCD, 0x20, 0x00], "call named"),
            (&[0x01, 0x20, 0x00], "ld bc,$0020"),
            (&[0xCB, 0x36], "sll (hl)"),
            (&[0xED, 0x73, 0x00, 0x40], "ld ($4000),sp"),
            (&[0xED, 0x70], "in (c)"),
            (&[0xED, 0xBB], "otdr"),
            (&[0xED, 0x00], "db $ED,$00"),
            (&[0xFD, 0xE9], "jp (iy)"),
            (&[0xDD, 0x29], "add ix,ix"),
            (&[0xDD, 0x65], "ld ixh,ixl"),
            (&[0xDD, 0x66, 0x80], "ld h,(ix-$80)"),
            (&[0xFD, 0x36, 0x05, 0x41], "ld (iy+$05),$41"),
            (&[0xDD, 0xCB, 0x3E, 0x5E], "bit 3,(ix+$3E)"),
            (&[0xDD, 0xCB, 0xFF, 0xC0], "set 0,(ix-$01),b"),
            (&[0xDD], "db $DD"),
        ];
        for (bytes, text) in cases {
            let instruction = decode(bytes);
            assert_eq!((&*instruction.text, usize::from(instruction.length)), (text, bytes.len()));
        }
    }

    #[test]
    fn every_opcode_has_all_its_operands_filled_in() {
        for [first, second] in (0..=u16::MAX).map(u16::to_be_bytes) {
            let Instruction { text, length } = decode(&[first, second, 0x12, second]);
            assert!(!text.is_empty() && !text.contains('{'), "{first:02X} {second:02X}: {text}");
            assert!((1..=4).contains(&length), "{text}");
        }
    }
}
