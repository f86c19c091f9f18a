//! Registers, disassembly and memory.

use crossterm::event::KeyCode;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Changes, Scene, Sheet, plain, styled};
use crate::command::disassembly;
use crate::debugger::Target;
use crate::forth::sysvar::DICTIONARY_START;
use crate::machine::charset;
use crate::rom::builtin;
use crate::z80::Addr;

/// As bits 7 to 0 of F.
const FLAGS: &str = "SZYHXPNC";

pub fn registers(scene: Scene, sheet: &mut Sheet, changes: &mut Changes) {
    let (theme, machine) = (scene.theme, scene.world().machine());
    let it = &machine.registers;
    let next = disassembly(scene.session, machine.pc()).take(1).map(|line| plain(line.text));
    sheet.title = [styled("Z80 ", theme.title)].into_iter().chain(next).collect();
    if it.halted || machine.service().is_some() {
        sheet.note = scene.faint(if it.halted { "halted" } else { "interrupt" }).into();
    }
    let letter = |(bit, letter): (usize, char)| if it.af << bit & 0x80 == 0 { '-' } else { letter };
    let flags: String = FLAGS.chars().enumerate().map(letter).collect();
    let interrupts = format!("IM{} {}", it.interrupt_mode, if it.iff1 { "EI" } else { "DI" });
    let rows = [
        ([("AF ", it.af), ("BC ", it.bc), ("DE ", it.de), ("HL ", it.hl)], flags),
        ([("IX ", it.ix), ("IY ", it.iy), ("SP ", it.sp), ("PC ", it.pc)], interrupts),
        (
            [("AF'", it.alt_af), ("BC'", it.alt_bc), ("DE'", it.alt_de), ("HL'", it.alt_hl)],
            format!("I {:02X} R {:02X}", it.i, it.r),
        ),
    ];
    // While it runs everything changes, and saying so would only cost bytes.
    let label_style = if scene.is_running { Style::new() } else { theme.faint };
    for (pairs, rest) in rows {
        let mut value = |name: &str, text: String| {
            let is_changed = changes.has_changed(&format!("${name}"), &text) && !scene.is_running;
            styled(text, if is_changed { theme.changed } else { Style::new() })
        };
        let mut spans = Vec::new();
        for (name, pair) in pairs {
            spans.extend([
                styled(name, label_style),
                value(name, format!("{pair:04X}")),
                plain("  "),
            ]);
        }
        spans.push(value(&format!("after {}", pairs[3].0), rest));
        sheet.push(spans);
    }
}

pub fn code(scene: Scene, sheet: &mut Sheet) {
    let (theme, machine) = (scene.theme, scene.world().machine());
    let at = machine.pc();
    let routine = (scene.session.rom().has_labels() && !machine.memory().is_ram(at))
        .then(|| builtin::nearest_label(at).map(|(name, _)| name))
        .flatten()
        .or_else(|| Some(&scene.facts.dictionary.containing(at)?.name));
    sheet.title = styled("Code", theme.title).into();
    sheet.note = scene.faint(routine.unwrap_or_default()).into();
    for line in disassembly(scene.session, at).take(sheet.height) {
        if let Some(name) = line.label.filter(|_| line.address != at) {
            sheet.push([styled(format!("{name}:"), theme.accent)]);
        }
        let has_breakpoint =
            scene.session.breakpoints().iter().any(|it| it.target == Target::Address(line.address));
        let style =
            if line.address == at && !scene.is_running { theme.selection } else { Style::new() };
        let dot = styled(if has_breakpoint { "●" } else { " " }, theme.error);
        sheet.push([dot, scene.faint(format!("{}  ", line.address)), styled(line.text, style)]);
    }
}

/// It starts out following the top of the data stack.
pub fn memory(scene: Scene, sheet: &mut Sheet, wanted: Option<Addr>) {
    let (theme, forth) = (scene.theme, scene.forth());
    let per_row = if sheet.width >= 71 { 16 } else { 8 };
    if let Some(at) = wanted {
        sheet.cursor.move_to(at.index() / per_row);
    }
    let present = (forth.here() + 12).index() / per_row;
    let region = |at: Addr| match at {
        _ if !forth.memory().is_ram(at) || at < DICTIONARY_START => Style::new(),
        _ if at < forth.here() => theme.dictionary,
        _ if (forth.here() + 12..forth.spare()).contains(&at) => theme.data_stack,
        _ if at.0 >= scene.world().machine().registers.sp && u32::from(at.0) < forth.ramtop() => {
            theme.return_stack
        }
        _ => theme.faint,
    };
    for row in sheet.cursor.window(0x10000 / per_row, sheet.height, present) {
        let start = Addr((row * per_row) as u16);
        let is_chosen = sheet.is_active && row == sheet.cursor.row();
        let bytes: Vec<u8> = forth.memory().span(start, per_row).collect();
        let mut spans: Vec<Span> = vec![
            styled(start.to_string(), if is_chosen { theme.selection } else { theme.faint }),
            plain(" "),
        ];
        spans.extend(
            (0..)
                .zip(&bytes)
                .map(|(index, byte)| styled(format!(" {byte:02X}"), region(start + index))),
        );
        let shown = |&byte: &u8| {
            if !(0x20..0x7F).contains(&(byte & 0x7F)) { '.' } else { charset::to_char(byte) }
        };
        spans.push(scene.faint(format!("  {}", bytes.iter().map(shown).collect::<String>())));
        sheet.push(spans);
    }
    let owner = scene.facts.dictionary.containing(Addr((sheet.cursor.row() * per_row) as u16));
    sheet.title = styled("Memory", theme.title).into();
    sheet.note = owner.map_or_else(Line::default, |word| scene.faint(&word.name).into());
    sheet.offer(KeyCode::Char('g'), "go to", "console memory ");
}
