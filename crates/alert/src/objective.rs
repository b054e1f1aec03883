//! What one turn must meet to count towards goodput: `ttft_ms <= 800 ms`, `tokens_per_s >= 20`.

use std::fmt;
use std::str::FromStr;

use serde::ser::{Serialize, SerializeMap, Serializer};
use ttft_sample::{Invalid, Number, Sample, Unit};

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
    pub fn at_most(self) -> Option<f64> {
        (!self.is_least).then_some(self.limit)
    }

    pub fn at_least(self) -> Option<f64> {
        self.is_least.then_some(self.limit)
    }

    /// `None` if the sample lacks the metric.
    pub fn is_met_by(self, sample: &Sample) -> Option<bool> {
        let value = sample[self.metric]?;
        Some(if self.is_least { value >= self.limit } else { value <= self.limit })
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
        let has_good_side = matches!(metric.unit(), Unit::Milliseconds | Unit::PerSecond);
        if has_good_side && objective.is_least != metric.higher_is_better() {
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

/// As the API gives a site's objectives.
impl Serialize for Objective {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("metric", self.metric.name())?;
        map.serialize_entry(if self.is_least { "at_least" } else { "at_most" }, &self.limit)?;
        map.end()
    }
}
