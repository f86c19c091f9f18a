//! The config file.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::command::Failure;
use crate::machine::Ram;
use crate::media::file;

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, default)]
pub struct ConfigFile {
    pub rom: Option<PathBuf>,
    pub ram: Option<Ram>,
    pub theme: Option<String>,
    /// A TUI key's name, and the command line that it runs.
    pub keys: BTreeMap<String, String>,
}

impl ConfigFile {
    /// From where `ACESCOPE_CONFIG` says, or else the platform's usual place.
    pub fn find() -> Result<ConfigFile, Failure> {
        let usual = || Some(dirs::config_dir()?.join("acescope").join("config.toml"));
        let path = std::env::var_os("ACESCOPE_CONFIG").map(PathBuf::from).or_else(usual);
        path.map_or(Ok(ConfigFile::default()), |path| ConfigFile::read(&path))
    }

    fn read(path: &Path) -> Result<ConfigFile, Failure> {
        let complain = |problem: String| {
            Failure::bad_input(format!("{}{problem}; mend or remove that file", path.display()))
        };
        let bytes = match file::read(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Vec::new()
            }
            other => other.map_err(|error| complain(format!(" cannot be read: {error}")))?,
        };
        let mut config: ConfigFile =
            file::parse_toml(&bytes).map_err(|error| complain(format!(":{error}")))?;
        // Paths must mean the same from any folder.
        let anchored = |it: &Path| path.parent().unwrap_or(path).join(file::in_home(it));
        config.rom =
            config.rom.map(|rom| if rom == Path::new("builtin") { rom } else { anchored(&rom) });
        config.theme = config.theme.map(|theme| match theme.contains(['/', '.']) {
            true => anchored(Path::new(&theme)).display().to_string(),
            false => theme,
        });
        Ok(config)
    }
}
