//! Percentiles of one metric, with all that it takes to read them honestly.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ttft_sample::Objective;
use ttft_stats::Estimate;
use utoipa::{IntoParams, ToSchema};

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReportParams {
    /// Any numeric field; `ttft_ms` by default.
    pub metric: Option<String>,
    /// Up to three dimensions, with commas; `country` by default. Empty or `none` for only the total.
    // A list, since an empty text would be taken for an absent one.
    #[serde(default)]
    #[param(value_type = Option<String>)]
    pub by: Vec<String>,
    /// `50,75,90,95,99` by default, and `5` too for `tokens_per_s`.
    pub percentiles: Option<String>,
    /// Adds a time series with a point for each `5m`, `1h`, `1d` or the like.
    pub interval: Option<String>,
    /// Whose midnight the intervals start at, such as `Europe/Berlin`; UTC by default.
    pub timezone: Option<String>,
    /// Adds a histogram to each group.
    #[param(value_type = Option<bool>)]
    pub histogram: Option<String>,
    /// Exact percentiles, even of more than 100,000 samples.
    #[param(value_type = Option<bool>)]
    pub exact: Option<String>,
    /// How many groups, the largest first; 300 by default, or as many as fit with an interval.
    #[param(value_type = Option<u32>)]
    pub limit: Option<String>,
    /// How many groups to skip.
    #[param(value_type = Option<u32>)]
    pub offset: Option<String>,
    /// `json` or `csv`.
    pub format: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub metric: String,
    pub by: Vec<String>,
    pub from: Timestamp,
    pub to: Timestamp,
    /// If not, percentiles are within 1%. All else is always exact.
    pub exact: bool,
    pub simulated: bool,
    pub mixed_sample_rates: bool,
    /// What `goodput` is judged by.
    pub objectives: Vec<Objective>,
    pub total: Group,
    /// The largest first.
    pub groups: Vec<Group>,
    /// All the groups that are not on this page, summed.
    pub other: Option<Group>,
    /// On all pages together.
    pub group_count: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unattributed: Option<Unattributed>,
}

/// Failed turns that a filter leaves out only because they lack what served turns have.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Unattributed {
    pub dimensions: Vec<String>,
    pub errors: u64,
    pub abandoned: u64,
    /// All this in a sentence.
    pub summary: String,
}

impl Unattributed {
    pub fn failures(&self) -> u64 {
        self.errors + self.abandoned
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Group {
    /// Its value of each dimension. The total and `other` have none.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub key: IndexMap<String, Option<String>>,
    #[serde(flatten)]
    pub figures: Figures,
    /// With `interval`: a point for each, empty ones included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<Vec<Point>>,
    /// With `histogram`: eight bins to a doubling, from the lowest value to the highest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub histogram: Option<Vec<Bin>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Point {
    /// When its interval starts.
    pub time: Timestamp,
    /// Some of the interval is outside the period, and not counted.
    pub partial: bool,
    #[serde(flatten)]
    pub figures: Figures,
}

/// The values from `low` up to, but not including, `high`.
#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Bin {
    pub low: f64,
    pub high: f64,
    pub count: u64,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Figures {
    pub samples: u64,
    /// The samples that have the metric.
    pub measured: u64,
    pub errors: u64,
    pub abandoned: u64,
    pub stopped: u64,
    /// Abandoned, or stopped while waiting for an answer, after a tool too.
    #[serde(default)]
    pub unanswered: u64,
    /// Turns without the metric because the user left first.
    #[serde(default)]
    pub gave_up: u64,
    /// Those, and the turns without it because they failed.
    #[serde(default)]
    pub unserved: u64,
    pub hidden: u64,
    /// Turns that neither failed nor missed an objective, but lack the metric of one.
    pub unjudged: u64,
    /// The share of the other turns that met every objective.
    pub goodput: Option<f64>,
    /// How many turns there were, going by each sample's `sample_rate`.
    pub estimated_turns: u64,
    pub mixed_sample_rates: bool,
    /// By names such as `p50`.
    pub percentiles: IndexMap<String, Estimate>,
    pub phases: IndexMap<String, Phase>,
    /// The shares that feel `instant`, `good`, `sluggish`, `slow` and `lost`, if the metric is a wait.
    pub bands: Option<IndexMap<String, f64>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Phase {
    /// Over all the measured turns, with 0 for those without the phase. Null if none has it.
    pub mean: Option<f64>,
    /// How many of those turns have the phase.
    pub measured: u64,
}
