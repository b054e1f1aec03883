//! Two slices of a site's samples, side by side.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ttft_stats::{Change, Verdict};
use utoipa::{IntoParams, ToSchema};

use crate::Unattributed;

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CompareParams {
    /// Repeatable: a filter for the slice to compare against.
    #[serde(default)]
    #[param(required = false)]
    pub a: Vec<String>,
    /// Repeatable: a filter for the slice to judge.
    #[serde(default)]
    #[param(required = false)]
    pub b: Vec<String>,
    /// In place of `from` or `since`, for slice a.
    pub a_from: Option<String>,
    /// In place of `to`, for slice a. `since=7d&a_to=7d` compares this week against the last.
    pub a_to: Option<String>,
    /// In place of `from` or `since`, for slice b.
    pub b_from: Option<String>,
    /// In place of `to`, for slice b.
    pub b_to: Option<String>,
    /// Up to three dimensions whose mix is made equal, such as `prompt_size,model,country`.
    pub hold: Option<String>,
    /// Any numeric field; `ttft_ms` by default.
    pub metric: Option<String>,
    /// `50,75,90,95,99` by default, or `50,25,10,5,1` for `tokens_per_s`.
    pub percentiles: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Comparison {
    pub metric: String,
    pub simulated: bool,
    /// If not, percentiles are within 1%, which their intervals allow for.
    pub exact: bool,
    pub hold: Vec<String>,
    pub a: Slice,
    pub b: Slice,
    /// Of b. It is never `faster` if b has regressed.
    pub verdict: Verdict,
    /// Some percentile or rate is really worse in b.
    pub regressed: bool,
    /// There are too few samples to tell anything.
    pub too_few: bool,
    /// The verdict in words.
    pub summary: String,
    /// By names such as `p50`.
    pub percentiles: IndexMap<String, Difference>,
    pub rates: Rates,
    pub phases: IndexMap<String, PhaseMeans>,
    /// Those of `wait_ms`, and for the wait for an answer its reasoning and tools.
    #[serde(default)]
    pub parts: IndexMap<String, PhaseMeans>,
    /// The phase whose mean moved furthest in the direction of the verdict, or the part of `wait_ms` that explains it.
    pub explained_by: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Slice {
    #[serde(rename = "where")]
    pub filters: Vec<String>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
    /// Those that were compared.
    pub samples: u64,
    pub measured: u64,
    /// With `hold`, the samples that have no counterpart in the other slice.
    pub left_out: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unattributed: Option<Unattributed>,
}

impl Slice {
    /// Whether the failures that may belong to it would be over a hundredth of its turns.
    pub fn may_hide_failures(&self) -> bool {
        self.unattributed.as_ref().is_some_and(|it| 100 * it.failures() > self.samples)
    }
}

/// Shares of the turns.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Rates {
    pub errors: Difference,
    /// Given up before the first token.
    pub abandoned: Difference,
    /// Given up while waiting for an answer, after a tool too.
    pub unanswered: Difference,
    pub goodput: Difference,
}

impl Rates {
    pub fn named(&self) -> [(&'static str, &Difference); 4] {
        let Self { errors, abandoned, unanswered, goodput } = self;
        [
            ("errors", errors),
            ("abandoned", abandoned),
            ("unanswered", unanswered),
            ("goodput", goodput),
        ]
    }
}

/// All the intervals of a comparison hold together 95% of the time.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Difference {
    pub a: Option<f64>,
    pub b: Option<f64>,
    /// b less a.
    pub difference: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub change: Change,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PhaseMeans {
    pub a: Option<f64>,
    pub b: Option<f64>,
    /// Null if either slice lacks the phase.
    pub difference: Option<f64>,
}
