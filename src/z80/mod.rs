//! The Z80 processor. It knows nothing of the Ace.

mod units;

pub use units::{Addr, TStates};
