//! The Ace's six-digit decimal floats.

use std::fmt;

const EXPONENT_BIAS: i32 = 64;

/// Two cells: sign, exponent and two digits in the high one, four more digits in the low one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    pub low: u16,
    pub high: u16,
}

impl Float {
    fn digits(self) -> String {
        format!("{:02X}{:04X}", self.high & 0xFF, self.low)
    }

    fn biased_exponent(self) -> i32 {
        i32::from(self.high >> 8 & 0x7F)
    }

    fn is_zero(self) -> bool {
        self.low == 0 && self.high == 0
    }

    /// Whether typing this float as it displays gives the same four bytes.
    pub fn is_normal(self) -> bool {
        let digits = self.digits();
        let is_decimal = digits.bytes().all(|digit| digit.is_ascii_digit());
        self.is_zero() || is_decimal && !digits.starts_with('0') && self.biased_exponent() > 0
    }
}

/// As `F.` prints it.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_zero() {
            return f.write_str("0.");
        }
        if !self.is_normal() {
            return write!(f, "not a float ({:04X} {:04X})", self.low, self.high);
        }
        let sign = if self.high & 0x8000 == 0 { "" } else { "-" };
        let digits = self.digits();
        let digits = digits.trim_end_matches('0');
        match self.biased_exponent() - EXPONENT_BIAS {
            point @ -3..=0 => write!(f, "{sign}.{}{digits}", "0".repeat(-point as usize)),
            point @ 1..=9 => {
                let point = point as usize;
                let (whole, fraction) = digits.split_at(point.min(digits.len()));
                write!(f, "{sign}{whole:0<point$}.{fraction}")
            }
            point => write!(f, "{sign}{}.{}E{}", &digits[..1], &digits[1..], point - 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_display_as_the_ace_prints_them() {
        for (low, high, text) in [
            (0x3456, 0x4312, "123.456"),
            (0, 0xC115, "-1.5"),
            (0, 0x3E10, ".001"),
            (0, 0x3D10, ".0001"),
            (0, 0x3C90, "9.E-5"),
            (0, 0x4315, "150."),
            (0, 0x4A10, "1.E9"),
            (0, 0, "0."),
            (0x00AB, 0x4110, "not a float (00AB 4110)"),
        ] {
            assert_eq!(Float { low, high }.to_string(), text);
        }
    }
}
