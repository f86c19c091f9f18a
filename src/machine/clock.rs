//! The video circuit's timing: frames, the interrupt pulse and wait states.

use crate::z80::{Addr, TStates};

pub const CLOCK_HZ: u64 = 3_250_000;
pub const FRAME: TStates = TStates(312 * LINE);
/// The interrupt line is active for this long at the start of each frame.
pub const INTERRUPT_PULSE: TStates = TStates(8 * LINE);

const LINE: u64 = 208;
const FIRST_PICTURE_LINE: u64 = 64;
const PICTURE_LINES: u64 = 192;
const PICTURE_WIDTH: u64 = 128;

/// Whether the video circuit has first call on this address.
#[inline]
pub(super) const fn is_contended(at: Addr) -> bool {
    matches!(at.0, 0x2400..0x2800 | 0x2C00..0x3000)
}

/// How long an access to contended memory waits, `into_frame` after the frame began.
#[inline(always)]
pub(super) const fn wait(into_frame: TStates) -> TStates {
    let into_picture = into_frame.0.wrapping_sub(FIRST_PICTURE_LINE * LINE);
    if into_picture < PICTURE_LINES * LINE {
        TStates(PICTURE_WIDTH.saturating_sub(into_picture % LINE))
    } else {
        TStates(0)
    }
}

pub fn in_frames(duration: TStates) -> f64 {
    duration.0 as f64 / FRAME.0 as f64
}

pub fn in_milliseconds(duration: TStates) -> f64 {
    duration.0 as f64 * 1000.0 / CLOCK_HZ as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_picture_makes_the_processor_wait() {
        let instants = [0, 13_311, 13_312, 13_439, 13_440, 53_167, 53_168, 53_248];
        assert_eq!(instants.map(|t| wait(TStates(t)).0), [0, 0, 128, 1, 0, 1, 0, 0]);
    }
}
