//! Keeping line breakpoints on their lines when a file is edited.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{BreakpointId, Input, Session, SourceFile, SourceLine, Target, Typing};
use crate::media::source::lines_of;

impl Session {
    /// Call this before `file` is typed again. It gives the breakpoints that have moved.
    pub fn follow_edits(&mut self, file: &SourceFile) -> Vec<(BreakpointId, SourceLine)> {
        let last_loaded = self.past_inputs().iter().rev().find_map(|it| match &it.input {
            Input::Type(Typing::Source(old)) if old.origin == file.origin => Some(old.clone()),
            _ => None,
        });
        let (Some(old), mut moved) = (last_loaded, Vec::new()) else { return Vec::new() };
        for breakpoint in &mut self.breakpoints {
            if let Target::Line(place) = &mut breakpoint.target
                && place.names(file.origin.path())
                && let Some(new) = after_edit(place, &old.text, &file.text).filter(|it| it != place)
            {
                moved.push((breakpoint.id, new.clone()));
                (*place, self.sentry) = (new, None);
            }
        }
        moved
    }
}

/// A line that was itself changed keeps its place among the changed lines, and loses its column.
fn after_edit(place: &SourceLine, old: &str, new: &str) -> Option<SourceLine> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(lines_of(text)));
    let row = (place.line as usize).checked_sub(1)?;
    let changes = capture_diff_slices(Algorithm::Patience, &old, &new);
    let change = changes.iter().find(|it| it.old_range().contains(&row))?;
    let (tag, before, after) = change.as_tag_tuple();
    let new_row = after.start + (row - before.start).min(after.len().saturating_sub(1));
    let column = place.column.filter(|_| tag == DiffTag::Equal);
    Some(SourceLine { file: place.file.clone(), line: new_row as u32 + 1, column })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_follows_lines_that_are_added_removed_and_changed() {
        let after = |new| {
            let place =
                after_edit(&SourceLine::parse("f:3:2").unwrap(), "a\nb\n c\nd", new).unwrap();
            (place.line, place.column)
        };
        assert_eq!(after("x\r\ny\r\na\r\nb\r\n c\r\nd"), (5, Some(2)));
        assert_eq!(after(" c\nd"), (1, Some(2)));
        assert_eq!(after("x\na\nb\nC\nd"), (4, None));
        assert_eq!(after("a\nb\nd"), (3, None));
    }
}
