//! The data stack, the return stack and the watches.

use ratatui::style::Style;

use super::{Changes, Scene, Sheet, fitted, plain, styled};
use crate::command::{WatchValue, role_in_words};
use crate::forth::{ReturnCell, Role};

const SHORTEST_NAME: usize = 5;

pub fn data(scene: Scene, sheet: &mut Sheet) {
    let (theme, depth) = (scene.theme, scene.forth().depth());
    sheet.title = vec![styled("Stack", theme.title), plain(format!(" depth {depth}"))].into();
    match depth {
        ..0 => sheet.push([styled(format!("underflow by {}", -depth), theme.error)]),
        0 => sheet.push([scene.faint("empty")]),
        _ => {}
    }
    for (index, cell) in scene.forth().stack_top(sheet.height).into_iter().rev().enumerate() {
        let style = if index == 0 { theme.data_stack } else { Style::new() };
        let unsigned = if cell.cast_signed() < 0 && sheet.width >= 19 {
            format!(" {cell:>6}")
        } else {
            String::new()
        };
        sheet.push([
            styled(format!("{:>6}", cell.cast_signed()), style),
            scene.faint(format!("  {cell:04X}{unsigned}")),
        ]);
    }
}

pub fn returns(scene: Scene, sheet: &mut Sheet) {
    let (theme, dictionary) = (scene.theme, &scene.facts.dictionary);
    let cells = scene.forth().return_stack(dictionary);
    sheet.title =
        vec![styled("Return stack", theme.title), plain(format!(" {}", cells.len()))].into();
    for &ReturnCell { value, role, .. } in cells.iter().rev().take(sheet.height) {
        let words = role_in_words(role, dictionary);
        let meaning = match role {
            Role::Caller(_) => styled(words, theme.return_stack),
            Role::Interpreter | Role::MachineCode => scene.faint(words),
            _ => styled(format!("{words} {}", value.cast_signed()), theme.number),
        };
        sheet.push([scene.faint(format!("{value:04X}  ")), meaning]);
    }
}

pub fn watches(scene: Scene, sheet: &mut Sheet, changes: &mut Changes) {
    let theme = scene.theme;
    sheet.title = styled("Watches", theme.title).into();
    let watches = WatchValue::all(scene.session, &scene.facts.dictionary);
    if watches.is_empty() {
        sheet.say(":watch NAME", scene.theme.faint);
        return;
    }
    let widest = |part: fn(&WatchValue) -> &String| {
        watches.iter().map(|it| part(it).chars().count()).max().unwrap_or(0)
    };
    let name_width = widest(|it| &it.name).min(sheet.width / 2);
    let value_width = widest(|it| &it.text).max(5).min(sheet.width.saturating_sub(name_width + 2));
    // Long names are cut short before any watch is left out.
    let in_two_columns =
        (sheet.width.div_ceil(2)).saturating_sub(value_width + 3).max(SHORTEST_NAME);
    let name_width =
        if watches.len() > sheet.height { name_width.min(in_two_columns) } else { name_width };
    let columns = ((sheet.width + 1) / (name_width + value_width + 3)).max(1);
    let rows = watches.len().min(sheet.height).max(1);
    sheet.lines.resize(rows, Default::default());
    for (index, WatchValue { name, text: value, .. }) in
        watches.iter().enumerate().take(rows * columns)
    {
        let is_changed = changes.has_changed(name, value);
        let value = fitted(&format!("{value:>value_width$}"), value_width);
        sheet.lines[index % rows].spans.extend([
            scene.faint(fitted(name, name_width) + " "),
            if is_changed { styled(value + "* ", theme.changed) } else { plain(value + "  ") },
        ]);
    }
    if let Some(hidden @ 1..) = watches.len().checked_sub(rows * columns) {
        sheet.note = scene.faint(format!("+{hidden} on page 0")).into();
    }
}
