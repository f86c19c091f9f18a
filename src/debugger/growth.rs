//! Whether new words matter to any breakpoint or watch. Tying names again reads the whole
//! dictionary, which a file that runs each word as it defines it must not cause every time.

use super::sentry::Orders;
use super::{Note, SourceLine, Target, World};
use crate::forth::Ca;

impl Orders<'_> {
    /// The dictionary has only grown since `older` was its newest word. `last_line` gives, for a
    /// line breakpoint's index, the line at which it already stops.
    pub fn heed_growth(
        &self,
        world: &World,
        older: Ca,
        last_line: impl Fn(usize) -> Option<u32>,
    ) -> bool {
        let forth = world.forth();
        let Some(words) = forth.words_after(older).filter(|_| !forth.is_defining()) else {
            return true;
        };
        let is_new = |name: &str| words.iter().any(|word| word.name.eq_ignore_ascii_case(name));
        let was_compiled = |place: &SourceLine, last_line: u32| {
            let notes = self.journal.get(..world.state.noted).unwrap_or(self.journal).iter().rev();
            let growths = notes.filter_map(|(_, note)| match note {
                Note::Here { from, location, .. } => Some((*from, location)),
                _ => None,
            });
            growths.take_while(|&(from, _)| from >= older.0).flat_map(|it| it.1).any(|it| {
                (place.line..=last_line).contains(&it.token.line)
                    && place.names(it.file.origin.path())
            })
        };
        self.watches.iter().flat_map(|it| it.expr.names()).any(is_new)
            || self.breakpoints.iter().flat_map(|it| it.names()).any(is_new)
            || self.breakpoints.iter().enumerate().any(|(index, it)| match &it.target {
                Target::Line(place) => was_compiled(place, last_line(index).unwrap_or(u32::MAX)),
                target => *target == Target::Code,
            })
    }
}
