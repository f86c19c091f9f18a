//! Source lines to parts.

use super::dictionary::{Dictionary, address_of};
use super::expression::{Expression, operands};
use super::instruction::{InstructionSet, restart};
use super::{Origin, Part, Program, tokens};

/// What the previous line left running into the next one.
#[derive(Clone, Copy, Default, PartialEq)]
enum Flow {
    #[default]
    Nothing,
    /// A table, which ends at the next label that is not local.
    Data,
    Code,
    Tokens,
}

#[derive(Default)]
struct Parser {
    program: Program,
    dictionary: Dictionary,
    origin: Origin,
    /// The last label that was not local.
    scope: String,
    flow: Flow,
    /// The rows of the band of glyphs being read, each with a byte for every glyph.
    band: Vec<Vec<u8>>,
}

pub fn parse(files: &[(String, String)]) -> Result<Program, String> {
    let instructions = InstructionSet::new();
    let mut parser = Parser::default();
    for (file, text) in files {
        for (index, line) in text.lines().chain([""]).enumerate() {
            parser.origin = Origin { file: file.clone(), line: index + 1 };
            let outcome = parser.line(without_comment(line), &instructions);
            outcome.map_err(|problem| parser.origin.blame(problem))?;
        }
        if matches!(parser.flow, Flow::Code | Flow::Tokens) {
            return Err(parser.origin.blame("the code runs off the end of the file"));
        }
        parser.end();
    }
    parser.dictionary.finish(&mut parser.program)?;
    Ok(parser.program)
}

/// A comment starts at a `;` that begins the line or follows a space.
fn without_comment(line: &str) -> &str {
    let end = if line.starts_with(';') { Some(0) } else { line.find(" ;") };
    line[..end.unwrap_or(line.len())].trim()
}

impl Parser {
    fn line(&mut self, line: &str, instructions: &InstructionSet) -> Result<(), String> {
        if !line.is_empty() && line.chars().all(|c| ".# ".contains(c)) {
            let pixels = |row: &str| row.chars().fold(0, |bits, c| bits << 1 | u8::from(c == '#'));
            self.band.push(line.split_whitespace().map(pixels).collect());
            return Ok(());
        }
        self.finish_band()?;
        let (first, rest) = line.split_once(' ').map_or((line, ""), |(a, b)| (a, b.trim()));
        if let Some(label) = first.strip_suffix(':') {
            self.label(label);
            return self.line(rest, instructions);
        }
        if first.starts_with(|letter: char| letter.is_ascii_uppercase()) {
            let value = rest.strip_prefix('=').ok_or("a constant needs `=` and a value")?;
            let value = self.expression(value)?;
            return match self.program.constants.insert(first.into(), value) {
                Some(_) => Err(format!("`{first}` is defined twice")),
                None => Ok(()),
            };
        }
        let fields: Vec<&str> = rest.split_whitespace().collect();
        match first {
            "" => {}
            "at" => self.pin(rest)?,
            "db" | "dw" => self.data(rest, first == "dw")?,
            "text" => self.text(rest)?,
            "cells" => self.cells(&fields),
            "forth" => self.forth(&fields)?,
            "word" | "runtime" => self.header(first == "word", &fields)?,
            "chain" => self.dictionary.chain(&fields),
            "error" => {
                let number = Part::Byte(self.expression(rest)?);
                self.code(vec![restart(Expression::name("error")), number]);
                self.end();
            }
            _ => {
                self.code(instructions.encode(first, rest, &self.scope)?);
                if let ("ret", 0) | ("jp" | "jr", 1) = (first, operands(rest).len()) {
                    self.end();
                }
            }
        }
        Ok(())
    }

    fn expression(&self, text: &str) -> Result<Expression, String> {
        Expression::parse(text, &self.scope)
    }

    fn add(&mut self, parts: impl IntoIterator<Item = Part>) {
        self.program.parts.extend(parts.into_iter().map(|part| (part, self.origin.clone())));
    }

    fn end(&mut self) {
        self.add([Part::End]);
        self.flow = Flow::Nothing;
    }

    /// Labels are always machine code's, so tokens that run into one switch back first.
    fn leave_tokens(&mut self) {
        if self.flow == Flow::Tokens {
            self.add([tokens::to_machine_code()]);
            self.flow = Flow::Code;
        }
    }

    fn label(&mut self, name: &str) {
        if !name.starts_with('.') {
            return self.open_scope(name);
        }
        self.leave_tokens();
        self.add([Part::Label(format!("{}{name}", self.scope))]);
    }

    fn open_scope(&mut self, name: &str) {
        self.leave_tokens();
        if self.flow == Flow::Data {
            self.end();
        }
        name.clone_into(&mut self.scope);
        self.add([Part::Label(name.into())]);
    }

    fn pin(&mut self, address: &str) -> Result<(), String> {
        self.leave_tokens();
        if self.flow == Flow::Data {
            self.end();
        }
        self.add([Part::Pin(address_of(address)?)]);
        Ok(())
    }

    fn code(&mut self, parts: Vec<Part>) {
        self.leave_tokens();
        self.add(parts);
        self.flow = Flow::Code;
    }

    fn bytes(&mut self, parts: impl IntoIterator<Item = Part>) {
        self.add(parts);
        if self.flow == Flow::Nothing {
            self.flow = Flow::Data;
        }
    }

    fn data(&mut self, list: &str, words: bool) -> Result<(), String> {
        for operand in operands(list) {
            if let Some(text) = quoted(operand) {
                self.bytes(text.bytes().map(Part::byte));
            } else {
                let value = self.expression(operand)?;
                self.bytes([if words { Part::Word(value) } else { Part::Byte(value) }]);
            }
        }
        Ok(())
    }

    fn text(&mut self, operand: &str) -> Result<(), String> {
        let text = quoted(operand).ok_or("`text` needs a quoted string")?;
        self.bytes(super::dictionary::spelling(text));
        Ok(())
    }

    fn cells(&mut self, names: &[&str]) {
        self.bytes(names.iter().map(|name| Part::Word(Expression::name(format!("[{name}]")))));
        if names.last() == Some(&"(;)") {
            self.end();
        }
    }

    fn forth(&mut self, words: &[&str]) -> Result<(), String> {
        if self.flow != Flow::Tokens {
            self.add([restart(Expression::name("forth"))]);
        }
        self.flow = Flow::Tokens;
        for word in words {
            self.add(tokens::compile(word, &self.scope)?);
        }
        if words.last() == Some(&"exit") {
            self.end();
        }
        Ok(())
    }

    fn header(&mut self, is_named: bool, fields: &[&str]) -> Result<(), String> {
        let header = self.dictionary.header(is_named, fields, &self.origin)?;
        match header.own_code {
            Some(label) => {
                self.open_scope(&label);
                self.dictionary.set_aside(header.parts, &self.origin);
            }
            None if matches!(self.flow, Flow::Code | Flow::Tokens) => {
                return Err("the code above runs into this header".into());
            }
            None => {
                self.end();
                self.scope = header.name;
                self.bytes(header.parts);
                if header.has_tokens {
                    self.flow = Flow::Tokens;
                }
            }
        }
        Ok(())
    }

    /// Glyphs are drawn side by side, and stored one after another.
    fn finish_band(&mut self) -> Result<(), String> {
        let band = std::mem::take(&mut self.band);
        let glyphs = band.first().map_or(0, Vec::len);
        if band.iter().any(|row| row.len() != glyphs) {
            return Err("the rows of glyphs above differ in length".into());
        }
        for glyph in 0..glyphs {
            self.bytes(band.iter().map(|row| Part::byte(row[glyph])));
        }
        Ok(())
    }
}

fn quoted(operand: &str) -> Option<&str> {
    operand.strip_prefix('"')?.strip_suffix('"')
}
