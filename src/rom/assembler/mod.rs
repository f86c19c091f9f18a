//! The assembler and linker that `build.rs` runs on the ROM's source. `docs/rom.md` has the syntax.
//!
//! Source lines become one list of [`Part`]s. The list is cut into pieces wherever control does
//! not fall through, the pieces are packed between the fixed addresses, and the bytes written.

mod dictionary;
mod emit;
mod expression;
mod instruction;
mod parse;
mod place;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeMap;
use std::fmt;

use expression::Expression;

pub const ROM_SIZE: usize = 8192;

/// A finished ROM.
pub struct Assembled {
    pub image: Vec<u8>,
    /// Every label with its address, in source order.
    pub labels: Vec<(String, u16)>,
    pub free_bytes: usize,
}

/// Assembles `(file name, text)` pairs, in order, as one program.
pub fn assemble(files: &[(String, String)]) -> Result<Assembled, String> {
    let mut program = parse::parse(files)?;
    tokens::number(&mut program);
    let layout = place::place(&program.parts)?;
    emit::emit(&program, &layout)
}

#[derive(Default)]
struct Program {
    parts: Vec<(Part, Origin)>,
    /// Names that stand for a value, not for a place in the ROM.
    constants: BTreeMap<String, Expression>,
}

#[derive(Clone, Debug)]
enum Part {
    Byte(Expression),
    Word(Expression),
    /// One byte: the distance from the next part to a label.
    Relative(Expression),
    /// A name in a `forth` line, until it is known whether it gets one byte or two.
    Token(String),
    Label(String),
    /// The next byte must be at this address.
    Pin(u16),
    /// Control does not fall through here, so what follows may be placed elsewhere.
    End,
}

impl Part {
    fn byte(value: u8) -> Part {
        Part::Byte(Expression::number(value.into()))
    }

    fn size(&self) -> usize {
        match self {
            Part::Byte(_) | Part::Relative(_) => 1,
            Part::Word(_) | Part::Token(_) => 2,
            Part::Label(_) | Part::Pin(_) | Part::End => 0,
        }
    }
}

/// The source line that a part came from.
#[derive(Clone, Debug, Default)]
struct Origin {
    file: String,
    line: usize,
}

impl Origin {
    fn blame(&self, problem: impl fmt::Display) -> String {
        format!("{}:{}: {problem}", self.file, self.line)
    }
}
