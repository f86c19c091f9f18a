//! Host keys to Ace keys.
//!
//! Where the terminal reports releases, the Ace's keys follow the fingers. Elsewhere each key is a
//! tap, until auto-repeat shows that it was really being held.

use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::terminal::Stroke;
use crate::debugger::KEY_UP;
use crate::machine::Keys;
use crate::machine::clock::FRAME;
use crate::z80::TStates;

/// No finger strikes one key twice this fast, and no keyboard repeats more slowly.
const SLOWEST_REPEAT: Duration = Duration::from_millis(100);
/// Keys closer together than this were pasted, or bunched up by the link.
const FASTEST_REPEAT: Duration = Duration::from_millis(4);
/// The longest usual wait for a first repeat; X11's is 660 ms.
const FIRST_REPEAT: Duration = Duration::from_millis(720);
const SHORTEST_FIRST_REPEAT: Duration = Duration::from_millis(170);
/// A held key is up once its repeats have stopped for this long.
const REPEATS_ENDED: Duration = Duration::from_millis(150);
/// Two quick strikes are a double letter.
const STRIKES_IN_A_HOLD: u32 = 3;
/// A reported press lasts long enough for a program to see it, however it was bunched up.
const SHORTEST_PRESS: TStates = TStates(3 * FRAME.0);
/// A key held while paused goes up once the Ace has run freely for this long.
const LATCH: TStates = TStates(10 * FRAME.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Tap(Keys),
    Hold(Keys),
    /// The taps of this key since then were one long press.
    HoldSince(Keys, TStates),
    Release(Keys),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Situation {
    Paused,
    /// The ROM's line editor is reading, or earlier keys are still to be typed.
    Typing,
    Playing,
}

/// Strikes of one key in quick succession.
struct Run {
    keys: Keys,
    strikes: u32,
    latest: Moment,
    began: TStates,
    /// It began one first-repeat delay after the same key.
    followed_delay: bool,
    is_held: bool,
}

/// A key whose release the terminal will report.
struct Down {
    physical: KeyCode,
    keys: Keys,
    since: TStates,
    state: Finger,
}

#[derive(PartialEq)]
enum Finger {
    Tapped,
    Holding,
    Lifted,
}

/// A moment on the wall clock and on the Ace's.
#[derive(Clone, Copy)]
pub struct Moment {
    pub wall: Instant,
    pub ace: TStates,
}

#[derive(Default)]
pub struct Keypad {
    pub reports_releases: bool,
    run: Option<Run>,
    down: Vec<Down>,
    latched: Keys,
    latch_ends: Option<TStates>,
}

pub fn ace_keys(key: KeyEvent) -> Option<Keys> {
    match (key.modifiers - KeyModifiers::SHIFT, key.code) {
        (KeyModifiers::NONE, _) => {}
        (KeyModifiers::CONTROL, KeyCode::Char('u')) => return Some(Keys::DELETE_LINE),
        (KeyModifiers::CONTROL, KeyCode::Char('g')) => return Some(Keys::GRAPHICS),
        (KeyModifiers::CONTROL, KeyCode::Char('v')) => return Some(Keys::INVERSE),
        (KeyModifiers::CONTROL, KeyCode::Char('k')) => return Some(Keys::CAPS_LOCK),
        _ => return None,
    }
    Some(match key.code {
        KeyCode::Char(character) => Keys::for_char(character)?,
        KeyCode::Enter => Keys::ENTER,
        KeyCode::Backspace | KeyCode::Delete => Keys::DELETE,
        KeyCode::Esc => Keys::BREAK,
        KeyCode::Left => Keys::LEFT,
        KeyCode::Right => Keys::RIGHT,
        KeyCode::Up => Keys::UP,
        KeyCode::Down => Keys::DOWN,
        _ => return None,
    })
}

impl Keypad {
    pub fn press(&mut self, stroke: Stroke, now: Moment, situation: Situation) -> Vec<Action> {
        let Some(keys) = ace_keys(stroke.key) else { return Vec::new() };
        match situation {
            Situation::Paused => self.latch(keys, stroke, now),
            _ if self.reports_releases => Vec::from_iter(self.follow(keys, stroke, now, situation)),
            _ => self.infer(keys, now, situation),
        }
    }

    pub fn lift(&mut self, physical: KeyCode) {
        self.down.retain(|down| down.physical != physical || down.state != Finger::Tapped);
        for down in self.down.iter_mut().filter(|down| down.physical == physical) {
            down.state = Finger::Lifted;
        }
    }

    /// The keyboard has gone elsewhere, so releases may never come.
    pub fn lift_all(&mut self) {
        let all: Vec<_> = self.down.iter().map(|down| down.physical).collect();
        all.into_iter().for_each(|physical| self.lift(physical));
    }

    /// Whether `stroke` is only the auto-repeat of a key that went to the Ace.
    pub fn is_echo(&mut self, stroke: Stroke, now: Moment) -> bool {
        let is_reported = self.down.iter().any(|down| down.physical == stroke.physical);
        let run = self.run.as_mut().filter(|run| {
            run.is_held
                && Some(run.keys) == ace_keys(stroke.key)
                && now.wall < run.latest.wall + REPEATS_ENDED
        });
        run.map(|run| run.latest = now).is_some()
            || is_reported && stroke.key.kind == KeyEventKind::Repeat
    }

    /// Call as the Ace runs freely: the keys whose time is up.
    pub fn expire(&mut self, now: Moment) -> Option<Action> {
        let before = self.held();
        self.run.take_if(|run| run.is_held && now.wall >= run.latest.wall + REPEATS_ENDED);
        let has_lasted =
            |down: &Down| now.ace >= down.since + SHORTEST_PRESS || now.ace < down.since;
        self.down.retain(|down| down.state != Finger::Lifted || !has_lasted(down));
        if now.ace >= *self.latch_ends.get_or_insert(now.ace + LATCH) {
            self.latched = Keys::NONE;
        }
        self.released_since(before)
    }

    pub fn paused(&mut self) {
        self.latch_ends = None;
    }

    fn held(&self) -> Keys {
        let fingers = self.down.iter().filter(|down| down.state != Finger::Tapped);
        let run = self.run.iter().filter(|run| run.is_held).map(|run| run.keys);
        fingers.map(|down| down.keys).chain(run).fold(self.latched, |all, keys| all | keys)
    }

    /// Chords share the shifts, so only what no other key needs goes up.
    fn released_since(&self, before: Keys) -> Option<Action> {
        Some(before - self.held()).filter(|keys| !keys.is_empty()).map(Action::Release)
    }

    /// While paused, a key goes down and stays down. The same key lifts it; another replaces it.
    fn latch(&mut self, keys: Keys, stroke: Stroke, now: Moment) -> Vec<Action> {
        let before = self.held();
        let is_repeat =
            self.strike(keys, now).strikes > 1 || stroke.key.kind == KeyEventKind::Repeat;
        self.run.iter_mut().for_each(|run| run.is_held = false);
        self.down.clear();
        let lifts = (keys - before).is_empty() && !is_repeat;
        self.latched = if lifts { Keys::NONE } else { keys };
        let goes_down = !(self.latched - before).is_empty();
        self.released_since(before)
            .into_iter()
            .chain(goes_down.then_some(Action::Hold(keys)))
            .collect()
    }

    fn follow(
        &mut self,
        keys: Keys,
        stroke: Stroke,
        now: Moment,
        situation: Situation,
    ) -> Option<Action> {
        let physical = stroke.physical;
        if let Some(down) = self.down.iter_mut().find(|down| down.physical == physical) {
            let was = std::mem::replace(&mut down.state, Finger::Holding);
            return (was == Finger::Tapped).then_some(Action::HoldSince(down.keys, down.since));
        }
        // A typist's fingers overlap, and the ROM ignores a key that is rolled on to.
        let (state, action) = match situation {
            Situation::Typing => (Finger::Tapped, Action::Tap(keys)),
            _ => (Finger::Holding, Action::Hold(keys)),
        };
        self.down.push(Down { physical, keys, since: now.ace, state });
        Some(action)
    }

    fn infer(&mut self, keys: Keys, mut now: Moment, situation: Situation) -> Vec<Action> {
        let before = self.held();
        // Programs and the ROM ignore a key that follows another with no gap.
        let needs_gap = self.run.as_ref().is_some_and(|run| run.is_held && run.keys != keys);
        if needs_gap {
            now.ace += KEY_UP;
        }
        let run = self.strike(keys, now);
        // At the prompt 1000000 must stay a number, so only the first-repeat delay convinces.
        let is_repeating = run.strikes >= STRIKES_IN_A_HOLD
            && (run.followed_delay || situation == Situation::Playing);
        let action = match (run.is_held, is_repeating) {
            (true, _) => None,
            (false, true) => Some(Action::HoldSince(keys, run.began)),
            (false, false) => Some(Action::Tap(keys)),
        };
        run.is_held |= is_repeating;
        let gap = needs_gap.then_some(Action::Tap(Keys::NONE));
        [self.released_since(before), gap, action].into_iter().flatten().collect()
    }

    fn strike(&mut self, keys: Keys, now: Moment) -> &mut Run {
        let fresh = Run {
            keys,
            strikes: 1,
            latest: now,
            began: now.ace,
            followed_delay: false,
            is_held: false,
        };
        let earlier = self.run.take().filter(|run| run.keys == keys);
        let run = earlier.and_then(|run| {
            let gap = now.wall.duration_since(run.latest.wall);
            if run.is_held && gap < REPEATS_ENDED || (FASTEST_REPEAT..SLOWEST_REPEAT).contains(&gap)
            {
                Some(Run { strikes: run.strikes.saturating_add(1), latest: now, ..run })
            } else {
                let is_delay = (SHORTEST_FIRST_REPEAT..FIRST_REPEAT).contains(&gap) && !run.is_held;
                is_delay.then_some(Run { began: run.latest.ace, followed_delay: true, ..fresh })
            }
        });
        self.run.insert(run.unwrap_or(fresh))
    }
}

#[cfg(test)]
mod tests {
    use super::Action::*;
    use super::Situation::*;
    use super::*;

    fn key(character: char) -> Keys {
        Keys::for_char(character).unwrap()
    }

    fn stroke(code: KeyCode) -> Stroke {
        KeyEvent::from(code).into()
    }

    fn moment(start: Instant, ms: u64) -> Moment {
        Moment { wall: start + Duration::from_millis(ms), ace: TStates(ms * 3250) }
    }

    /// What two seconds bring when these characters arrive at these milliseconds.
    fn actions(situation: Situation, strikes: &[(u64, char)]) -> Vec<Action> {
        let (start, mut keypad, mut all) = (Instant::now(), Keypad::default(), Vec::new());
        for ms in 0..2000 {
            for (_, character) in strikes.iter().filter(|(at, _)| *at == ms) {
                all.extend(keypad.press(
                    stroke(KeyCode::Char(*character)),
                    moment(start, ms),
                    situation,
                ));
            }
            if situation != Paused {
                all.extend(keypad.expire(moment(start, ms)));
            }
        }
        all
    }

    fn held_for_a_second(character: char) -> Vec<(u64, char)> {
        [100].into_iter().chain((600..1100).step_by(33)).map(|ms| (ms, character)).collect()
    }

    #[test]
    fn auto_repeat_is_one_hold_from_the_first_strike() {
        let one = key('1');
        for situation in [Playing, Typing] {
            assert_eq!(
                actions(situation, &held_for_a_second('1')),
                [Tap(one), Tap(one), Tap(one), HoldSince(one, TStates(325_000)), Release(one)]
            );
        }
    }

    #[test]
    fn fast_typing_keeps_repeated_letters() {
        for (situation, text, gap) in
            [(Typing, "1000000", 30), (Playing, "hello", 30), (Playing, "aaaa", 0)]
        {
            let strikes: Vec<_> = (0..).map(|count| count * gap).zip(text.chars()).collect();
            let taps: Vec<_> = text.chars().map(|it| Tap(key(it))).collect();
            assert_eq!(actions(situation, &strikes), taps);
        }
    }

    #[test]
    fn while_paused_a_key_stays_down_until_it_is_struck_again() {
        let (one, two) = (key('1'), key('2'));
        assert_eq!(
            actions(Paused, &[(0, '1'), (300, '2'), (600, '2')]),
            [Hold(one), Release(one), Hold(two), Release(two)]
        );
        assert_eq!(actions(Paused, &held_for_a_second('1')).last(), Some(&Hold(one)));
    }

    #[test]
    fn a_reported_release_keeps_the_shift_that_another_key_needs() {
        let start = Instant::now();
        let mut keypad = Keypad { reports_releases: true, ..Keypad::default() };
        for (code, keys) in [(KeyCode::Left, Keys::LEFT), (KeyCode::Up, Keys::UP)] {
            assert_eq!(keypad.press(stroke(code), moment(start, 0), Playing), [Hold(keys)]);
        }
        keypad.lift(KeyCode::Left);
        assert_eq!(keypad.expire(moment(start, 20)), None);
        assert_eq!(keypad.expire(moment(start, 60)), Some(Release(key('5'))));
    }
}
