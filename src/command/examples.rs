//! The `examples` folder, embedded.
//!
//! A script directly inside an example's folder starts it: `NAME/NAME.scope` is the example `NAME`,
//! and `NAME/VARIANT.scope` is `NAME/VARIANT`. Its first comment line describes it.

use std::path::Path;

use include_dir::{Dir, File, include_dir};

use super::reply::joined;
use super::{Failure, Interpreter, Result};
use crate::debugger::Origin;
use crate::media::has_extension;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

pub struct Example {
    pub name: String,
    pub about: &'static str,
    pub script: Origin,
}

pub fn all() -> Vec<Example> {
    let scripts =
        EXAMPLES.dirs().flat_map(Dir::files).filter(|it| has_extension(it.path(), "scope"));
    let describe = |script: &'static File| {
        let path = script.path().with_extension("");
        let name =
            path.parent().filter(|folder| folder.file_name() == path.file_name()).unwrap_or(&path);
        let first_line =
            script.contents_utf8().and_then(|text| text.lines().next()?.strip_prefix('#'));
        let about = first_line.unwrap_or_default().trim();
        Example {
            name: name.display().to_string(),
            about,
            script: Origin::Example(script.path().into()),
        }
    };
    let mut examples: Vec<Example> = scripts.map(describe).collect();
    examples.sort_by(|one, other| one.name.cmp(&other.name));
    examples
}

pub fn named(name: &str) -> Result<Example> {
    all()
        .into_iter()
        .find(|it| it.name.eq_ignore_ascii_case(name.trim_end_matches('/')))
        .ok_or_else(|| {
            let names = joined(all().into_iter().map(|it| it.name), ", ");
            Failure::bad_input(format!("no example is named {name}; there are {names}"))
        })
}

pub fn file(path: &Path) -> Result<&'static [u8]> {
    EXAMPLES.get_file(path).map(File::contents).ok_or_else(|| {
        Failure::bad_input(format!(
            "the examples have no file {}; `acescope examples` lists them",
            path.display()
        ))
    })
}

/// Every embedded file, with its path.
pub fn files() -> Vec<(&'static Path, &'static [u8])> {
    let (mut folders, mut files) = (vec![&EXAMPLES], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().map(|it| (it.path(), it.contents())));
    }
    files.sort();
    files
}

/// Writes them all to `folder`, keeping any file that is there, and says so.
pub fn export(folder: &Path) -> Result<String> {
    let (kept, missing): (Vec<_>, Vec<_>) =
        files().into_iter().partition(|it| folder.join(it.0).exists());
    for (path, bytes) in &missing {
        let path = folder.join(path);
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.map_err(|error| Failure::unwritable(&path, error))?;
        Interpreter::write(&path, bytes)?;
    }
    let kept = if kept.is_empty() {
        String::new()
    } else {
        format!(", and kept {} that were there", kept.len())
    };
    Ok(format!("wrote {} files to {}{kept}", missing.len(), folder.display()))
}
