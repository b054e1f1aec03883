//! A numeric field as the subject of a report.

use std::fmt;
use std::str::FromStr;

use super::{Invalid, plain_name};
use crate::Number;

impl Number {
    pub fn higher_is_better(self) -> bool {
        self == Self::TokensPerS
    }

    /// Whether it runs from send to the first sight of something, so that the user waits it out.
    pub fn is_wait(self) -> bool {
        use Number::{AnswerMs, FeedbackMs, FirstAnswerMs, FirstByteMs, FirstTokenMs, TtftMs};
        matches!(self, TtftMs | FirstByteMs | FirstTokenMs | FirstAnswerMs | AnswerMs | FeedbackMs)
    }
}

impl FromStr for Number {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        let name = plain_name(typed);
        Self::from_name(&name).or_else(|| Self::from_name(&format!("{name}_ms"))).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            Invalid(format!("unknown metric {typed:?}; known: {known}"))
        })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
