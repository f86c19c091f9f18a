//! Reading and playing the conformance cases.

use serde_json::Value;

use super::{options, shared};
use crate::support::Ace;

pub fn all() -> Vec<Value> {
    let text = std::fs::read_to_string(shared("conformance/cases.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn machine_for(case: &Value) -> Ace {
    let mut ace =
        Ace::with(&options().ram(case["ram"].to_string().parse().unwrap()).wait_states(false));
    ace.run("tape record off");
    ace
}

/// One line of a case's input. Text is typed in front of whatever the prompt still holds.
pub fn play(ace: &mut Ace, input: &str) {
    let directive = input.strip_prefix('%').map(|it| it.split_once(' ').unwrap_or((it, "")));
    let key =
        |name: &str| if matches!(name, "_" | " ") { "SPACE".to_owned() } else { name.to_owned() };
    let commands = match directive {
        None => format!("type {input}\ntap ENTER\nwait"),
        Some(("start", text)) => format!("type {text}\ntap ENTER"),
        Some(("keys", text)) => format!("type {text}"),
        Some(("shift", name)) => format!("tap SHIFT+{}", key(name)),
        Some(("hold", name)) => format!("hold {}", key(name)),
        Some(("frames", count)) => format!("goto $t + {count} * 64896"),
        Some((plain, _)) => plain.to_owned(),
    };
    commands.lines().for_each(|command| drop(ace.run(&format!("try {command}"))));
}
