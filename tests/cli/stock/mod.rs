//! Tests on the stock ROM, whose path `ACESCOPE_ROM` must give.

mod examples;
mod media;

use acescope::Options;

pub fn stock() -> Options {
    let options = Options::default()
        .rom(std::env::var_os("ACESCOPE_ROM").expect("ACESCOPE_ROM is not set"))
        .unwrap();
    assert_eq!(crate::support::Ace::with(&options).fields("state")["rom"], "stock");
    options
}
