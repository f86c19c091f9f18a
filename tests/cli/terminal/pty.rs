//! A program on a real pseudo-terminal, seen through a link of any speed.
//!
//! Like sshd, the link takes all that the program writes at once and queues it.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{Command, Pty};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

pub const ACESCOPE: &str = env!("CARGO_BIN_EXE_acescope");
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Link {
    pub bytes_per_second: f64,
    /// Each way.
    pub delay: Duration,
    pub answers_reports: bool,
    /// Nothing is read from the pseudo-terminal.
    pub is_stalled: bool,
}

impl Link {
    pub const DIRECT: Link = Link {
        bytes_per_second: f64::INFINITY,
        delay: Duration::ZERO,
        answers_reports: true,
        is_stalled: false,
    };
}

pub struct Terminal {
    pub link: Link,
    pub child: Child,
    /// All that has reached the screen.
    pub received: Vec<u8>,
    pub screen: vt100::Parser,
    ends: Option<(Pty, OwnedFd)>,
    outgoing: VecDeque<(Instant, u8)>,
    incoming: VecDeque<(Instant, Vec<u8>)>,
    wire_free_at: Instant,
}

/// A command that sees nothing of the user's own configuration or state.
pub fn command(program: &str, home: &Path) -> Command {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let settings = [("TERM", "xterm-256color"), ("LANG", "C.UTF-8")];
    Command::new(program)
        .env_clear()
        .envs(settings)
        .env("PATH", path)
        .env("HOME", home)
        .current_dir(home)
}

impl Terminal {
    pub fn start(command: Command, (columns, rows): (u16, u16), link: Link) -> Terminal {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(rows, columns)).unwrap();
        // Kept open, so that the line settings outlast the program.
        let far_end = pts.as_fd().try_clone_to_owned().unwrap();
        Terminal {
            link,
            child: command.spawn(pts).unwrap(),
            received: Vec::new(),
            screen: vt100::Parser::new(rows, columns, 0),
            ends: Some((pty, far_end)),
            outgoing: VecDeque::new(),
            incoming: VecDeque::new(),
            wire_free_at: Instant::now(),
        }
    }

    pub fn send(&mut self, keys: &str) {
        self.incoming.push_back((Instant::now() + self.link.delay, keys.into()));
    }

    pub fn text(&self) -> String {
        self.screen.screen().contents()
    }

    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |terminal| terminal.text().contains(text));
    }

    pub fn wait_until(&mut self, what: &str, mut is_so: impl FnMut(&mut Terminal) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_so(self) {
            assert!(Instant::now() < deadline, "waited in vain for {what}:\n{}", self.text());
            self.carry();
        }
    }

    pub fn pass(&mut self, time: Duration) {
        let end = Instant::now() + time;
        while Instant::now() < end {
            self.carry();
        }
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        self.wait_until("the exit", |terminal| terminal.child.try_wait().unwrap().is_some());
        self.pass(Duration::from_millis(50));
        self.child.wait().unwrap()
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.screen.set_size(rows, columns);
        self.ends.as_ref().unwrap().0.resize(Size::new(rows, columns)).unwrap();
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn hang_up(&mut self) {
        self.ends = None;
    }

    pub fn is_restored(&self) -> bool {
        let (screen, modes) =
            (self.screen.screen(), tcgetattr(&self.ends.as_ref().unwrap().0).unwrap());
        let count = |sequence: &[u8]| {
            self.received.windows(sequence.len()).filter(|it| *it == sequence).count()
        };
        modes.local_modes.contains(LocalModes::ICANON | LocalModes::ECHO)
            && !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
            && count(b"\x1B[>31u") == count(b"\x1B[<u")
    }

    /// Moves bytes both ways for about a millisecond.
    fn carry(&mut self) {
        let Some((pty, _)) = &mut self.ends else {
            return std::thread::sleep(Duration::from_millis(1));
        };
        while let Some((_, keys)) = self.incoming.pop_front_if(|(due, _)| *due <= Instant::now()) {
            pty.write_all(&keys).unwrap();
        }
        let wanted = if self.link.is_stalled { PollFlags::empty() } else { PollFlags::IN };
        if poll(&mut [PollFd::new(pty, wanted)], 1).is_ok_and(|ready| ready > 0) {
            let mut bytes = [0; 65536];
            let count = pty.read(&mut bytes).unwrap_or(0);
            self.wire_free_at = self.wire_free_at.max(Instant::now());
            for &byte in &bytes[..count] {
                self.wire_free_at += Duration::from_secs_f64(1.0 / self.link.bytes_per_second);
                self.outgoing.push_back((self.wire_free_at + self.link.delay, byte));
            }
        }
        let now = Instant::now();
        while let Some((_, byte)) = self.outgoing.pop_front_if(|(due, _)| *due <= now) {
            self.received.push(byte);
            self.screen.process(&[byte]);
            if self.link.answers_reports && self.received.ends_with(b"\x1B[6n") {
                self.send("\x1B[1;1R");
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
