//! The percentiles of one metric in one step.

use indexmap::IndexMap;
use serde::Serialize;
use ttft_sample::{MoreIs, Number};
use ttft_stats::{Confidence, Percentile};

pub const METRICS: [Number; 9] = [
    Number::FirstTokenMs,
    Number::FirstAnswerMs,
    Number::TpotMs,
    Number::ItlMs,
    Number::StallMs,
    Number::E2eMs,
    Number::TokensPerS,
    Number::InputTokens,
    Number::OutputTokens,
];
pub const P5: Percentile = Percentile::whole(5);
pub const P50: Percentile = Percentile::whole(50);
pub const P95: Percentile = Percentile::whole(95);
pub const P99: Percentile = Percentile::whole(99);

#[derive(Serialize)]
pub struct Figures {
    /// By name, such as `p95`.
    #[serde(flatten)]
    pub percentiles: IndexMap<String, Option<f64>>,
    pub measured: usize,
    /// The percentiles that `measured` is too few for.
    pub too_few: Vec<String>,
}

impl Figures {
    pub(super) fn of(metric: Number, values: impl Iterator<Item = f64>) -> Self {
        let (wanted, values) = (percentiles_of(metric), sorted(values));
        let is_short = |one: &&Percentile| (1..fewest_for(**one)).contains(&values.len());
        Self {
            percentiles: wanted
                .iter()
                .map(|one| (one.to_string(), one.of_sorted(&values)))
                .collect(),
            measured: values.len(),
            too_few: wanted.iter().filter(is_short).map(Percentile::to_string).collect(),
        }
    }
}

/// The middle, and the bad tail.
pub fn percentiles_of(metric: Number) -> &'static [Percentile] {
    if metric.more_is() == MoreIs::Better { &[P50, P5] } else { &[P50, P95, P99] }
}

pub fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// How many values it takes for a percentile's 95% interval to have both ends.
pub fn fewest_for(percentile: Percentile) -> usize {
    let is_enough = |count: &usize| {
        matches!(Confidence::USUAL.ranks(percentile, *count as u64), (Some(_), Some(_)))
    };
    (1..).find(is_enough).expect("enough values bound any percentile between 0 and 100")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn percentiles_are_nearest_rank_and_say_when_they_rest_on_too_little() {
        let of = |metric, count: u32| json!(Figures::of(metric, (1..=count).rev().map(f64::from)));
        assert_eq!(
            of(Number::E2eMs, 100),
            json!({ "p50": 50.0, "p95": 95.0, "p99": 99.0, "measured": 100, "too_few": ["p99"] })
        );
        assert_eq!(
            of(Number::TokensPerS, 40),
            json!({ "p50": 20.0, "p5": 2.0, "measured": 40, "too_few": ["p5"] })
        );
        assert_eq!(
            of(Number::TokensPerS, 0),
            json!({ "p50": null, "p5": null, "measured": 0, "too_few": [] })
        );
        assert_eq!([P5, P50, P95, P99].map(fewest_for), [72, 6, 72, 368]);
    }
}
