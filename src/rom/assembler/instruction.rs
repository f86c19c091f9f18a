//! Z80 instructions to bytes, by matching them against the disassembler's templates.

use std::collections::BTreeMap;

use super::Part;
use super::expression::{Expression, operands};
use crate::z80::mnemonics::{self, BYTE, DISPLACEMENT, RELATIVE, WORD};

/// Operands that are never expressions.
const REGISTERS: [&str; 26] = [
    "a", "b", "c", "d", "e", "h", "l", "i", "r", "af", "bc", "de", "hl", "sp", "ix", "iy", "ixh",
    "ixl", "iyh", "iyl", "nz", "z", "nc", "po", "pe", "af'",
];

struct Encoding {
    operands: Vec<String>,
    leading: Vec<u8>,
    /// The indexed bit instructions have their opcode after the displacement.
    trailing: Option<u8>,
}

/// Every encoding of each mnemonic, the shortest and documented ones first.
pub struct InstructionSet(BTreeMap<String, Vec<Encoding>>);

impl InstructionSet {
    pub fn new() -> InstructionSet {
        let mut set = InstructionSet(BTreeMap::new());
        for opcode in 0..=u8::MAX {
            set.add(mnemonics::plain(opcode), &[opcode], None);
        }
        for opcode in 0..=u8::MAX {
            set.add(Some(mnemonics::bitwise(opcode)), &[mnemonics::BIT_PREFIX, opcode], None);
            set.add(mnemonics::extended(opcode), &[mnemonics::EXTENDED_PREFIX, opcode], None);
            for (prefix, index) in mnemonics::INDEX_PREFIXES {
                set.add(mnemonics::indexed(index, opcode), &[prefix, opcode], None);
                // Of the eight opcodes for each indexed `bit`, the one ending in 6 is documented.
                let opcode = opcode ^ 6;
                let template = mnemonics::indexed_bitwise(index, opcode);
                set.add(Some(template), &[prefix, mnemonics::BIT_PREFIX], Some(opcode));
            }
        }
        set
    }

    fn add(&mut self, template: Option<String>, leading: &[u8], trailing: Option<u8>) {
        let Some(template) = template else { return };
        let (mnemonic, rest) = template.split_once(' ').unwrap_or((&template, ""));
        let operands = operands(rest).into_iter().map(str::to_owned).collect();
        let encoding = Encoding { operands, leading: leading.to_vec(), trailing };
        self.0.entry(mnemonic.to_owned()).or_default().push(encoding);
    }

    pub fn encode(&self, mnemonic: &str, rest: &str, scope: &str) -> Result<Vec<Part>, String> {
        let given = operands(rest);
        if let ("rst", [target]) = (mnemonic, &*given) {
            return Ok(vec![restart(Expression::parse(target, scope)?)]);
        }
        let encodings = self.0.get(mnemonic).ok_or(format!("unknown mnemonic `{mnemonic}`"))?;
        encodings
            .iter()
            .filter(|encoding| encoding.operands.len() == given.len())
            .find_map(|encoding| {
                let mut parts: Vec<Part> =
                    encoding.leading.iter().map(|&b| Part::byte(b)).collect();
                for (pattern, operand) in encoding.operands.iter().zip(&given) {
                    if pattern != operand {
                        parts.push(fill(pattern, operand, scope)?);
                    }
                }
                parts.extend(encoding.trailing.map(Part::byte));
                Some(parts)
            })
            .ok_or(format!("no such instruction: `{mnemonic} {rest}`"))
    }
}

/// `rst`, whose target is part of its opcode.
pub fn restart(target: Expression) -> Part {
    const RST_0: i32 = 0xC7;
    Part::Byte(target.plus(RST_0))
}

/// The operand's bytes, if it has the shape of a pattern with a placeholder.
fn fill(pattern: &str, operand: &str, scope: &str) -> Option<Part> {
    let placeholder =
        [BYTE, WORD, RELATIVE, DISPLACEMENT].into_iter().find(|p| pattern.contains(p))?;
    let (before, after) = pattern.split_once(placeholder)?;
    let mut text = operand.strip_prefix(before)?.strip_suffix(after)?;
    if placeholder == DISPLACEMENT {
        text = text.strip_prefix('+').unwrap_or(text);
    }
    let value = Expression::parse(text, scope).ok()?;
    if value.target().is_some_and(|name| REGISTERS.contains(&name)) {
        return None;
    }
    Some(match placeholder {
        WORD => Part::Word(value),
        RELATIVE => Part::Relative(value),
        _ => Part::Byte(value),
    })
}
