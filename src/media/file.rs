//! Reading a file within a limit, and replacing one all at once.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::MAX_FILE_BYTES;

/// `path` with a leading `~` spelled out, as a shell would.
pub fn in_home(path: &Path) -> PathBuf {
    let expanded = path.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    expanded.unwrap_or_else(|| path.into())
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, limit, mut bytes) = (File::open(path)?, MAX_FILE_BYTES as u64, Vec::new());
    // A pipe or a device does not know its length, so the reading is bounded too.
    if file.metadata()?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
    {
        let message = format!("larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// What is wrong with a TOML file, and on which line.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}: {message}")]
pub struct TomlError {
    line: usize,
    message: String,
}

pub fn parse_toml<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, TomlError> {
    toml::from_slice(bytes).map_err(|error| {
        let before = bytes.iter().take(error.span().map_or(0, |span| span.start));
        let line = 1 + before.filter(|&&byte| byte == b'\n').count();
        TomlError { line, message: error.message().to_owned() }
    })
}

/// Whatever happens, `path` holds either its old bytes or all of the new ones. A link is followed,
/// and permissions are kept and obeyed.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = resolved(path)?;
    let existing = fs::metadata(&path).ok();
    match &existing {
        // Renaming over a pipe or a device would put a plain file in its place.
        Some(it) if !it.is_file() => return fs::write(path, bytes),
        Some(it) if it.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        _ => {}
    }
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Until the answer is dropped, other processes that ask for `path` wait their turn. The lock is on
/// the folder, since replacing the file would leave its own lock behind. Where there are no locks,
/// or another program keeps this one, the work must still be done, so the answer is `None`.
pub fn take_turn(path: &Path) -> Option<File> {
    const PATIENCE: Duration = Duration::from_secs(5);
    const RETRY: Duration = Duration::from_millis(2);
    let (folder, began) = (File::open(resolved(path).ok()?.parent()?).ok()?, Instant::now());
    loop {
        match folder.try_lock() {
            Ok(()) => return Some(folder),
            Err(TryLockError::WouldBlock) if began.elapsed() < PATIENCE => thread::sleep(RETRY),
            Err(_) => return None,
        }
    }
}

fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn replacing_keeps_links_and_permissions_and_respects_read_only() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        write_atomically(&real, b"old").unwrap();
        fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
        fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
        assert!(write_atomically(&real, b"refused").is_err());
        assert_eq!(read(&real).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn an_oversized_file_is_refused_unread() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
        assert_eq!(read(file.path()).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}
