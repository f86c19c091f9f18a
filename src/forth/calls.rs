//! Who called whom, worked out from the return stack.
//!
//! The return stack is untagged: callers' IPs lie among loop frames, `>R` values and whatever
//! machine code pushed. A cell is taken for an IP when it points just past a thread cell, and best
//! of all when that thread is the one its caller entered and the cells below it are as many as the
//! thread's open DOs and `>R`s account for.

use std::cmp::Reverse;
use std::iter::repeat;

use serde::{Deserialize, Serialize};

use super::{Ca, Cell, Dictionary, Forth, Runtime, Word, entry};
use crate::z80::{Addr, Registers};

/// How many cells a word may keep on the return stack and still be recognised.
const LARGEST_FRAME: usize = 64;
/// PC, then AF, AF', BC, DE and HL.
const PUSHED_BY_INTERRUPT: usize = 6;
/// The code of `@` or `!` ends in one of these jumps within this many bytes.
const LONGEST_ACCESS: u16 = 16;
const JP: u8 = 0xC3;
const JP_IY: u16 = 0xE9FD;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub word: Ca,
    /// The thread cell running in it, or between words the one about to run.
    pub cell: Option<Addr>,
}

/// What a return-stack cell is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The ROM's own interpreter.
    Interpreter,
    /// Where this word carries on.
    Caller(Ca),
    LoopIndex,
    LoopLimit,
    /// Put there by `>R`.
    Saved,
    /// Pushed by machine code, by a ROM word or by the interrupt.
    MachineCode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReturnCell {
    pub at: Addr,
    pub value: u16,
    pub role: Role,
}

/// A place in a user word's thread that an IP can point to.
#[derive(Clone, Copy)]
struct Resume<'d> {
    owner: &'d Word,
    ip: Addr,
    /// The cell that IP has just passed; none at the start of a thread.
    passed: Option<&'d Cell>,
}

impl<'d> Resume<'d> {
    fn at(dictionary: &'d Dictionary, ip: Addr) -> Option<Self> {
        let owner = dictionary.containing(ip - 1).filter(|word| !word.thread.is_empty())?;
        let passed = match owner.cell_containing(ip - 1) {
            None if ip == owner.thread_start() => None,
            Some(cell) if ip == cell.at + 2 => Some(cell),
            // A literal or a branch moves IP through its operand a byte at a time.
            Some(cell) if ip == cell.at + 3 && cell.size == 4 => Some(cell),
            Some(cell) if ip == cell.end() => {
                Some(cell).filter(|it| !matches!(it.runtime(), Some(Runtime::Does | Runtime::Runs)))
            }
            _ => return None,
        };
        Some(Resume { owner, ip, passed })
    }

    /// The word whose thread the passed cell runs, if it runs one.
    fn callee(&self, dictionary: &'d Dictionary) -> Option<&'d Word> {
        dictionary.thread_owner(self.passed?.ca)
    }

    /// What the thread has left on the return stack before this point, bottom first.
    fn frame(&self, with_passed_cell: bool) -> Vec<Role> {
        let end = self.passed.filter(|_| !with_passed_cell).map_or(self.ip, |cell| cell.at);
        let mut roles = Vec::new();
        for cell in self.owner.thread.iter().take_while(|cell| cell.at < end) {
            match (cell.runtime(), cell.ca) {
                (Some(Runtime::Do), _) => roles.extend([Role::LoopLimit, Role::LoopIndex]),
                (Some(Runtime::Loop | Runtime::PlusLoop), _) => {
                    roles.truncate(roles.len().saturating_sub(2));
                }
                (Some(Runtime::Does | Runtime::Runs), _) => roles.clear(),
                (_, entry::TO_R) => roles.push(Role::Saved),
                (_, entry::R_FROM) => drop(roles.pop()),
                _ => {}
            }
        }
        roles
    }

    /// The frame, if it can be this many cells before, during or after the passed cell.
    fn frame_of(&self, cells: usize) -> Option<Vec<Role>> {
        let mut frames = [false, true].map(|is_done| self.frame(is_done));
        frames.sort_by_key(Vec::len);
        let [smaller, larger] = frames;
        larger.get(..cells).filter(|_| cells >= smaller.len()).map(<[Role]>::to_vec)
    }
}

struct Unwound {
    calls: Vec<Call>,
    cells: Vec<ReturnCell>,
}

impl Forth<'_> {
    /// The words now running, outermost first. What a ROM word calls is left out, except for the
    /// word being entered.
    pub fn call_chain(&self, dictionary: &Dictionary) -> Vec<Call> {
        self.unwind(dictionary).calls
    }

    pub fn names_in_chain(&self, dictionary: &Dictionary) -> Vec<String> {
        self.call_chain(dictionary).iter().map(|call| dictionary.name_of(call.word)).collect()
    }

    /// The word being entered or run.
    pub fn current_word(&self, dictionary: &Dictionary) -> Option<Ca> {
        self.word_being_entered().or_else(|| Some(self.call_chain(dictionary).last()?.word))
    }

    pub fn word_being_entered(&self) -> Option<Ca> {
        (Addr(self.registers.pc) == entry::WORD_ENTRY).then_some(Ca(Addr(self.registers.de)))
    }

    /// The return stack, bottom first.
    pub fn return_stack(&self, dictionary: &Dictionary) -> Vec<ReturnCell> {
        self.unwind(dictionary).cells
    }

    fn unlabelled_cells(&self) -> Vec<ReturnCell> {
        let end = self.return_stack_bottom().map_or(self.ramtop(), |at| u32::from(at.0) + 2);
        let count = end.saturating_sub(Addr(self.registers.sp).as_limit()) / 2;
        let places = (1..=count).map(|index| Addr((end - 2 * index) as u16));
        let mut cells: Vec<_> = places
            .map(|at| ReturnCell { at, value: self.memory.cell(at), role: Role::MachineCode })
            .collect();
        let interpreter = entry::IDLE_IP..=entry::UNKNOWN_WORD_IP;
        for cell in cells.iter_mut().take(2).take_while(|it| interpreter.contains(&Addr(it.value)))
        {
            cell.role = Role::Interpreter;
        }
        cells
    }

    fn unwind(&self, dictionary: &Dictionary) -> Unwound {
        let mut cells = self.unlabelled_cells();
        let service = self.service.filter(|_| self.word_being_entered().is_none());
        let interrupts = cells.partition_point(|cell| service.is_none_or(|it| cell.at >= it.sp));
        let saved = cells.split_off(interrupts);
        let pc = service.map_or(Addr(self.registers.pc), |it| it.pc);
        let is_between_words = |pc| pc == entry::NEXT_FAST || entry::SLOW_CHECKS.contains(&pc);
        // The copy of IP that NEXT leaves in a register would pass for one more level of recursion.
        let ip_is_on_stack = is_between_words(pc) || entry::DISPATCH.contains(&pc);
        let in_registers = match ip_is_on_stack || self.is_accessing_memory(pc) {
            true => Vec::new(),
            false => self.ips_in_registers(pc, &saved),
        };
        let mut calls = Vec::new();
        let mut next = cells.iter().take_while(|cell| cell.role == Role::Interpreter).count();
        // The word that the innermost cell found so far has called.
        let mut callee: Option<Ca> = None;
        let mut innermost = None;
        while callee.is_none_or(|ca| runs_any_word(ca) || dictionary.thread_owner(ca).is_some()) {
            let expected = callee.and_then(|ca| dictionary.thread_owner(ca));
            let Some((kept, resume)) =
                self.next_caller(dictionary, &cells[next..], &in_registers, expected)
            else {
                break;
            };
            let entered = callee.filter(|_| expected.is_some_and(|it| it.ca == resume.owner.ca));
            let word = entered.unwrap_or(resume.owner.ca);
            let roles = resume.frame_of(kept).unwrap_or_else(|| resume.frame(false));
            let roles = roles.into_iter().chain(repeat(Role::MachineCode)).take(kept);
            for (cell, role) in cells[next..].iter_mut().zip(roles.chain([Role::Caller(word)])) {
                cell.role = role;
            }
            calls.push(Call { word, cell: Some(resume.passed.map_or(resume.ip, |cell| cell.at)) });
            callee = resume.passed.map(|cell| cell.ca);
            innermost = Some(resume);
            next += kept + 1;
            if callee.is_none() || next > cells.len() {
                break;
            }
        }

        // On the way into a word the top cell is IP, whatever `R>` has done to those below it.
        let entering = self.word_being_entered();
        let unexplained = cells.get_mut(next..).and_then(<[_]>::last_mut);
        if let Some(top) = unexplained.filter(|_| entering.is_some())
            && let Some(Resume { owner, passed: Some(cell), .. }) =
                Resume::at(dictionary, Addr(top.value))
        {
            top.role = Role::Caller(owner.ca);
            calls.extend(callee.filter(|&it| it != owner.ca).map(|word| Call { word, cell: None }));
            calls.push(Call { word: owner.ca, cell: Some(cell.at) });
            next = cells.len();
        }

        // A subroutine of NEXT leaves the address it came from just above IP.
        let above = cells.get(next).map(|cell| Addr(cell.value));
        let is_fetching = (entry::NEXT_FAST..entry::WORD_ENTRY).contains(&pc);
        let has_returned =
            is_between_words(above.unwrap_or(pc)) || next > cells.len() && is_fetching;
        match (innermost, calls.last_mut()) {
            (Some(resume), Some(call)) if has_returned => call.cell = Some(resume.ip),
            _ if entering.is_some() && above.is_none() => {}
            _ => calls.extend(callee.map(|word| Call { word, cell: None })),
        }
        let is_shown = |ca: &Ca| above.is_none() || !calls.is_empty() || !ca.is_in_rom();
        if let Some(word) = entering.filter(is_shown) {
            calls.push(Call { word, cell: None });
        } else if let Some(word) = dictionary.containing(pc).filter(|word| !word.is_in_rom())
            && calls.last().is_none_or(|call| call.word != word.ca)
            && !word.kind.has_thread()
        {
            calls.push(Call { word: word.ca, cell: None });
        }
        cells.extend(saved);
        Unwound { calls, cells }
    }

    /// The first IP in `cells`, and how many cells lie below it. One past the last cell stands for
    /// the registers, where IP is while NEXT, a literal or a branch works on it.
    fn next_caller<'d>(
        &self,
        dictionary: &'d Dictionary,
        cells: &[ReturnCell],
        in_registers: &[u16],
        expected: Option<&Word>,
    ) -> Option<(usize, Resume<'d>)> {
        let is_expected = |resume: &Resume| expected.is_none_or(|word| word.ca == resume.owner.ca);
        let resume_at = |(kept, ip)| Some((kept, Resume::at(dictionary, Addr(ip))?));
        let on_stack = || {
            let values = cells.iter().map(|cell| cell.value);
            values.take(LARGEST_FRAME).enumerate().filter_map(resume_at)
        };
        let in_registers = in_registers.iter().map(|&ip| (cells.len(), ip));
        let in_registers = in_registers.filter(|_| cells.len() < LARGEST_FRAME);
        let candidates = || {
            let all = on_stack().chain(in_registers.clone().filter_map(resume_at));
            all.filter(|(_, resume)| is_expected(resume))
        };
        // The compiler and FIND keep pointers to the ends of words, which would pass for IPs.
        let is_inside = |resume: &Resume| !self.is_defining() && resume.ip < resume.owner.end;
        let cells_explained = |(kept, resume): &(usize, Resume)| {
            (Some(resume.frame(false).len()).filter(|length| length <= kept), Reverse(*kept))
        };
        let calls_a_thread = |resume: &Resume| {
            // One that calls the expected word is a saved copy of the IP just found.
            resume
                .callee(dictionary)
                .is_some_and(|callee| expected.is_none_or(|word| word.ca != callee.ca))
        };
        let fits = |(kept, resume): &(usize, Resume)| resume.frame_of(*kept).is_some();
        // A loop's index or limit may pass for an IP, and then the real one lies above it. So
        // one that calls no thread is believed only if no later cell fits.
        let most_kept = expected.map_or(LARGEST_FRAME, most_kept_by);
        let fitting = on_stack().take_while(|(kept, _)| *kept <= most_kept);
        let fitting = fitting.filter(|it| is_expected(&it.1) && fits(it));
        let leads_on = |(_, resume): &(usize, Resume)| {
            resume.callee(dictionary).is_some()
                || resume.passed.is_some_and(|it| runs_any_word(it.ca))
        };
        (fitting.clone().find(leads_on))
            .or_else(|| fitting.last())
            .or_else(|| candidates().find(fits))
            .or_else(|| candidates().filter(|(_, it)| is_inside(it)).max_by_key(cells_explained))
            // A word that drops its own return address leaves a gap in the chain.
            .or_else(|| on_stack().find(|(_, resume)| calls_a_thread(resume)))
    }

    /// Whether `pc` is in `@`, `!` or their kin, whose address may lie in a thread and is no IP.
    fn is_accessing_memory(&self, pc: Addr) -> bool {
        let words = [entry::FETCH, entry::C_FETCH, entry::STORE, entry::C_STORE];
        let is_jump = |at| self.memory.byte(at) == JP || self.memory.cell(at) == JP_IY;
        let mut routines =
            words.map(|word| self.pointer(word.0)).into_iter().chain([entry::code::CONSTANT]);
        routines.any(|code| {
            (0..LONGEST_ACCESS)
                .find(|&at| is_jump(code + at))
                .is_some_and(|end| pc.since(code) <= end)
        })
    }

    /// What HL, DE and BC hold, or held before an interrupt's handler pushed them.
    fn ips_in_registers(&self, pc: Addr, saved: &[ReturnCell]) -> Vec<u16> {
        let &Registers { hl, de, bc, .. } = self.registers;
        let saved = saved.iter().take(PUSHED_BY_INTERRUPT).skip(1).rev().map(|cell| cell.value);
        // NEXT moves HL on by a byte with every second instruction.
        let fetched =
            Some(pc.since(entry::NEXT_FROM_HL)).filter(|&it| it < 5).map_or(0, |it| it / 2);
        saved.chain([hl, de, bc]).map(|value| value.wrapping_sub(fetched)).collect()
    }
}

/// The innermost few of a long chain.
pub fn chain_in_words(chain: &[String]) -> String {
    const SHOWN: usize = 8;
    let hidden = chain.len().saturating_sub(SHOWN);
    format!("{}{}", if hidden > 0 { "... > " } else { "" }, chain[hidden..].join(" > "))
}

/// No frame of this word has more cells.
fn most_kept_by(word: &Word) -> usize {
    let pushes = |cell: &Cell| match cell.runtime() {
        Some(Runtime::Do) => 2,
        _ => usize::from(cell.ca == entry::TO_R),
    };
    word.thread.iter().map(pushes).sum()
}

fn runs_any_word(ca: Ca) -> bool {
    matches!(ca, entry::EXECUTE | entry::LINE)
}
