//! `acescope test`: scripts that pass or fail.

use std::path::PathBuf;

use super::{Setup, print};
use crate::command::{self, Failure, Host, Reply};
use crate::debugger::{Origin, Pace};
use crate::media::has_extension;

/// Notices whether a script checked anything.
#[derive(Default)]
struct Witness {
    has_seen_expect: bool,
}

impl Pace for Witness {}

impl Host for Witness {
    fn show(&mut self, line: &str, _: &Reply) {
        self.has_seen_expect |= command::name_of(line) == "expect";
    }
}

pub fn run(paths: &[PathBuf], setup: &Setup) -> Result<u8, Failure> {
    let (mut passed, mut failed, mut unchecked) = (0, 0, 0);
    for script in find_scripts(paths)? {
        let (load, mut witness) = (format!("load \"{}\"", script.display()), Witness::default());
        let name = Origin::Disk(std::path::absolute(&script).unwrap_or(script)).to_string();
        let (count, line) = match setup.interpreter(false).execute(&load, &mut witness) {
            Ok(_) if witness.has_seen_expect => (&mut passed, format!("ok    {name}")),
            Ok(_) => (&mut unchecked, format!("ran   {name}")),
            Err(it) if it.message.starts_with(&name) => (&mut failed, format!("FAIL  {it}")),
            Err(it) => (&mut failed, format!("FAIL  {name}: {it}")),
        };
        *count += 1;
        print(&format!("{line}\n"))?;
    }
    let others =
        if unchecked > 0 { format!(", {unchecked} ran with no `expect`") } else { String::new() };
    print(&format!("{passed} passed, {failed} failed{others}\n"))?;
    Ok(u8::from(failed > 0))
}

fn find_scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut scripts = Vec::new();
    for path in paths {
        let found = scripts.len();
        // A folder's `parts` hold pieces that other scripts load, which are no checks by themselves.
        let walk = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|it| it.depth() == 0 || it.file_name() != "parts") {
            let entry = entry.map_err(|error| {
                let name = Origin::Disk(error.path().unwrap_or(path).into());
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                Failure::unreadable(&name, cause)
            })?;
            if has_extension(entry.path(), "scope") && !entry.file_type().is_dir() {
                scripts.push(entry.into_path());
            }
        }
        if scripts.len() == found {
            return Err(Failure::bad_input(format!(
                "{} is not a .scope script and holds none",
                path.display()
            )));
        }
    }
    Ok(scripts)
}
