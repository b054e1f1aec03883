//! What one turn must meet to count towards goodput: `ttft_ms <= 800 ms`, `tokens_per_s >= 20`.

use std::fmt;
use std::str::FromStr;

use ttft_sample::{Filter, Invalid, Number};

use crate::Measure;
use crate::inequality::{read_fixed, split};

/// A value that equals the limit meets it, whichever sign was typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objective {
    pub metric: Number,
    limit: f64,
    is_least: bool,
}

impl Objective {
    /// As a site keeps it, for the turns that pass `filters`.
    pub fn only_for(self, filters: Vec<Filter>) -> ttft_sample::Objective {
        let at_most = (!self.is_least).then_some(self.limit);
        let at_least = self.is_least.then_some(self.limit);
        ttft_sample::Objective { metric: self.metric, at_most, at_least, filters }
    }
}

impl FromStr for Objective {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        let (name, sign, limit) = split(typed, "first_token_ms <= 800ms or tokens_per_s >= 20")?;
        let metric: Number = name.parse().map_err(|unknown| match name.parse::<Measure>() {
            Ok(_) => Invalid(format!(
                "an objective is about one turn; {name} suits an alert or `ttft check --target`"
            )),
            Err(_) => unknown,
        })?;
        let limit = read_fixed(metric, Some(metric.unit()), &limit)?;
        let objective = Self { metric, limit, is_least: sign.is_upwards() };
        if metric.more_is().is_good_to_be(objective.is_least) == Some(false) {
            let meant = Self { is_least: !objective.is_least, ..objective };
            return Err(Invalid(format!("{objective} is met when things go badly; try {meant}")));
        }
        Ok(objective)
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.metric, if self.is_least { ">=" } else { "<=" }, self.limit)
    }
}
