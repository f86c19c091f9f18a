//! Commands that only the TUI acts on. Elsewhere they do nothing, so one script serves both.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use serde::Serialize;

use super::{Call, Command, Completes, Reply, Result, Topic};
use crate::z80::Addr;

const SLOWEST: f64 = 1.0 / 64.0;
const FASTEST: f64 = 64.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "view", content = "argument", rename_all = "lowercase")]
pub enum View {
    Toggle,
    Pause,
    Speed(Speed),
    Faster,
    Slower,
    Focus,
    Console(String),
    Pane(String),
    Memory(Addr),
    List(String),
    Display(Option<String>),
    Theme(Option<String>),
    Edit(Option<String>),
    Autoreload(bool),
    Unrun(bool),
    Keys,
    Link(Option<NonZeroU32>),
    Redraw,
    Suspend,
    Quit,
}

impl fmt::Display for View {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Speed {
    Times(f64),
    Max,
}

impl Speed {
    pub const TRUE: Speed = Speed::Times(1.0);

    pub fn faster(self) -> Speed {
        match self {
            Speed::Times(factor) if factor * 2.0 <= FASTEST => Speed::Times(factor * 2.0),
            _ => Speed::Max,
        }
    }

    pub fn slower(self) -> Speed {
        Speed::Times(if let Speed::Times(factor) = self {
            SLOWEST.max(factor / 2.0)
        } else {
            FASTEST
        })
    }
}

impl FromStr for Speed {
    type Err = ();

    /// `max`, `2`, `2x`, `0.25` or `1/4`.
    fn from_str(text: &str) -> std::result::Result<Speed, ()> {
        if text.eq_ignore_ascii_case("max") {
            return Ok(Speed::Max);
        }
        let text = text.trim_end_matches(['x', 'X']);
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let factor = above.parse::<f64>().map_err(drop)? / below.parse::<f64>().map_err(drop)?;
        (SLOWEST..=FASTEST).contains(&factor).then_some(Speed::Times(factor)).ok_or(())
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Speed::Max => f.write_str("max"),
            Speed::Times(factor) if factor < 1.0 && factor.recip().fract() == 0.0 => {
                write!(f, "1/{}x", factor.recip())
            }
            Speed::Times(factor) => write!(f, "{factor}x"),
        }
    }
}

const fn row(
    name: &'static str,
    usage: &'static str,
    help: &'static str,
    run: fn(&mut Call) -> Result,
) -> Command {
    Command { name, aliases: &[], usage, help, completes: Completes::Nothing, run }
}

pub const TOPIC: Topic = Topic {
    title: "In the TUI",
    commands: &[
        row("toggle", "", "Run in real time, or pause", |call| only(call, View::Toggle)),
        row("pause", "", "Pause, and give the debugger the keyboard", |call| {
            only(call, View::Pause)
        }),
        row(
            "speed",
            "FACTOR|max|faster|slower",
            "Run at from 1/64 to 64 times true speed, or unthrottled",
            speed,
        ),
        row("focus", "", "Move the keyboard between the Ace and the debugger", |call| {
            only(call, View::Focus)
        }),
        row("console", "[TEXT]", "Open the console, with this much typed", |call| {
            Ok(View::Console(call.args.verbatim().to_owned()).into())
        }),
        row(
            "pane",
            "main|source|z80|stacks|timeline|race|words|profile|media|breaks|next|previous",
            "Show a page of panes",
            |call| {
                let name = call.args.word("the page")?.to_lowercase();
                only(call, View::Pane(name))
            },
        ),
        Command {
            completes: Completes::Names,
            ..row("memory", "ADDR", "Show the memory pane at an address, such as `&DU`", |call| {
                Ok(View::Memory(call.interpreter.address(&call.args.expr()?)?).into())
            })
        },
        Command {
            completes: Completes::Places,
            ..row(
                "list",
                "WORD|FILE|next|previous",
                "Show a word or a loaded file in the source pane",
                |call| Ok(View::List(call.args.path()?.to_owned()).into()),
            )
        },
        row(
            "display",
            "[auto|text|braille|octants|quadrants|half-blocks]",
            "Draw the Ace's screen in this mode, or the next that fits. All but `text` show every pixel",
            |call| optional(call).map(|mode| View::Display(mode).into()),
        ),
        row(
            "theme",
            "[dark|light|green|amber|mono|PATH]",
            "Change to this theme, or the next",
            |call| optional(call).map(|name| View::Theme(name).into()),
        ),
        Command {
            completes: Completes::Paths,
            ..row("edit", "[FILE]", "Edit a file, or the source at the cursor", |call| {
                optional(call).map(|path| View::Edit(path).into())
            })
        },
        row(
            "autoreload",
            "[on|off]",
            "Do `rerun` whenever a loaded source file changes on disk",
            |call| switch(call, View::Autoreload),
        ),
        row(
            "unrun",
            "[on|off]",
            "Mark the source tokens that have not run since the last `mark`",
            |call| switch(call, View::Unrun),
        ),
        row("keys", "", "Show the keys and the commands", |call| only(call, View::Keys)),
        row(
            "link",
            "KBITS|auto",
            "Send no more than a link of this many kbit/s can carry. Inside tmux or screen over ssh the default is 64; elsewhere it is measured",
            |call| {
                let is_auto = call.args.flag("auto");
                let limit = (!is_auto).then(|| call.args.parsed("a rate in kbit/s")).transpose()?;
                only(call, View::Link(limit))
            },
        ),
        row("redraw", "", "Draw the whole terminal again", |call| only(call, View::Redraw)),
        row("suspend", "", "Go back to the shell until `fg`", |call| only(call, View::Suspend)),
        Command {
            aliases: &["q", "exit"],
            ..row("quit", "", "Leave the TUI", |call| only(call, View::Quit))
        },
    ],
};

fn only(call: &mut Call, view: View) -> Result<Reply> {
    call.args.end().map(|()| view.into())
}

fn switch(call: &mut Call, view: fn(bool) -> View) -> Result {
    let is_on = call.args.flag("on") || !call.args.flag("off");
    only(call, view(is_on))
}

fn optional(call: &mut Call) -> Result<Option<String>> {
    (!call.args.is_empty()).then(|| call.args.path().map(str::to_owned)).transpose()
}

fn speed(call: &mut Call) -> Result {
    let view = match () {
        () if call.args.flag("faster") => View::Faster,
        () if call.args.flag("slower") => View::Slower,
        () => View::Speed(call.args.parsed("a speed from 1/64 to 64")?),
    };
    only(call, view)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_of_speed_reads_back_as_it_is_shown() {
        let steps = std::iter::successors(Some(Speed::Max), |it| Some(it.slower())).take(15);
        assert!(steps.clone().all(|speed| speed.to_string().parse() == Ok(speed)));
        assert_eq!(steps.last(), Some(Speed::Times(SLOWEST)));
        assert!(["0", "NaN", "1/0", "-1", "65"].iter().all(|text| text.parse::<Speed>().is_err()));
    }
}
