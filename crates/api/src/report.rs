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
    /// Whose midnight the intervals start at, such as `Europe/Berlin` or `+01:00`; UTC by default.
    pub timezone: Option<String>,
    /// Adds a histogram to each group.
    #[param(value_type = Option<bool>)]
    pub histogram: Option<String>,
    /// With `interval`: adds a histogram to each point of the total.
    #[param(value_type = Option<bool>)]
    pub heatmap: Option<String>,
    /// Exact percentiles, even of more than 100,000 samples.
    #[param(value_type = Option<bool>)]
    pub exact: Option<String>,
    /// Adds each group's excess wait.
    #[param(value_type = Option<bool>)]
    pub excess: Option<String>,
    /// Adds the metric's mean, and those of the parts of the wait.
    #[param(value_type = Option<bool>)]
    pub parts: Option<String>,
    /// A figure whose greatest values come first, or with `:asc` its least: a column of the CSV, such as
    /// `p95`, `goodput` or `excess_ms`, or a count's share, such as `errors_share`. `samples` by default.
    pub order: Option<String>,
    /// With `order`: groups with fewer measured turns come last.
    #[param(value_type = Option<u32>)]
    pub min_count: Option<String>,
    /// How many groups; 300 by default, or as many as fit with an interval.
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
    /// Why no turn meets them, if none does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub objective_problems: Vec<String>,
    /// Set if the period reaches into history, and that lacks an id or a tag that is asked about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history_problems: Vec<String>,
    pub total: Group,
    /// In the `order` asked for.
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
    /// Its value of each dimension, and for a subdivision or a city those of the places it lies in. The total and `other` have none.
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
    /// With `excess`, if like turns were measured elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excess: Option<Excess>,
}

/// How much longer a group's turns take, on average, than turns of the same model, prompt size and
/// cache in all the other groups. It is below 0 if they are quicker.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Excess {
    /// For each turn.
    pub ms: Estimate,
    /// For all the group's measured turns together.
    pub total_seconds: f64,
    /// The milliseconds of it in each phase, and in each part of `wait_ms`.
    pub phases: IndexMap<String, f64>,
    pub parts: IndexMap<String, f64>,
    /// The phase or the part with the most of it, if it is above 0 beyond chance.
    pub mostly_in: Option<String>,
    /// The turns that it rests on.
    pub compared: u64,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Point {
    /// When its interval starts.
    pub time: Timestamp,
    /// Some of the interval is outside the period, and not counted.
    pub partial: bool,
    #[serde(flatten)]
    pub figures: Figures,
    /// With `heatmap`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub histogram: Option<Vec<Bin>>,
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
    /// With `parts`: of the metric.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// With `parts`: those of `wait_ms`, and for the wait for an answer its reasoning and tools.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub parts: IndexMap<String, Phase>,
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
