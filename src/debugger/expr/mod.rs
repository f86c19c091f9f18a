//! Expressions over FORTH variables, memory and machine values.

mod parse;
#[cfg(test)]
mod tests;
mod value;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::World;
use crate::forth::{Dictionary, Kind};
use crate::machine::Memory;
use crate::z80::{Addr, Register};
use value::MachineValue;
pub use value::machine_value_names;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ExprError {
    #[error("{0}")]
    Syntax(String),
    #[error("no FORTH word is named {0}; `words` lists them, and machine values start with $")]
    UnknownWord(String),
    #[error("{0} is a {1} word and has no value; &{0} is its address")]
    NoValue(String, Kind),
    #[error("{0} is not a variable, byte(ADDR) or cell(ADDR)")]
    NotAPlace(String),
    #[error("{0} is not an address; they run from 0 to 65535")]
    NotAnAddress(i64),
    #[error("division by zero")]
    DivisionByZero,
    #[error("the data stack is empty, so it has no $tos")]
    EmptyStack,
}

type Result<T> = std::result::Result<T, ExprError>;

/// Keeps its text, which is how it is shown and stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Expr {
    text: String,
    tree: Node,
}

#[derive(Clone, Debug, PartialEq)]
enum Node {
    Number(i64),
    Word(String),
    AddressOf(String),
    Machine(MachineValue),
    Register(Register),
    Unary(Unary, Box<Node>),
    Binary(Binary, Box<Node>, Box<Node>),
    /// A condition, and the values for true and for false.
    Choice(Box<[Node; 3]>),
    /// A name that did not bind. It is an error only if it is evaluated.
    Unbound(ExprError),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Unary {
    Negate,
    Not,
    Invert,
    Byte,
    Cell,
    Signed,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Binary {
    Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight,
    Less, AtMost, Greater, AtLeast, Equal, Unequal, BitAnd, BitXor, BitOr, And, Or,
}

/// One byte of memory, or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub at: Addr,
    pub bytes: u16,
}

impl Place {
    pub fn read(self, memory: &Memory) -> u16 {
        if self.bytes == 1 { memory.byte(self.at).into() } else { memory.cell(self.at) }
    }
}

impl Expr {
    /// Its text has quotes only if the name needs them.
    pub fn word(name: &str) -> Expr {
        let plain = name.parse().ok().filter(|it: &Expr| it.as_word() == Some(name));
        plain.unwrap_or_else(|| Expr {
            text: format!("'{name}'"),
            tree: Node::Word(name.to_owned()),
        })
    }

    /// Looks its names up once, for an expression that is evaluated often.
    pub fn bind(&self, dictionary: &Dictionary) -> Expr {
        Expr { text: self.text.clone(), tree: self.tree.bind(dictionary) }
    }

    pub fn eval(&self, world: &World, dictionary: &Dictionary) -> Result<i64> {
        self.tree.eval(world, dictionary)
    }

    pub fn address(&self, world: &World, dictionary: &Dictionary) -> Result<Addr> {
        address(self.eval(world, dictionary)?)
    }

    /// The memory that a variable's name, `byte(..)` or `cell(..)` stands for.
    pub fn place(&self, world: &World, dictionary: &Dictionary) -> Result<Place> {
        match self.tree.bind(dictionary) {
            Node::Unary(kind @ (Unary::Byte | Unary::Cell), at) => {
                let at = address(at.eval(world, dictionary)?)?;
                Ok(Place { at, bytes: if kind == Unary::Byte { 1 } else { 2 } })
            }
            Node::Unbound(error @ ExprError::UnknownWord(_)) => Err(error),
            _ => Err(ExprError::NotAPlace(self.text.clone())),
        }
    }

    /// As [`Self::place`], but any other value is the address of one byte.
    pub fn place_or_address(&self, world: &World, dictionary: &Dictionary) -> Result<Place> {
        self.place(world, dictionary)
            .or_else(|_| Ok(Place { at: self.address(world, dictionary)?, bytes: 1 }))
    }

    pub fn as_register(&self) -> Option<Register> {
        if let Node::Register(register) = self.tree { Some(register) } else { None }
    }

    pub fn as_word(&self) -> Option<&str> {
        if let Node::Word(name) = &self.tree { Some(name) } else { None }
    }

    /// The two sides, if it is a comparison.
    pub fn compared(&self, world: &World, dictionary: &Dictionary) -> Option<(i64, i64)> {
        use Binary::*;
        let Node::Binary(Less | AtMost | Greater | AtLeast | Equal | Unequal, left, right) =
            &self.tree
        else {
            return None;
        };
        Some((left.eval(world, dictionary).ok()?, right.eval(world, dictionary).ok()?))
    }

    /// The FORTH names in it, each once.
    pub fn names(&self) -> Vec<&str> {
        let (mut names, mut pending) = (Vec::new(), vec![&self.tree]);
        while let Some(node) = pending.pop() {
            match node {
                Node::Word(name) | Node::AddressOf(name) if !names.contains(&name.as_str()) => {
                    names.push(name)
                }
                Node::Unary(_, operand) => pending.push(operand),
                Node::Binary(_, left, right) => pending.extend([&**right, &**left]),
                Node::Choice(parts) => pending.extend(parts.iter().rev()),
                _ => {}
            }
        }
        names
    }
}

/// A negative cell will do, since that is how `.` prints an address above 32767.
fn address(value: i64) -> Result<Addr> {
    as_cell(value).map(Addr).ok_or(ExprError::NotAnAddress(value))
}

/// The cell that holds `value`, signed or not.
pub fn as_cell(value: i64) -> Option<u16> {
    u16::try_from(value).ok().or(i16::try_from(value).ok().map(i16::cast_unsigned))
}

impl Node {
    fn bind(&self, dictionary: &Dictionary) -> Node {
        let bound = |node: &Node| Box::new(node.bind(dictionary));
        let number = |at: Addr| Node::Number(at.0.into());
        match self {
            Node::Word(name) | Node::AddressOf(name) => match (self, dictionary.find(name)) {
                (_, None) => Node::Unbound(ExprError::UnknownWord(name.clone())),
                (Node::AddressOf(_), Some(word)) => {
                    number(if word.kind.holds_data() { word.pf() } else { word.ca.0 })
                }
                (_, Some(word)) if word.kind.holds_data() => {
                    Node::Unary(Unary::Cell, Box::new(number(word.pf())))
                }
                (_, Some(word)) => Node::Unbound(ExprError::NoValue(word.name.clone(), word.kind)),
            },
            Node::Unary(operator, operand) => Node::Unary(*operator, bound(operand)),
            Node::Binary(operator, left, right) => {
                Node::Binary(*operator, bound(left), bound(right))
            }
            Node::Choice(parts) => {
                Node::Choice(Box::new(parts.each_ref().map(|it| it.bind(dictionary))))
            }
            _ => self.clone(),
        }
    }

    fn eval(&self, world: &World, dictionary: &Dictionary) -> Result<i64> {
        let eval = |node: &Node| node.eval(world, dictionary);
        Ok(match self {
            Node::Number(value) => *value,
            Node::Word(_) | Node::AddressOf(_) => eval(&self.bind(dictionary))?,
            Node::Unbound(error) => return Err(error.clone()),
            Node::Machine(value) => value.read(world)?,
            Node::Register(register) => world.machine().registers.get(*register).into(),
            Node::Unary(operator, operand) => {
                operator.apply(eval(operand)?, world.machine().memory())?
            }
            Node::Choice(parts) => {
                let [condition, if_true, if_false] = &**parts;
                eval(if eval(condition)? != 0 { if_true } else { if_false })?
            }
            Node::Binary(Binary::And, left, right) => {
                (eval(left)? != 0 && eval(right)? != 0).into()
            }
            Node::Binary(Binary::Or, left, right) => (eval(left)? != 0 || eval(right)? != 0).into(),
            Node::Binary(operator, left, right) => operator.apply(eval(left)?, eval(right)?)?,
        })
    }
}

impl Unary {
    fn apply(self, value: i64, memory: &Memory) -> Result<i64> {
        Ok(match self {
            Unary::Negate => value.wrapping_neg(),
            Unary::Not => (value == 0).into(),
            Unary::Invert => !value,
            Unary::Byte => memory.byte(address(value)?).into(),
            Unary::Cell => memory.cell(address(value)?).into(),
            Unary::Signed => (value as i16).into(),
        })
    }
}

impl Binary {
    fn apply(self, left: i64, right: i64) -> Result<i64> {
        let places = u32::try_from(right).unwrap_or(u32::MAX);
        Ok(match self {
            Binary::Divide | Binary::Remainder if right == 0 => {
                return Err(ExprError::DivisionByZero);
            }
            Binary::Divide => left.wrapping_div(right),
            Binary::Remainder => left.wrapping_rem(right),
            Binary::Multiply => left.wrapping_mul(right),
            Binary::Add => left.wrapping_add(right),
            Binary::Subtract => left.wrapping_sub(right),
            Binary::ShiftLeft => left.unbounded_shl(places),
            Binary::ShiftRight => left.unbounded_shr(places),
            Binary::Less => (left < right).into(),
            Binary::AtMost => (left <= right).into(),
            Binary::Greater => (left > right).into(),
            Binary::AtLeast => (left >= right).into(),
            Binary::Equal => (left == right).into(),
            Binary::Unequal => (left != right).into(),
            Binary::BitAnd | Binary::And => left & right,
            Binary::BitOr | Binary::Or => left | right,
            Binary::BitXor => left ^ right,
        })
    }
}

impl FromStr for Expr {
    type Err = ExprError;
    fn from_str(text: &str) -> Result<Expr> {
        Ok(Expr {
            text: text.trim().to_owned(),
            tree: parse::parse(text).map_err(ExprError::Syntax)?,
        })
    }
}

impl TryFrom<String> for Expr {
    type Error = ExprError;
    fn try_from(text: String) -> Result<Expr> {
        text.parse()
    }
}

impl From<Expr> for String {
    fn from(expr: Expr) -> String {
        expr.text
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
