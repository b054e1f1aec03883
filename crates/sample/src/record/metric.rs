//! A numeric field as the subject of a report.

use std::fmt;
use std::str::FromStr;

use super::{Invalid, plain_name};
use crate::{MoreIs, Number};

impl Number {
    /// Whether it runs from send to the first sight of something, so that the user waits it out.
    pub fn is_wait(self) -> bool {
        use Number::{AnswerMs, FeedbackMs, FirstAnswerMs, FirstByteMs, FirstTokenMs, TtftMs};
        matches!(self, TtftMs | FirstByteMs | FirstTokenMs | FirstAnswerMs | AnswerMs | FeedbackMs)
    }

    /// A turn that was cut short says nothing about how long whole replies take.
    pub fn needs_a_whole_reply(self) -> bool {
        self == Self::E2eMs
    }
}

impl MoreIs {
    /// Whether it is good to be high, or else low. `None` if neither is.
    pub fn is_good_to_be(self, high: bool) -> Option<bool> {
        (self != Self::Neither).then_some(high == (self == Self::Better))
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
