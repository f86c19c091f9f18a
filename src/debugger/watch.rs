//! Values that stay on show, and the history of their changes.

use super::{Expr, Format, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub old: u16,
    pub new: u16,
}

#[derive(Clone, Debug)]
pub struct Watch {
    pub expr: Expr,
    pub format: Format,
    /// Kept for a variable, a byte or a cell.
    pub changes: Tally<Change>,
}

impl Watch {
    pub fn is_of(&self, expr: &Expr) -> bool {
        let spelling = |it: &Expr| it.as_word().map_or(it.to_string(), str::to_owned);
        spelling(&self.expr).eq_ignore_ascii_case(&spelling(expr))
    }
}
