//! Assembles the built-in ROM from `src/rom/source`.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

#[path = "src/rom/assembler/mod.rs"]
mod assembler;
#[path = "src/z80"]
mod z80 {
    pub mod mnemonics;
}

const SOURCE: &str = "src/rom/source";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed={SOURCE}");
    // The library embeds this folder, and would not otherwise notice a new file in it.
    println!("cargo::rerun-if-changed=examples");
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<(), Box<dyn Error>> {
    let mut rom = assembler::assemble(&read_sources(Path::new(SOURCE))?)?;
    rom.labels.sort_by_key(|(_, address)| *address);

    println!("cargo::rustc-env=ROM_FREE_BYTES={}", rom.free_bytes);

    let mut symbols = String::from("const LABELS: &[(Addr, &str)] = &[\n");
    for (name, address) in &rom.labels {
        writeln!(symbols, "    (Addr({address:#06X}), {name:?}),")?;
    }
    symbols += "];\n";

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("builtin.rom"), rom.image)?;
    fs::write(out.join("builtin_symbols.rs"), symbols)?;
    Ok(())
}

/// In order of name, so that every build gives the same image.
fn read_sources(directory: &Path) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "z80") {
            files.push((path.display().to_string(), fs::read_to_string(&path)?));
        }
    }
    files.sort();
    Ok(files)
}
