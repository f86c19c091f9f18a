//! How long work reports, and is called off.

use std::ops::ControlFlow;

use super::World;

pub struct Progress<'a> {
    /// Such as "loading" or "racing".
    pub doing: &'static str,
    /// From 0 to 1, where the end is known.
    pub fraction: Option<f64>,
    pub world: &'a World,
}

/// Asked about once a millisecond during long work.
pub trait Pace {
    fn progress(&mut self, _progress: &Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Lets all work run to its end.
pub struct Unattended;

impl Pace for Unattended {}
