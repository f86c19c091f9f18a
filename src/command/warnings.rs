//! What a load has to warn of, whether it ends at once or after a breakpoint has stopped it.

use std::collections::HashSet;

use super::Interpreter;
use crate::debugger::Session;
use crate::forth::StaleBinding;

/// The stale bindings that are no news.
#[derive(Clone)]
pub(super) struct Known(HashSet<StaleBinding>);

impl Known {
    pub fn of(session: &Session) -> Known {
        Known(session.dictionary().stale_bindings().into_iter().collect())
    }
}

impl Interpreter {
    /// The warnings of a load that began with `known`. If it is still being typed, the rest come
    /// from [`Self::warnings_of_resumed_load`].
    pub(super) fn warnings_since(&mut self, known: Known) -> Vec<String> {
        let (world, stale) = (self.session.world(), self.session.dictionary().stale_bindings());
        let mut warnings = Vec::new();
        if world.is_idle() && world.forth().is_defining() {
            let name = world.forth().newest_word().map(|word| word.name).unwrap_or_default();
            warnings.push(format!("the file ends inside the definition of {name}; end it with ;"));
        }
        warnings.extend(stale.iter().filter(|it| !known.0.contains(it)).map(ToString::to_string));
        self.unfinished_load = world.is_typing().then(|| Known(stale.into_iter().collect()));
        warnings
    }

    /// Nothing, until a load that was stopped has been typed to its end.
    pub fn warnings_of_resumed_load(&mut self) -> Vec<String> {
        let known = self.unfinished_load.take_if(|_| !self.session.world().is_typing());
        let warnings = known.map(|known| self.warnings_since(known)).unwrap_or_default();
        warnings.iter().map(|warning| format!("warning: {warning}")).collect()
    }
}
