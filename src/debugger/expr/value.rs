//! The `$` names other than registers.

use super::{ExprError, Result};
use crate::debugger::{FaultKind, World};
use crate::z80::Register;

type Reader = fn(&World) -> Result<i64>;

const VALUES: [(&str, Reader); 11] = [
    ("frames", |it| Ok(it.forth().frames().into())),
    ("t", |it| Ok(it.now().0 as i64)),
    ("depth", |it| Ok(it.forth().depth().into())),
    ("tos", |it| it.forth().stack_top(1).pop().map(i64::from).ok_or(ExprError::EmptyStack)),
    ("here", |it| Ok(it.forth().here().0.into())),
    ("spare", |it| Ok(it.forth().spare().0.into())),
    ("ramtop", |it| Ok(it.forth().ramtop().into())),
    ("separation", |it| Ok(it.forth().separation().into())),
    ("min_separation", |it| Ok(it.gauge().lowest.separation.into())),
    ("prompt", |it| Ok(it.forth().prompt().is_some().into())),
    ("error", |it| match it.fault().map(|fault| &fault.kind) {
        Some(&FaultKind::Error(number)) => Ok(number.into()),
        _ => Ok(0),
    }),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MachineValue(usize);

impl MachineValue {
    pub fn named(name: &str) -> Option<MachineValue> {
        VALUES.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)).map(MachineValue)
    }

    pub fn read(self, world: &World) -> Result<i64> {
        VALUES[self.0].1(world)
    }
}

/// Registers included, each with its `$`.
pub fn machine_value_names() -> impl Iterator<Item = String> {
    let names = VALUES.iter().map(|it| it.0).chain(Register::NAMED.iter().map(|it| it.0));
    names.map(|name| format!("${name}"))
}
