//! FORTH to show, be it a file or a decompiled word: its rows, and the tokens in them.

use std::ops::Range;

use ratatui::style::Style;

use crate::debugger::SourceFile;
use crate::forth::Listing;
use crate::media::source::{Token, lines_of};
use crate::tui::theme::Theme;

const KEYWORDS: &str = ": ; IF ELSE THEN BEGIN UNTIL WHILE REPEAT DO LOOP +LOOP LEAVE EXIT VARIABLE \
                        CONSTANT CREATE DEFINER DOES> COMPILER RUNS> IMMEDIATE [ ]";

/// Both count from 0, the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

pub struct Text {
    pub lines: Vec<Vec<char>>,
    /// Where each starts and how wide it is, in order.
    pub tokens: Vec<(Place, usize)>,
}

/// As much of a line as fits across the pane.
pub struct Row {
    pub line: usize,
    pub columns: Range<usize>,
}

impl Place {
    pub fn of(token: &Token) -> Place {
        Place {
            line: (token.line as usize).saturating_sub(1),
            column: (token.column as usize).saturating_sub(1),
        }
    }
}

impl Text {
    pub fn of_file(file: &SourceFile) -> Text {
        let tokens = file.source.lines.iter().flat_map(|line| &line.tokens);
        Text {
            lines: lines_of(&file.text)
                .map(|line| line.replace('\t', " ").chars().collect())
                .collect(),
            tokens: tokens.map(|token| (Place::of(token), token.width as usize)).collect(),
        }
    }

    pub fn of_listing(listing: &Listing) -> Text {
        let spans =
            listing.spans.iter().map(|it| (Place { line: it.line, column: it.column }, it.width));
        let mut tokens: Vec<_> = spans.collect();
        tokens.sort();
        Text { lines: listing.lines.iter().map(|line| line.chars().collect()).collect(), tokens }
    }

    /// Lines break after a space where they can.
    pub fn rows(&self, width: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        for (line, characters) in self.lines.iter().enumerate() {
            let mut start = 0;
            while characters.len() - start > width.max(1) {
                let reach = &characters[start..=start + width.max(1)];
                let space = reach.iter().rposition(|&it| it == ' ').filter(|&at| at > width / 3);
                let end = start + space.map_or(width.max(1), |at| at + 1);
                rows.push(Row { line, columns: start..end });
                start = end;
            }
            if start == 0 || start < characters.len() {
                rows.push(Row { line, columns: start..characters.len() });
            }
        }
        rows
    }

    /// The tokens that begin in `row`.
    pub fn tokens_in(&self, row: &Row) -> &[(Place, usize)] {
        let index =
            |column| self.tokens.partition_point(|it| it.0 < Place { line: row.line, column });
        &self.tokens[index(row.columns.start)..index(row.columns.end)]
    }

    /// The token that covers `place`.
    pub fn token_at(&self, place: Place) -> Option<(Place, usize)> {
        let &(start, width) =
            self.tokens[..self.tokens.partition_point(|it| it.0 <= place)].last()?;
        (start.line == place.line && place.column < start.column + width).then_some((start, width))
    }

    pub fn spelling(&self, (start, width): (Place, usize)) -> String {
        self.lines.get(start.line).into_iter().flatten().skip(start.column).take(width).collect()
    }
}

pub fn style_of(token: &str, theme: &Theme) -> Style {
    if KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(token)) {
        theme.keyword
    } else if token.starts_with(".\"") {
        theme.string
    } else if token.starts_with("( ") {
        theme.comment
    } else if token.parse::<f64>().is_ok_and(f64::is_finite) {
        theme.number
    } else {
        theme.word
    }
}
