//! Bytes to values and back: source text, tapes, snapshots, pictures and sound.

mod content;
mod error;
pub mod snapshot;
pub mod tape;
pub mod wav;

pub use content::{Content, MAX_FILE_BYTES, has_extension};
pub use error::MediaError;

pub mod source;
