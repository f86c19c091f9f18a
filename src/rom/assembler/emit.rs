//! Placed pieces to the bytes of the image.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::place::Layout;
use super::{Assembled, Part, Program, ROM_SIZE};

/// What an erased EPROM holds.
const UNUSED: u8 = 0xFF;

struct Symbols<'a> {
    program: &'a Program,
    labels: BTreeMap<&'a str, usize>,
}

impl Symbols<'_> {
    fn value(&self, name: &str) -> Result<i32, String> {
        match (self.labels.get(name), self.program.constants.get(name)) {
            (Some(&address), _) => Ok(address as i32),
            (_, Some(constant)) => constant.evaluate(&|name| self.value(name)),
            _ => Err(format!("`{name}` is not defined")),
        }
    }

    fn bytes(&self, part: &Part, address: usize) -> Result<Vec<u8>, String> {
        let lookup = |name: &str| self.value(name);
        let (value, range): (i32, RangeInclusive<i32>) = match part {
            Part::Byte(value) => (value.evaluate(&lookup)?, -0x80..=0xFF),
            Part::Word(value) => (value.evaluate(&lookup)?, -0x8000..=0xFFFF),
            Part::Relative(to) => (to.evaluate(&lookup)? - address as i32 - 1, -0x80..=0x7F),
            _ => return Ok(Vec::new()),
        };
        if !range.contains(&value) {
            return Err(format!("{value} is out of range"));
        }
        Ok(value.to_le_bytes()[..part.size()].to_vec())
    }
}

pub fn emit(program: &Program, layout: &Layout) -> Result<Assembled, String> {
    let mut addresses = vec![0; program.parts.len()];
    for (piece, start) in &layout.pieces {
        let mut address = *start;
        for index in piece.parts.clone() {
            addresses[index] = address;
            address += program.parts[index].0.size();
        }
    }
    let located = || program.parts.iter().zip(addresses.iter().copied());

    let mut symbols = Symbols { program, labels: BTreeMap::new() };
    let mut labels = Vec::new();
    for ((part, origin), address) in located() {
        let Part::Label(name) = part else { continue };
        if symbols.labels.insert(name, address).is_some() || program.constants.contains_key(name) {
            return Err(origin.blame(format!("`{name}` is defined twice")));
        }
        labels.push((name.clone(), address as u16));
    }

    let mut image = vec![UNUSED; ROM_SIZE];
    for ((part, origin), address) in located() {
        let bytes = symbols.bytes(part, address).map_err(|problem| origin.blame(problem))?;
        image[address..address + bytes.len()].copy_from_slice(&bytes);
    }
    Ok(Assembled { image, labels, free_bytes: layout.free_bytes })
}
