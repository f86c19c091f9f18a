//! Commands that make a script a test.

use super::inspect::Screen;
use super::reply::{cells_in_words, joined};
use super::{Args, Call, Command, Completes, Failure, Reply, Result, Severity, Topic};
use crate::debugger::{Expr, as_cell};
use crate::forth::{Kind, Word};
use crate::machine::charset;
use crate::z80::Addr;

/// Of a stack that is deeper than expected.
const MORE_CELLS_SHOWN: usize = 16;

pub const TOPIC: Topic = Topic {
    title: "Checking",
    commands: &[
        Command {
            name: "expect",
            aliases: &[],
            usage: "EXPR|screen TEXT|stack N...|dictionary unchanged",
            help: "Fail unless the expression is true, a row of the screen contains TEXT, that is the whole data stack (bottom first), or only variables' values have changed in the dictionary since `mark`",
            completes: Completes::Names,
            run: expect,
        },
        Command {
            name: "try",
            aliases: &[],
            usage: "COMMAND",
            help: "Run a command and carry on if it fails. `$error` is the last FORTH error's number",
            completes: Completes::Commands,
            run: |call| match call.interpreter.execute(call.args.verbatim(), call.host) {
                Err(failure)
                    if failure.severity == Severity::Failed && !failure.is_cancellation =>
                {
                    Ok(Reply::message(failure))
                }
                other => other,
            },
        },
    ],
};

fn expect(call: &mut Call) -> Result {
    // A program's own SCREEN or STACK is meant, unless the keyword is in lower case.
    let is_forth = |word: &str| {
        ["screen", "stack", "dictionary"]
            .iter()
            .any(|it| word != *it && word.eq_ignore_ascii_case(it))
            && call.interpreter.session.dictionary().find(word).is_some()
    };
    let complaint = if call.args.peek().is_some_and(is_forth) {
        truth(call)?
    } else if call.args.flag("screen") {
        screen(call)?
    } else if call.args.flag("stack") {
        stack(call)?
    } else if takes_phrase(&mut call.args, ["dictionary", "unchanged"]) {
        dictionary(call)?
    } else {
        truth(call)?
    };
    complaint.map_or(Ok(Reply::Done {}), |it| Err(Failure::failed(it)))
}

/// Takes all of the words or none, so that the first alone can still be a FORTH name.
fn takes_phrase(args: &mut Args, phrase: [&str; 2]) -> bool {
    let mut rest = *args;
    let is_there = phrase.iter().all(|word| rest.flag(word));
    if is_there {
        *args = rest;
    }
    is_there
}

fn screen(call: &mut Call) -> Result<Option<String>> {
    let as_shown = |it: char| charset::from_char(it).map_or(it, charset::to_char);
    let text: &str = &call.args.text().trim().chars().map(as_shown).collect::<String>();
    if text.is_empty() {
        return Err(call.args.misuse("the text is missing"));
    }
    let rows: Vec<String> = Screen::of(&call.interpreter.session).screen.text().collect();
    let nearest = rows
        .iter()
        .max_by(|one, other| strsim::jaro(one, text).total_cmp(&strsim::jaro(other, text)));
    let found = nearest
        .filter(|row| !row.is_empty())
        .map_or("nothing like it".to_owned(), |row| format!("\"{row}\""));
    Ok((!rows.iter().any(|row| row.contains(text)))
        .then(|| format!("expected \"{text}\" on the screen, found {found}")))
}

impl Call<'_> {
    /// All the arguments that are left, each as a cell.
    pub(super) fn cells(&mut self) -> Result<Vec<u16>> {
        let mut cells = Vec::new();
        while !self.args.is_empty() {
            let value = self.interpreter.eval(&self.args.term("a number")?)?;
            let cell = as_cell(value);
            cells.push(
                cell.ok_or_else(|| self.args.misuse(format!("{value} does not fit in a cell")))?,
            );
        }
        Ok(cells)
    }
}

fn stack(call: &mut Call) -> Result<Option<String>> {
    let expected = call.cells()?;
    let forth = call.interpreter.session.world().forth();
    let (depth, top) = (forth.depth(), forth.stack_top(expected.len() + MORE_CELLS_SHOWN));
    let found = match usize::try_from(depth) {
        Ok(_) if top == expected => return Ok(None),
        Ok(depth) if depth > top.len() => format!("{depth} cells ( .. {})", cells_in_words(&top)),
        Ok(_) => format!("( {})", cells_in_words(&top)),
        Err(_) => "an underflow".to_owned(),
    };
    Ok(Some(format!("expected the stack ( {}), found {found}", cells_in_words(&expected))))
}

fn dictionary(call: &mut Call) -> Result<Option<String>> {
    call.args.end()?;
    let session = &call.interpreter.session;
    let (now, marked) = (session.world(), session.replay(session.world().gauge().since).world);
    let expected = "expected the dictionary unchanged since `mark`";
    let (old_end, end) = (marked.forth().here().0, now.forth().here().0);
    if old_end != end {
        return Ok(Some(format!("{expected}, found HERE moved from {old_end} to {end}")));
    }
    let changed_byte = |word: &Word| {
        let fixed_end = if word.kind == Kind::Variable { word.pf() } else { word.end };
        (word.start.0..fixed_end.0).find_map(|at| {
            let [old, new] = [&marked, now].map(|it| it.machine().memory().byte(Addr(at)));
            let name = &word.name;
            (old != new)
                .then(|| format!("{expected}, found {old} changed to {new} at {at}, in {name}"))
        })
    };
    Ok(marked.forth().dictionary().user_words().iter().find_map(changed_byte))
}

fn truth(call: &mut Call) -> Result<Option<String>> {
    let expr = call.args.expr()?;
    if call.interpreter.eval(&expr)? != 0 {
        return Ok(None);
    }
    let session = &call.interpreter.session;
    let value_of =
        |name: &str| Some(format!("{name} = {}", call.interpreter.eval(&Expr::word(name)).ok()?));
    let found = match expr.compared(session.world(), &session.dictionary()) {
        Some((left, right)) => format!("{left} against {right}"),
        None if expr.names().is_empty() => "it false".to_owned(),
        None => joined(expr.names().into_iter().filter_map(value_of), ", "),
    };
    Ok(Some(format!("expected {expr}, found {found}")))
}
