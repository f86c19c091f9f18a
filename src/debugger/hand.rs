//! The keys that the user has down, as opposed to the typist.

use crate::machine::Keys;
use crate::z80::TStates;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Hand {
    held: Keys,
    /// Each with the instant at which it comes up.
    pressed: Vec<(Keys, TStates)>,
}

impl Hand {
    pub fn down(&self) -> Keys {
        self.pressed.iter().fold(self.held, |all, &(keys, _)| all | keys)
    }

    /// When a key next comes up by itself.
    #[inline]
    pub fn due(&self) -> TStates {
        self.pressed.iter().map(|&(_, until)| until).min().unwrap_or(TStates::NEVER)
    }

    pub fn hold(&mut self, keys: Keys) {
        self.held = self.held | keys;
    }

    /// A shift that was already held stays down afterwards.
    pub fn press(&mut self, keys: Keys, until: TStates) {
        self.release(keys.unshifted());
        self.pressed.push((keys, until));
    }

    pub fn release(&mut self, keys: Keys) {
        self.held = self.held - keys;
        self.pressed.iter_mut().for_each(|(pressed, _)| *pressed = *pressed - keys);
    }

    pub fn let_up_at(&mut self, now: TStates) {
        self.pressed.retain(|&(_, until)| until > now);
    }
}
