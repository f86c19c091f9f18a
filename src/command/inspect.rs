//! Looking at the machine, and changing a value in it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::position::Backtrace;
use super::reply::{joined, write_lines};
use super::stacks::separation_in_words;
use super::{Call, Command, Completes, Failure, Position, Reply, Result, Topic, WatchValue};
use crate::debugger::{Input, Session};
use crate::forth::sysvar;
use crate::machine::{COLUMNS, charset};
use crate::rom::builtin;
use crate::z80::{self, Addr, Register};

pub const TOPIC: Topic = Topic {
    title: "Looking",
    commands: &[
        Command {
            name: "state",
            aliases: &[],
            usage: "",
            help: "Show the position, registers, stack, separation and watches",
            completes: Completes::Nothing,
            run: |call| call.look(|session| State::of(session).into()),
        },
        Command {
            name: "screen",
            aliases: &[],
            usage: "",
            help: "Show the Ace's screen as text",
            completes: Completes::Nothing,
            run: |call| call.look(|session| Screen::of(session).into()),
        },
        Command {
            name: "backtrace",
            aliases: &["bt"],
            usage: "",
            help: "List the running words, innermost first",
            completes: Completes::Nothing,
            run: |call| call.look(|session| Backtrace::of(session).into()),
        },
        Command {
            name: "print",
            aliases: &["p"],
            usage: "EXPR",
            help: "Show the value of an expression",
            completes: Completes::Names,
            run: |call| Ok(Value { value: call.interpreter.eval(&call.args.expr()?)? }.into()),
        },
        Command {
            name: "dump",
            aliases: &["x"],
            usage: "ADDR [LEN]",
            help: "Show LEN (64) bytes of memory",
            completes: Completes::Names,
            run: dump,
        },
        Command {
            name: "disassemble",
            aliases: &["dis"],
            usage: "[ADDR [N]]",
            help: "Show N (12) Z80 instructions from ADDR (PC)",
            completes: Completes::Names,
            run: disassemble,
        },
        Command {
            name: "set",
            aliases: &[],
            usage: "TARGET EXPR",
            help: "Change a variable, a register, `$frames`, `byte(ADDR)` or `cell(ADDR)`",
            completes: Completes::Names,
            run: set,
        },
    ],
};

impl Call<'_> {
    /// For a command that takes no arguments and changes nothing.
    pub(super) fn look(&self, at: impl FnOnce(&Session) -> Reply) -> Result {
        self.args.end().map(|()| at(&self.interpreter.session))
    }

    fn address_or_pc(&mut self) -> Result<Addr> {
        if self.args.is_empty() {
            return Ok(self.interpreter.session.world().machine().pc());
        }
        self.interpreter.address(&self.args.term("the address")?)
    }

    /// A last argument that is an amount of memory.
    fn length_or(&mut self, default: usize) -> Result<usize> {
        if self.args.is_empty() {
            return Ok(default);
        }
        let value = self.interpreter.eval(&self.args.expr()?)?;
        let length = usize::try_from(value).ok().filter(|&it| it <= 0x10000);
        length.ok_or_else(|| self.args.misuse(format!("{value} is not a length from 0 to 65536")))
    }
}

/// Character codes, a row at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows(pub Vec<u8>);

impl Rows {
    pub fn text(&self) -> impl Iterator<Item = String> {
        self.0.chunks(COLUMNS).map(|row| charset::to_text(row).trim_end().to_owned())
    }
}

impl Serialize for Rows {
    /// Strings whose code points are the raw codes, without trailing spaces.
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let raw = |row: &[u8]| {
            row.iter().copied().map(char::from).collect::<String>().trim_end_matches(' ').to_owned()
        };
        serializer.collect_seq(self.0.chunks(COLUMNS).map(raw))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Screen {
    pub screen: Rows,
}

impl Screen {
    pub fn of(session: &Session) -> Screen {
        Screen { screen: Rows(session.world().machine().memory().screen().to_vec()) }
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lines(f, self.screen.text(), "")
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct State {
    #[serde(flatten)]
    pub position: Position,
    pub rom: String,
    pub ram: String,
    pub awaiting_input: bool,
    pub keys: String,
    pub registers: BTreeMap<&'static str, u16>,
    pub here: u16,
    pub stack: Vec<u16>,
    pub separation: i32,
    pub min_separation: i32,
    pub watches: Vec<WatchValue>,
    #[serde(flatten)]
    pub screen: Screen,
}

impl State {
    pub fn of(session: &Session) -> State {
        let (world, machine, forth) =
            (session.world(), session.world().machine(), session.world().forth());
        State {
            position: Position::of(session),
            rom: session.rom().to_string(),
            ram: machine.memory().ram().to_string(),
            awaiting_input: forth.prompt().is_some(),
            keys: machine.keys().to_string(),
            registers: Register::NAMED
                .iter()
                .map(|&(name, it)| (name, machine.registers.get(it)))
                .collect(),
            here: forth.here().0,
            stack: forth.stack(),
            separation: forth.separation(),
            min_separation: world.gauge().lowest.separation,
            watches: WatchValue::all(session, &session.dictionary()),
            screen: Screen::of(session),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doing = if self.awaiting_input { "awaiting input" } else { "running" };
        let keys = if self.keys.is_empty() { "none" } else { &self.keys };
        writeln!(f, "{}", self.position)?;
        writeln!(
            f,
            "T {}, {doing}, keys down: {keys}, {} RAM, {} ROM",
            self.position.t_states, self.ram, self.rom
        )?;
        let pairs = ["af", "bc", "de", "hl", "ix", "iy", "sp", "pc"].into_iter();
        let pairs = pairs.filter_map(|name| {
            Some(format!("{} {:04X}", name.to_uppercase(), self.registers.get(name)?))
        });
        writeln!(f, "{}", joined(pairs, "  "))?;
        let [now, lowest] = [self.separation, self.min_separation].map(separation_in_words);
        writeln!(f, "HERE {}, separation {now}, lowest {lowest}", self.here)?;
        write!(f, "stack, depth {}:", self.position.depth)?;
        self.stack.iter().try_for_each(|cell| write!(f, " {cell}"))?;
        self.watches.iter().try_for_each(|watch| write!(f, "\n{watch}"))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Value {
    pub value: i64,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            value @ ..10 => write!(f, "{value}"),
            value @ 0x8000..=0xFFFF => write!(f, "{value}  {value:#06X}  {}", value as i16),
            value => write!(f, "{value}  {value:#06X}"),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Dump {
    pub address: u16,
    #[serde(rename = "hex", with = "hex")]
    pub bytes: Vec<u8>,
}

fn dump(call: &mut Call) -> Result {
    let start = call.interpreter.address(&call.args.term("the address")?)?;
    let length = call.length_or(64)?;
    let bytes = call.interpreter.session.world().machine().memory().span(start, length).collect();
    Ok(Dump { address: start.0, bytes }.into())
}

impl fmt::Display for Dump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PER_ROW: usize = 8;
        let row = |(index, bytes): (usize, &[u8])| {
            let hex = joined(bytes.iter().map(|byte| format!("{byte:02X}")), " ");
            let text: String = bytes
                .iter()
                .map(|&it| if it & 0x7F < b' ' { '.' } else { charset::to_char(it) })
                .collect();
            format!(
                "{}  {hex:width$} {text}",
                Addr(self.address) + (index * PER_ROW) as u16,
                width = 3 * PER_ROW
            )
        };
        write_lines(f, self.bytes.chunks(PER_ROW).enumerate().map(row), "")
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Disassembly {
    pub instructions: Vec<Line>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub address: Addr,
    pub label: Option<&'static str>,
    pub text: String,
}

/// Instructions from `start` on, with the built-in ROM's labels if that is running.
pub fn disassembly(session: &Session, start: Addr) -> impl Iterator<Item = Line> {
    let memory = session.world().machine().memory();
    let label = |at| builtin::label(at).filter(|_| session.rom().has_labels());
    let mut next = start;
    std::iter::repeat_with(move || {
        let instruction =
            z80::disassemble(next, |at| memory.byte(at), |at| label(at).map(str::to_owned));
        let address = next;
        next = address + instruction.length;
        Line { address, label: label(address), text: instruction.text }
    })
}

fn disassemble(call: &mut Call) -> Result {
    let (start, count) = (call.address_or_pc()?, call.length_or(12)?);
    Ok(Disassembly {
        instructions: disassembly(&call.interpreter.session, start).take(count).collect(),
    }
    .into())
}

impl fmt::Display for Disassembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = |it: &Line| it.label.map(|name| format!("{name}:\n")).unwrap_or_default();
        write_lines(
            f,
            self.instructions
                .iter()
                .map(|it| format!("{}  {}  {}", label(it), it.address, it.text)),
            "",
        )
    }
}

fn set(call: &mut Call) -> Result {
    let target = call.args.term("the target")?;
    call.args.flag("=");
    let (value, session) =
        (call.interpreter.eval(&call.args.expr()?)?, &mut call.interpreter.session);
    let fitted = |bytes: usize| {
        let (bits, little_end) = (8 * bytes, value.to_le_bytes()[..bytes].to_vec());
        let fits = (-1 << (bits - 1)..1 << bits).contains(&value);
        fits.then_some(little_end).ok_or_else(|| {
            Failure::failed(format!("{value} does not fit in the {bits} bits of {target}"))
        })
    };
    let input = if let Some(register) = target.as_register() {
        fitted(if matches!(register, Register::Whole(_)) { 2 } else { 1 })?;
        Input::SetRegister(register, value as u16)
    } else if target.to_string().eq_ignore_ascii_case("$frames") {
        Input::Poke { at: sysvar::FRAMES, bytes: fitted(4)? }
    } else {
        let (place, memory) = (
            target.place(session.world(), &session.dictionary())?,
            session.world().machine().memory(),
        );
        if !memory.is_ram(place.at) || !memory.is_ram(place.at + (place.bytes - 1)) {
            return Err(Failure::failed(format!(
                "there is no RAM at {target} on this {} Ace",
                memory.ram()
            )));
        }
        Input::Poke { at: place.at, bytes: fitted(place.bytes.into())? }
    };
    session.input(input);
    Ok(Reply::Done {})
}
