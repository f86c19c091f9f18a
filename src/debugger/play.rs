//! What a user did after a program was loaded, kept so that a changed program can meet it again.

use super::{Input, Note, Session, Stamped, Typing};
use crate::z80::TStates;

/// Times are from the ENTER that started the program or, if loading ended at the prompt, from then.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Play {
    inputs: Vec<Stamped>,
    length: TStates,
}

impl Play {
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }
}

impl Session {
    /// The play that follows the first `setup` inputs, as far as this history goes.
    pub fn play_after(&self, setup: usize) -> Play {
        let (setup, played) = self.inputs().split_at(setup.min(self.inputs().len()));
        let origin = self.origin_of_play(setup);
        let played = played.iter().filter(|it| it.input != Input::Mark);
        let inputs =
            played.map(|it| Stamped { at: it.at - origin, input: it.input.clone() }).collect();
        Play { inputs, length: self.end() - origin }
    }

    /// Makes `play` the future of the setup just done, and says when it ends.
    pub fn schedule_play(&mut self, play: &Play) -> TStates {
        let (origin, earliest) = (self.origin_of_play(self.inputs()), self.timeline.last_input());
        let shifted = play
            .inputs
            .iter()
            .map(|it| Stamped { at: (origin + it.at).max(earliest), ..it.clone() });
        self.adopt(self.inputs().iter().cloned().chain(shifted).collect(), false);
        origin + play.length
    }

    fn origin_of_play(&self, setup: &[Stamped]) -> TStates {
        let is_text =
            |it: &&Stamped| matches!(it.input, Input::Type(Typing::Line(_) | Typing::Source(_)));
        let mut since_reset = setup
            .iter()
            .rev()
            .take_while(|it| !matches!(it.input, Input::Restore(..) | Input::Reset(_)));
        let typed = since_reset.find(is_text).and_then(|text| {
            self.journal().iter().find_map(|(at, note)| match *note {
                Note::Typed { entered, left_running } if *at >= text.at => {
                    Some(if left_running { entered } else { *at })
                }
                _ => None,
            })
        });
        typed.unwrap_or_else(|| setup.last().map_or(TStates(0), |it| it.at))
    }
}
