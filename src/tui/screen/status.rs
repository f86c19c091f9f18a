//! The status lines, the tabs and the key hints.

use crossterm::event::KeyEvent;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use tui_textarea::TextArea;

use super::{Focus, Screen};
use crate::command::view::Speed;
use crate::debugger::{Progress, Session};
use crate::machine::clock::in_frames;
use crate::tui::bindings::Chord;
use crate::tui::layout::{PAGES, Pane, Plan};
use crate::tui::panes::{fitted, progress_bar, styled};
use crate::tui::rules;
use crate::tui::theme::Theme;

/// From this width, hints are spaced out.
const ROOMY: u16 = 56;

pub fn draw(screen: &mut Screen, plan: &Plan, session: &Session) {
    if let Some(area) = plan.picture_title {
        let has_keyboard = matches!(screen.focus, Focus::Ace);
        let title = styled(
            "Jupiter Ace",
            if has_keyboard { screen.theme.selection } else { screen.theme.title },
        );
        let note = styled(screen.mode().name(), screen.theme.faint);
        rules::title(area, &title.into(), &note.into(), &screen.theme, &mut screen.buffer);
        let margins = Rect { x: area.x, width: area.width, ..plan.picture };
        screen.buffer.set_style(margins, screen.theme.screen);
    }
    if matches!(screen.focus, Focus::Editor) {
        return;
    }
    let status = plan.status.inner(Margin::new(1, 0));
    state(screen, session, Rect { height: 1, ..status });
    clock(screen, session, Rect { y: status.y + 1, height: 1, ..status });
    tabs(screen, plan.tabs);
    if matches!(screen.focus, Focus::Console) {
        input(
            ":",
            &mut screen.console.input,
            plan.prompt.inner(Margin::new(1, 0)),
            &screen.theme,
            &mut screen.buffer,
        );
    } else {
        prompt(screen, plan.prompt);
    }
}

/// Draws `left`, cut short if need be, and `right` at the far end.
fn spread(left: Line, right: Line, area: Rect, buffer: &mut Buffer) {
    let width = area.width.saturating_sub(right.width() as u16 + 1);
    left.render(Rect { width, ..area }, buffer);
    right.right_aligned().render(area, buffer);
}

fn state(screen: &mut Screen, session: &Session, area: Rect) {
    let theme = &screen.theme;
    let machine =
        format!("{}K {}", session.world().machine().memory().ram().kilobytes(), session.rom());
    let speed =
        if screen.speed == Speed::TRUE { String::new() } else { format!(" {}", screen.speed) };
    let mut left = match screen.is_running {
        true if session.now() < session.end() => {
            Line::from(styled(format!("REPLAYING{speed}"), theme.good))
        }
        true => Line::from(styled(format!("RUNNING{speed}"), theme.good)),
        false => Line::from(styled(format!("PAUSED{speed}"), theme.changed)),
    };
    if !screen.is_running {
        let room = usize::from(area.width).saturating_sub(left.width() + machine.len() + 3);
        left.push_span(format!("  {}", fitted(&screen.reason, room)));
    }
    spread(left, styled(machine, theme.faint).into(), area, &mut screen.buffer);
}

fn clock(screen: &mut Screen, session: &Session, area: Rect) {
    let (theme, world, machine) = (&screen.theme, session.world(), session.world().machine());
    let mut left =
        Line::from(vec![styled("FRAMES ", theme.faint), world.forth().frames().to_string().into()]);
    if !screen.is_running {
        left.extend([
            styled("  T +", theme.faint),
            (machine.now() - machine.frame_start()).to_string().into(),
        ]);
    }
    if session.now() < session.end() {
        left.push_span(styled(
            format!("  {:.1} back", in_frames(session.end() - session.now())),
            theme.keyword,
        ));
    }
    let mut right = Line::default();
    let moves = machine.speaker_moves();
    if moves > std::mem::replace(&mut screen.speaker_moves, moves) + 1 {
        right.push_span(styled("♪ sound", theme.accent));
    }
    if machine.deck().is_rolling(world.now()) {
        right.push_span(styled(" tape", theme.accent));
    }
    let keys = if screen.is_running { world.held() } else { machine.keys() };
    if !keys.is_empty() {
        right.extend([styled(" held ", theme.faint), styled(keys.to_string(), theme.changed)]);
    }
    spread(left, right, area, &mut screen.buffer);
}

/// Every page has its number, and as many as fit, from the present one on, their names.
fn tabs(screen: &mut Screen, area: Rect) {
    let theme = &screen.theme;
    let mut room = usize::from(area.width).saturating_sub(2 * PAGES.len() + 3);
    let mut is_named = [false; PAGES.len()];
    for index in (screen.page..PAGES.len()).chain((0..screen.page).rev()) {
        let Some(left) = room.checked_sub(PAGES[index].name.len() + 1) else { break };
        (room, is_named[index]) = (left, true);
    }
    let gap = if room >= PAGES.len() { "  " } else { " " };
    let mut line = Line::from(" ");
    for (index, page) in PAGES.iter().enumerate() {
        let number = ((index + 1) % 10).to_string();
        match (index == screen.page, is_named[index]) {
            (true, _) => line.push_span(styled(
                format!("{number} {}", page.name),
                theme.title.patch(theme.caret),
            )),
            (false, true) => line.extend([
                styled(number, theme.accent),
                styled(format!(" {}", page.name), theme.faint),
            ]),
            (false, false) => line.push_span(styled(number, theme.accent)),
        }
        line.push_span(gap);
    }
    line.render(area, &mut screen.buffer);
}

fn prompt(screen: &mut Screen, area: Rect) {
    let bound = |command: &str, hint| Some((screen.bindings.key_for(command)?.to_string(), hint));
    let toggle = bound("toggle", if screen.is_running { "pause" } else { "run" });
    let (badge, mut wanted, last) = if matches!(screen.focus, Focus::Ace) {
        let second = if screen.is_running {
            bound("pause", "pause")
        } else {
            Some(("any key".to_owned(), "hold"))
        };
        ("ACE", vec![bound("focus", "debugger"), second, Some(("Esc".to_owned(), "BREAK"))], None)
    } else {
        let rest = [
            ("console", "cmd"),
            ("focus", "Ace"),
            ("frame", "frame"),
            ("step", "step"),
            ("next", "next"),
            ("finish", "out"),
            ("back step", "back"),
            ("edit", "edit"),
            ("rerun", "rerun"),
            ("quit", "quit"),
        ];
        let mut wanted = vec![toggle];
        wanted.extend(rest.map(|(command, hint)| bound(command, hint)));
        ("DEBUG", wanted, bound("keys", "help"))
    };
    if matches!(screen.focus, Focus::Debugger) {
        let offers = screen.panes.offers.iter().filter(|it| !it.hint.is_empty());
        let offers =
            offers.map(|it| Some((Chord::from(KeyEvent::from(it.key)).to_string(), it.hint)));
        // The first page is for running, the source for stepping, and the rest for what they show.
        let place = match (screen.page, screen.page().active) {
            (0, _) => wanted.len() - 1,
            (_, Pane::Source) => {
                wanted.rotate_left(4);
                3
            }
            _ => 0,
        };
        wanted.splice(place..place, offers);
    }
    let theme = &screen.theme;
    let last = hints(last, 8, theme);
    let badge = format!("{badge:^0$}", if area.width < ROOMY { 5 } else { 7 });
    let room = usize::from(area.width).saturating_sub(badge.len() + last.width());
    let mut line = Line::from(styled(badge, theme.selection));
    line.extend(hints(wanted.into_iter().flatten(), room, theme).into_iter().chain(last));
    line.render(area, &mut screen.buffer);
}

/// As many as fit in `room`.
pub fn hints<K: Into<String>>(
    all: impl IntoIterator<Item = (K, &'static str)>,
    room: usize,
    theme: &Theme,
) -> Line<'static> {
    let mut line = Line::default();
    for (key, hint) in all {
        let gap = if room >= ROOMY.into() { "  " } else { " " };
        let spans = [
            styled(format!("{gap}{}", key.into()), theme.accent),
            styled(format!(" {hint}"), theme.faint),
        ];
        if line.width() + spans.iter().map(Span::width).sum::<usize>() > room {
            break;
        }
        line.extend(spans);
    }
    line
}

pub fn input(label: &str, text: &mut TextArea, area: Rect, theme: &Theme, buffer: &mut Buffer) {
    let (x, _) = buffer.set_stringn(area.x, area.y, label, area.width.into(), theme.accent);
    text.set_cursor_line_style(Style::new());
    text.render(Rect { x, width: area.right() - x, ..area }, buffer);
}

/// Takes the place of the key hints.
pub fn progress(screen: &mut Screen, progress: &Progress) {
    let (theme, whole) = (&screen.theme, screen.buffer.area);
    let bottom = Rect { y: whole.height.saturating_sub(1), height: whole.height.min(1), ..whole };
    let area = screen.plan.as_ref().map_or(bottom, |plan| plan.prompt);
    let mut line = Line::from(styled(format!(" {} ", progress.doing), theme.selection));
    let cancel = hints([("Ctrl-C", "cancel")], 14, theme);
    let room = usize::from(area.width).saturating_sub(line.width() + cancel.width() + 2);
    line.push_span(" ");
    match progress.fraction {
        Some(fraction) => line.extend(progress_bar(fraction, room, theme)),
        None => {
            line.push_span(fitted(&format!("frame {:.0}", in_frames(progress.world.now())), room))
        }
    }
    line.extend(cancel);
    super::dialogs::blank(area, theme, &mut screen.buffer);
    line.render(area, &mut screen.buffer);
}
