//! Waits against concurrency.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ttft_stats::Estimate;
use utoipa::ToSchema;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Load {
    pub metric: String,
    pub simulated: bool,
    /// The server does not tell `inflight`, so concurrency is worked out from how fast turns arrive.
    pub estimated: bool,
    pub steps: Vec<LoadStep>,
    /// The concurrency after which p95 rises clearly and stays up.
    pub knee: Option<f64>,
    /// 80% of the knee.
    pub safe_limit: Option<f64>,
    /// There are too few turns, or too few levels of load, to look for a knee.
    #[serde(default)]
    pub too_few: bool,
    /// The verdict in words.
    #[serde(default)]
    pub summary: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LoadStep {
    /// The mean over the step's turns.
    pub concurrency: f64,
    pub measured: u64,
    pub percentiles: IndexMap<String, Estimate>,
}
