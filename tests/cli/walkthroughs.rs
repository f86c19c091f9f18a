//! The walkthroughs' commands give the output that their pages show.
//!
//! In a `scope` block, `:` and a word is a command; other lines, FORTH's `: NAME` too, are output.
//! `UPDATE_DOCS=1` rewrites the output; the pages' `expect` lines must hold all the same.

use std::fs;
use std::path::PathBuf;

use acescope::Options;

use crate::support::{Ace, project};

fn page(name: &str) -> PathBuf {
    project(&format!("docs/walkthrough-{name}.md"))
}

/// The page, with the output that its commands give now.
pub fn replayed(name: &str, options: &Options) -> String {
    let (mut ace, mut text) = (Ace::with(options), String::new());
    let (mut is_in_block, mut expectations) = (false, 0);
    for line in fs::read_to_string(page(name)).unwrap().lines() {
        let is_fence = line.starts_with("```");
        let command = line.strip_prefix(':').filter(|it| is_in_block && !it.starts_with(' '));
        if is_fence || !is_in_block || command.is_some() {
            text += &format!("{line}\n");
        }
        if is_fence {
            is_in_block = line == "```scope";
        }
        if let Some(command) = command {
            expectations += usize::from(command.starts_with("expect"));
            text.extend(ace.run(command).text.lines().map(|it| format!("{}\n", it.trim_end())));
        }
    }
    assert!(expectations > 0, "{name} checks nothing");
    text
}

#[track_caller]
fn assert_is_current(name: &str) {
    let real = replayed(name, &Options::default());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(page(name), &real).unwrap();
    }
    let shown = fs::read_to_string(page(name)).unwrap();
    let difference = shown.lines().zip(real.lines()).find(|(shown, real)| shown != real);
    assert!(shown == real, "{difference:#?}\nrun with UPDATE_DOCS=1 to rewrite the page");
}

#[test]
fn race() {
    assert_is_current("race");
}

#[test]
fn score() {
    assert_is_current("score");
}

#[test]
fn stacks() {
    assert_is_current("stacks");
}
