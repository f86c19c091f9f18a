//! Replays history word by word, keeping track of which calls are open.

use super::{Event, Input, Lookout, Note, Session, WordEntry, Words, World};
use crate::forth::Role;
use crate::machine::Signals;
use crate::z80::TStates;

/// Something that wants to hear of each call that the user's own code, or the prompt, makes.
pub(super) trait Follower {
    /// What it keeps about an open call.
    type Open;

    /// `is_new` is false for a call that was made before the replay began. `None` ignores it.
    fn enter(
        &mut self,
        world: &World,
        entry: WordEntry,
        open: &[(WordEntry, Self::Open)],
        is_new: bool,
    ) -> Option<Self::Open>;
    /// `world` is at the first word entry after the call, or at the error that ended it.
    fn leave(&mut self, world: &World, call: Self::Open, has_returned: bool);
    /// The machine has run on to `world` with these calls open.
    fn arrive(&mut self, _world: &World, _event: Event, _open: &[(WordEntry, Self::Open)]) {}
}

#[derive(Clone)]
pub(super) struct Nesting<F: Follower> {
    pub follower: F,
    /// Outermost first.
    pub open: Vec<(WordEntry, F::Open)>,
    pub world: World,
    lookout: Lookout,
    /// The instruction boundary of the latest entry.
    entered: Option<TStates>,
}

impl<F: Follower> Nesting<F> {
    pub fn starting_at(world: World, mut follower: F) -> Self {
        let (forth, mut open) = (world.forth(), Vec::new());
        // Each word's return address is the last labelled cell below its own.
        let mut slot = None;
        for cell in forth.return_stack(&forth.dictionary()) {
            if let (Role::Caller(word), Some(slot)) = (cell.role, slot) {
                let entry = WordEntry::of(word, slot, forth.memory());
                open.extend(follower.enter(&world, entry, &open, false).map(|it| (entry, it)));
            }
            if matches!(cell.role, Role::Caller(_) | Role::Interpreter) {
                slot = Some(cell.at);
            }
        }
        let mut lookout = Lookout { words: Words::All, ..Lookout::default() };
        lookout.probes.want(Signals::INTERRUPT_TAKEN);
        Nesting { follower, open, world, lookout, entered: None }
    }

    /// An entry counts once its instruction has run, so one at `until` is left for later.
    pub fn run(&mut self, session: &Session, until: TStates) {
        while self.world.now() < until {
            let now = self.world.machine().now();
            if let Some(entry) = self.entry().filter(|_| now < until)
                && self.entered.replace(now) != Some(now)
            {
                self.close_finished();
                let follow = || self.follower.enter(&self.world, entry, &self.open, true);
                let call = entry.is_users().then(follow).flatten();
                self.open.extend(call.map(|it| (entry, it)));
            }
            self.world.notes.clear();
            let event = self.world.advance(until, session.inputs(), &mut self.lookout);
            self.follower.arrive(&self.world, event, &self.open);
            while let Some((_, call)) = self.open.pop_if(|_| event.faulted) {
                self.follower.leave(&self.world, call, false);
            }
        }
    }

    /// At a word entry, closes the calls that it is not inside.
    pub fn close_finished(&mut self) {
        let (is_at_entry, world) = (self.entry().is_some(), &self.world);
        while let Some((_, call)) = self.open.pop_if(|(it, _)| is_at_entry && !it.encloses(world)) {
            self.follower.leave(world, call, true);
        }
    }

    fn entry(&self) -> Option<WordEntry> {
        WordEntry::present(&self.world).filter(|_| self.world.machine().is_about_to_execute())
    }
}

impl Session {
    /// The last `mark`, or the last restart if that is later.
    pub fn marked_at(&self) -> TStates {
        let mark = self.past_inputs().iter().rfind(|it| it.input == Input::Mark).map(|it| it.at);
        let restart = self.past_notes().iter().rfind(|it| it.1 == Note::Restarted).map(|it| it.0);
        mark.max(restart).unwrap_or_default().min(self.now())
    }
}
