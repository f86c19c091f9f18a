//! What words do to the rest of the input line, which decides where a line may be cut.

use std::collections::HashMap;

use crate::forth::{Dictionary, Kind};

/// ROM words that take the next token, whatever it looks like, and do not start a definition.
#[rustfmt::skip]
pub(super) const NAME_READERS: [&str; 16] = [
    "CREATE", "VARIABLE", "CONSTANT", "VOCABULARY", "FIND", "NUMBER", "FORGET", "REDEFINE",
    "LIST", "EDIT", "SAVE", "LOAD", "VERIFY", "BSAVE", "BLOAD", "BVERIFY",
];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Habit {
    pub reads_input: bool,
    /// CLS drops all but the first row of the input that is still waiting.
    pub clears_screen: bool,
}

/// By upper-case name. A word has the habits of all that it calls.
#[derive(Default)]
pub(super) struct Habits(HashMap<String, Habit>);

impl Habits {
    pub fn of(dictionary: &Dictionary) -> Habits {
        let mut habits = Habits::default();
        for word in dictionary.user_words() {
            habits.define(&word.name, word.kind == Kind::Definer);
            for callee in word.thread.iter().filter_map(|cell| dictionary.referent(cell.ca)) {
                habits.add_call(&word.name, &callee.name);
            }
        }
        habits
    }

    pub fn get(&self, name: &str) -> Habit {
        self.0.get(name).copied().unwrap_or_else(|| Habit {
            reads_input: name == "WORD" || NAME_READERS.contains(&name),
            clears_screen: name == "CLS",
        })
    }

    pub fn define(&mut self, name: &str, reads_input: bool) {
        self.0.insert(name.to_owned(), Habit { reads_input, clears_screen: false });
    }

    pub fn add_call(&mut self, caller: &str, callee: &str) {
        let called = self.get(callee);
        if let Some(habit) = self.0.get_mut(caller) {
            habit.reads_input |= called.reads_input;
            habit.clears_screen |= called.clears_screen;
        }
    }
}
