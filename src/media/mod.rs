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

/// Property tests that try the same cases on every run.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1982), failure_persistence: None, ..Config::default() }
}
