//! Following the accesses to one place, taking its two bytes in a row as one access.

use crate::debugger::{Change, Place, World};
use crate::machine::{Access, Probes, unmirror};
use crate::z80::{Addr, DryRun};

/// `@` and `!` reach a cell's other byte within this many instructions.
const OTHER_BYTE_WITHIN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    Reads,
    Writes,
    /// Writes of a different value.
    Changes,
}

#[derive(Clone, PartialEq)]
pub struct Tracker {
    pub place: Place,
    pub interest: Interest,
    /// What the place held before its first byte was touched, while the second is to come.
    halfway: Option<u16>,
}

impl Tracker {
    pub fn new(place: Place, interest: Interest) -> Tracker {
        Tracker { place, interest, halfway: None }
    }

    fn bytes(&self) -> impl Iterator<Item = Addr> + use<> {
        let place = self.place;
        (0..place.bytes).map(move |offset| unmirror(place.at + offset))
    }

    pub fn place_probes(&self, probes: &mut Probes) {
        let request = match self.interest {
            Interest::Reads => Probes::report_reads,
            Interest::Writes => Probes::report_writes,
            Interest::Changes => Probes::report_changes,
        };
        self.bytes().for_each(|at| request(probes, at));
    }

    /// `other` is the value on the far side of a write to `at`, in its past or in its future.
    fn cares_for(&self, world: &World, at: Addr, other: Option<u8>) -> bool {
        match self.interest {
            Interest::Reads => other.is_none(),
            Interest::Writes => other.is_some(),
            Interest::Changes => other.is_some_and(|it| it != world.machine().memory().byte(at)),
        }
    }

    fn access_to<'a>(&self, world: &World, at: Addr, accesses: &'a [Access]) -> Option<&'a Access> {
        accesses
            .iter()
            .find(|access| access.at == at && self.cares_for(world, at, access.overwrote))
    }

    #[inline]
    pub fn is_among(&self, world: &World, accesses: &[Access]) -> bool {
        self.bytes().any(|at| self.access_to(world, at, accesses).is_some())
    }

    /// The old and new value, once an access is complete.
    pub fn check(&mut self, world: &World, accesses: &[Access]) -> Option<Change> {
        if !self.is_among(world, accesses) {
            return None;
        }
        let new = self.place.read(world.machine().memory());
        if let Some(old) = self.halfway.take() {
            return Some(Change { old, new });
        }
        let (mut old, mut untouched) = (new.to_le_bytes(), None);
        for (byte, at) in old.iter_mut().zip(self.bytes()) {
            match self.access_to(world, at, accesses) {
                Some(access) => *byte = access.overwrote.unwrap_or(*byte),
                None => untouched = Some(at),
            }
        }
        let old = u16::from_le_bytes(old);
        self.halfway = untouched.filter(|&at| self.will_touch(world, at)).map(|_| old);
        self.halfway.is_none().then_some(Change { old, new })
    }

    fn will_touch(&self, world: &World, at: Addr) -> bool {
        let memory = |at| world.machine().memory().byte(at);
        let (mut future, mut registers) = (DryRun::new(&memory), world.machine().registers);
        let first_access = (0..OTHER_BYTE_WITHIN).find_map(|_| {
            future.step(&mut registers);
            let is_of_its_kind =
                |value: Option<u8>| value.is_none() == (self.interest == Interest::Reads);
            future
                .accesses
                .iter()
                .copied()
                .find(|&(it, value)| unmirror(it) == at && is_of_its_kind(value))
        });
        first_access.is_some_and(|(_, value)| self.cares_for(world, at, value))
    }
}
