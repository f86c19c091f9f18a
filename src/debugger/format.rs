//! The ways of showing a watched value.

use std::fmt;
use std::num::NonZeroU8;

use serde::{Deserialize, Serialize};

use super::{Expr, World};
use crate::forth::{Dictionary, Float};
use crate::z80::Addr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notation {
    #[default]
    Unsigned,
    Signed,
    Hex,
    Byte,
    /// Two cells, the low one first, as is a float.
    Double,
    Float,
}

impl Notation {
    const ALL: [Notation; 6] = {
        use Notation::*;
        [Unsigned, Signed, Hex, Byte, Double, Float]
    };

    pub fn named(name: &str) -> Option<Notation> {
        Self::ALL.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(name))
    }

    fn bytes(self) -> u16 {
        match self {
            Notation::Byte => 1,
            Notation::Unsigned | Notation::Signed | Notation::Hex => 2,
            Notation::Double | Notation::Float => 4,
        }
    }

    fn show(self, value: i64) -> String {
        match self {
            Notation::Unsigned => value.to_string(),
            Notation::Signed => (value as i16).to_string(),
            Notation::Hex if value < 0 => format!("{:#06X}", value as u16),
            Notation::Hex => format!("{value:#06X}"),
            Notation::Byte => (value as u8).to_string(),
            Notation::Double => (value as i32).to_string(),
            Notation::Float => Float { low: value as u16, high: (value >> 16) as u16 }.to_string(),
        }
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format {
    pub notation: Notation,
    /// For an array, how many values there are.
    pub count: Option<NonZeroU8>,
}

impl Format {
    /// The value of `expr`, or `None` while it has none. An array starts at the place that `expr`
    /// stands for or, if it is no place, at the address that it gives.
    pub fn show(self, expr: &Expr, world: &World, dictionary: &Dictionary) -> Option<String> {
        let (notation, size) = (self.notation, self.notation.bytes());
        let read = |at: Addr| {
            let bytes = (0..size).rev().map(|offset| world.machine().memory().byte(at + offset));
            notation.show(bytes.fold(0, |value, byte| value << 8 | i64::from(byte)))
        };
        if let Some(count) = self.count {
            let start = expr.place_or_address(world, dictionary).ok()?.at;
            let values = (0..u16::from(count.get())).map(|index| read(start + index * size));
            return Some(values.collect::<Vec<_>>().join(" "));
        }
        match expr.place(world, dictionary) {
            Ok(place) if size > 2 => Some(read(place.at)),
            _ => Some(notation.show(expr.eval(world, dictionary).ok()?)),
        }
    }
}
