//! Operand values: sums and differences of numbers and names.

/// `a + b - c`, or its low byte when written `<a`, or its high byte when written `>a`.
#[derive(Clone, Debug)]
pub struct Expression {
    offset: i32,
    /// Each name with its sign.
    names: Vec<(i32, String)>,
    portion: Portion,
}

#[derive(Clone, Copy, Debug)]
pub enum Portion {
    Whole,
    Low,
    High,
}

impl Expression {
    pub fn number(offset: i32) -> Expression {
        Expression { offset, names: Vec::new(), portion: Portion::Whole }
    }

    pub fn name(name: impl Into<String>) -> Expression {
        Expression { names: vec![(1, name.into())], ..Expression::number(0) }
    }

    pub fn plus(self, offset: i32) -> Expression {
        Expression { offset: self.offset + offset, ..self }
    }

    pub fn minus(mut self, name: impl Into<String>) -> Expression {
        self.names.push((-1, name.into()));
        self
    }

    pub fn portion(self, portion: Portion) -> Expression {
        Expression { portion, ..self }
    }

    /// Terms are `12`, `$1F`, `%0101`, `'c'`, a name, `.local` to `scope`, or `[WORD]` for a
    /// FORTH word's compilation address.
    pub fn parse(text: &str, scope: &str) -> Result<Expression, String> {
        let mut rest = text.trim();
        let mut sum = Expression::number(0);
        for (mark, portion) in [('<', Portion::Low), ('>', Portion::High)] {
            if let Some(after) = rest.strip_prefix(mark) {
                (rest, sum.portion) = (after, portion);
            }
        }
        loop {
            let sign = if rest.starts_with('-') { -1 } else { 1 };
            rest = rest.strip_prefix(['+', '-']).unwrap_or(rest);
            let length = match rest.as_bytes() {
                [b'\'', _, b'\'', ..] => 3,
                [b'[', ..] => rest.rfind(']').map_or(rest.len(), |end| end + 1),
                _ => rest.find(['+', '-']).unwrap_or(rest.len()),
            };
            let (term, after) = rest.split_at(length);
            match (literal(term), term.chars().next()) {
                (Some(value), _) => sum.offset += sign * value,
                (_, Some('.')) => sum.names.push((sign, format!("{scope}{term}"))),
                (_, Some('[' | 'a'..='z' | 'A'..='Z')) => sum.names.push((sign, term.into())),
                _ => return Err(format!("cannot read `{text}`")),
            }
            rest = after;
            if rest.is_empty() {
                return Ok(sum);
            }
        }
    }

    /// The first name in the sum.
    pub fn target(&self) -> Option<&str> {
        self.names.first().map(|(_, name)| name.as_str())
    }

    pub fn evaluate(&self, lookup: &dyn Fn(&str) -> Result<i32, String>) -> Result<i32, String> {
        let mut sum = self.offset;
        for (sign, name) in &self.names {
            sum += sign * lookup(name)?;
        }
        Ok(match self.portion {
            Portion::Whole => sum,
            Portion::Low => sum & 0xFF,
            Portion::High => sum >> 8 & 0xFF,
        })
    }
}

/// The value of a number or a quoted character.
pub fn literal(text: &str) -> Option<i32> {
    match text.as_bytes() {
        [b'\'', character, b'\''] => Some((*character).into()),
        [b'$', ..] => i32::from_str_radix(&text[1..], 16).ok(),
        [b'%', ..] => i32::from_str_radix(&text[1..], 2).ok(),
        _ => text.parse().ok(),
    }
}

/// Splits an operand list at the commas that are outside quotes and brackets.
pub fn operands(text: &str) -> Vec<&str> {
    let (mut list, mut start, mut at) = (Vec::new(), 0, 0);
    let bytes = text.as_bytes();
    while at < bytes.len() {
        let closing = |mark: u8| bytes[at + 1..].iter().position(|byte| *byte == mark);
        match &bytes[at..] {
            [b'\'', _, b'\'', ..] => at += 2,
            [b'"', ..] => at += closing(b'"').map_or(0, |length| length + 1),
            [b'[', ..] => at += closing(b']').map_or(0, |length| length + 1),
            [b',', ..] => {
                list.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    list.push(text[start..].trim());
    list.retain(|operand| !operand.is_empty());
    list
}
