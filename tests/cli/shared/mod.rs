//! Tests on the material in `../shared`. They run on the built-in ROM, or on `ACESCOPE_ROM`.

mod cases;
mod conformance;
mod examples;
mod published;
mod workbench;

use std::path::PathBuf;

use acescope::Options;

pub fn shared(path: &str) -> PathBuf {
    let folder = std::env::var_os("ACESCOPE_SHARED")
        .map_or(crate::support::project("../shared"), PathBuf::from);
    assert!(folder.join(path).exists(), "{} is missing", folder.join(path).display());
    folder.join(path)
}

pub fn options() -> Options {
    std::env::var_os("ACESCOPE_ROM")
        .map_or(Options::default(), |rom| Options::default().rom(rom).unwrap())
}
