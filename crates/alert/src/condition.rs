//! When a rule fires.

use std::fmt;
use std::str::FromStr;

use ttft_sample::{Invalid, plain_name};

use crate::inequality::{Inequality, Limit};
use crate::{Measure, burn};

const EXAMPLES: &str =
    "p95 ttft_ms > 2 s, goodput < 90%, errors > 2x usual, burn rate > 6x, waiting > 20, or silence";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    Past(Inequality),
    /// The error budget goes more than this many times as fast as it may.
    Burn(f64),
    /// No turn at all, where there were some in the day before.
    Silence,
    /// No turn at all, at a time of the week that usually has some.
    UnusualSilence,
}

impl Condition {
    /// `None` for silence.
    pub fn measure(&self) -> Option<Measure> {
        match self {
            Self::Past(inequality) => Some(inequality.measure),
            Self::Burn(_) => Some(Measure::Goodput),
            Self::Silence | Self::UnusualSilence => None,
        }
    }
}

impl FromStr for Condition {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        if let Some(limit) = burn::read(typed) {
            return limit.map(Self::Burn);
        }
        let past = match plain_name(typed).as_str() {
            "silence" | "silent" => return Ok(Self::Silence),
            "unusual_silence" => return Ok(Self::UnusualSilence),
            _ => Inequality::read(typed, EXAMPLES)?,
        };
        if past.is_good_news() == Some(true) {
            let meant = past.opposite();
            return Err(Invalid(format!("{past} would fire when all is well; try {meant}")));
        }
        match (past.limit, past.sign.is_upwards()) {
            (Limit::TimesUsual(_), _) if past.measure == Measure::Waiting => {
                Err(Invalid("waiting is known only for now, so it needs a fixed limit".into()))
            }
            (Limit::TimesUsual(..=1.0), true) | (Limit::TimesUsual(1.0..), false) => Err(Invalid(
                format!("{past} would fire on a usual day; try > 1.5x usual or < 0.9x usual"),
            )),
            _ => Ok(Self::Past(past)),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Past(inequality) => inequality.fmt(f),
            Self::Burn(limit) => write!(f, "burn rate > {limit}x"),
            Self::Silence => f.write_str("silence"),
            Self::UnusualSilence => f.write_str("unusual silence"),
        }
    }
}
