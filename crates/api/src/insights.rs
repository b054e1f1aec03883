//! Findings: a few plain sentences about what costs users the most time.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct InsightParams {
    /// A wait, such as `answer_ms` or `final_answer_ms`; `ttft_ms` by default.
    pub metric: Option<String>,
    /// Whose clock the sentences follow, such as `Europe/Berlin` or `+01:00`; UTC by default.
    pub timezone: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Insights {
    /// The wait that they are about.
    #[serde(default)]
    pub metric: String,
    pub simulated: bool,
    /// There are too few samples to look for anything.
    pub too_few: bool,
    /// A change that loses turns first, and then the costliest.
    pub findings: Vec<Finding>,
    /// As in a report.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history_problems: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Finding {
    /// Of a change: `release`, `queueing`, `capacity`, `slower`, `failing`, `cache`, `prompts` or `mix`.
    /// Of the whole period: `distance`, `retrieval`, `rendering`, `tools`, `buffered` or `timing_hidden`.
    pub kind: String,
    pub sentence: String,
    pub evidence: String,
    /// A rough total of the extra waiting, over the sampled turns. Findings can overlap.
    pub seconds_lost: u64,
    /// The dashboard's view of it, as a path.
    pub link: String,
}
