//! The dictionary browser.

use std::path::Path;

use crossterm::event::KeyCode;
use ratatui::text::Line;

use super::{Scene, Sheet, fitted, plain, styled};
use crate::command::{FileTotal, WordLine, WordList};
use crate::debugger::Expr;
use crate::forth::{Ca, Kind};
use crate::z80::Addr;

/// Kind, address, bytes and value.
const FIGURES: usize = 29;
/// Under the list, about the chosen word.
const DETAIL_LINES: usize = 2;

enum Row<'a> {
    Word(&'a WordLine),
    Total(&'a FileTotal),
}

pub fn draw(scene: Scene, sheet: &mut Sheet) {
    let (theme, dictionary) = (scene.theme, &scene.facts.dictionary);
    let is_users = |word: &crate::forth::Word| {
        dictionary.user_words().first().is_some_and(|it| it.ca <= word.ca)
    };
    let list = WordList::of(scene.session, dictionary, is_users);
    sheet.title = vec![styled("Words ", theme.title), plain(list.words.len().to_string())].into();
    sheet.note = scene.faint(format!("HERE {}, {} bytes left", list.here, list.free)).into();
    sheet.say(list.damage.as_deref().unwrap_or_default(), theme.error);
    if list.words.is_empty() {
        return sheet.say("None of yours yet. :words rom lists the ROM's.", theme.faint);
    }
    let longest = list.words.iter().map(|word| word.name.chars().count()).fold(8, usize::max);
    let (width, name_width) = (sheet.width, longest.min(sheet.width.saturating_sub(FIGURES)));
    sheet.push([scene.faint(format!("{:name_width$}  kind       addr bytes value", "word"))]);
    let line = |row: &Row| match row {
        Row::Word(word @ WordLine { name, kind, address, bytes, value, .. }) => Line::from(vec![
            styled(
                fitted(name, name_width),
                if word.superseded { theme.faint } else { theme.word },
            ),
            scene.faint(format!("  {kind:10} {address:04X}")),
            plain(format!(" {bytes:5}")),
            styled(
                format!(" {:>5}  ", value.map(|it| it.to_string()).unwrap_or_default()),
                theme.number,
            ),
            scene.faint(if width > name_width + FIGURES + 16 {
                word.remarks()
            } else {
                String::new()
            }),
        ]),
        Row::Total(FileTotal { file, bytes, .. }) => {
            let name = file
                .as_ref()
                .and_then(|it| Path::new(it).file_name())
                .map(|it| it.to_string_lossy());
            let name = fitted(name.as_deref().unwrap_or("not from a file"), name_width + 17);
            styled(format!("{name} {bytes:5}"), theme.accent).into()
        }
    };
    let mut rows = Vec::new();
    for words in list.words.chunk_by(|one, next| file_of(one) == file_of(next)) {
        rows.extend(
            list.files
                .iter()
                .find(|total| total.file.as_ref() == file_of(&words[0]))
                .map(Row::Total),
        );
        rows.extend(words.iter().map(Row::Word));
    }
    sheet.height = sheet.height.saturating_sub(DETAIL_LINES);
    let Some(Row::Word(word)) = sheet.list(theme, (&rows, 1), line) else { return };
    sheet.lines.resize(sheet.height, Line::default());
    let remarks =
        Some(word.remarks()).filter(|it| !it.is_empty()).unwrap_or("no word uses it".to_owned());
    sheet.say(&format!("{}: {remarks}", word.name), theme.faint);
    if word.kind.holds_data() {
        sheet.offer(KeyCode::Char('w'), "watch", format!("watch {}", Expr::word(&word.name)));
    }
    offer_word(sheet, &word.name, Ca(Addr(word.address)), word.kind == Kind::Variable);
}

fn file_of(word: &WordLine) -> Option<&String> {
    word.source.as_ref().map(|place| &place.file)
}

/// A variable's breakpoint is on writes to it.
pub fn offer_word(sheet: &mut Sheet, name: &str, ca: Ca, is_variable: bool) {
    sheet.offer(KeyCode::Enter, "see", format!("see 0x{ca}"));
    sheet.offer(
        KeyCode::Char('b'),
        "break",
        format!("break {}'{name}'", if is_variable { "write " } else { "" }),
    );
    sheet.offer(KeyCode::Char('l'), "list", format!("list {name}"));
}
