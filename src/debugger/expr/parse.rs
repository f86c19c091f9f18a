//! Text to an expression tree.
//!
//! FORTH names may hold any character, so only spaces separate a binary operator from its
//! operands. Brackets and prefix operators are peeled off the ends of what lies between spaces.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::value::{MachineValue, machine_value_names};
use super::{Binary, Node, Unary};
use crate::z80::Register;

const MOST_TOKENS: usize = 500;
const DEEPEST: usize = 64;

/// C's operators, the loosest first.
const LEVELS: [&[(&str, Binary)]; 10] = {
    use Binary::*;
    [
        &[("||", Or)],
        &[("&&", And)],
        &[("|", BitOr)],
        &[("^", BitXor)],
        &[("&", BitAnd)],
        &[("==", Equal), ("!=", Unequal)],
        &[("<", Less), ("<=", AtMost), (">", Greater), (">=", AtLeast)],
        &[("<<", ShiftLeft), (">>", ShiftRight)],
        &[("+", Add), ("-", Subtract)],
        &[("*", Multiply), ("/", Divide), ("%", Remainder)],
    ]
};
const PREFIXES: [(&str, Unary); 3] =
    [("-", Unary::Negate), ("!", Unary::Not), ("~", Unary::Invert)];
const FUNCTIONS: [(&str, Unary); 3] =
    [("byte(", Unary::Byte), ("cell(", Unary::Cell), ("signed(", Unary::Signed)];

type Result<T> = std::result::Result<T, String>;

enum Token<'a> {
    Operand(Node),
    Operator { text: &'a str, level: usize, operator: Binary },
    Prefix(Unary),
    Open,
    Close,
    Question,
    Colon,
}

pub(super) fn parse(text: &str) -> Result<Node> {
    let mut tokens = Vec::new();
    for chunk in text.split_whitespace() {
        split(chunk, &mut tokens)?;
    }
    let mut parser = Parser { tokens: tokens.into_iter().peekable() };
    let tree = parser.choice(0)?;
    match parser.tokens.next() {
        None => Ok(tree),
        Some(Token::Close) => Err("the expression has a ) with no (; put a name that ends in ) in single quotes".into()),
        Some(_) => Err("the expression lacks an operator; they are C's, such as == and &&, with spaces around them".into()),
    }
}

fn push<'a>(tokens: &mut Vec<Token<'a>>, token: Token<'a>) -> Result<()> {
    tokens.push(token);
    if tokens.len() > MOST_TOKENS {
        Err(format!("the expression has over {MOST_TOKENS} parts"))
    } else {
        Ok(())
    }
}

fn split<'a>(mut chunk: &'a str, tokens: &mut Vec<Token<'a>>) -> Result<()> {
    match chunk {
        "?" => return push(tokens, Token::Question),
        ":" => return push(tokens, Token::Colon),
        "#" => return Err("a # comment needs a line of its own".into()),
        _ => {}
    }
    for (level, operators) in LEVELS.iter().enumerate() {
        if let Some(&(text, operator)) = operators.iter().find(|it| it.0 == chunk) {
            return push(tokens, Token::Operator { text, level, operator });
        }
    }
    loop {
        let starts = |(text, _): &&(&str, Unary)| {
            chunk.get(..text.len()).is_some_and(|it| it.eq_ignore_ascii_case(text))
        };
        if let Some(&(text, operator)) = PREFIXES.iter().chain(&FUNCTIONS).find(starts) {
            push(tokens, Token::Prefix(operator))?;
            chunk = &chunk[text.trim_end_matches('(').len()..];
        } else if let Some(rest) = chunk.strip_prefix('(') {
            push(tokens, Token::Open)?;
            chunk = rest;
        } else {
            break;
        }
    }
    let name = chunk.trim_end_matches(')');
    if !name.is_empty() {
        push(tokens, Token::Operand(operand(name)?))?;
    }
    (name.len()..chunk.len()).try_for_each(|_| push(tokens, Token::Close))
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('\'')?.strip_suffix('\'').filter(|name| !name.is_empty())
}

fn operand(text: &str) -> Result<Node> {
    if let Some(name) = unquoted(text) {
        return Ok(Node::Word(name.to_owned()));
    }
    if let Some(name) = text.strip_prefix('&').filter(|name| !name.is_empty()) {
        return Ok(Node::AddressOf(unquoted(name).unwrap_or(name).to_owned()));
    }
    if let Some(name) = text.strip_prefix('$') {
        let found = Register::named(name)
            .map(Node::Register)
            .or(MachineValue::named(name).map(Node::Machine));
        let names = || machine_value_names().collect::<Vec<_>>().join(" ");
        return found.ok_or_else(|| {
            format!(
                "no machine value is named {text}; hex is written 0x1F, and there are {}",
                names()
            )
        });
    }
    let (digits, radix) =
        text.strip_prefix("0x").or(text.strip_prefix("0X")).map_or((text, 10), |it| (it, 16));
    if digits.is_empty() || !digits.chars().all(|it| it.is_digit(radix)) {
        return Ok(Node::Word(text.to_owned()));
    }
    i64::from_str_radix(digits, radix)
        .map(Node::Number)
        .map_err(|_| format!("the number {text} is too large"))
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<Token<'a>>>,
}

impl Parser<'_> {
    fn choice(&mut self, depth: usize) -> Result<Node> {
        let condition = self.binary(0, depth)?;
        if self.tokens.next_if(|it| matches!(it, Token::Question)).is_none() {
            return Ok(condition);
        }
        let if_true = self.choice(depth + 1)?;
        let colon = self.tokens.next_if(|it| matches!(it, Token::Colon));
        colon.ok_or("the expression has a ? with no :")?;
        Ok(Node::Choice(Box::new([condition, if_true, self.choice(depth + 1)?])))
    }

    fn binary(&mut self, loosest: usize, depth: usize) -> Result<Node> {
        let mut left = self.unary(depth)?;
        while let Some(Token::Operator { level, operator, .. }) = self
            .tokens
            .next_if(|it| matches!(it, Token::Operator { level, .. } if *level >= loosest))
        {
            left = Node::Binary(operator, Box::new(left), Box::new(self.binary(level + 1, depth)?));
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Result<Node> {
        if depth > DEEPEST {
            return Err(format!("the expression is nested more than {DEEPEST} deep"));
        }
        let operator = match self.tokens.next() {
            Some(Token::Operand(node)) => return Ok(node),
            Some(Token::Prefix(operator)) => operator,
            Some(Token::Operator { operator: Binary::Subtract, .. }) => Unary::Negate,
            Some(Token::Open) => {
                let inner = self.choice(depth + 1)?;
                let close = self.tokens.next_if(|it| matches!(it, Token::Close));
                return close.map(|_| inner).ok_or_else(|| "the expression lacks a )".into());
            }
            Some(Token::Operator { text, .. }) => return Err(lacks_value(text)),
            Some(Token::Question) => return Err(lacks_value("?")),
            Some(Token::Colon) => return Err(lacks_value(":")),
            Some(Token::Close) | None => {
                return Err("the expression ends where a value should be".into());
            }
        };
        Ok(Node::Unary(operator, Box::new(self.unary(depth + 1)?)))
    }
}

fn lacks_value(operator: &str) -> String {
    format!("{operator} needs a value before it; the FORTH word is written '{operator}'")
}
