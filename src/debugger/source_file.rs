//! Files that a session has loaded, and places in them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::media::source::{Source, Token};

/// Where a file came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// An absolute path, so that a saved session finds it from any folder.
    Disk(PathBuf),
    /// A path among the embedded examples.
    Example(PathBuf),
}

impl Origin {
    pub const EXAMPLE_PREFIX: &str = "example:";

    pub fn path(&self) -> &Path {
        let (Origin::Disk(path) | Origin::Example(path)) = self;
        path
    }

    pub fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// As `load` would take it in `folder`.
    pub fn spelled_from(&self, folder: &Path) -> String {
        match self {
            Origin::Disk(path) => path.strip_prefix(folder).unwrap_or(path).display().to_string(),
            Origin::Example(path) => format!("{}{}", Self::EXAMPLE_PREFIX, path.display()),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled_from(&std::env::current_dir().unwrap_or_default()))
    }
}

/// FORTH source as it was when loaded.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    pub origin: Origin,
    pub text: String,
    pub source: Source,
}

/// One token of a loaded file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: Arc<SourceFile>,
    pub token: Token,
}

impl Location {
    /// Whether the token before this one is `text`.
    pub fn follows(&self, text: &str) -> bool {
        let tokens = self.file.source.lines.iter().flat_map(|line| &line.tokens);
        tokens.take_while(|&token| *token != self.token).last().is_some_and(|it| it.text == text)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.origin, self.token.line, self.token.column)
    }
}
