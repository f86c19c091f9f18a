//! The cassette in the deck, and the hand that winds it to the file which LOAD asks for.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use super::Origin;
use crate::machine::{Deck, Machine};
use crate::media::tape::{Header, Recorder, Tape, TapeFile};
use crate::z80::{Addr, TStates};

/// Where LOAD keeps the header that it wants, and where it puts each that it reads.
const WANTED_HEADER: Addr = Addr(0x2301);
const FOUND_HEADER: Addr = Addr(0x231A);
/// With this much of its pilot gone, a header can still be read.
const PILOT_TO_SPARE: usize = 256;
const MOST_NAMES_LISTED: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Cassette {
    pub origin: Origin,
    pub tape: Arc<Tape>,
    pub files: Arc<[TapeFile]>,
    pub pulses: Arc<[u32]>,
    inserted: TStates,
}

impl Cassette {
    pub(super) fn new(origin: Origin, tape: Arc<Tape>, inserted: TStates) -> Cassette {
        Cassette { origin, files: tape.files().into(), pulses: tape.pulses(), tape, inserted }
    }

    /// The files that can still be loaded without winding back.
    pub fn ahead(&self, deck: &Deck) -> &[TapeFile] {
        let is_gone = |file: &TapeFile| file.pulses.start + PILOT_TO_SPARE < deck.position();
        &self.files[self.files.partition_point(is_gone)..]
    }
}

/// A LOAD or VERIFY that would wait for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotOnTape {
    pub wanted: Header,
    /// On the cassette, or saved in this session.
    pub available: Vec<Header>,
}

impl fmt::Display for NotOnTape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the Ace waits for {}, but ", self.wanted)?;
        if self.available.is_empty() {
            return f
                .write_str("no tape has a file; `tape insert FILE`, or press SPACE to give up");
        }
        let mut seen = HashSet::new();
        let mut distinct =
            self.available.iter().map(Header::to_string).filter(|name| seen.insert(name.clone()));
        let names: Vec<String> = distinct.by_ref().take(MOST_NAMES_LISTED).collect();
        let more = if distinct.next().is_some() { ", ..." } else { "" };
        write!(
            f,
            "the tape has only {}{more}; case matters, so press SPACE and try again",
            names.join(", ")
        )
    }
}

/// Call this when the ROM is about to read a block. If it wants a header, the tape is wound so that
/// the right one comes. What was saved since the cassette went in is preferred, newest first.
pub(super) fn cue(
    machine: &mut Machine,
    cassette: Option<&Cassette>,
    recorder: &Recorder,
) -> Result<(), NotOnTape> {
    let is_search = Addr(machine.registers.hl) == FOUND_HEADER;
    let request: Vec<u8> =
        machine.memory().span(WANTED_HEADER, FOUND_HEADER.since(WANTED_HEADER).into()).collect();
    let Some(wanted) = Header::parse(&request).filter(|_| is_search) else { return Ok(()) };

    let files = cassette.map_or(&[][..], |it| &it.files);
    let ahead = cassette.map_or(&[][..], |it| it.ahead(machine.deck()));
    let is_wanted = |file: &&TapeFile| file.is_whole && file.header.has_name_of(&wanted);
    let on_tape = files.iter().find(is_wanted);
    let takes = recorder.takes(machine.now());
    let saved = takes.iter().rfind(|take| take.header().is_some_and(|it| it.has_name_of(&wanted)));

    if let Some(take) =
        saved.filter(|take| on_tape.is_none() || cassette.is_some_and(|it| take.at > it.inserted))
    {
        // It plays from just past the cassette's end, so that positions on the cassette stay true.
        let before = cassette.map_or(&[][..], |it| &it.pulses);
        *machine.deck_mut() =
            Deck::with_tape([before, &Tape::of_blocks(&take.blocks).pulses()].concat().into());
        machine.deck_mut().wind_to(before.len());
    } else if let Some(file) = on_tape.filter(|_| !ahead.iter().any(|it| is_wanted(&it))) {
        machine.deck_mut().wind_to(file.pulses.start);
    } else if ahead.is_empty() {
        let saved = takes.iter().filter_map(|take| take.header());
        return Err(NotOnTape {
            wanted,
            available: files.iter().map(|it| it.header).chain(saved).collect(),
        });
    }
    Ok(())
}
