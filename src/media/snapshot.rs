//! `.ace` snapshots: run-length coded memory from 2000 up, with the registers in its first mirror.

use serde::{Deserialize, Serialize};

use super::MediaError;
use crate::forth::{entry, sysvar};
use crate::machine::{CHARACTER_RAM, Memory, ROM_SIZE, Ram, SCREEN, USER_RAM};
use crate::z80::{Addr, Registers};

const FORMAT: &str = ".ace snapshot";
const ESCAPE: u8 = 0xED;
const LONGEST_RUN: usize = 240;
const ADDRESS_SPACE: usize = 0x10000;
const BANK: usize = 0x400;

const SIGNATURE: [u8; 2] = [0x01, 0x80];
const RAM_END_SLOT: usize = 0x2080;
const REGISTER_SLOTS: usize = 0x2100;
const SLOT: usize = 4;
/// Our addition, where other emulators keep nothing: this tag, then the CRC-32 of the ROM.
const ROM_TAG_SLOT: usize = 0x2200;
const ROM_TAG: &[u8] = b"acescope";
/// A snapshot that names no ROM comes from an emulator that has only this one.
const STOCK_ROM_CRC: u32 = 0xE5B1_F5F6;

const RAMTOP: usize = sysvar::RAMTOP.index();
const INTERRUPT: u16 = 0x0038;
const KEY_WAIT: [u16; 2] = [0x059B, 0x059D];
const BETWEEN_WORDS: [u16; 3] = [entry::NEXT_FAST.0, entry::WORD_ENTRY.0, entry::NEXT_SLOW.0];
/// The places in the outer interpreter's threads that every ROM gives the same meaning.
const INTERPRETER_IPS: [Addr; 4] =
    [entry::IDLE_IP, entry::INTERPRETING_IP, entry::TYPED_WORD_IP, entry::UNKNOWN_WORD_IP];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub ram: Ram,
    pub registers: Registers,
    rom_crc: u32,
    video: Vec<u8>,
    characters: Vec<u8>,
    /// From 3C00 to the end of RAM.
    user: Vec<u8>,
}

impl Snapshot {
    pub fn of(memory: &Memory, registers: &Registers) -> Snapshot {
        // The format has no HALT state, so a halted processor goes back to execute its HALT again.
        let pc = registers.pc.wrapping_sub(registers.halted.into());
        let Registers { halted, memptr, trail, .. } = Registers::default();
        Snapshot {
            ram: memory.ram(),
            registers: Registers { pc, halted, memptr, trail, ..*registers },
            rom_crc: rom_crc(memory),
            video: memory.span(SCREEN, BANK).collect(),
            characters: memory.span(CHARACTER_RAM, BANK).collect(),
            user: memory.span(USER_RAM, memory.ram().end() - USER_RAM.index()).collect(),
        }
    }

    pub fn write_into(&self, memory: &mut Memory) {
        for (start, bytes) in self.areas() {
            memory.store_all(start, bytes);
        }
    }

    pub(super) fn is_signed(bytes: &[u8]) -> bool {
        bytes.starts_with(&SIGNATURE)
    }

    pub fn parse(bytes: &[u8]) -> Result<Snapshot, MediaError> {
        let mut image = expand(bytes)?;
        let stored_end = image.len();
        if stored_end < Ram::K3.end() {
            let detail = format!("its memory stops at {stored_end:04X}, short of the smallest Ace");
            return Err(MediaError::Corrupt { format: FORMAT, detail });
        }
        image.resize(ADDRESS_SPACE, 0);
        let registers = read_registers(&image);
        let ram = model(&image, stored_end);
        if (stored_end..ram.end()).contains(&registers.sp.into()) {
            supply_prompt_stack(&mut image, &registers)?;
        }
        let tagged = image[ROM_TAG_SLOT..].strip_prefix(ROM_TAG).and_then(<[u8]>::first_chunk);
        Ok(Snapshot {
            ram,
            registers,
            rom_crc: tagged.map_or(STOCK_ROM_CRC, |&crc| u32::from_le_bytes(crc)),
            video: image[SCREEN.index()..][..BANK].to_vec(),
            characters: image[CHARACTER_RAM.index()..][..BANK].to_vec(),
            user: image[USER_RAM.index()..ram.end()].to_vec(),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut image = vec![0; self.ram.end()];
        let mut put = |at: usize, bytes: &[u8]| {
            image[at..].iter_mut().zip(bytes).for_each(|(place, &byte)| *place = byte);
        };
        put(ROM_SIZE, &SIGNATURE);
        put(RAM_END_SLOT, &(self.ram.end() as u16).to_le_bytes());
        put(ROM_TAG_SLOT, &[ROM_TAG, &self.rom_crc.to_le_bytes()].concat());
        let mut registers = self.registers;
        let Registers { interrupt_mode, iff1, iff2, i, r, .. } = registers;
        let small = [interrupt_mode, iff1.into(), iff2.into(), i, r].map(u16::from);
        let values = pairs(&mut registers).map(|pair| *pair).into_iter().chain(small);
        for (index, value) in values.enumerate() {
            put(REGISTER_SLOTS + SLOT * index, &value.to_le_bytes());
        }
        for (start, bytes) in self.areas() {
            put(start.index(), bytes);
        }
        compress(&image[ROM_SIZE..])
    }

    /// Whether it can carry on under the ROM in `memory`.
    pub fn resumes_on(&self, memory: &Memory) -> bool {
        self.rom_crc == rom_crc(memory) || self.resumes_on_any_rom()
    }

    pub fn was_made_on_stock_rom(&self) -> bool {
        self.rom_crc == STOCK_ROM_CRC
    }

    /// Whether it stopped in the program's own code, or at a place that all ROMs share.
    pub fn resumes_on_any_rom(&self) -> bool {
        let Registers { mut pc, mut sp, .. } = self.registers;
        if pc == INTERRUPT {
            (pc, sp) = (self.stacked(sp).unwrap_or(INTERRUPT), sp.wrapping_add(2));
        }
        let in_ram = |address: u16| usize::from(address) >= ROM_SIZE;
        let shared_ip = |ip| in_ram(ip) || INTERPRETER_IPS.contains(&Addr(ip));
        let shared_pc = KEY_WAIT.contains(&pc) || BETWEEN_WORDS.contains(&pc);
        in_ram(pc) || shared_pc && self.stacked(sp).is_some_and(shared_ip)
    }

    fn stacked(&self, sp: u16) -> Option<u16> {
        let offset = usize::from(sp.checked_sub(USER_RAM.0)?);
        Some(u16::from_le_bytes(*self.user.get(offset..)?.first_chunk()?))
    }

    fn areas(&self) -> [(Addr, &[u8]); 3] {
        [(SCREEN, &self.video), (CHARACTER_RAM, &self.characters), (USER_RAM, &self.user)]
    }
}

fn rom_crc(memory: &Memory) -> u32 {
    crc32fast::hash(&memory.span(Addr(0), ROM_SIZE).collect::<Vec<u8>>())
}

fn cell(image: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([image[at], image[at + 1]])
}

/// An end address, in which 0000 means the very top.
fn end_at(image: &[u8], at: usize) -> usize {
    usize::from(cell(image, at).wrapping_sub(1)) + 1
}

/// In the order of their slots.
fn pairs(registers: &mut Registers) -> [&mut u16; 12] {
    let Registers { af, bc, de, hl, ix, iy, sp, pc, alt_af, alt_bc, alt_de, alt_hl, .. } =
        registers;
    [af, bc, de, hl, ix, iy, sp, pc, alt_af, alt_bc, alt_de, alt_hl]
}

/// Real files have rubbish in the upper part of each slot.
fn read_registers(image: &[u8]) -> Registers {
    let slot = |index: usize| cell(image, REGISTER_SLOTS + SLOT * index);
    let [mode, iff1, iff2, i, r] = [12, 13, 14, 15, 16].map(|index| slot(index) as u8);
    let (interrupt_mode, iff1, iff2) = (mode.min(2), iff1 != 0, iff2 != 0);
    let mut registers = Registers { interrupt_mode, iff1, iff2, i, r, ..Registers::default() };
    for (index, pair) in pairs(&mut registers).into_iter().enumerate() {
        *pair = slot(index);
    }
    registers
}

/// The slot says 0000 both for 51K and for "not recorded", and then RAMTOP knows better.
fn model(image: &[u8], stored_end: usize) -> Ram {
    let end = match end_at(image, RAM_END_SLOT) {
        stated @ (0x4000 | 0x8000 | 0xC000) => stated,
        ADDRESS_SPACE if stored_end == ADDRESS_SPACE => ADDRESS_SPACE,
        _ => end_at(image, RAMTOP),
    };
    Ram::reaching(end).unwrap_or(Ram::K51)
}

/// Other emulators store nothing above 7FFF. At the prompt, what the stack held is known anyway.
fn supply_prompt_stack(image: &mut [u8], registers: &Registers) -> Result<(), MediaError> {
    let stack: &[u16] = match registers.pc {
        pc if KEY_WAIT.contains(&pc) => &[entry::IDLE_IP.0],
        INTERRUPT => &[KEY_WAIT[0], entry::IDLE_IP.0],
        _ => return Err(MediaError::NoReturnStack),
    };
    let bytes: Vec<u8> = stack.iter().flat_map(|it| it.to_le_bytes()).collect();
    let (sp, ramtop) = (usize::from(registers.sp), end_at(image, RAMTOP));
    if sp + bytes.len() != ramtop {
        return Err(MediaError::NoReturnStack);
    }
    image[sp..ramtop].copy_from_slice(&bytes);
    Ok(())
}

/// The memory image, indexed by address.
fn expand(mut bytes: &[u8]) -> Result<Vec<u8>, MediaError> {
    let mut image = vec![0; ROM_SIZE];
    loop {
        let (count, byte);
        (count, byte, bytes) = match bytes {
            [ESCAPE, 0, ..] => return Ok(image),
            [ESCAPE, count, byte, rest @ ..] => (usize::from(*count), *byte, rest),
            [] | [ESCAPE, ..] => {
                let detail = format!("it stops at address {:04X} with no end mark", image.len());
                return Err(MediaError::CutOff { format: FORMAT, detail });
            }
            [byte, rest @ ..] => (1, *byte, rest),
        };
        image.resize((image.len() + count).min(ADDRESS_SPACE), byte);
    }
}

fn compress(memory: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for run in memory.chunk_by(u8::eq).flat_map(|run| run.chunks(LONGEST_RUN)) {
        if run.len() > 3 || run[0] == ESCAPE {
            bytes.extend([ESCAPE, run.len() as u8, run[0]]);
        } else {
            bytes.extend(run);
        }
    }
    bytes.extend([ESCAPE, 0]);
    bytes
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn memory(ram: Ram) -> Memory {
        Memory::new(&[0; ROM_SIZE], ram)
    }

    /// A file as other emulators write it: nothing above 7FFF, and no word of the ROM.
    fn foreign(ramtop: u16, pc: u16, stack: &[u16]) -> Result<Snapshot, MediaError> {
        let mut image = vec![0; ADDRESS_SPACE];
        let sp = ramtop.wrapping_sub(2 * stack.len() as u16);
        let stacked = (usize::from(sp)..).step_by(2).zip(stack.iter().copied());
        let state = [(RAMTOP, ramtop), (0x2118, sp), (0x211A, 0xBAD), (0x211C, pc)];
        for (at, value) in stacked.chain(state) {
            image[at..][..2].copy_from_slice(&value.to_le_bytes());
        }
        Snapshot::parse(&compress(&image[ROM_SIZE..0x8000]))
    }

    proptest! {
        #![proptest_config(crate::media::seeded(64))]

        #[test]
        fn a_machine_round_trips(
            ram in prop::sample::select(&Ram::ALL),
            runs in vec((any::<u16>(), prop_oneof![Just(ESCAPE), any::<u8>()], 1..600usize), 0..200),
            values: [u16; 12],
            (interrupt_mode, iff1, iff2, i, r) in (0..3u8, any::<bool>(), any::<bool>(), 0..=255u8, 0..=255u8),
        ) {
            let (mut original, mut restored) = (memory(ram), memory(ram));
            for (start, byte, length) in runs {
                original.store_all(Addr(start), &vec![byte; length]);
            }
            let mut registers = Registers { interrupt_mode, iff1, iff2, i, r, ..Registers::default() };
            pairs(&mut registers).into_iter().zip(values).for_each(|(pair, value)| *pair = value);
            let snapshot = Snapshot::parse(&Snapshot::of(&original, &registers).to_bytes()).unwrap();
            snapshot.write_into(&mut restored);
            prop_assert_eq!((snapshot.ram, snapshot.registers), (ram, registers));
            prop_assert!(restored == original && snapshot.resumes_on(&original));
        }
    }

    #[test]
    fn a_halted_processor_halts_again() {
        let halted = Registers { pc: 0x4001, halted: true, ..Registers::default() };
        assert_eq!(Snapshot::of(&memory(Ram::K19), &halted).registers.pc, 0x4000);
    }

    #[test]
    fn ramtop_gives_the_model_and_the_prompt_needs_no_stored_stack() {
        let snapshots =
            [0x4000, 0x7000, 0xC000, 0].map(|top| foreign(top, 0x059B, &[0x04F7]).unwrap());
        assert_eq!(snapshots.each_ref().map(|it| it.ram), Ram::ALL);
        assert!(snapshots.iter().all(|it| it.stacked(it.registers.sp) == Some(0x04F7)));
        assert_eq!(foreign(0xC000, 0x4000, &[1, 2]), Err(MediaError::NoReturnStack));
    }

    #[test]
    fn only_shared_places_resume_on_another_rom() {
        let resumes =
            |pc, stack: &[u16]| foreign(0x8000, pc, stack).unwrap().resumes_on(&memory(Ram::K19));
        assert!(resumes(0x059D, &[0x04F7]));
        assert!(resumes(0x0038, &[0x059B, 0x04F7]));
        assert!(resumes(0x059B, &[0x0532, 0x04F9]));
        assert!(resumes(0x059B, &[0x3D00, 0x0514, 0x04F9]));
        assert!(resumes(0x4000, &[0x0514, 0x04F9]));
        assert!(!resumes(0x059B, &[0x16F3, 0, 0, 0x0514, 0x04F9]));
        assert!(!resumes(0x04E2, &[0x3D00, 0x0514, 0x04F9]));
        assert!(!resumes(0x0038, &[0x0900, 0x3D00, 0x0514, 0x04F9]));
    }
}
