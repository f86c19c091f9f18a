//! Keys, breakpoint hits and changes to watches against time, and the futures that were left.

use crossterm::event::KeyCode;
use ratatui::style::Style;
use ratatui::text::Line;

use super::{Scene, Sheet, fitted, plain, styled};
use crate::command::{Happening, HappeningKind, happenings};
use crate::debugger::{Note, Session};
use crate::machine::Keys;
use crate::machine::clock::{FRAME, in_frames};
use crate::z80::TStates;

/// T-states in a column of the lanes. Right zooms in.
const SPANS: [u64; 3] = [8 * FRAME.0, FRAME.0, FRAME.0 / 8];
const LANE_NAME: usize = 8;
/// How many events are listed on each side of the present.
const REACH: usize = 500;

struct Entry {
    at: TStates,
    is_present: bool,
    text: String,
    style: Style,
    command: String,
}

pub fn draw(scene: Scene, sheet: &mut Sheet) {
    let (theme, now) = (scene.theme, scene.world().machine().now());
    sheet.title = styled("Timeline", theme.title).into();
    if sheet.height >= 8 {
        lanes(scene, sheet);
    }
    let mut entries = entries(scene);
    let present = entries.partition_point(|entry| entry.at <= now);
    let command = format!("goto {}", scene.session.now());
    let (text, style) = ("now".to_owned(), theme.title);
    entries.insert(present, Entry { at: now, is_present: true, text, style, command });
    let line = |entry: &Entry| {
        let frames = in_frames(entry.at - now) - in_frames(now - entry.at);
        let when = if entry.is_present { "▶".to_owned() } else { format!("{frames:+.1}") };
        Line::from(vec![scene.faint(format!("{when:>8}  ")), styled(&entry.text, entry.style)])
    };
    if let Some(chosen) = sheet.list(theme, (&entries, present), line) {
        sheet.offer(KeyCode::Enter, "go there", &chosen.command);
    }
    let (past, future) = scene.session.journal().split_at(scene.session.past_notes().len());
    if let Some((at, _)) = key_changes(past).rfind(|&(at, _)| at < scene.session.now()) {
        sheet.offer(KeyCode::Char(','), "last key", format!("goto {at}"));
    }
    if let Some((at, _)) = key_changes(future).next() {
        sheet.offer(KeyCode::Char('.'), "next key", format!("goto {at}"));
    }
}

fn key_changes(notes: &[(TStates, Note)]) -> impl DoubleEndedIterator<Item = (TStates, Keys)> {
    notes.iter().filter_map(
        |(at, note)| if let Note::Keys(keys) = note { Some((*at, *keys)) } else { None },
    )
}

fn keys_at(session: &Session, at: TStates) -> Keys {
    let earlier = &session.journal()[..session.journal().partition_point(|note| note.0 <= at)];
    key_changes(earlier).next_back().map_or(Keys::NONE, |(_, keys)| keys)
}

fn entries(scene: Scene) -> Vec<Entry> {
    let (theme, session, now) = (scene.theme, scene.session, scene.world().machine().now());
    let entry = |at, text, style| Entry {
        at,
        is_present: false,
        text,
        style,
        command: format!("goto {at}"),
    };
    let nearby = [false, true].into_iter().flat_map(|after| happenings(session, now, after, REACH));
    let mut entries = Vec::from_iter(nearby.map(|Happening { at, kind, text }| {
        let style = match kind {
            HappeningKind::Keys => theme.good,
            HappeningKind::Hit | HappeningKind::Fault => theme.error,
            HappeningKind::Change => Style::new(),
            HappeningKind::Reset => theme.faint,
        };
        entry(at, text, style)
    }));
    for (number, branch) in (1..).zip(session.branches()) {
        let text = format!(
            "branch {number} leaves, for {:.0} frames",
            in_frames(branch.end - branch.forked)
        );
        entries.push(Entry {
            command: format!("branch {number}"),
            ..entry(branch.forked, text, theme.keyword)
        });
    }
    entries.sort_by_key(|entry| entry.at);
    entries
}

fn lanes(scene: Scene, sheet: &mut Sheet) {
    let (theme, session) = (scene.theme, scene.session);
    let span = SPANS[sheet.cursor.column_within(SPANS.len())];
    let width = sheet.width.saturating_sub(LANE_NAME) as u64;
    let (now, end) = (session.now().0 / span, session.end().0 / span);
    let first = (end.min(now + width / 3) + 1).saturating_sub(width);
    let columns =
        || (first..first + width).map(|it| (TStates(it * span), TStates((it + 1) * span)));
    sheet.note = scene.faint(format!("{} frames wide", width * span / FRAME.0)).into();
    let mut lane = |name: &str, style: Style, mark: &dyn Fn(TStates, TStates) -> Option<char>| {
        let cells = columns().map(|(from, to)| match mark(from, to) {
            Some(mark) => styled(mark, style),
            None if (from..to).contains(&session.now()) => styled("│", theme.accent),
            None => styled(if from <= session.end() { "·" } else { " " }, theme.rule),
        });
        if sheet.lines.len() < sheet.height / 2 - 1 {
            sheet.push([scene.faint(fitted(name, LANE_NAME - 1) + " ")].into_iter().chain(cells));
        }
    };
    lane("keys", theme.good, &|from, to| {
        let later = &session.journal()[session.journal().partition_point(|note| note.0 < from)..];
        let within = &later[..later.partition_point(|note| note.0 < to)];
        let pressed = key_changes(within).find(|(_, keys)| !keys.is_empty());
        let initial = pressed.and_then(|(_, keys)| keys.to_string().chars().next());
        initial.or((from <= session.end() && !keys_at(session, from).is_empty()).then_some('─'))
    });
    for breakpoint in session.breakpoints() {
        lane(&breakpoint.target.to_string(), theme.error, &|from, to| {
            breakpoint.hits.between(from, to).next().map(|_| '●')
        });
    }
    for watch in session.watches() {
        lane(&watch.expr.to_string(), theme.warning, &|from, to| {
            watch.changes.between(from, to).next().map(|_| '◆')
        });
    }
    sheet.push([
        plain(" ".repeat(LANE_NAME + (now - first.min(now)) as usize)),
        styled("▲", theme.accent),
    ]);
}
