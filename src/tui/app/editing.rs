//! Edit and rerun: opening the editor, saving, the questions on the way, and outside editors.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crossterm::event::{KeyCode, KeyEvent};

use super::App;
use crate::command::{Failure, examples};
use crate::debugger::Origin;
use crate::tui::console::Tone;
use crate::tui::editor::{Obstacle, Request};
use crate::tui::rescue::Draft;
use crate::tui::screen::{COPIES, Focus, Question};
use crate::tui::terminal::Tty;

const LOOK_EVERY: Duration = Duration::from_millis(300);

type Stamps = Vec<(PathBuf, Option<SystemTime>)>;

/// For `autoreload`.
pub struct FileWatch {
    pub next_look: Instant,
    stamps: Stamps,
    /// A change is acted on once it has settled, as editors save in several steps.
    has_changed: bool,
}

impl App {
    /// With no path: at the last error, or else at the source pane's cursor.
    pub(super) fn edit(&mut self, path: Option<&str>) -> Result<(), String> {
        let (origin, place) = match path {
            Some(path) => {
                let loaded = self.loaded_files().into_iter().find(|it| it.ends_with(path));
                (Origin::Disk(loaded.unwrap_or_else(|| self.interpreter.path_of(path))), None)
            }
            None => {
                let (origin, line, column) = (self.screen.fault.take())
                    .or_else(|| self.screen.panes.source.place(&self.interpreter.session))
                    .ok_or("no source file is loaded; `edit FILE` opens one")?;
                (origin, Some((line as usize, column as usize)))
            }
        };
        match origin {
            Origin::Disk(path) => self.edit_at(&path, place),
            Origin::Example(file) => {
                self.screen.focus = Focus::Question(Question::Copy { file, place });
                Ok(())
            }
        }
    }

    /// Examples are built in, so editing one means running a copy of it.
    fn edit_copy(
        &mut self,
        file: &Path,
        place: Option<(usize, usize)>,
        tty: &mut dyn Tty,
    ) -> Result<(), Failure> {
        let folder = Path::new(COPIES);
        let news = examples::export(folder)?;
        let script = self.example.take().unwrap_or_else(|| file.to_owned());
        for line in ["reset".to_owned(), format!("load \"{}\"", folder.join(script).display())] {
            self.try_command(&line, tty)?;
        }
        self.edit_at(&folder.join(file), place).map_err(Failure::failed)?;
        self.screen.editor.message = Some(news);
        Ok(())
    }

    fn edit_at(&mut self, path: &Path, place: Option<(usize, usize)>) -> Result<(), String> {
        let document = self.screen.editor.open(path)?;
        // Once the text has been changed, places in the loaded file no longer apply to it.
        if let Some((line, column)) = place.filter(|_| !document.is_unsaved()) {
            document.go_to(line.saturating_sub(1), column.saturating_sub(1));
        }
        self.screen.focus = Focus::Editor;
        Ok(())
    }

    fn loaded_files(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for file in self.interpreter.session.sources() {
            paths.extend(
                matches!(&file.origin, Origin::Disk(path) if !paths.contains(path))
                    .then(|| file.origin.path().to_owned()),
            );
        }
        paths
    }

    pub(super) fn editor_key(&mut self, key: KeyEvent, tty: &mut dyn Tty) {
        let outcome = match self.screen.editor.key(key) {
            None => return,
            Some(Request::Close) => return self.screen.focus = Focus::Debugger,
            Some(Request::Save) => self
                .save_all("")
                .map(|is_saved| is_saved.then(|| "saved".to_owned()))
                .map_err(|it| it.message),
            Some(Request::NextFile) => self.edit_next().map(|()| None),
            Some(Request::Run(line)) => {
                self.screen.focus = Focus::Ace;
                return self.command(line, tty);
            }
        };
        self.screen.editor.message = outcome.unwrap_or_else(Some);
    }

    fn edit_next(&mut self) -> Result<(), String> {
        let (files, editor) = (self.loaded_files(), &mut self.screen.editor);
        let current = editor.document().map(|document| document.path.clone());
        let index = files.iter().position(|path| path.canonicalize().ok() == current);
        let next = files.get(index.map_or(0, |it| it + 1)).or(files.first());
        next.map_or(Ok(()), |path| editor.open(path).map(drop))
    }

    /// False if the user must first be asked. The command `then` is run again after the answer.
    pub(super) fn save_all(&mut self, then: &str) -> Result<bool, Failure> {
        match self.screen.editor.save_all() {
            Ok(()) => {
                let stamps = self.stamps();
                self.file_watch.iter_mut().for_each(|watch| watch.stamps.clone_from(&stamps));
                Ok(true)
            }
            Err(Obstacle::Failure(message)) => Err(Failure::failed(message)),
            Err(Obstacle::Conflict(path)) => {
                self.screen.focus =
                    Focus::Question(Question::Conflict { path, then: then.to_owned() });
                Ok(false)
            }
        }
    }

    pub(super) fn answer(&mut self, key: KeyEvent, tty: &mut dyn Tty) {
        let Focus::Question(question) = std::mem::replace(&mut self.screen.focus, Focus::Debugger)
        else {
            return;
        };
        let editor = &mut self.screen.editor;
        let settled = match (question, key.code) {
            (Question::Quit, KeyCode::Char('d')) => return self.exit = Some(super::Exit::Quit),
            (Question::Quit, KeyCode::Char('s')) => Ok("quit".to_owned()),
            (Question::Conflict { path, then }, KeyCode::Char('o')) => {
                editor.open(&path).and_then(|document| document.save()).map(|()| then)
            }
            (Question::Conflict { path, then }, KeyCode::Char('t')) => {
                editor.open(&path).and_then(|document| document.reload()).map(|()| then)
            }
            (Question::Copy { file, place }, KeyCode::Char('y')) => {
                return self.edit_copy(&file, place, tty).unwrap_or_else(|it| self.report(it));
            }
            (Question::Conflict { path, .. }, KeyCode::Esc) => {
                return self
                    .edit_at(&path, None)
                    .unwrap_or_else(|it| self.report(Failure::failed(it)));
            }
            (_, KeyCode::Esc) | (Question::Copy { .. }, KeyCode::Char('n')) => return,
            (question, _) => return self.screen.focus = Focus::Question(question),
        };
        match settled.map_err(Failure::failed).and_then(|then| Ok((self.save_all(&then)?, then))) {
            Ok((true, then)) if then.is_empty() => self.screen.focus = Focus::Editor,
            Ok((true, then)) => self.command(&then, tty),
            Ok((false, _)) => {}
            Err(failure) => self.report(failure),
        }
    }

    pub(super) fn restore_drafts(&mut self, drafts: Vec<Draft>) {
        for Draft { path, bytes, is_outdated } in drafts {
            let message = match self.screen.editor.open(&path) {
                Ok(document) => {
                    document.replace_text(&bytes, is_outdated);
                    format!("Unsaved text is back: `edit {}`", Origin::Disk(path))
                }
                Err(message) => message,
            };
            self.screen.console.say(Tone::Notice, &message);
        }
    }

    pub(super) fn watch_files(&mut self, is_on: bool, now: Instant) {
        self.file_watch =
            is_on.then(|| FileWatch { next_look: now, stamps: self.stamps(), has_changed: false });
        self.screen
            .console
            .say(Tone::Reply, if is_on { "autoreload is on" } else { "autoreload is off" });
    }

    /// A file that a failed load never reached stays watched.
    fn stamps(&self) -> Stamps {
        let watched =
            self.file_watch.iter().flat_map(|watch| &watch.stamps).map(|(path, _)| path.clone());
        let broken = self.screen.fault.iter().map(|(origin, ..)| origin.path().to_owned());
        let mut paths: Vec<_> = watched.chain(broken).chain(self.loaded_files()).collect();
        paths.sort();
        paths.dedup();
        let modified = |path: &PathBuf| path.metadata().and_then(|it| it.modified()).ok();
        paths.into_iter().map(|path| (path.clone(), modified(&path))).collect()
    }

    pub(super) fn look_at_files(&mut self, tty: &mut dyn Tty) {
        if self.file_watch.as_ref().is_none_or(|watch| tty.now() < watch.next_look) {
            return;
        }
        let stamps = self.stamps();
        let Some(old) = self.file_watch.take() else { return };
        let has_changed = old.stamps.iter().any(|stamp| !stamps.contains(stamp));
        self.file_watch =
            Some(FileWatch { next_look: tty.now() + LOOK_EVERY, stamps, has_changed });
        if !old.has_changed || has_changed {
            return;
        }
        // `rerun` would save text that the user is still working on.
        if self.screen.editor.unsaved().next().is_some() {
            self.screen.console.say(
                Tone::Notice,
                "A file has changed, but the editor has unsaved text; `rerun` saves and reloads",
            );
        } else if let Err(failure) = self.try_command("rerun", tty) {
            self.report(failure);
        }
        self.draw(true, tty);
    }
}
