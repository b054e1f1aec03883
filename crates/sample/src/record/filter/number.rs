//! A filter on a number: `ttft_ms>2s`, `steps:1`, or `answer_ms:` for samples without one.

use std::fmt;

use crate::{Invalid, Number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberFilter {
    pub number: Number,
    pub comparison: Comparison,
    /// `None` stands for a sample without the number.
    pub value: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Below,
    AtMost,
    Is,
    IsNot,
    AtLeast,
    Above,
}

impl Comparison {
    /// The same in filters and in SQL.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Below => "<",
            Self::AtMost => "<=",
            Self::Is => "=",
            Self::IsNot => "!=",
            Self::AtLeast => ">=",
            Self::Above => ">",
        }
    }

    /// An absent number is neither above nor below any other.
    pub(super) fn holds(self, value: Option<f64>, limit: Option<f64>) -> bool {
        match (self, value.zip(limit)) {
            (Self::Is, _) => value == limit,
            (Self::IsNot, _) => value != limit,
            (_, None) => false,
            (Self::Below, Some((value, limit))) => value < limit,
            (Self::AtMost, Some((value, limit))) => value <= limit,
            (Self::AtLeast, Some((value, limit))) => value >= limit,
            (Self::Above, Some((value, limit))) => value > limit,
        }
    }
}

impl NumberFilter {
    pub(super) fn read(
        number: Number,
        comparison: Comparison,
        typed: &str,
    ) -> Result<Self, Invalid> {
        let plain = typed.trim().to_lowercase();
        if plain.is_empty() && matches!(comparison, Comparison::Is | Comparison::IsNot) {
            return Ok(Self { number, comparison, value: None });
        }
        let value = number.unit().read(&plain).map_err(|examples| {
            Invalid(format!("{number} takes one number, like {examples}, not {typed:?}"))
        })?;
        Ok(Self { number, comparison, value: Some(value) })
    }

    pub fn accepts(&self, value: Option<f64>) -> bool {
        self.comparison.holds(value, self.value)
    }
}

impl fmt::Display for NumberFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.value.map(|value| value.to_string()).unwrap_or_default();
        write!(f, "{}{}{value}", self.number, self.comparison.sign())
    }
}
