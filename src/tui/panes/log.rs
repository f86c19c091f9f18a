//! The console's replies.

use ratatui::style::Style;
use unicode_width::UnicodeWidthChar;

use super::{Scene, Sheet, styled};
use crate::tui::console::Tone;

pub fn draw(scene: Scene, sheet: &mut Sheet) {
    let (theme, console) = (scene.theme, scene.console);
    sheet.title = styled("Console", theme.title).into();
    if let Some((candidates, chosen)) = console.candidates() {
        return offer(scene, sheet, candidates, chosen);
    }
    let rows = console.newest_first().flat_map(|(tone, text)| {
        let style = match tone {
            Tone::Command => theme.accent,
            Tone::Reply => Style::new(),
            Tone::Notice => theme.warning,
            Tone::Error => theme.error,
        };
        wrap(text, sheet.width).into_iter().rev().map(move |row| styled(row, style))
    });
    let mut rows: Vec<_> = rows.take(console.scroll.get() + sheet.height + 1).collect();
    let has_earlier = rows.len() > console.scroll.get() + sheet.height;
    rows.truncate(console.scroll.get() + sheet.height);
    console.scroll.set(rows.len().saturating_sub(sheet.height));
    sheet.lines.extend(rows.into_iter().rev().take(sheet.height).map(Into::into));
    if console.scroll.get() > 0 || has_earlier && console.fresh_rows(sheet.width) > sheet.height {
        sheet.note = scene.faint("PageUp, PageDown").into();
    }
}

fn offer(scene: Scene, sheet: &mut Sheet, candidates: &[String], chosen: Option<usize>) {
    let pitch = candidates.iter().map(|it| it.chars().count() + 2).max().unwrap_or(1);
    let rows: Vec<_> = candidates.chunks((sheet.width / pitch).max(1)).collect();
    let columns = rows.first().map_or(1, |row| row.len());
    for row in sheet.cursor.window(rows.len(), sheet.height, chosen.unwrap_or(0) / columns) {
        sheet.push((row * columns..).zip(rows[row]).map(|(index, name)| {
            let style = if Some(index) == chosen { scene.theme.selection } else { Style::new() };
            styled(format!("{name:pitch$}"), style)
        }));
    }
    sheet.note = scene.faint(format!("{} matches", candidates.len())).into();
}

/// Breaks at spaces where it can, and keeps the spacing of a line that fits.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let (mut rows, mut rest) = (Vec::new(), text.trim_end());
    loop {
        let mut used = 0;
        let overflow = rest.char_indices().find(|&(at, character)| {
            used += character.width().unwrap_or(1);
            used > width && at > 0
        });
        let Some((end, next)) = overflow else { break };
        let is_inside_word = next != ' ';
        let end = rest[..end]
            .rfind(' ')
            .filter(|&space| is_inside_word && space > end / 3)
            .unwrap_or(end);
        rows.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    rows.push(rest.to_owned());
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_prefers_spaces_and_never_splits_a_character() {
        assert_eq!(wrap("one two  three", 7), ["one two", "three"]);
        assert_eq!(wrap("a 日本語日本", 6), ["a 日本", "語日本"]);
        assert_eq!(wrap("ab", 0), ["a", "b"]);
    }
}
