//! Trying a key at every instant.

use std::fmt;

use serde::Serialize;

use super::breaks::value_in_words;
use super::inspect::Rows;
use super::reply::{joined, plural};
use super::{Call, Command, Completes, Failure, Result, Topic};
use crate::debugger::{Band, Lost, Race, RacePlan};
use crate::machine::clock::{FRAME, in_frames, in_milliseconds};
use crate::z80::TStates;

/// A minute. The work grows with the square of the window.
const MOST_FRAMES: u64 = 3000;

pub const TOPIC: Topic = Topic {
    title: "Races",
    commands: &[
        Command {
            name: "race",
            aliases: &[],
            usage: "KEY [over FRAMES] [hold FRAMES] [settle FRAMES] [by EXPR, ...]",
            help: "Find every outcome of pressing KEY at any instant of the next `over` (10) frames for `hold` (4). Outcomes are compared `over + hold + settle` (10) frames from now, by the screen or by the expressions",
            completes: Completes::Names,
            run: race,
        },
        Command {
            name: "band",
            aliases: &[],
            usage: "N",
            help: "Go into the future of one band of the last race, stopped where the key is read",
            completes: Completes::Nothing,
            run: band,
        },
    ],
};

#[derive(Clone, Debug, Serialize)]
pub struct RaceReport {
    pub key: String,
    pub start: TStates,
    pub trials: u64,
    pub bands: Vec<BandLine>,
}

#[derive(Clone, Debug, Serialize)]
pub struct BandLine {
    /// The first instant and the last.
    pub from: TStates,
    pub to: TStates,
    pub frames: f64,
    pub milliseconds: f64,
    pub screen: Rows,
    pub values: Vec<Option<i64>>,
    pub lost: Option<Lost>,
    /// What sets it apart: the `by` values, or the first screen row in which the bands differ.
    pub label: String,
}

impl RaceReport {
    pub fn of(race: &Race) -> RaceReport {
        let screens: Vec<Vec<String>> =
            race.bands.iter().map(|it| Rows(it.screen.clone()).text().collect()).collect();
        let first = screens.first().map_or(&[][..], Vec::as_slice);
        let differing =
            (0..first.len()).find(|&row| screens.iter().any(|it| it[row] != first[row]));
        let row = differing.or_else(|| first.iter().position(|it| !it.is_empty())).unwrap_or(0);
        let line = |(band, screen): (&Band, &Vec<String>)| {
            let values = race
                .plan
                .by
                .iter()
                .zip(&band.values)
                .map(|(name, it)| format!("{name} = {}", value_in_words(*it)));
            BandLine {
                from: band.from,
                to: band.to,
                frames: in_frames(band.width()),
                milliseconds: in_milliseconds(band.width()),
                screen: Rows(band.screen.clone()),
                values: band.values.clone(),
                lost: band.lost,
                label: if band.values.is_empty() {
                    screen[row].trim().to_owned()
                } else {
                    joined(values, ", ")
                },
            }
        };
        let bands = race.bands.iter().zip(&screens).map(line).collect();
        RaceReport {
            key: race.plan.keys.to_string(),
            start: race.start,
            trials: race.trials,
            bands,
        }
    }
}

impl fmt::Display for RaceReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "race {}: {} from {}",
            self.key,
            plural(self.bands.len() as u64, "band"),
            plural(self.trials, "trial")
        )?;
        for (BandLine { from, to, frames, milliseconds, label, lost, .. }, number) in
            self.bands.iter().zip(1..)
        {
            let lost = lost.map(|it| format!("  {it}")).unwrap_or_default();
            write!(
                f,
                "\n{number}  T {from}..{to}  {frames:.2} frames {milliseconds:5.1} ms  {label}{lost}"
            )?;
        }
        Ok(())
    }
}

fn race(call: &mut Call) -> Result {
    let keys = call.args.keys()?;
    let by = call.args.clause("by").map(|mut it| it.exprs()).transpose()?.unwrap_or_default();
    let mut plan = RacePlan { keys, over: FRAME * 10, hold: FRAME * 4, settle: FRAME * 10, by };
    while let Some(keyword) = call.args.next_word() {
        let (setting, least) = match keyword.to_lowercase().as_str() {
            "over" => (&mut plan.over, 1),
            "hold" => (&mut plan.hold, 1),
            "settle" => (&mut plan.settle, 0),
            _ => return Err(call.args.misuse(format!("{keyword} is not expected"))),
        };
        let frames = call.args.parsed("a number of frames")?;
        if !(least..=MOST_FRAMES).contains(&frames) {
            return Err(call
                .args
                .misuse(format!("{keyword} takes from {least} to {MOST_FRAMES} frames")));
        }
        *setting = FRAME * frames;
    }
    let dictionary = call.interpreter.session.dictionary();
    if let Some(name) =
        plan.by.iter().flat_map(|it| it.names()).find(|name| dictionary.find(name).is_none())
    {
        return Err(crate::debugger::ExprError::UnknownWord(name.to_owned()).into());
    }
    let race = call.interpreter.session.race(plan, call.host).ok_or_else(Failure::cancelled)?;
    Ok(RaceReport::of(race).into())
}

fn band(call: &mut Call) -> Result {
    let number: usize = call.args.parsed("a band's number")?;
    call.args.end()?;
    let outcome = call.interpreter.session.enter_band(number.wrapping_sub(1), call.host);
    call.conclude(
        outcome.ok_or_else(|| {
            Failure::failed(format!("there is no band {number}; `race` finds them"))
        })?,
    )
}
