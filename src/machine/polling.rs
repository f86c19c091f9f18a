//! Skipping the passes of a machine-code loop that only waits, be it for a key or for FRAMES.
//!
//! A pass that ends with the registers and memory that it began with, and did nothing that depends
//! on the time, will be repeated exactly until an interrupt or an input comes.

use super::ace::Interrupts;
use super::probes::{Probes, plan};
use super::{Machine, ROM_SIZE};
use crate::z80::{Addr, Registers, TStates};

/// A loop that has come round this often without repeating itself is at work.
const MOST_ARRIVALS: u8 = 6;

/// The machine as it passed the post.
struct Lap {
    at: TStates,
    frame_start: TStates,
    registers: Registers,
    interrupts: Interrupts,
    irregularities: u64,
    /// Copied only once the registers have repeated.
    ram: Option<Vec<u8>>,
}

impl Lap {
    fn of(machine: &Machine, probes: &Probes) -> Lap {
        Lap {
            at: machine.now(),
            frame_start: machine.frame_start(),
            registers: machine.registers,
            interrupts: machine.interrupts,
            irregularities: probes.findings.irregularities,
            ram: None,
        }
    }

    fn repeats(&self, earlier: &Lap) -> bool {
        Registers { r: earlier.registers.r, ..self.registers } == earlier.registers
            && (self.frame_start, self.interrupts, self.irregularities)
                == (earlier.frame_start, earlier.interrupts, earlier.irregularities)
    }
}

/// One run's attempt to find such a loop. It plants a post where PC is in RAM, which ends each sprint
/// that reaches it.
#[derive(Default)]
pub(super) struct Marshal {
    post: Option<(Addr, Lap)>,
    arrivals: u8,
}

impl Marshal {
    /// Call at an instruction boundary that has nothing to report. It stops short of `deadline`.
    #[inline]
    pub fn look(&mut self, machine: &mut Machine, probes: &mut Probes, deadline: TStates) {
        let pc = machine.pc();
        match &self.post {
            Some((post, _)) if *post == pc => self.arrive(machine, probes, deadline),
            None if self.arrivals == 0
                && probes.tables.plan[pc.index()] == plan::RAM
                && machine.now() >= machine.pulse_end() =>
            {
                probes.tables.plan[pc.index()] = plan::CAREFUL;
                self.post = Some((pc, Lap::of(machine, probes)));
            }
            _ => {}
        }
    }

    /// It must be called before `probes` are used for anything else.
    #[inline]
    pub fn leave(&mut self, probes: &mut Probes) {
        if let Some((post, _)) = self.post.take() {
            probes.tables.plan[post.index()] = plan::RAM;
        }
    }

    fn arrive(&mut self, machine: &mut Machine, probes: &mut Probes, deadline: TStates) {
        let Some((_, last)) = &mut self.post else { return };
        let mut lap = Lap::of(machine, probes);
        let ram = &machine.memory().bytes[ROM_SIZE..machine.memory().ram().end()];
        self.arrivals += 1;
        if lap.repeats(last) && lap.at > last.at && last.at >= machine.pulse_end() {
            match &last.ram {
                None => lap.ram = Some(ram.to_vec()),
                Some(earlier) => {
                    if earlier == ram {
                        skip_passes_like(last, machine, deadline);
                    }
                    return self.leave(probes);
                }
            }
        }
        *last = lap;
        if self.arrivals >= MOST_ARRIVALS {
            self.leave(probes);
        }
    }
}

fn skip_passes_like(last: &Lap, machine: &mut Machine, deadline: TStates) {
    let (time, r) = (machine.now() - last.at, machine.registers.r);
    let passes = (deadline - machine.now() - TStates(1)).0 / time.0;
    let refreshes = r.wrapping_sub(last.registers.r).wrapping_mul(passes as u8);
    machine.board.io.now += time * passes;
    machine.registers.r = r & 0x80 | r.wrapping_add(refreshes) & 0x7F;
}
