//! The user's terminal: its modes, its input, and output paced to the link in between.

mod abilities;
mod decode;
mod link;
mod painter;
mod threads;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::num::NonZeroU32;
use std::os::fd::AsFd;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGINT, SIGTSTP, SIGWINCH};

pub use abilities::{Abilities, Colours, Repertoire};
pub use decode::{Decoded, Stroke};
use link::Link;
use painter::Painter;
use threads::{Message, Writer};

/// Alternate screen, no cursor, no wrapping, bracketed paste, focus reports.
const ENTER: &str = "\x1B[?1049h\x1B[?25l\x1B[?7l\x1B[?2004h\x1B[?1004h";
/// It clears first, for terminals with no alternate screen and for tmux after a resize.
const LEAVE: &str = "\x1B[m\x1B[H\x1B[2J\x1B[?1004l\x1B[?2004l\x1B[?7h\x1B[?25h\x1B[?1049l";
/// All of the kitty keyboard protocol, and the question whether it took.
const PUSH_KEYBOARD: &str = "\x1B[>31u\x1B[?u";
const POP_KEYBOARD: &str = "\x1B[<u";
const ASK_RECEIPT: &str = "\x1B[6n";
/// The kbit/s assumed of a link that cannot be measured. Too high a guess would lag without bound.
const HIDDEN_LINK: Option<NonZeroU32> = NonZeroU32::new(64);
/// How long leaving waits for a link that may never answer.
const PARTING_WAIT: Duration = Duration::from_millis(700);
const BUSY_WRITER_WAIT: Duration = Duration::from_millis(20);
/// Of the 125, leaving the rest for what a multiplexer adds as it draws our output again.
const BYTES_PER_KILOBIT: f64 = 70.0;
/// Past any real terminal; bounds the memory for a wild size report.
const LARGEST: Size = Size::new(1000, 400);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// What came, and when.
    Input(Decoded, Instant),
    Resized,
    Interrupted,
    /// A hang-up or another signal to end, by number.
    Ended(i32),
}

/// All that the app needs of a terminal, so that tests can supply their own.
pub trait Tty {
    fn now(&self) -> Instant;
    fn size(&self) -> Size;
    /// Waits for an event, meanwhile sending as much of `picture` as the link takes.
    fn wait(&mut self, picture: &Buffer, until: Option<Instant>) -> Option<Event>;
    /// The picture differs from the one last passed to `wait`. No other will soon replace a still one.
    fn picture_changed(&mut self, is_still: bool);
    fn repaint(&mut self);
    /// Keeps within a link of this many kbit/s, whatever its receipts suggest.
    fn limit(&mut self, kilobits: Option<NonZeroU32>);
    /// Stops until the shell resumes us. False if there is no shell to do that.
    fn suspend(&mut self) -> bool;
}

pub struct Terminal {
    inbox: Receiver<Message>,
    /// What arrived while leaving.
    postponed: VecDeque<Message>,
    writer: Writer,
    link: Link,
    painter: Painter,
    size: Size,
    is_stale: bool,
    is_still: bool,
    is_entered: bool,
}

impl Terminal {
    pub fn is_present() -> bool {
        io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
    }

    pub fn open(abilities: Abilities) -> io::Result<Terminal> {
        // Standard input may be a script.
        let input = match io::stdin() {
            stdin if stdin.is_terminal() => stdin.as_fd().try_clone_to_owned()?.into(),
            _ => File::open("/dev/tty")?,
        };
        let (sender, inbox) = mpsc::channel();
        threads::watch_signals(sender.clone())?;
        let mut terminal = Terminal {
            inbox,
            postponed: VecDeque::new(),
            writer: Writer::start(io::stdout().as_fd().try_clone_to_owned()?.into())?,
            link: Link::new(Instant::now()),
            painter: Painter::new(abilities),
            size: Size::default(),
            is_stale: false,
            is_still: false,
            is_entered: false,
        };
        terminal.limit(HIDDEN_LINK.filter(|_| abilities.link_is_hidden));
        terminal.enter()?;
        threads::read_input(input, sender)?;
        Ok(terminal)
    }

    /// Restores the terminal, then prints `farewell` if the link will take it.
    pub fn close(mut self, farewell: &str) {
        self.leave(farewell);
    }

    fn enter(&mut self) -> io::Result<()> {
        enable_raw_mode()?;
        self.is_entered = true;
        let limit = std::mem::replace(&mut self.link, Link::new(Instant::now())).limit;
        self.link.limit = limit;
        self.send([ENTER, PUSH_KEYBOARD].concat(), true);
        self.repaint();
        Ok(())
    }

    fn leave(&mut self, farewell: &str) {
        if !std::mem::take(&mut self.is_entered) {
            return;
        }
        let text = |line: &str| line.chars().map(|it| Repertoire::Unicode.nearest(it)).collect();
        let farewell: String =
            farewell.lines().flat_map(|line| [text(line), "\r\n".to_owned()]).collect();
        self.send([POP_KEYBOARD, LEAVE, &farewell].concat(), self.link.gives_receipts());
        // A receipt that came after this would be typed into the user's shell.
        let deadline = Instant::now() + PARTING_WAIT;
        while (self.writer.backlog() > 0 || self.link.expects_receipt(Instant::now()))
            && Instant::now() < deadline
        {
            match self.inbox.recv_timeout(Duration::from_millis(2)) {
                Ok(Message::Input(Decoded::CursorReport, at)) => self.link.receipt(at),
                Ok(signal @ Message::Signal(_)) => self.postponed.push_back(signal),
                _ => {}
            }
        }
        let _ = disable_raw_mode();
    }

    fn send(&mut self, mut batch: String, with_receipt: bool) {
        if with_receipt {
            batch.push_str(ASK_RECEIPT);
        }
        self.link.sent(batch.len(), with_receipt, Instant::now());
        self.writer.write(batch);
    }

    /// Sends what the link allows. If some is left, says when to try again.
    fn flush(&mut self, picture: &Buffer) -> Result<(), Instant> {
        while self.is_stale && picture.area.as_size() == self.size {
            let now = Instant::now();
            if self.writer.backlog() > 2 {
                return Err(now + BUSY_WRITER_WAIT);
            }
            let is_first = self.painter.starts_afresh(picture);
            let budget = if is_first { usize::MAX } else { self.link.allowance(now)? };
            // Without receipts the link's rate is a guess, not worth drawing a page slowly for.
            let is_whole = std::mem::take(&mut self.is_still) && !self.link.gives_receipts();
            let (mut batch, budget) = (String::new(), if is_whole { usize::MAX } else { budget });
            self.is_stale = !self.painter.paint(picture, budget, now, &mut batch);
            if !batch.is_empty() {
                self.send(batch, self.link.gives_receipts());
            }
        }
        Ok(())
    }

    fn receive(&mut self, message: Message) -> Option<Event> {
        match message {
            Message::Input(Decoded::CursorReport, at) => self.link.receipt(at),
            Message::Input(input, at) => return Some(Event::Input(input, at)),
            Message::Signal(SIGINT) => return Some(Event::Interrupted),
            Message::Signal(SIGTSTP) => {
                self.stop(|| process::kill_process(process::getpid(), Signal::Stop));
                return Some(Event::Resized);
            }
            Message::Signal(SIGCONT) => {
                // After a SIGSTOP, the shell has put back its own line settings.
                let _ = disable_raw_mode().and_then(|()| enable_raw_mode());
                self.repaint();
                return Some(Event::Resized);
            }
            Message::Signal(SIGWINCH) => {
                self.repaint();
                return Some(Event::Resized);
            }
            Message::Signal(signal) => return Some(Event::Ended(signal)),
        }
        None
    }

    fn stop(&mut self, signal: impl FnOnce() -> rustix::io::Result<()>) {
        self.leave("");
        // A terminal that went away meanwhile is reported by the reader.
        let _ = signal();
        let _ = self.enter();
    }
}

impl Tty for Terminal {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn size(&self) -> Size {
        self.size
    }

    fn wait(&mut self, picture: &Buffer, until: Option<Instant>) -> Option<Event> {
        loop {
            let retry = self.flush(picture).err();
            let message =
                self.postponed.pop_front().or_else(|| match until.into_iter().chain(retry).min() {
                    Some(wake) => {
                        self.inbox.recv_timeout(wake.saturating_duration_since(Instant::now())).ok()
                    }
                    None => self.inbox.recv().ok(),
                });
            match message {
                Some(message) => {
                    if let Some(event) = self.receive(message) {
                        return Some(event);
                    }
                }
                None if until.is_some_and(|until| Instant::now() >= until) => return None,
                None => {}
            }
        }
    }

    fn picture_changed(&mut self, is_still: bool) {
        (self.is_stale, self.is_still) = (true, self.is_still || is_still);
    }

    fn repaint(&mut self) {
        // A serial line reports no size.
        let reported =
            crossterm::terminal::window_size().ok().filter(|it| it.columns.min(it.rows) > 0);
        let (width, height) = reported.map_or((80, 24), |it| (it.columns, it.rows));
        self.size = Size::new(width.min(LARGEST.width), height.min(LARGEST.height));
        self.painter.forget();
        self.is_stale = true;
    }

    fn limit(&mut self, kilobits: Option<NonZeroU32>) {
        self.link.limit = kilobits.map(|it| f64::from(it.get()) * BYTES_PER_KILOBIT);
    }

    fn suspend(&mut self) -> bool {
        let has_shell = process::getsid(None).is_ok_and(|session| session != process::getpgrp());
        if has_shell {
            self.stop(|| process::kill_current_process_group(Signal::Stop));
        }
        has_shell
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.leave("");
    }
}
