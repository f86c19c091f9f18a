//! Where a session and unsaved text go when the TUI is ended by a hang-up, a signal or a panic.
//!
//! Each rescue is a folder of its own, so that two instances never meet.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::media::file;

const SESSION: &str = "session.acescope";
/// The name of each draft beside it, and the file that it was meant for.
const DRAFTS: &str = "unsaved.toml";
/// Present until a start has told the user about the rescue.
const UNMENTIONED: &str = "new";
/// Older rescues are deleted, unless they hold unsaved text or the user has yet to hear of them.
const KEPT: usize = 10;
/// A start describes this many rescues, and counts the rest.
const NAMED: usize = 2;

#[derive(Clone, Debug)]
pub struct Rescue {
    root: PathBuf,
    resumed: Option<PathBuf>,
}

/// Editor text that never reached its file.
#[derive(Debug, PartialEq, Eq)]
pub struct Draft {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The file has changed since this text was read from it.
    pub is_outdated: bool,
}

impl Rescue {
    pub fn in_state_directory() -> Rescue {
        let state = dirs::state_dir().or_else(dirs::data_local_dir);
        Rescue::in_folder(state.unwrap_or_else(std::env::temp_dir).join("acescope"))
    }

    pub fn in_folder(root: PathBuf) -> Rescue {
        Rescue { root, resumed: None }
    }

    /// The newest rescued session. The TUI then also takes up the text rescued with it.
    pub fn resume(&mut self) -> Result<PathBuf, String> {
        self.resumed = self.newest_first().into_iter().find(|folder| folder.join(SESSION).exists());
        let folder = self.resumed.as_ref().ok_or_else(|| {
            format!(
                "there is no rescued session in {}; start without --resume",
                self.root.display()
            )
        })?;
        Ok(folder.join(SESSION))
    }

    /// Tells of each rescue once.
    pub(super) fn notices(&self) -> Vec<String> {
        let newest = self.newest_first();
        let is_new = |folder: &&PathBuf| fs::remove_file(folder.join(UNMENTIONED)).is_ok();
        let unresumed =
            newest.iter().filter(is_new).filter(|&it| Some(it) != self.resumed.as_ref());
        let mut folders = Vec::from_iter(unresumed);
        let others = folders.split_off(folders.len().min(NAMED)).len();
        let rest =
            (others > 0).then(|| format!("There are {others} more in {}.", self.root.display()));
        folders.iter().map(|&it| describe(it, Some(it) == newest.first())).chain(rest).collect()
    }

    pub(super) fn drafts(&self) -> Vec<Draft> {
        let Some(folder) = &self.resumed else { return Vec::new() };
        let index = fs::read_to_string(folder.join(DRAFTS)).unwrap_or_default();
        let index: BTreeMap<String, (PathBuf, bool)> = toml::from_str(&index).unwrap_or_default();
        let written = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
        let read = |(name, (path, was_outdated)): (String, (PathBuf, bool))| {
            let copy = folder.join(name);
            let is_outdated = was_outdated || written(&path) > written(&copy);
            Some(Draft { bytes: file::read(&copy).ok()?, path, is_outdated })
        };
        index.into_iter().filter_map(read).collect()
    }

    /// Returns what to tell the user. The text goes first: it is small, and cannot be replayed.
    pub(super) fn save(
        &self,
        drafts: &[Draft],
        session: impl FnOnce() -> io::Result<Vec<u8>>,
    ) -> String {
        let saved = self.make_folder().and_then(|folder| {
            let text = write_drafts(&folder, drafts);
            let session =
                session().and_then(|bytes| file::write_atomically(&folder.join(SESSION), &bytes));
            // Only an empty folder can be removed, and one that holds anything is worth a mention.
            if fs::remove_dir(&folder).is_err() {
                let _ = fs::write(folder.join(UNMENTIONED), "");
            }
            text.and(session).map(|()| folder)
        });
        match saved {
            Ok(folder) => {
                let old = self.newest_first().into_iter().skip(KEPT);
                old.filter(|it| [DRAFTS, UNMENTIONED].iter().all(|name| !it.join(name).exists()))
                    .for_each(|it| drop(fs::remove_dir_all(it)));
                describe(&folder, true)
            }
            Err(cause) => {
                format!("Could not rescue all of the session to {}: {cause}", self.root.display())
            }
        }
    }

    fn make_folder(&self) -> io::Result<PathBuf> {
        fs::create_dir_all(&self.root)?;
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let prefix = format!("rescue-{time:017}-");
        Ok(tempfile::Builder::new().prefix(&prefix).tempdir_in(&self.root)?.keep())
    }

    fn newest_first(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let rescues = entries.filter(|it| it.file_name().to_string_lossy().starts_with("rescue-"));
        let mut folders: Vec<_> = rescues.map(|entry| entry.path()).collect();
        folders.sort_by(|a, b| b.cmp(a));
        folders
    }
}

fn write_drafts(folder: &Path, drafts: &[Draft]) -> io::Result<()> {
    let mut index = BTreeMap::new();
    for (number, draft) in (1..).zip(drafts) {
        let name = format!("{number}-{}", draft.path.file_name().unwrap_or_default().display());
        file::write_atomically(&folder.join(&name), &draft.bytes)?;
        index.insert(name, (draft.path.to_string_lossy(), draft.is_outdated));
    }
    if index.is_empty() {
        return Ok(());
    }
    let index = toml::to_string(&index).map_err(io::Error::other)?;
    file::write_atomically(&folder.join(DRAFTS), index.as_bytes())
}

fn describe(folder: &Path, is_newest: bool) -> String {
    let (session, place) = (folder.join(SESSION), folder.display());
    let how = if is_newest { "--resume".to_owned() } else { session.display().to_string() };
    match (session.exists(), folder.join(DRAFTS).exists()) {
        (true, false) => format!("An interrupted session was saved; acescope {how} continues it."),
        (true, true) => format!(
            "An interrupted session and its unsaved text are in {place}; acescope {how} continues it."
        ),
        (false, _) => format!("Unsaved text from an interrupted session is in {place}."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn save(rescue: &Rescue, session: &str, drafts: &[Draft]) -> String {
        rescue.save(drafts, || Ok(session.into()))
    }

    #[test]
    fn each_rescue_is_mentioned_once_and_the_newest_resumes() {
        let root = tempfile::tempdir().unwrap();
        let mut rescue = Rescue::in_folder(root.path().into());
        assert!(rescue.resume().is_err());
        let draft =
            [Draft { path: "/gone/a.fth".into(), bytes: b"1\r\n".into(), is_outdated: false }];
        save(&rescue, "first", &[]);
        save(&rescue, "second", &draft);
        assert_eq!([rescue.notices().len(), rescue.notices().len()], [2, 0]);
        assert_eq!(fs::read_to_string(rescue.resume().unwrap()).unwrap(), "second");
        assert_eq!(rescue.drafts(), draft);
    }

    #[test]
    fn old_sessions_go_once_mentioned_but_unsaved_text_stays() {
        let root = tempfile::tempdir().unwrap();
        let rescue = Rescue::in_folder(root.path().into());
        save(&rescue, "", &[Draft { path: "a".into(), bytes: Vec::new(), is_outdated: false }]);
        (0..KEPT + 5).for_each(|_| drop(save(&rescue, "", &[])));
        assert!(rescue.notices()[NAMED].starts_with("There are 14 more"));
        save(&rescue, "", &[]);
        assert_eq!(rescue.newest_first().len(), KEPT + 1);
    }

    #[test]
    fn a_failed_rescue_says_why_and_leaves_the_last_one() {
        let root = tempfile::tempdir().unwrap();
        let mut rescue = Rescue::in_folder(root.path().into());
        save(&rescue, "whole", &[]);
        assert!(rescue.save(&[], || Err(io::Error::other("disk full"))).ends_with(": disk full"));
        assert_eq!(fs::read_to_string(rescue.resume().unwrap()).unwrap(), "whole");
    }
}
