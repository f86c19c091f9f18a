//! Single-instruction vectors in the form of SingleStepTests/z80.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::z80::{Addr, DryRun, Registers, Trail};

fn registers(state: &Value) -> Registers {
    let get = |name: &str| state[name].as_u64().unwrap() as u16;
    let pair = |high, low| get(high) << 8 | get(low);
    Registers {
        af: pair("a", "f"),
        bc: pair("b", "c"),
        de: pair("d", "e"),
        hl: pair("h", "l"),
        ix: get("ix"),
        iy: get("iy"),
        sp: get("sp"),
        pc: get("pc"),
        alt_af: get("af_"),
        alt_bc: get("bc_"),
        alt_de: get("de_"),
        alt_hl: get("hl_"),
        i: get("i") as u8,
        r: get("r") as u8,
        interrupt_mode: get("im") as u8,
        iff1: get("iff1") != 0,
        iff2: get("iff2") != 0,
        halted: false,
        memptr: get("wz"),
        trail: Trail(get("q") | (get("ei") * Trail::SHIELDED) | (get("p") * Trail::COPIED_IFF2)),
    }
}

fn pairs(list: &Value) -> impl Iterator<Item = (u16, u8)> {
    let number = |it: &Value| it.as_u64().unwrap();
    list.as_array()
        .into_iter()
        .flatten()
        .map(move |it| (number(&it[0]) as u16, number(&it[1]) as u8))
}

pub fn check(case: &Value) {
    let (name, ports) = (&case["name"], pairs(&case["ports"]).collect::<Vec<_>>());
    let mut memory: BTreeMap<_, _> = pairs(&case["initial"]["ram"]).collect();
    let initial = memory.clone();
    let read = |at: Addr| initial[&at.0];
    let (mut bus, mut found) = (DryRun::new(&read), registers(&case["initial"]));
    bus.port_value = ports.first().map_or(0, |it| it.1);
    bus.step(&mut found);
    memory.extend(bus.accesses.iter().filter_map(|&(at, value)| Some((at.0, value?))));

    let t_states = case["t_states"]
        .as_u64()
        .unwrap_or_else(|| case["cycles"].as_array().unwrap().len() as u64);
    assert_eq!(Registers { halted: false, ..found }, registers(&case["final"]), "{name}");
    assert_eq!(memory, pairs(&case["final"]["ram"]).collect(), "{name}");
    assert_eq!((bus.elapsed.0, bus.port_traffic), (t_states, ports), "{name}");
}

#[test]
#[ignore = "needs Z80_VECTORS, the v1 folder of SingleStepTests/z80"]
fn the_whole_suite_passes() {
    let mut count = 0;
    for file in
        std::fs::read_dir(std::env::var_os("Z80_VECTORS").expect("Z80_VECTORS is not set")).unwrap()
    {
        let cases: Vec<Value> =
            serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        cases.iter().for_each(check);
        count += cases.len();
    }
    assert_eq!(count, 1_604_000);
}
