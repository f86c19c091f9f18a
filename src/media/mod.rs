//! Bytes to values and back: source text, tapes, snapshots, pictures and sound.

mod content;
mod error;
pub mod file;
mod screenshot;
pub mod snapshot;
pub mod source;
pub mod tape;
pub mod wav;

pub use content::{Content, MAX_FILE_BYTES, has_extension};
pub use error::MediaError;
pub use screenshot::screenshot;
