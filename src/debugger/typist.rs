//! Types queued text through the key matrix. It acts at instants of its own choosing and looks only
//! at the machine, so a replay types in exactly the same way.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{FaultKind, Location, SourceFile, Typing, WAIT_LIMIT};
use crate::forth::{Forth, Prompt, sysvar};
use crate::machine::clock::FRAME;
use crate::machine::{Keys, Machine, ROWS, charset};
use crate::z80::TStates;

/// The ROM takes a key on the third scan that sees it, and wants one without it between keys.
pub const KEY_DOWN: TStates = TStates(4 * FRAME.0);
pub const KEY_UP: TStates = TStates(2 * FRAME.0);
/// Before this, what RAM holds says nothing about the prompt.
const BOOT_TIME: TStates = TStates(2 * FRAME.0);
/// A chord that went down this early in a frame could be scanned without its shift, and be lost.
const KEY_SCAN: TStates = TStates(4000);
const BOOT_LIMIT: u32 = 50;
/// A file's last line is left running once it has taken no token for this many frames.
const LEAVE_RUNNING: u32 = 50;
/// STATIN's bits for the editor's modes, and the keys that switch them.
const MODES: [(u8, Keys); 3] =
    [(0x02, Keys::CAPS_LOCK), (0x04, Keys::GRAPHICS), (0x08, Keys::INVERSE)];
const ABANDON_DEFINITION: &[u8] = b"[ ABORT";

#[derive(Clone, Debug, PartialEq)]
enum Job {
    AwaitBoot,
    Type(Typing),
}

/// How far the first job in the queue has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Stage {
    tidyings: usize,
    lines_typed: usize,
    frames_waited: u32,
    /// Characters not yet taken from the input buffer, when last seen to change.
    untaken: usize,
}

pub(super) enum Report {
    Booted,
    /// A line or a file is done. `entered` is when its last ENTER went down.
    Finished {
        entered: TStates,
    },
    Failed(FaultKind, Option<Location>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Typist {
    queue: VecDeque<Job>,
    stage: Stage,
    chords: VecDeque<Keys>,
    pub down: Keys,
    entered: TStates,
    /// When it next acts.
    pub due: TStates,
}

impl Typist {
    /// One that waits for a machine which was switched on, or crashed, at `now`.
    pub fn booting(now: TStates) -> Typist {
        Typist { queue: [Job::AwaitBoot].into(), due: now + BOOT_TIME, ..Typist::idle() }
    }

    pub fn idle() -> Typist {
        let (queue, chords) = Default::default();
        Typist {
            queue,
            stage: Stage::default(),
            chords,
            down: Keys::NONE,
            entered: TStates(0),
            due: TStates::NEVER,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.due != TStates::NEVER
    }

    pub fn enqueue(&mut self, typing: Typing, now: TStates) {
        self.queue.push_back(Job::Type(typing));
        if !self.is_busy() {
            self.due = now;
        }
    }

    /// A key that is down still comes up in its own time.
    pub fn cancel(&mut self) {
        self.queue.retain(|job| *job == Job::AwaitBoot);
        (self.stage, self.chords) = Default::default();
    }

    pub fn current(&self) -> Option<&Typing> {
        match self.queue.front()? {
            Job::Type(typing) => Some(typing),
            Job::AwaitBoot => None,
        }
    }

    /// Two keys at once count as none, so held keys must give way while a line is typed.
    pub fn needs_keyboard(&self) -> bool {
        matches!(self.current(), Some(Typing::Line(_) | Typing::Source(_)))
    }

    /// The file being typed, and how many of its lines have been.
    pub fn loading(&self) -> Option<(&Arc<SourceFile>, usize)> {
        match self.current()? {
            Typing::Source(file) => Some((file, self.stage.lines_typed)),
            _ => None,
        }
    }

    /// The token that the ROM last took from the file being typed.
    pub fn token_running(&self, forth: Forth) -> Option<Location> {
        self.token(forth, 0)
    }

    fn token(&self, forth: Forth, ahead: usize) -> Option<Location> {
        let (file, typed) = self.loading()?;
        let line = file.source.lines.get(typed.checked_sub(1)?)?;
        let token = line.token_consumed(untaken(forth).checked_sub(ahead)?)?;
        Some(Location { file: file.clone(), token: token.clone() })
    }

    /// Does what is due, and says when to be called again in `self.due`.
    pub fn act(&mut self, machine: &Machine) -> Option<Report> {
        let forth = Forth::new(machine.memory(), &machine.registers);
        let scan = machine.frame_start() + TStates(1)..machine.frame_start() + KEY_SCAN;
        if scan.contains(&self.due) && !self.chords.is_empty() {
            self.due = scan.end;
            return None;
        }
        if !self.down.is_empty() {
            self.down = Keys::NONE;
            self.due += KEY_UP;
            return None;
        }
        if let Some(keys) = self.chords.pop_front() {
            self.entered = if keys == Keys::ENTER { self.due } else { self.entered };
            self.down = keys;
            self.due += if keys.is_empty() { KEY_UP } else { KEY_DOWN };
            return None;
        }
        match self.queue.front().cloned() {
            None => self.due = TStates::NEVER,
            Some(Job::AwaitBoot)
                if forth.prompt().is_some() || self.stage.frames_waited >= BOOT_LIMIT =>
            {
                return self.finish(Report::Booted);
            }
            Some(Job::AwaitBoot) => self.wait(),
            Some(Job::Type(Typing::Taps(chords))) => {
                self.chords = chords.into();
                self.queue.pop_front();
            }
            Some(Job::Type(Typing::Line(codes))) => return self.work_on_line(&codes, forth),
            Some(Job::Type(Typing::Source(file))) => return self.work_on_source(&file, forth),
        }
        None
    }

    fn work_on_line(&mut self, codes: &[u8], forth: Forth) -> Option<Report> {
        if self.stage.lines_typed > 0 {
            return self.finish(Report::Finished { entered: self.entered });
        }
        if !self.clear_prompt(forth) {
            self.type_line(codes);
        }
        None
    }

    fn work_on_source(&mut self, file: &SourceFile, forth: Forth) -> Option<Report> {
        let (prompt, typed) = (forth.prompt(), self.stage.lines_typed);
        // Having waited means that it ended a line which was still running when this file was queued.
        if prompt == Some(Prompt::UnknownWord) && (typed > 0 || self.stage.frames_waited > 0) {
            return self.fail(unknown_word(forth), self.token(forth, 1));
        }
        if prompt.is_none() && self.stage.untaken != untaken(forth) {
            (self.stage.untaken, self.stage.frames_waited) = (untaken(forth), 0);
        }
        let left_running = self.stage.frames_waited >= LEAVE_RUNNING && !forth.is_compiling();
        match (file.source.lines.get(typed), prompt) {
            (None, _) if prompt.is_some() || left_running => {
                return self.finish(Report::Finished { entered: self.entered });
            }
            (_, None) if self.stage.frames_waited >= WAIT_LIMIT => {
                return self
                    .fail(FaultKind::NoPrompt { frames: WAIT_LIMIT }, self.token_running(forth));
            }
            (None, _) | (_, None) => self.wait(),
            (Some(_), _)
                if typed == 0 && (self.clear_prompt(forth) || self.ready_editor(forth)) => {}
            (Some(_), _) if self.await_release(forth) => {}
            (Some(line), _) => self.type_line(&line.codes),
        }
        None
    }

    /// The ROM ignores a key until it has seen the last one come up, which BEEP and tapes delay.
    fn await_release(&mut self, forth: Forth) -> bool {
        forth.prompt().is_some()
            && forth.memory().byte(sysvar::KEYCOD) != 0
            && self.tidy([Keys::NONE])
    }

    /// Says whether there was anything to do before typing.
    fn clear_prompt(&mut self, forth: Forth) -> bool {
        if self.await_release(forth) {
            return true;
        }
        let is_ours = matches!(forth.prompt(), Some(Prompt::Idle | Prompt::UnknownWord));
        is_ours && !forth.input_text().is_empty() && self.tidy([Keys::DELETE_LINE])
    }

    /// A file must compile the same whatever mode was left on, and whatever a failed load left open.
    fn ready_editor(&mut self, forth: Forth) -> bool {
        let status = forth.memory().byte(sysvar::STATIN);
        match MODES.into_iter().find(|(bit, _)| status & bit != 0) {
            Some((_, switch)) => self.tidy([switch]),
            None if forth.is_stuck_in_definition() => self.tidy(line_chords(ABANDON_DEFINITION)),
            None => false,
        }
    }

    /// Gives up after a screenful, in case the Ace ignores it.
    fn tidy(&mut self, chords: impl IntoIterator<Item = Keys>) -> bool {
        self.stage.tidyings += 1;
        if self.stage.tidyings <= ROWS {
            self.chords.extend(chords);
        }
        !self.chords.is_empty()
    }

    fn type_line(&mut self, codes: &[u8]) {
        self.chords.extend(line_chords(codes));
        self.stage.lines_typed += 1;
        (self.stage.frames_waited, self.stage.tidyings) = (0, 0);
    }

    fn wait(&mut self) {
        self.stage.frames_waited += 1;
        self.due += FRAME;
    }

    fn finish(&mut self, report: Report) -> Option<Report> {
        self.queue.pop_front();
        self.stage = Stage::default();
        Some(report)
    }

    fn fail(&mut self, kind: FaultKind, location: Option<Location>) -> Option<Report> {
        self.cancel();
        Some(Report::Failed(kind, location))
    }
}

fn line_chords(codes: &[u8]) -> impl Iterator<Item = Keys> {
    codes.iter().filter_map(|&code| Keys::for_code(code)).chain([Keys::ENTER])
}

fn untaken(forth: Forth) -> usize {
    forth.input_text().into_iter().filter(|&code| code != b' ').count()
}

/// At the prompt that follows an unknown word, that word is first in the input buffer.
pub(super) fn unknown_word(forth: Forth) -> FaultKind {
    let text = forth.input_text();
    FaultKind::UnknownWord(charset::to_text(
        text.split(|&code| code == b' ').next().unwrap_or_default(),
    ))
}
