//! What a release gate asks of many turns together: `goodput >= 95%`, `p95 ttft_ms < 1 s`.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use ttft_sample::Invalid;

use crate::inequality::{Inequality, Limit};
use crate::measure::turns;
use crate::{Measure, Turns};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    inequality: Inequality,
    limit: f64,
}

/// Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    TooFew,
    Failed,
}

impl Target {
    pub fn measure(&self) -> Measure {
        self.inequality.measure
    }

    /// It passes or fails only if the whole interval does. The text says what was found.
    pub fn judge(&self, found: &Turns, min_count: u64) -> (Outcome, String) {
        let (outcome, text) = self.judge_value(found, min_count);
        let Some(overrun) = self.measure().overrun(found, min_count) else {
            return (outcome, text);
        };
        let at_best = if overrun.is_sure { Outcome::Failed } else { Outcome::TooFew };
        (outcome.max(at_best), format!("{text} {}", overrun.sentence))
    }

    fn judge_value(&self, found: &Turns, min_count: u64) -> (Outcome, String) {
        let Inequality { measure, sign, .. } = self.inequality;
        let (estimate, count) = measure.of(found);
        if count < min_count {
            return (Outcome::TooFew, format!("{}, of {min_count} needed.", turns(count)));
        }
        let outcome = if sign.surely_holds(estimate, self.limit, 0.0) {
            Outcome::Passed
        } else if sign.opposite().surely_holds(estimate, self.limit, 0.0) {
            Outcome::Failed
        } else {
            Outcome::TooFew
        };
        (outcome, format!("{}.", measure.describe(estimate, count)))
    }
}

impl FromStr for Target {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        let inequality =
            Inequality::read(typed, "p95 ttft_ms < 1 s, goodput >= 95% or errors < 1%")?;
        let problem = match inequality.limit {
            _ if inequality.is_good_news() == Some(false) => {
                format!("is met when things go badly; try {}", inequality.opposite())
            }
            _ if inequality.measure == Measure::Waiting => {
                "is about now, and suits an alert".into()
            }
            Limit::TimesUsual(_) => "needs a fixed limit; only alerts know the usual".into(),
            Limit::Fixed(0.0 | 1.0) if inequality.measure.unit().is_none() => {
                "cannot be shown by any number of samples; leave some room".into()
            }
            Limit::Fixed(limit) => return Ok(Self { inequality, limit }),
        };
        Err(Invalid(format!("{inequality} {problem}")))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inequality.fmt(f)
    }
}
