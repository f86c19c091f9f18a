//! Addresses and clock counts.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A place in the 64 KiB address space. Arithmetic wraps, as it does on the address bus.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Addr(pub u16);

impl Addr {
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// As one past the end of something, so that 0 is the top of memory.
    #[inline]
    pub const fn as_limit(self) -> u32 {
        self.0.wrapping_sub(1) as u32 + 1
    }

    /// How many bytes lie from `earlier` up to this address.
    #[inline]
    pub const fn since(self, earlier: Addr) -> u16 {
        self.0.wrapping_sub(earlier.0)
    }
}

impl Add<u16> for Addr {
    type Output = Addr;
    #[inline]
    fn add(self, bytes: u16) -> Addr {
        Addr(self.0.wrapping_add(bytes))
    }
}

impl Sub<u16> for Addr {
    type Output = Addr;
    #[inline]
    fn sub(self, bytes: u16) -> Addr {
        Addr(self.0.wrapping_sub(bytes))
    }
}

impl fmt::Display for Addr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04X}", self.0)
    }
}

/// Clock cycles: an instant since power-on, or a duration. Arithmetic saturates.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TStates(pub u64);

impl TStates {
    pub const NEVER: TStates = TStates(u64::MAX);
}

impl Add for TStates {
    type Output = TStates;
    #[inline]
    fn add(self, other: TStates) -> TStates {
        TStates(self.0.saturating_add(other.0))
    }
}

impl AddAssign for TStates {
    #[inline]
    fn add_assign(&mut self, other: TStates) {
        *self = *self + other;
    }
}

impl Sub for TStates {
    type Output = TStates;
    #[inline]
    fn sub(self, other: TStates) -> TStates {
        TStates(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for TStates {
    type Output = TStates;
    #[inline]
    fn mul(self, times: u64) -> TStates {
        TStates(self.0.saturating_mul(times))
    }
}

impl fmt::Display for TStates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
