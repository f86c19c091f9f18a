//! What several panes need, or what is too dear to work out for every drawing.

use crate::debugger::Session;
use crate::forth::Dictionary;
use crate::z80::TStates;

#[derive(Default)]
pub struct Facts {
    pub dictionary: Dictionary,
    pub chain_at_lowest: Vec<String>,
    /// The revision of history and the instant that the chain belongs to.
    lowest: (u64, TStates),
}

impl Facts {
    pub fn refresh(&mut self, session: &Session) {
        self.dictionary = session.dictionary();
        let lowest = (session.revision(), session.world().gauge().lowest.at);
        if std::mem::replace(&mut self.lowest, lowest) != lowest {
            self.chain_at_lowest = session.chain_at_lowest();
        }
    }
}
