//! The call chain, and the source or decompiled word with the token about to run.

use std::collections::HashSet;
use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::text::{Place, Row, Text, style_of};
use super::{Scene, Sheet, plain, styled};
use crate::command::Coverage;
use crate::debugger::{BreakpointId, Origin, Session, SourceFile, SourceMap, Target};
use crate::forth::{Ca, Call};
use crate::z80::Addr;

/// A breakpoint's dot, the line number and a space.
const GUTTER: usize = 5;
const GLIMPSE: usize = 6;

#[derive(Clone)]
enum Subject {
    File(Arc<SourceFile>),
    Word(Ca),
}

#[derive(Default)]
pub struct Shown {
    subject: Option<Subject>,
    /// What `list` asked for, until it is drawn.
    wanted: Option<Subject>,
    /// The token under the cursor when last drawn.
    caret: Option<Place>,
    /// Tokens that have not run are marked.
    pub is_shaded: bool,
}

/// A subject, ready to draw.
struct View {
    name: String,
    text: Text,
    /// The thread cell or header that each token became.
    cells: Vec<(Place, Addr)>,
    breakpoints: Vec<(Place, BreakpointId)>,
    unrun: HashSet<Place>,
}

impl Shown {
    pub fn list(&mut self, name: &str, session: &Session) -> Result<(), String> {
        let files = session.sources();
        let shown = files.iter().rposition(
            |it| matches!(&self.subject, Some(Subject::File(file)) if Arc::ptr_eq(file, it)),
        );
        let file = match name {
            "next" => shown.and_then(|index| files.get(index + 1)).or(files.first()),
            "previous" => shown.and_then(|index| files.get(index.checked_sub(1)?)).or(files.last()),
            _ => files.iter().rfind(|file| file.origin.path().ends_with(name)),
        };
        let word = || {
            session
                .dictionary()
                .find(name)
                .filter(|it| !it.is_in_rom())
                .map(|it| Subject::Word(it.ca))
        };
        self.wanted = file.map(|&file| Subject::File(file.clone())).or_else(word);
        let missing = || format!("{name} is neither a loaded file nor a word of yours");
        self.wanted.as_ref().map(drop).ok_or_else(missing)
    }

    /// Where the editor should open: file, line and column.
    pub fn place(&self, session: &Session) -> Option<(Origin, u32, u32)> {
        match (&self.subject, self.caret) {
            (Some(Subject::File(file)), Some(Place { line, column })) => {
                Some((file.origin.clone(), line as u32 + 1, column as u32 + 1))
            }
            _ => session.sources().last().map(|file| (file.origin.clone(), 1, 1)),
        }
    }
}

pub fn draw(scene: Scene, sheet: &mut Sheet, shown: &mut Shown) {
    let dictionary = &scene.facts.dictionary;
    let chain = scene.forth().call_chain(dictionary);
    let map = &scene.session.source_map();
    let subject_of = |at| {
        let word = || {
            dictionary.containing(at).filter(|it| !it.is_in_rom()).map(|it| Subject::Word(it.ca))
        };
        map.locate(dictionary, at).map(|it| Subject::File(it.file.clone())).or_else(word)
    };
    let present = scene.session.focus(dictionary).and_then(|at| Some((subject_of(at)?, at)));
    let listed = shown.wanted.take().map(|subject| {
        let start = if let Subject::Word(ca) = subject {
            dictionary.at(ca).map(|it| it.start)
        } else {
            None
        };
        (start.and_then(subject_of).unwrap_or(subject), start)
    });
    let is_current = |subject: &Subject| match subject {
        Subject::File(file) => scene.session.sources().iter().any(|it| Arc::ptr_eq(it, file)),
        Subject::Word(ca) => sheet.cursor.is_moved() && dictionary.at(*ca).is_some(),
    };
    let newest = || subject_of(dictionary.user_words().last()?.start);
    let followed = present.as_ref().filter(|_| !sheet.cursor.is_moved());
    shown.subject = (listed.as_ref().map(|it| &it.0).or(followed.map(|it| &it.0)).cloned())
        .or(shown.subject.take().filter(is_current))
        .or_else(newest);
    let with_view =
        |it: &Subject| Some((it.clone(), View::new(scene, map, it, sheet.width - GUTTER)?));
    let Some((subject, mut view)) = shown.subject.as_ref().and_then(with_view) else {
        sheet.title = title(scene, &chain, sheet.width);
        sheet.say("Words that you define or :load show here.", scene.theme.faint);
        return;
    };
    if let (Subject::File(file), true) = (&subject, shown.is_shaded) {
        view.shade(scene, file);
    }
    let running = present.and_then(|(_, at)| view.place_of(at));
    let rows = view.text.rows(sheet.width - GUTTER);
    let row_of = |place: Place| {
        rows.partition_point(|it| (it.line, it.columns.start) <= (place.line, place.column))
            .saturating_sub(1)
    };
    if let Some((_, at)) = listed {
        sheet.cursor.move_to(at.and_then(|at| view.place_of(at)).map_or(0, row_of));
        sheet.cursor.column = 0;
    }
    let window =
        sheet.cursor.window(rows.len(), sheet.height, running.map_or(sheet.cursor.row(), row_of));
    let tokens = rows.get(sheet.cursor.row()).map_or(&[][..], |row| view.text.tokens_in(row));
    if !sheet.cursor.is_moved() {
        sheet.cursor.column = tokens.iter().position(|it| Some(it.0) == running).unwrap_or(0);
    }
    let caret = tokens.get(sheet.cursor.column_within(tokens.len())).map(|it| it.0);
    shown.caret =
        caret.or(rows.get(sheet.cursor.row()).map(|row| Place { line: row.line, column: 0 }));
    for index in window {
        let is_chosen = sheet.is_active && sheet.cursor.is_moved() && index == sheet.cursor.row();
        sheet.push(row_spans(scene, &view, &rows[index], running, is_chosen.then_some(caret)));
    }
    let place = match (&subject, shown.caret) {
        (Subject::File(_), Some(caret)) => format!("{}:{}", view.name, caret.line + 1),
        _ => view.name.clone(),
    };
    // In a glimpse that follows the program, the chain matters more than the file's name.
    let reserved = if sheet.height > GLIMPSE || sheet.cursor.is_moved() {
        place.chars().count() + 2
    } else {
        0
    };
    sheet.title = title(scene, &chain, sheet.width.saturating_sub(reserved));
    sheet.note = scene.faint(place).into();
    if let Some(command) =
        shown.caret.and_then(|caret| view.toggle_breakpoint(scene, &subject, caret))
    {
        sheet.offer(KeyCode::Char('b'), "break", command);
    }
    sheet.offer(KeyCode::Char('.'), "file", "list next");
    sheet.offer(KeyCode::Char(','), "", "list previous");
    sheet.offer(
        KeyCode::Char('u'),
        "unrun",
        if shown.is_shaded { "unrun off" } else { "unrun on" },
    );
}

impl View {
    fn new(scene: Scene, map: &SourceMap, subject: &Subject, width: usize) -> Option<View> {
        let dictionary = &scene.facts.dictionary;
        let (name, text, cells): (_, _, Vec<_>) = match subject {
            Subject::File(file) => {
                let names = dictionary
                    .user_words()
                    .iter()
                    .filter_map(|word| Some((word.start, map.of_word(word)?)));
                let all =
                    names.chain(map.cells(dictionary).map(|(cell, location)| (cell.at, location)));
                let here = all.filter(|(_, location)| Arc::ptr_eq(&location.file, file));
                (
                    file.origin.file_name(),
                    Text::of_file(file),
                    here.map(|(at, it)| (Place::of(&it.token), at)).collect(),
                )
            }
            Subject::Word(ca) => {
                let listing = scene.forth().decompile(dictionary, dictionary.at(*ca)?, width);
                let cells = listing
                    .spans
                    .iter()
                    .map(|it| (Place { line: it.line, column: it.column }, it.at));
                ("decompiled".to_owned(), Text::of_listing(&listing), cells.collect())
            }
        };
        let mut view = View { name, text, cells, breakpoints: Vec::new(), unrun: HashSet::new() };
        for breakpoint in scene.session.breakpoints() {
            let stops: Vec<Addr> = match &breakpoint.target {
                Target::Word(name) => dictionary.named(name).map(|word| word.start).collect(),
                Target::Line(line) => {
                    map.stops_for(dictionary, line).iter().map(|it| it.0.at).collect()
                }
                _ => continue,
            };
            let places = Vec::from_iter(stops.into_iter().filter_map(|at| view.place_of(at)));
            view.breakpoints.extend(places.into_iter().map(|place| (place, breakpoint.id)));
        }
        Some(view)
    }

    fn shade(&mut self, scene: Scene, file: &Arc<SourceFile>) {
        let tokens =
            Coverage::tokens(scene.session, &scene.facts.dictionary, &scene.interpreter.profile);
        let unrun = tokens
            .into_iter()
            .filter(|(location, has_run)| !has_run && Arc::ptr_eq(&location.file, file));
        self.unrun = unrun.map(|(location, _)| Place::of(&location.token)).collect();
    }

    fn place_of(&self, at: Addr) -> Option<Place> {
        self.cells.iter().find(|cell| cell.1 == at).map(|cell| cell.0)
    }

    /// The command that sets a breakpoint at `caret`, or deletes the one that is there.
    fn toggle_breakpoint(&self, scene: Scene, subject: &Subject, caret: Place) -> Option<String> {
        let &(place, at) = self.cells.iter().filter(|cell| cell.0 >= caret).min()?;
        let word = scene.facts.dictionary.containing(at)?;
        let is_whole_word = at == word.start || matches!(subject, Subject::Word(_));
        let place = if is_whole_word { self.place_of(word.start)? } else { place };
        Some(match (self.breakpoints.iter().find(|it| it.0 == place), subject) {
            (Some((_, id)), _) => format!("delete {id}"),
            (None, Subject::File(file)) if !is_whole_word => {
                let is_namesake = |other: &&Arc<SourceFile>| {
                    other.origin != file.origin && other.origin.file_name() == self.name
                };
                let is_ambiguous = scene.session.sources().iter().any(is_namesake);
                let path = if is_ambiguous {
                    file.origin.path().display().to_string()
                } else {
                    self.name.clone()
                };
                format!("break \"{path}\":{}:{}", place.line + 1, place.column + 1)
            }
            _ => format!("break '{}'", word.name),
        })
    }
}

/// The innermost calls that fit in `width`.
fn title(scene: Scene, chain: &[Call], width: usize) -> Line<'static> {
    let mut line = Line::default();
    for call in chain.iter().rev() {
        let name = scene.facts.dictionary.name_of(call.word);
        if line.spans.is_empty() {
            line.push_span(styled(name, scene.theme.title));
        } else if line.width() + name.len() + 3 <= width {
            line.spans.insert(0, plain(format!("{name} › ")));
        } else {
            line.spans.insert(0, plain("› "));
            break;
        }
    }
    if chain.is_empty() {
        let state = if scene.forth().prompt().is_some() { " at the prompt" } else { "" };
        line.extend([styled("FORTH", scene.theme.title), plain(state)]);
    }
    line
}

/// `chosen` is there on the cursor's row, with the token that it is on.
fn row_spans(
    scene: Scene,
    view: &View,
    row: &Row,
    running: Option<Place>,
    chosen: Option<Option<Place>>,
) -> Vec<Span<'static>> {
    let theme = scene.theme;
    let number =
        if row.columns.start == 0 { format!("{:>3}", row.line + 1) } else { "   ".to_owned() };
    let has_breakpoint = |place: Place| view.breakpoints.iter().any(|it| it.0 == place);
    let is_marked = view.text.tokens_in(row).iter().any(|token| has_breakpoint(token.0));
    let mut spans = vec![
        styled(if is_marked { "●" } else { " " }, theme.error),
        styled(number, if chosen.is_some() { theme.selection } else { theme.faint }),
        plain(" "),
    ];
    let style_at = |column| -> Style {
        let Some(token @ (place, _)) = view.text.token_at(Place { line: row.line, column }) else {
            return theme.comment;
        };
        let style = match () {
            () if Some(place) == running => theme.selection,
            () if has_breakpoint(place) => theme.error,
            () if view.unrun.contains(&place) => theme.unrun,
            () => style_of(&view.text.spelling(token), theme),
        };
        if chosen == Some(Some(place)) { style.patch(theme.caret) } else { style }
    };
    spans.extend(
        row.columns
            .clone()
            .map(|column| styled(view.text.lines[row.line][column], style_at(column))),
    );
    spans
}
