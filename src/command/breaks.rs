//! Breakpoints and watches.

use std::fmt;

use serde::Serialize;

use super::reply::{joined, plural, write_lines};
use super::{Args, Call, Command, Completes, Failure, Reply, Result, Topic};
use crate::debugger::{
    Breakpoint, BreakpointId, Expr, ExprError, Format, Location, Notation, Origin, Session,
    SourceLine, Target, Watch,
};
use crate::forth::{Dictionary, Word};
use crate::z80::TStates;

pub const TOPIC: Topic = Topic {
    title: "Breakpoints and watches",
    commands: &[
        Command {
            name: "break",
            aliases: &["b"],
            usage: "[WORD|FILE:LINE|ADDR|write VAR|read VAR|separation N|error|code] [if EXPR] [log EXPR, ...]",
            help: "Stop on entry to a word (which need not exist yet), at a source line, at an address, on access to a variable or address, when the stacks come within N bytes, before an error empties them, or on a stray write into compiled code. With `log`, record values instead of stopping. Alone, list the breakpoints",
            completes: Completes::Places,
            run: set_breakpoint,
        },
        Command {
            name: "delete",
            aliases: &["d"],
            usage: "[ID|WORD]",
            help: "Remove a breakpoint, or all of them",
            completes: Completes::Names,
            run: delete,
        },
        Command {
            name: "log",
            aliases: &[],
            usage: "[N]",
            help: "Show the last N (20) records of the logging breakpoints",
            completes: Completes::Nothing,
            run: log,
        },
        Command {
            name: "watch",
            aliases: &["w"],
            usage: "[NAME...] [as unsigned|signed|hex|byte|double|float [N]]",
            help: "Keep variables on show, and their changes on the timeline. A machine value, `byte(ADDR)` or `(EXPR)` does too. N shows an array. Alone, list the watches",
            completes: Completes::Names,
            run: watch,
        },
        Command {
            name: "unwatch",
            aliases: &[],
            usage: "[NAME...]",
            help: "Remove these watches, or all of them",
            completes: Completes::Names,
            run: unwatch,
        },
    ],
};

#[derive(Clone, Debug, Serialize)]
pub struct BreakpointList {
    pub breakpoints: Vec<BreakpointLine>,
}

#[derive(Clone, Debug, Serialize)]
pub struct BreakpointLine {
    pub id: u32,
    pub breakpoint: String,
    pub hits: u64,
    /// Such as that its word is not defined yet.
    pub remark: Option<String>,
}

impl BreakpointList {
    pub fn of(
        session: &Session,
        dictionary: &Dictionary,
        which: impl Fn(&Breakpoint) -> bool,
    ) -> BreakpointList {
        let line = |it: &Breakpoint| BreakpointLine {
            id: it.id.0,
            breakpoint: it.to_string(),
            hits: session.hit_count(it),
            remark: remark(it, session, dictionary),
        };
        BreakpointList {
            breakpoints: session.breakpoints().iter().filter(|it| which(it)).map(line).collect(),
        }
    }
}

fn remark(breakpoint: &Breakpoint, session: &Session, dictionary: &Dictionary) -> Option<String> {
    if let Some(missing) =
        breakpoint.names().into_iter().find(|name| dictionary.find(name).is_none())
    {
        return Some(format!("{missing} is not defined yet"));
    }
    match &breakpoint.target {
        Target::Word(name) if dictionary.named(name).nth(1).is_some() => {
            let map = session.source_map();
            let place = |word: &Word| {
                map.of_word(word).map_or(format!("0x{}", word.ca), Location::to_string)
            };
            let places: Vec<_> = dictionary.named(name).map(place).collect();
            Some(format!("covers all {} definitions: {}", places.len(), places.join(", ")))
        }
        Target::Address(at) => {
            let name = &dictionary.containing(*at).filter(|word| *at < word.code_end())?.name;
            Some(format!("part of {name} that is not Z80 code; `break {name}` stops on entry"))
        }
        Target::Separation(limit) => {
            let now = session.world().forth().separation();
            (now <= *limit)
                .then(|| format!("the separation is {now} already, so it waits for a rise"))
        }
        Target::Line(place) => {
            Some(match session.source_map().stops_for(dictionary, place).first() {
                Some((_, location)) => format!("at {}, {location}", location.token.text),
                None if session.has_loaded(place) => {
                    "no code has been compiled from there on".to_owned()
                }
                None => "no such file is loaded yet".to_owned(),
            })
        }
        _ => None,
    }
}

impl fmt::Display for BreakpointList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |it: &BreakpointLine| {
            let hits =
                if it.hits > 0 { format!(", {}", plural(it.hits, "hit")) } else { String::new() };
            let remark =
                it.remark.as_ref().map(|remark| format!(" ({remark})")).unwrap_or_default();
            format!("breakpoint {}: {}{hits}{remark}", it.id, it.breakpoint)
        };
        write_lines(f, self.breakpoints.iter().map(line), "no breakpoints")
    }
}

fn set_breakpoint(call: &mut Call) -> Result {
    let mut id = None;
    if let Some(first) = call.args.next_word() {
        let log = call.args.clause("log").map(|mut it| it.exprs()).transpose()?;
        let condition = call.args.clause("if").map(|mut it| it.expr()).transpose()?;
        let target = target(call, first)?;
        call.args.end()?;
        id = Some(call.interpreter.session.add_breakpoint(
            target,
            condition,
            log.unwrap_or_default(),
        ));
    }
    let session = &call.interpreter.session;
    Ok(BreakpointList::of(session, &session.dictionary(), |it| id.is_none_or(|id| id == it.id))
        .into())
}

fn target(call: &mut Call, first: &str) -> Result<Target> {
    let has_operand = !call.args.is_empty();
    if let Some(place) = source_line(call, first) {
        return Ok(Target::Line(place));
    }
    Ok(match first.to_lowercase().as_str() {
        "error" => Target::Error,
        // Many programs define a word CODE.
        "code" if first == "code" => Target::Code,
        "write" if has_operand => Target::Write(place(call)?),
        "read" if has_operand => Target::Read(place(call)?),
        "separation" if has_operand => {
            Target::Separation(call.args.parsed::<u16>("a number of bytes")?.into())
        }
        "write" | "read" | "separation" if first == first.to_lowercase() => {
            return Err(call.args.misuse(format!(
                "{first} lacks its operand; the FORTH word is written '{first}'"
            )));
        }
        _ => word_or_address(call, first)?,
    })
}

/// Most FORTH names are no expression at all, such as `-` and `(RND)`, so only what begins as a
/// number, a machine value or `&NAME` is taken for an address.
fn word_or_address(call: &mut Call, first: &str) -> Result<Target> {
    let is_defined = || call.interpreter.session.dictionary().find(first).is_some();
    let may_be_address = first.starts_with(|it: char| it.is_ascii_digit() || it == '$')
        || first.starts_with('&') && !is_defined();
    Ok(match format!("{first} {}", { call.args }.verbatim()).parse::<Expr>() {
        Ok(expr) if first.starts_with('\'') => {
            Target::Word(expr.as_word().unwrap_or(first).to_uppercase())
        }
        Ok(expr) if may_be_address && expr.as_word().is_none() => {
            call.args.verbatim();
            Target::Address(call.interpreter.address(&expr)?)
        }
        _ => Target::Word(first.to_uppercase()),
    })
}

/// The file's name may have spaces in it. A word that is named like a line wins.
fn source_line(call: &mut Call, first: &str) -> Option<SourceLine> {
    let text = format!("{first} {}", { call.args }.verbatim());
    let mut place = SourceLine::parse(text.trim_end())?;
    if call.interpreter.session.dictionary().find(first).is_some() {
        return None;
    }
    let file = place.file.to_string_lossy();
    if file.starts_with(['.', '~']) || file.starts_with(Origin::EXAMPLE_PREFIX) {
        place.file = call.interpreter.origin_of(&file).path().to_owned();
    }
    call.args.verbatim();
    Some(place)
}

/// A name that is not defined yet is fine; one that can never be memory is not.
fn place(call: &mut Call) -> Result<Expr> {
    let (expr, session) = (call.args.expr()?, &call.interpreter.session);
    match expr.place_or_address(session.world(), &session.dictionary()) {
        Ok(_) | Err(ExprError::UnknownWord(_)) => Ok(expr),
        Err(error) => Err(error.into()),
    }
}

fn delete(call: &mut Call) -> Result {
    let which = call.args.verbatim().trim();
    let is_meant = |it: &Breakpoint| match which.parse() {
        Ok(id) => it.id == BreakpointId(id),
        Err(_) => {
            which.is_empty() || it.target.to_string().eq_ignore_ascii_case(which.trim_matches('\''))
        }
    };
    match call.interpreter.session.delete_breakpoints(is_meant) {
        0 if !which.is_empty() => {
            Err(Failure::failed(format!("there is no breakpoint {which}; `break` lists them")))
        }
        count => Ok(Reply::message(format!("deleted {}", plural(count as u64, "breakpoint")))),
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Log {
    pub records: Vec<Record>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Record {
    pub t_states: u64,
    pub id: u32,
    pub values: Vec<Option<i64>>,
    pub text: String,
}

/// A hit as the timeline and the log show it.
pub(super) fn hit_in_words(breakpoint: &Breakpoint, values: &[Option<i64>]) -> String {
    let values = breakpoint
        .log
        .iter()
        .zip(values)
        .map(|(name, value)| format!("  {name} = {}", value_in_words(*value)));
    format!("{}{}", breakpoint.target, joined(values, ""))
}

pub(super) fn value_in_words(value: Option<i64>) -> String {
    value.map_or("?".to_owned(), |it| it.to_string())
}

fn log(call: &mut Call) -> Result {
    let (count, session) =
        (call.args.only_count()?.unwrap_or(20) as usize, &call.interpreter.session);
    let mut records = Vec::new();
    for breakpoint in session.breakpoints().iter().filter(|it| !it.log.is_empty()) {
        let hits =
            breakpoint.hits.between(TStates(0), session.world().machine().now()).rev().take(count);
        records.extend(hits.map(|(at, values)| Record {
            t_states: at.0,
            id: breakpoint.id.0,
            values: values.to_vec(),
            text: hit_in_words(breakpoint, values),
        }));
    }
    records.sort_by_key(|it| it.t_states);
    Ok(Log { records: records.split_off(records.len().saturating_sub(count)) }.into())
}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.records.iter().map(|it| format!("T {}  {}", it.t_states, it.text));
        write_lines(f, lines, "nothing is logged; try `break WORD log EXPR`")
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct WatchList {
    pub watches: Vec<WatchValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WatchValue {
    pub name: String,
    /// `None` while it has none, as before its variable is defined.
    pub value: Option<i64>,
    pub text: String,
}

impl WatchValue {
    pub fn all(session: &Session, dictionary: &Dictionary) -> Vec<WatchValue> {
        let read = |Watch { expr, format, .. }: &Watch| WatchValue {
            name: expr.to_string(),
            value: expr.eval(session.world(), dictionary).ok(),
            text: format
                .show(expr, session.world(), dictionary)
                .unwrap_or_else(|| value_in_words(None)),
        };
        session.watches().iter().map(read).collect()
    }
}

impl fmt::Display for WatchValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.text)
    }
}

impl fmt::Display for WatchList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lines(f, &self.watches, "no watches")
    }
}

fn terms(call: &mut Call) -> Result<Vec<Expr>> {
    std::iter::from_fn(|| (!call.args.is_empty()).then(|| call.args.term("the name"))).collect()
}

fn watch_format(mut args: Args) -> Result<Format> {
    let name = args.word("the format")?;
    let notation =
        Notation::named(name).ok_or_else(|| args.misuse(format!("{name} is not a format")))?;
    let count = args.peek().map(|_| args.parsed("a length from 1 to 255")).transpose()?;
    args.end().map(|()| Format { notation, count })
}

fn watch(call: &mut Call) -> Result {
    let format = call.args.clause("as").map(watch_format).transpose()?;
    let (exprs, session) = (terms(call)?, &mut call.interpreter.session);
    let dictionary = session.dictionary();
    if exprs.is_empty() {
        return Ok(WatchList { watches: WatchValue::all(session, &dictionary) }.into());
    }
    for expr in &exprs {
        if let Err(error @ ExprError::NoValue(..)) = expr.eval(session.world(), &dictionary) {
            return Err(error.into());
        }
    }
    exprs.into_iter().for_each(|expr| session.add_watch(expr, format));
    Ok(Reply::Done {})
}

fn unwatch(call: &mut Call) -> Result {
    let (exprs, session) = (terms(call)?, &mut call.interpreter.session);
    if let Some(stray) =
        exprs.iter().find(|expr| !session.watches().iter().any(|it| it.is_of(expr)))
    {
        return Err(Failure::failed(format!("{stray} is not watched; `watch` lists what is")));
    }
    session.delete_watches(|it| exprs.is_empty() || exprs.iter().any(|expr| it.is_of(expr)));
    Ok(Reply::Done {})
}
