//! The three threads that may block, so that the Ace's thread never does.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;

use super::decode::{Decoded, Decoder};

/// How long the rest of a sequence may trail its ESC.
const ESCAPE_WAIT_MS: i32 = 50;

pub enum Message {
    Input(Decoded, Instant),
    Signal(i32),
}

pub fn watch_signals(inbox: Sender<Message>) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH])?;
    thread::Builder::new().spawn(move || {
        signals.forever().try_for_each(|signal| inbox.send(Message::Signal(signal)))
    })?;
    Ok(())
}

/// The end of input is a hang-up, whether or not the signal comes as well.
pub fn read_input(mut input: File, inbox: Sender<Message>) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        let mut decoder = Decoder::default();
        let mut bytes = [0; 4096];
        loop {
            let wait = if decoder.is_unsure() { ESCAPE_WAIT_MS } else { -1 };
            let decoded: Vec<_> = if poll(&mut [PollFd::new(&input, PollFlags::IN)], wait) == Ok(0)
            {
                decoder.pause().into_iter().collect()
            } else {
                match input.read(&mut bytes) {
                    Ok(count @ 1..) => {
                        bytes[..count].iter().flat_map(|&byte| decoder.push(byte)).collect()
                    }
                    Err(error) if is_passing(&error) => continue,
                    _ => return inbox.send(Message::Signal(SIGHUP)),
                }
            };
            let now = Instant::now();
            decoded.into_iter().try_for_each(|it| inbox.send(Message::Input(it, now)))?;
        }
    })?;
    Ok(())
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock)
}

pub struct Writer {
    queue: Sender<String>,
    unwritten: Arc<AtomicUsize>,
}

impl Writer {
    pub fn start(mut output: File) -> io::Result<Writer> {
        let (queue, batches) = mpsc::channel::<String>();
        let unwritten = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&unwritten);
        thread::Builder::new().spawn(move || {
            for batch in batches {
                // A terminal that is gone is reported by the reader.
                let _ = output.write_all(batch.as_bytes());
                count.fetch_sub(1, Ordering::Release);
            }
        })?;
        Ok(Writer { queue, unwritten })
    }

    pub fn write(&self, batch: String) {
        self.unwritten.fetch_add(1, Ordering::Release);
        let _ = self.queue.send(batch);
    }

    pub fn backlog(&self) -> usize {
        self.unwritten.load(Ordering::Acquire)
    }
}
