//! FORTH headers: names, links and code fields, each at its fixed compilation address.

use super::expression::{Expression, literal};
use super::{Origin, Part, Program};

const IMMEDIATE: u8 = 0x40;
const LAST_LETTER: u8 = 0x80;
/// The operand count of a runtime word that is followed by a length and that many bytes.
const COUNTED: u8 = 0xFF;

#[derive(Default)]
pub struct Dictionary {
    /// Every named word, newest first.
    chain: Vec<String>,
    named: Vec<(String, Origin)>,
    /// Headers that stand apart from their code.
    aside: Vec<(Part, Origin)>,
}

pub struct Header {
    pub name: String,
    pub parts: Vec<Part>,
    /// The label for the lines that follow, if the code field points at them. Otherwise they
    /// are the parameter field.
    pub own_code: Option<String>,
    /// Whether the parameter field goes on in tokens.
    pub has_tokens: bool,
}

pub fn address_of(text: &str) -> Result<u16, String> {
    literal(text).and_then(|value| value.try_into().ok()).ok_or(format!("bad address `{text}`"))
}

/// Text whose last letter has bit 7 set.
pub fn spelling(text: &str) -> Vec<Part> {
    let mark = |index: usize| if index + 1 == text.len() { LAST_LETTER } else { 0 };
    text.bytes().enumerate().map(|(index, letter)| Part::byte(letter | mark(index))).collect()
}

/// `\;` names the word `;`, which would otherwise start a comment.
fn unescaped(name: &str) -> &str {
    name.strip_prefix('\\').unwrap_or(name)
}

impl Dictionary {
    pub fn chain(&mut self, names: &[&str]) {
        self.chain.extend(names.iter().map(|name| unescaped(name).to_owned()));
    }

    /// Reads `NAME ADDRESS` and then any of: `immediate`; `code LABEL`; `compiles RUNTIME`;
    /// and for a runtime word, `operands COUNT` with `of WORD`.
    pub fn header(
        &mut self,
        is_named: bool,
        fields: &[&str],
        origin: &Origin,
    ) -> Result<Header, String> {
        let [name, address, options @ ..] = fields else {
            return Err("a header needs a name and an address".into());
        };
        let name = unescaped(name);
        let option = |key: &str| {
            let position = options.iter().position(|field| *field == key)?;
            options.get(position + 1).map(|value| unescaped(value))
        };
        let compiles = option("compiles");
        let code = compiles.map(|_| "compiling_word").or(option("code"));

        let mut parts = Vec::new();
        if is_named {
            let flags = if options.contains(&"immediate") { IMMEDIATE } else { 0 };
            parts = spelling(name);
            parts.push(Part::Word(Expression::name(format!("link of {name}"))));
            parts.push(Part::Byte(Expression::number(name.len() as i32).plus(flags.into())));
            self.named.push((name.to_owned(), origin.clone()));
        } else if let Some(count) = option("operands") {
            let count = if count == "counted" { Some(COUNTED.into()) } else { literal(count) };
            parts.push(Part::Byte(Expression::number(count.ok_or("bad operand count")?)));
            parts.push(Part::Word(match option("of") {
                // From the offset's second byte back to the first letter of the owner's name.
                Some(owner) => Expression::name(format!("[{owner}]"))
                    .minus(format!("[{name}]"))
                    .plus(-2 - owner.len() as i32),
                None => Expression::number(-1),
            }));
        }
        parts.push(Part::Pin(address_of(address)?));
        parts.push(Part::Label(format!("[{name}]")));
        parts.push(Part::Word(Expression::name(code.unwrap_or(name))));
        parts.extend(compiles.map(|cell| Part::Word(Expression::name(format!("[{cell}]")))));
        let own_code = code.is_none().then(|| name.to_owned());
        Ok(Header { name: name.to_owned(), parts, own_code, has_tokens: compiles.is_some() })
    }

    pub fn set_aside(&mut self, header: Vec<Part>, origin: &Origin) {
        let parts = [Part::End].into_iter().chain(header).chain([Part::End]);
        self.aside.extend(parts.map(|part| (part, origin.clone())));
    }

    /// Adds the headers that were set aside, and links every word to the next in the chain.
    pub fn finish(&mut self, program: &mut Program) -> Result<(), String> {
        program.parts.append(&mut self.aside);
        for (name, origin) in &self.named {
            let position = self.chain.iter().position(|chained| chained == name);
            let position = position.ok_or(origin.blame(format!("`{name}` is in no `chain`")))?;
            let link = match self.chain.get(position + 1) {
                Some(older) => Expression::name(format!("[{older}]")).plus(-1),
                None => Expression::number(0),
            };
            program.constants.insert(format!("link of {name}"), link);
        }
        Ok(())
    }
}
