//! `acescope test`: scripts that pass or fail.

use std::path::PathBuf;

use super::{Setup, print};
use crate::command::{Failure, Unattended};
use crate::debugger::Origin;
use crate::media::has_extension;

pub fn run(paths: &[PathBuf], setup: &Setup) -> Result<u8, Failure> {
    let scripts = find_scripts(paths)?;
    let mut failed = 0;
    for script in &scripts {
        let name = Origin::Disk(script.clone());
        match setup
            .interpreter(false)
            .execute(&format!("load \"{}\"", script.display()), &mut Unattended)
        {
            Ok(_) => print(&format!("ok    {name}\n"))?,
            Err(failure) => {
                failed += 1;
                let line = failure.to_string();
                print(&format!(
                    "FAIL  {}\n",
                    if line.starts_with(&name.to_string()) {
                        line
                    } else {
                        format!("{name}: {line}")
                    }
                ))?;
            }
        }
    }
    print(&format!("{} passed, {failed} failed\n", scripts.len() - failed))?;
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
