//! How close the two stacks come, and what is on the return stack.

use std::fmt;

use serde::Serialize;

use super::{Command, Completes, Reply, Topic};
use crate::debugger::{Input, Session};
use crate::forth::{Dictionary, Role, chain_in_words};
use crate::z80::Addr;

pub const TOPIC: Topic = Topic {
    title: "Stacks",
    commands: &[
        Command {
            name: "stacks",
            aliases: &[],
            usage: "",
            help: "Show the lowest separation and where it was, each stack's peak, the headroom before ERROR 1, and the return stack",
            completes: Completes::Nothing,
            run: |call| call.look(|session| StackReport::of(session).into()),
        },
        Command {
            name: "mark",
            aliases: &[],
            usage: "",
            help: "Restart the stack records and the profile",
            completes: Completes::Nothing,
            run: |call| {
                call.args.end()?;
                call.interpreter.session.input(Input::Mark);
                Ok(Reply::Done {})
            },
        },
    ],
};

pub fn separation_in_words(bytes: i32) -> String {
    if bytes < 0 { format!("collided by {}", -bytes) } else { bytes.to_string() }
}

pub fn role_in_words(role: Role, dictionary: &Dictionary) -> String {
    match role {
        Role::Interpreter => "interpreter".into(),
        Role::Caller(word) => format!("back to {}", dictionary.name_of(word)),
        Role::LoopIndex => "loop index".into(),
        Role::LoopLimit => "loop limit".into(),
        Role::Saved => ">R".into(),
        Role::MachineCode => "machine code".into(),
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct StackReport {
    pub separation: i32,
    pub min_separation: i32,
    pub lowest: LowestMoment,
    /// How much closer than their closest the stacks could come without ERROR 1.
    pub headroom: i32,
    /// In cells, and in bytes.
    pub peak_depth: i32,
    pub peak_return_stack: u32,
    /// Top first.
    pub return_stack: Vec<ReturnLine>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LowestMoment {
    pub t_states: u64,
    pub frames: u32,
    pub chain: Vec<String>,
    pub in_interrupt: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct ReturnLine {
    pub address: Addr,
    pub value: u16,
    pub role: String,
}

impl StackReport {
    pub fn of(session: &Session) -> StackReport {
        let (forth, gauge, dictionary) =
            (session.world().forth(), session.world().gauge(), session.dictionary());
        let cells = forth.return_stack(&dictionary).into_iter().rev();
        let lowest = gauge.lowest;
        StackReport {
            separation: forth.separation(),
            min_separation: lowest.separation,
            lowest: LowestMoment {
                t_states: lowest.at.0,
                frames: lowest.frame,
                chain: session.chain_at_lowest(),
                in_interrupt: lowest.in_interrupt,
            },
            headroom: forth.headroom() - (forth.separation() - lowest.separation),
            peak_depth: gauge.peak_depth,
            peak_return_stack: gauge.peak_return_stack(forth),
            return_stack: cells
                .map(|it| ReturnLine {
                    address: it.at,
                    value: it.value,
                    role: role_in_words(it.role, &dictionary),
                })
                .collect(),
        }
    }
}

impl fmt::Display for StackReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CELLS_SHOWN: usize = 32;
        let [now, lowest] = [self.separation, self.min_separation].map(separation_in_words);
        let LowestMoment { t_states, frames, chain, in_interrupt } = &self.lowest;
        let place = if chain.is_empty() { "the ROM".to_owned() } else { chain_in_words(chain) };
        let interrupt = if *in_interrupt { ", during an interrupt" } else { "" };
        writeln!(f, "separation {now}, lowest {lowest}")?;
        writeln!(f, "lowest at frame {frames} (T {t_states}) in {place}{interrupt}")?;
        writeln!(
            f,
            "peaks: data stack {} cells, return stack {} bytes",
            self.peak_depth, self.peak_return_stack
        )?;
        match self.headroom {
            ..=0 => write!(f, "no headroom before ERROR 1")?,
            bytes => write!(f, "headroom before ERROR 1: {bytes} bytes")?,
        }
        for ReturnLine { address, value, role } in self.return_stack.iter().take(CELLS_SHOWN) {
            write!(f, "\n  {address}  {value:04X} {value:5}  {role}")?;
        }
        match self.return_stack.len().saturating_sub(CELLS_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}
