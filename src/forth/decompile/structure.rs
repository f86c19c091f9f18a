//! Whether a thread's branches are ones that the ROM's compiler would lay down.

use crate::forth::{Cell, Operand, Runtime};

/// Replays the compiler's own matching, and checks that each branch lands where it would put it.
pub(super) fn is_well_nested(thread: &[Cell]) -> bool {
    use Runtime::*;
    let lands_after = |branch: &Cell, place: &Cell| branch.operand == Operand::Target(place.end());
    let mut open: Vec<&Cell> = Vec::new();
    let close = |open: &mut Vec<&Cell>, kinds: &[Runtime]| {
        open.pop().copied().filter(|cell| cell.runtime().is_some_and(|it| kinds.contains(&it)))
    };
    thread.iter().all(|cell| {
        let matches = match cell.runtime() {
            Some(Else | Then) => {
                close(&mut open, &[If, Else]).is_some_and(|it| lands_after(&it, cell))
            }
            Some(Until) => close(&mut open, &[Begin]).is_some_and(|it| lands_after(cell, &it)),
            Some(While) => open.last().is_some_and(|it| it.runtime() == Some(Begin)),
            Some(Repeat) => {
                close(&mut open, &[While]).is_some_and(|it| lands_after(&it, cell))
                    && close(&mut open, &[Begin]).is_some_and(|it| lands_after(cell, &it))
            }
            Some(Loop | PlusLoop) => {
                close(&mut open, &[Do]).is_some_and(|it| lands_after(cell, &it))
            }
            Some(Semicolon | Does | Runs) => open.is_empty(),
            _ => true,
        };
        if matches!(cell.runtime(), Some(If | Else | Begin | While | Do)) {
            open.push(cell);
        }
        matches
    }) && open.is_empty()
}
