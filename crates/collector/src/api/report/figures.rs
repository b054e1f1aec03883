//! What a report says of any set of turns: a group, the total, or one point of a series.

use indexmap::IndexMap;
use serde::Serialize;
use ttft_sample::Number;
use ttft_store::{Sum, Tally};
use utoipa::ToSchema;

use super::Request;

/// A JSON object that keeps its order.
pub type Named<T> = IndexMap<String, T>;

pub const BANDS: [&str; 5] = ["instant", "good", "sluggish", "slow", "lost"];

#[derive(Serialize, ToSchema)]
pub struct Figures {
    pub samples: u64,
    /// The samples that have the metric.
    pub measured: u64,
    pub errors: u64,
    pub abandoned: u64,
    pub stopped: u64,
    pub hidden: u64,
    /// Turns that neither failed nor missed an objective, but lack the metric of one.
    pub unjudged: u64,
    /// The share of the other turns that met every objective.
    pub goodput: Option<f64>,
    /// How many turns there were, going by each sample's `sample_rate`.
    pub estimated_turns: u64,
    pub mixed_sample_rates: bool,
    /// By names such as `p50`.
    #[schema(value_type = BTreeMap<String, Estimate>)]
    pub percentiles: Named<Estimate>,
    #[schema(value_type = BTreeMap<String, Phase>)]
    pub phases: Named<Phase>,
    /// The shares that feel `instant`, `good`, `sluggish`, `slow` and `lost`, if the metric is a wait.
    #[schema(value_type = Option<BTreeMap<String, f64>>)]
    pub bands: Option<Named<f64>>,
}

/// With its 95% interval. A bound that the number of samples cannot support is null.
#[derive(Serialize, ToSchema)]
pub struct Estimate {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl From<ttft_stats::Estimate> for Estimate {
    fn from(ttft_stats::Estimate { value, low, high }: ttft_stats::Estimate) -> Self {
        Self { value, low, high }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Phase {
    /// Over all the measured turns, with 0 for those without the phase. Null if none has it.
    pub mean: Option<f64>,
    /// How many of those turns have the phase.
    pub measured: u64,
}

impl Figures {
    pub fn new(request: &Request, tally: &Tally) -> Self {
        let measured = tally.values.count();
        let estimates =
            (tally.values.estimates(&request.percentiles).into_iter()).map(Estimate::from);
        let phase = |sum: &Sum| Phase {
            mean: (sum.measured > 0).then(|| round(sum.total / measured as f64, 6)),
            measured: sum.measured,
        };
        let banded: u64 = tally.bands.iter().sum();
        let shares = tally.bands.map(|turns| turns as f64 / banded as f64);
        Self {
            samples: tally.samples,
            measured,
            errors: tally.errors,
            abandoned: tally.abandoned,
            stopped: tally.stopped,
            hidden: tally.hidden,
            unjudged: tally.samples - tally.good - tally.missed,
            goodput: tally.goodput(),
            estimated_turns: tally.estimated_turns.round() as u64,
            mixed_sample_rates: tally.sample_rates.is_some_and(|(low, high)| low < high),
            percentiles: request
                .percentiles
                .iter()
                .map(ToString::to_string)
                .zip(estimates)
                .collect(),
            phases: (Number::PHASES.map(|phase| phase.to_string()).into_iter())
                .zip(tally.sums.iter().map(phase))
                .collect(),
            bands: (request.metric.is_wait() && banded > 0)
                .then(|| BANDS.map(String::from).into_iter().zip(shares).collect()),
        }
    }
}

/// Takes off the noise that adding floats leaves in the last digits.
pub fn round(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale + 0.0
}
