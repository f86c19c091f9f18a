//! A read-only view of a machine as FORTH: variables, dictionary, threads and stacks.
//!
//! Start from [`Forth::new`]. Nothing here executes FORTH, and everything gives an answer
//! whatever the RAM holds.

mod bindings;
mod calls;
mod decompile;
mod dictionary;
pub mod entry;
mod errors;
mod float;
mod listing;
pub mod sysvar;
#[cfg(test)]
mod tests;
mod thread;
mod view;
mod word;

pub use bindings::StaleBinding;
pub use calls::{Call, ReturnCell, Role, chain_in_words};
pub use dictionary::Dictionary;
pub use errors::explain_error;
pub use float::Float;
pub use listing::Listing;
pub use thread::{Cell, Operand, Runtime};
pub use view::{Forth, Prompt, STACK_GAP};
pub use word::{Ca, Kind, Word};
