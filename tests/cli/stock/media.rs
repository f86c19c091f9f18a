//! Tapes and snapshots pass between the two ROMs.

use std::fs;

use acescope::Options;

use super::stock;
use crate::media::{PROGRAM, on, recording};
use crate::support::{Ace, Folder};

#[test]
#[ignore = "needs the stock ROM"]
fn what_either_rom_saves_loads_on_the_other() {
    let pairs = [(stock(), Options::default()), (Options::default(), stock())];
    let tapes = pairs.map(|(saver, loader)| {
        let folder = Folder::new();
        let mut ace = recording(&saver, &folder);
        ace.run(&format!("load {}", folder.write("a.fth", PROGRAM)));
        ace.run(
            "enter SAVE Game\nenter VERIFY Game\nset cell(16200) 1234\nenter 16200 2 BSAVE data",
        );
        ace.run(&on("save", &folder, "a.ace"));
        ace.run(&on("tape insert", &folder, "out.tap"));
        for name in ["a.tzx", "a.wav"] {
            ace.run(&on("tape write", &folder, name));
        }
        for name in ["out.tap", "a.tzx", "a.wav", "a.ace"] {
            let mut other = Ace::with(&loader);
            other.run(&(on("load", &folder, name) + "\nenter GO\nexpect stack 42"));
            if name != "a.ace" {
                other.run("tape load");
            }
            assert_eq!(other.value("cell(16200)"), 1234);
        }
        fs::read(folder.path("out.tap")).unwrap()
    });
    assert_eq!(tapes[0], tapes[1]);
}
