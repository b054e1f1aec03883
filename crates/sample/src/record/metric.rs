//! A numeric field as the subject of a report.

use std::fmt;
use std::str::FromStr;

use super::{Invalid, plain_name};
use crate::{MoreIs, Number};

impl Number {
    /// Whether it runs from send to the first sight of something, so that the user waits it out.
    pub fn is_wait(self) -> bool {
        use Number::{FeedbackMs, FirstByteMs, FirstTokenMs, TtftMs};
        matches!(self, TtftMs | FirstByteMs | FirstTokenMs | FeedbackMs) || self.awaits_answer()
    }

    pub fn as_wait(self) -> Result<Self, Invalid> {
        let examples = "ttft_ms, answer_ms or final_answer_ms";
        let refusal = || Invalid(format!("metric must be a wait such as {examples}, not {self}"));
        self.is_wait().then_some(self).ok_or_else(refusal)
    }

    /// Whether it is a wait that goes on through reasoning and tools.
    pub fn awaits_answer(self) -> bool {
        matches!(self, Self::FirstAnswerMs | Self::AnswerMs | Self::FinalAnswerMs)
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
