use std::fmt;
use std::str::FromStr;

use super::Invalid;

/// 128 bits, chosen by the sender so that a retry is counted once. The probe's are its minute and 96 random ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SampleId(pub u128);

impl FromStr for SampleId {
    type Err = Invalid;

    /// Takes a UUID's hyphens too, which is how Postgres prints an id.
    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut digits = text.chars().filter(|&c| c != '-');
        let bits = (0..32)
            .try_fold(0, |bits, _| Some(bits << 4 | u128::from(digits.next()?.to_digit(16)?)));
        match (bits, digits.next()) {
            (Some(bits), None) => Ok(Self(bits)),
            _ => Err(Invalid::new("id", "must be 32 hexadecimal digits")),
        }
    }
}

impl fmt::Display for SampleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
