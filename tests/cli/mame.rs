//! The files that acescope writes load in MAME, whose program `ACESCOPE_MAME` must name.
//!
//! It runs the ROM in `ACESCOPE_ROM`, or else the built-in one.

use std::fs;
use std::process::Command;

use crate::media::PROGRAM;
use crate::support::Folder;

/// Types each line at its frame, starts the tape after the first, and prints the screen at the end.
const DRIVER: &str = r#"
local frame = 0
emu.register_frame_done(function()
  frame = frame + 1
  local machine = manager.machine
  if frame == 150 and LOAD_LINE then machine.natkeyboard:post(LOAD_LINE) end
  if frame == 400 and LOAD_LINE then machine.cassettes[":cassette"]:play() end
  if frame == 1500 then machine.natkeyboard:post("show\n") end
  if frame == 1700 then
    local memory = machine.devices[":z0"].spaces["program"]
    for at = 0x2400, 0x26FF do io.write(string.char(math.max(32, memory:read_u8(at) & 127))) end
    machine:exit()
  end
end)
"#;

#[test]
#[ignore = "needs MAME"]
fn our_tapes_and_snapshots_load_and_run() {
    let mame = std::env::var_os("ACESCOPE_MAME").expect("ACESCOPE_MAME is not set");
    let folder = Folder::new();
    // MAME types too fast for a shifted key to be seen, so everything is in lower case.
    folder.write("game.fth", format!("{PROGRAM}: SHOW GO . ;"));
    folder.run(&["rom", "export", "ace.rom"]);
    let rom = fs::read(std::env::var_os("ACESCOPE_ROM").map_or(folder.path("ace.rom"), Into::into))
        .unwrap();
    folder.write("jupace/rom-a.z1", &rom[..4096]);
    folder.write("jupace/rom-b.z2", &rom[4096..]);
    folder.write("jupace/dos 4.bin", [0; 4096]);
    folder.write("jupace/sp0256-al2.ic1", [0; 2048]);

    for (file, ram) in
        [("game.tap", "3k"), ("game.wav", "3k"), ("game.ace", "3k"), ("game.ace", "19k")]
    {
        assert_eq!(
            folder.run(&["run", "--ram", ram, "game.fth", "-c", &format!("save {file}")]).status,
            0
        );
        let (slot, line) =
            if file.ends_with("ace") { ("-dump", "nil") } else { ("-cass", r#""load game\n""#) };
        folder.write("driver.lua", format!("local LOAD_LINE = {line}{DRIVER}"));
        let output = Command::new(&mame)
            .args(
                "jupace -rompath . -ramsize 16K -video none -sound none -nothrottle -noreadconfig"
                    .split(' '),
            )
            .args(["-seconds_to_run", "60", "-autoboot_script", "driver.lua", slot, file])
            .envs([("SDL_VIDEODRIVER", "dummy".into()), ("HOME", folder.path(""))])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(printed.contains("show 42  OK"), "{file}, {ram}: {printed}");
    }
}
