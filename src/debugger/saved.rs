//! A session as a file: a line that gives the format's version, then gzipped JSON.
//!
//! The machine's state is stored as the inputs that lead to it, and a digest to check the replay by.
//! Nothing of a user's ROM is stored but its hash; even RAM would hold a copy of its font.

use std::io::{self, Read};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    Branch, Breakpoint, BreakpointId, Config, Expr, Format, LONGEST_SESSION, Pace, Session,
    Stamped, Stop,
};
use super::{Tally, Target, Watch, World};
use crate::rom::{Rom, sha256};
use crate::z80::{Addr, TStates};

pub const SESSION_SIGNATURE: &str = "acescope session ";
const VERSION: u32 = 1;
const LARGEST_CONTENT: u64 = 256 << 20;

#[derive(Debug, Error)]
pub enum OpenError {
    #[error("is a damaged session ({0}); use another copy")]
    Damaged(String),
    #[error(
        "is a session in format {0}, and this acescope reads format {VERSION}; upgrade acescope"
    )]
    Newer(u32),
    #[error("was recorded on {0}; give that ROM with --rom")]
    WrongRom(String),
    #[error("was not opened: cancelled")]
    Cancelled,
}

/// How a program was set up, so that it can be set up again from changed files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// Commands, with absolute paths.
    pub steps: Vec<String>,
    /// How many of the session's inputs the steps account for. Those that follow are play.
    pub inputs: usize,
}

#[derive(Serialize, Deserialize)]
enum StoredRom {
    /// In hex.
    BuiltIn {
        image: String,
    },
    Users {
        sha256: String,
        name: String,
    },
}

#[derive(Serialize, Deserialize)]
struct StoredBreakpoint {
    id: BreakpointId,
    target: Target,
    condition: Option<Expr>,
    log: Vec<Expr>,
    since: TStates,
}

#[derive(Serialize, Deserialize)]
struct StoredWatch {
    expr: Expr,
    format: Format,
    since: TStates,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    rom: StoredRom,
    config: Config,
    inputs: Vec<Stamped>,
    branches: Vec<Branch>,
    now: TStates,
    /// How many inputs have taken effect.
    applied: usize,
    end: TStates,
    digest: String,
    breakpoints: Vec<StoredBreakpoint>,
    watches: Vec<StoredWatch>,
    recipe: Recipe,
}

fn digest(world: &World) -> String {
    let it = &world.machine().registers;
    let registers = [it.af, it.bc, it.de, it.hl, it.ix, it.iy, it.sp, it.pc]
        .into_iter()
        .flat_map(u16::to_le_bytes);
    sha256(&registers.chain(world.machine().memory().span(Addr(0), 0x10000)).collect::<Vec<u8>>())
}

impl Session {
    pub fn to_bytes(&self, recipe: &Recipe) -> io::Result<Vec<u8>> {
        let store_breakpoint = |it: &Breakpoint| StoredBreakpoint {
            id: it.id,
            target: it.target.clone(),
            condition: it.condition.clone(),
            log: it.log.clone(),
            since: it.hits.since(),
        };
        let stored = Stored {
            rom: match self.rom.is_built_in() {
                true => StoredRom::BuiltIn { image: hex::encode(self.rom.image()) },
                false => StoredRom::Users {
                    sha256: self.rom.sha256().to_owned(),
                    name: self.rom.to_string(),
                },
            },
            config: self.config,
            inputs: self.inputs().to_vec(),
            branches: self.branches().to_vec(),
            now: self.now(),
            applied: self.past_inputs().len(),
            end: self.timeline.end,
            digest: digest(self.world()),
            breakpoints: self.breakpoints.iter().map(store_breakpoint).collect(),
            watches: self
                .watches
                .iter()
                .map(|it| StoredWatch {
                    expr: it.expr.clone(),
                    format: it.format,
                    since: it.changes.since(),
                })
                .collect(),
            recipe: recipe.clone(),
        };
        let mut packer = GzEncoder::new(
            format!("{SESSION_SIGNATURE}{VERSION}\n").into_bytes(),
            Compression::fast(),
        );
        io::Write::write_all(&mut packer, &serde_json::to_vec(&stored)?)?;
        packer.finish()
    }

    /// `rom` is needed only if the session was not recorded on the built-in one.
    pub fn from_bytes(
        bytes: &[u8],
        rom: &Rom,
        pace: &mut dyn Pace,
    ) -> Result<(Session, Recipe), OpenError> {
        let stored = Stored::parse(bytes)?;
        let mut session = Session::at_power_on(stored.rom.resolve(rom)?, stored.config);
        session.last_id = stored.breakpoints.iter().map(|it| it.id).fold(session.last_id, Ord::max);
        for StoredBreakpoint { id, target, condition, log, since } in stored.breakpoints {
            let hits = Tally::starting_at(since.min(stored.now));
            session.breakpoints.push(Breakpoint { id, target, condition, log, hits });
        }
        for StoredWatch { expr, format, since } in stored.watches {
            session.watches.push(Watch {
                expr,
                format,
                changes: Tally::starting_at(since.min(stored.now)),
            });
        }
        session.timeline.adopt(stored.inputs, false);
        session.timeline.branches = stored.branches;
        for instant in [stored.end, stored.now] {
            if session.goto(instant, pace).stop == Stop::Cancelled {
                return Err(OpenError::Cancelled);
            }
        }
        session.timeline.take_inputs(stored.applied);
        session.sentry = None;
        if digest(session.world()) != stored.digest {
            return Err(OpenError::Damaged(
                "its inputs do not lead to the state that was saved".into(),
            ));
        }
        Ok((session, stored.recipe))
    }
}

fn damaged(cause: impl ToString) -> OpenError {
    OpenError::Damaged(cause.to_string())
}

impl Stored {
    fn parse(bytes: &[u8]) -> Result<Stored, OpenError> {
        let mut parts = bytes
            .get(SESSION_SIGNATURE.len()..)
            .unwrap_or_default()
            .splitn(2, |&byte| byte == b'\n');
        match parts.next().and_then(|version| str::from_utf8(version).ok()?.parse().ok()) {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => return Err(OpenError::Newer(newer)),
            _ => return Err(damaged("its first line gives no format")),
        }
        let mut json = Vec::new();
        let packed = parts.next().unwrap_or_default();
        GzDecoder::new(packed).take(LARGEST_CONTENT).read_to_end(&mut json).map_err(damaged)?;
        let stored: Stored = serde_json::from_slice(&json).map_err(damaged)?;
        let is_sound = |inputs: &[Stamped], end: TStates| {
            inputs.is_sorted_by_key(|it| it.at)
                && inputs.last().map_or(end, |it| it.at.max(end)) <= LONGEST_SESSION
        };
        if stored.now > stored.end
            || !is_sound(&stored.inputs, stored.end)
            || !stored.branches.iter().all(|it| is_sound(&it.inputs, it.end))
        {
            return Err(damaged("its times are out of order"));
        }
        Ok(stored)
    }
}

impl StoredRom {
    fn resolve(self, given: &Rom) -> Result<Rom, OpenError> {
        match self {
            StoredRom::BuiltIn { image } => {
                let image = hex::decode(image).map_err(damaged)?.try_into();
                image.map(Rom::once_built_in).map_err(|_| damaged("its ROM is the wrong size"))
            }
            StoredRom::Users { sha256, .. } if sha256 == given.sha256() => Ok(given.clone()),
            StoredRom::Users { sha256, name } => {
                Err(OpenError::WrongRom(format!("the {name} ROM (SHA-256 {sha256})")))
            }
        }
    }
}
