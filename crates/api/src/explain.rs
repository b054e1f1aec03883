//! When turns got worse, for whom and in which part.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ExplainParams {
    /// A duration or `tokens_per_s`; `ttft_ms` by default.
    pub metric: Option<String>,
    /// The start of a stretch to explain, in place of looking for one in the period.
    pub at_from: Option<String>,
    /// Its end, not included; the period's by default.
    pub at_to: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Explanation {
    pub metric: String,
    pub simulated: bool,
    /// Something got worse.
    pub changed: bool,
    /// Nothing was found, and there are too few turns for that to mean anything.
    pub too_few: bool,
    /// When the largest cause began, or another that overlaps it.
    pub from: Option<Timestamp>,
    /// When those ended. Null while one lasts.
    pub to: Option<Timestamp>,
    /// All this in words.
    pub summary: String,
    /// The largest first.
    pub causes: Vec<Cause>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Cause {
    /// The fewest filters that pick the affected turns, among those asked about. None for everyone.
    #[serde(rename = "where")]
    pub filters: Vec<String>,
    pub kind: CauseKind,
    /// For `slower`: the phase that grew most, or the part of `wait_ms` if one explains it.
    pub phase: Option<String>,
    /// Of the extra waiting of all the causes together. A failure counts as 10 seconds.
    pub share: f64,
    pub from: Timestamp,
    /// Null while it lasts.
    pub to: Option<Timestamp>,
    /// About how many samples it has affected.
    pub turns: u64,
    /// This cause in words.
    pub summary: String,
    /// The end of `summary`: how much, and how sure.
    #[serde(default)]
    pub evidence: String,
    /// The dashboard's comparison of these turns with earlier ones, as a path.
    pub link: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum CauseKind {
    Slower,
    /// More errors, or more giving up.
    Failing,
    /// These turns are as they were, but they are slow ones and there are more of them.
    Mix,
}
