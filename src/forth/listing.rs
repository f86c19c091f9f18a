//! Decompiled source, laid out in indented lines.

use crate::z80::Addr;

const INDENT: usize = 2;
/// Deeper nesting is not indented further.
const DEEPEST_INDENT: usize = 16;

/// Where in a listing something that was compiled at `at` stands. Counted from 0, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub at: Addr,
    pub line: usize,
    pub column: usize,
    pub width: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub lines: Vec<String>,
    /// One for the header, at the word's start, and one for each thread cell, in address order.
    pub spans: Vec<Span>,
    /// How many thread cells no plain source gives, so that they are written with `,`.
    pub raw_cells: usize,
    /// What the reader should know about them.
    pub notes: Vec<String>,
}

impl Listing {
    /// The span of the header or cell that holds this byte.
    pub fn span_of(&self, at: Addr) -> Option<&Span> {
        self.spans[..self.spans.partition_point(|span| span.at <= at)].last()
    }
}

pub(super) struct Layout {
    pub listing: Listing,
    pub depth: usize,
    width: usize,
    /// How full the last line is, while more may be added to it.
    column: Option<usize>,
}

impl Layout {
    pub fn new(width: usize) -> Self {
        Layout { listing: Listing::default(), depth: 0, width, column: None }
    }

    pub fn end_line(&mut self) {
        self.column = None;
    }

    /// Adds text that must stay on one line.
    pub fn put(&mut self, text: &str, at: Option<Addr>) {
        let width = text.chars().count();
        let lines = &mut self.listing.lines;
        let column = match (self.column, lines.last_mut()) {
            (Some(used), Some(line)) if used + 1 + width <= self.width => {
                line.extend([" ", text]);
                used + 1
            }
            _ => {
                let indent = INDENT * self.depth.min(DEEPEST_INDENT);
                lines.push(format!("{:indent$}{text}", ""));
                indent
            }
        };
        let line = lines.len() - 1;
        self.listing.spans.extend(at.map(|at| Span { at, line, column, width }));
        self.column = Some(column + width);
    }

    pub fn note(&mut self, note: String) {
        if !self.listing.notes.contains(&note) {
            self.listing.notes.push(note);
        }
    }
}
