//! Where the time went since the last `mark`, and which cells ran.
//!
//! It is worked out by replaying, so it costs nothing until it is asked for, and then only for the
//! stretch that is new.

use std::collections::HashMap;
use std::ops::ControlFlow;

use serde::Serialize;

use super::nesting::{Follower, Nesting};
use super::{Event, Note, Pace, Progress, Session, WordEntry, World};
use crate::forth::{Ca, Runtime};
use crate::machine::Signals;
use crate::machine::clock::FRAME;
use crate::z80::{Addr, TStates};

/// The row for time outside any word: the line editor, the interpreter and the compiler.
const PROMPT_ROW: &str = "(prompt)";
pub const INTERRUPT_ROW: &str = "(interrupt)";
const PROMPT: usize = 0;
const INTERRUPT: usize = 1;
/// Folded stacks are cut off at this depth, as a runaway recursion would make them enormous.
const DEEPEST_STACK: usize = 128;
const REPORT_EVERY: TStates = TStates(16 * FRAME.0);
const ADDRESSES: usize = 0x10000;

/// One word's figures. Interrupts count towards no word's times.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct WordCost {
    pub name: String,
    /// The compilation address; none for the prompt and the interrupt.
    pub address: Option<Ca>,
    pub calls: u64,
    /// In its own code, literals and branches, and for a ROM word in all that it calls.
    pub own: TStates,
    pub inclusive: TStates,
    /// The shortest and the longest time from one call to the next, interrupts included.
    pub shortest_interval: Option<TStates>,
    pub longest_interval: Option<TStates>,
    #[serde(skip)]
    last_call: Option<TStates>,
    /// How many calls of it are open, and how much work had been done when the first was made.
    #[serde(skip)]
    open: (usize, TStates),
}

impl WordCost {
    pub fn per_call(&self) -> Option<TStates> {
        self.inclusive.0.checked_div(self.calls).map(TStates)
    }

    fn count_call(&mut self, at: TStates) {
        self.calls += 1;
        if let Some(interval) = self.last_call.replace(at).map(|last| at - last) {
            self.shortest_interval = Some(self.shortest_interval.unwrap_or(interval).min(interval));
            self.longest_interval = self.longest_interval.max(Some(interval));
        }
    }
}

/// One chain of callers.
#[derive(Clone)]
struct Path {
    caller: Option<usize>,
    row: usize,
    own: TStates,
}

/// Indices into the ledger's rows and paths.
#[derive(Clone, Copy)]
struct Open {
    row: usize,
    path: usize,
}

#[derive(Clone)]
struct Ledger {
    rows: Vec<WordCost>,
    /// Forgotten whenever words may have moved.
    row_at: HashMap<Ca, usize>,
    row_named: HashMap<(Ca, String), usize>,
    paths: Vec<Path>,
    path_of: HashMap<(Option<usize>, usize), usize>,
    /// By address: whether the thread cell there has run.
    has_run: Vec<bool>,
    charged: TStates,
    /// All the time charged outside interrupts.
    work: TStates,
    in_interrupt: bool,
}

impl Ledger {
    fn starting_at(world: &World) -> Ledger {
        let row = |name: &str| WordCost { name: name.into(), ..WordCost::default() };
        Ledger {
            rows: [PROMPT_ROW, INTERRUPT_ROW].map(row).into(),
            row_at: HashMap::new(),
            row_named: HashMap::new(),
            paths: [PROMPT, INTERRUPT]
                .map(|row| Path { caller: None, row, own: TStates(0) })
                .into(),
            path_of: HashMap::new(),
            has_run: vec![false; ADDRESSES],
            charged: world.now(),
            work: TStates(0),
            in_interrupt: world.machine().service().is_some(),
        }
    }

    fn row_of(&mut self, world: &World, word: Ca) -> usize {
        *self.row_at.entry(word).or_insert_with(|| {
            let name = world.forth().name_of(word);
            *self.row_named.entry((word, name.clone())).or_insert_with(|| {
                self.rows.push(WordCost { name, address: Some(word), ..WordCost::default() });
                self.rows.len() - 1
            })
        })
    }

    fn charge(&mut self, until: TStates, innermost: Option<Open>) {
        let time = until - self.charged;
        let Open { row, path } = match innermost {
            _ if self.in_interrupt => Open { row: INTERRUPT, path: INTERRUPT },
            None => Open { row: PROMPT, path: PROMPT },
            Some(call) => call,
        };
        self.rows[row].own += time;
        self.paths[path].own += time;
        self.work += if self.in_interrupt { TStates(0) } else { time };
        self.charged += time;
    }

    fn follow_dictionary(&mut self, world: &World) {
        self.row_at.clear();
        for (_, note) in &world.notes {
            if let Note::Redefined(redefinition) = note {
                let before = std::mem::replace(&mut self.has_run, vec![false; ADDRESSES]);
                let ran = (0..=u16::MAX).map(Addr).filter(|at| before[at.index()]);
                ran.filter_map(|at| redefinition.moved(at))
                    .for_each(|at| self.has_run[at.index()] = true);
            }
        }
        if !world.is_redefining() {
            self.has_run[world.forth().here().index()..].fill(false);
        }
    }
}

impl Follower for Ledger {
    type Open = Open;

    fn enter(
        &mut self,
        world: &World,
        entry: WordEntry,
        open: &[(WordEntry, Open)],
        is_new: bool,
    ) -> Option<Open> {
        self.has_run[(entry.ip - 2).index()] |= is_new;
        if is_new && self.in_interrupt || Runtime::at(entry.word).is_some() {
            return None;
        }
        let row = self.row_of(world, entry.word);
        let cost = &mut self.rows[row];
        if is_new {
            cost.count_call(world.now());
        }
        cost.open = (cost.open.0 + 1, if cost.open.0 == 0 { self.work } else { cost.open.1 });
        let caller = open[..open.len().min(DEEPEST_STACK - 1)].last().map(|(_, call)| call.path);
        let path = *self.path_of.entry((caller, row)).or_insert_with(|| {
            self.paths.push(Path { caller, row, own: TStates(0) });
            self.paths.len() - 1
        });
        Some(Open { row, path })
    }

    fn leave(&mut self, _: &World, call: Open, _: bool) {
        let cost = &mut self.rows[call.row];
        cost.open.0 -= 1;
        if cost.open.0 == 0 {
            cost.inclusive += self.work - cost.open.1;
        }
    }

    fn arrive(&mut self, world: &World, event: Event, open: &[(WordEntry, Open)]) {
        let (machine, innermost) = (world.machine(), open.last().map(|&(_, call)| call));
        if event.signals.contains(Signals::INTERRUPT_TAKEN) {
            let acknowledge = TStates(if machine.registers.interrupt_mode == 2 { 19 } else { 13 });
            let began = (machine.now() - acknowledge).min(world.now());
            self.charge(began, innermost);
            self.rows[INTERRUPT].count_call(began);
            self.in_interrupt = true;
        }
        self.charge(world.now(), innermost);
        self.in_interrupt = machine.service().is_some();
        if event.dictionary_rewritten {
            self.follow_dictionary(world);
        }
    }
}

/// Keep one, and bring it up to date with [`Profile::catch_up`].
#[derive(Clone, Default)]
pub struct Profile {
    since: TStates,
    revision: u64,
    replay: Option<Nesting<Ledger>>,
}

impl Profile {
    /// Replays what is new. If `pace` calls it off, the figures are true of the part done so far, and
    /// the next call carries on from there.
    pub fn catch_up(&mut self, session: &Session, pace: &mut dyn Pace) -> ControlFlow<()> {
        let (since, revision, now) = (session.marked_at(), session.revision(), session.now());
        if (since, revision) != (self.since, self.revision) || self.until() > now {
            *self = Profile { since, revision, replay: None };
        }
        let replay = self.replay.get_or_insert_with(|| {
            let world = session.replay(since).world;
            let ledger = Ledger::starting_at(&world);
            Nesting::starting_at(world, ledger)
        });
        loop {
            replay.run(session, now.min(replay.world.now() + REPORT_EVERY));
            if replay.world.now() >= now {
                return ControlFlow::Continue(());
            }
            let fraction = Some((replay.world.now() - since).0 as f64 / (now - since).0 as f64);
            pace.progress(&Progress { doing: "profiling", fraction, world: session.world() })?;
        }
    }

    pub fn since(&self) -> TStates {
        self.since
    }

    pub fn until(&self) -> TStates {
        self.replay.as_ref().map_or(self.since, |replay| replay.world.now())
    }

    fn ledger(&self) -> Option<&Ledger> {
        self.replay.as_ref().map(|replay| &replay.follower)
    }

    /// Largest own time first. The own times add up to the time from `since` to `until`.
    pub fn costs(&self) -> Vec<WordCost> {
        let Some(ledger) = self.ledger() else { return Vec::new() };
        let settled = |cost: &WordCost| {
            let open = if cost.open.0 > 0 { ledger.work - cost.open.1 } else { TStates(0) };
            WordCost { inclusive: (cost.inclusive + open).max(cost.own), ..cost.clone() }
        };
        let mut costs: Vec<_> =
            ledger.rows.iter().map(settled).filter(|it| it.inclusive.0 > 0).collect();
        costs.sort_by_key(|cost| std::cmp::Reverse(cost.own));
        costs
    }

    /// Whether the thread cell at this address has run.
    pub fn has_run(&self, cell: Addr) -> bool {
        self.ledger().is_some_and(|ledger| ledger.has_run[cell.index()])
    }

    /// A line of `OUTER;INNER T-states` for each chain of callers, as flame-graph tools read it.
    pub fn folded(&self) -> String {
        let Some(Ledger { rows, paths, .. }) = self.ledger() else { return String::new() };
        let line = |path: &Path| {
            let chain =
                std::iter::successors(Some(path), |it| it.caller.map(|caller| &paths[caller]));
            // The format has no way to escape its separator.
            let mut names: Vec<_> = chain.map(|it| rows[it.row].name.replace(';', "；")).collect();
            names.reverse();
            format!("{} {}\n", names.join(";"), path.own)
        };
        let mut lines: Vec<_> = paths.iter().filter(|path| path.own.0 > 0).map(line).collect();
        lines.sort();
        lines.concat()
    }
}
