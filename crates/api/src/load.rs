//! Waits against concurrency.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ttft_stats::Estimate;
use utoipa::ToSchema;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Load {
    pub metric: String,
    pub simulated: bool,
    /// The server does not tell `inflight`, so concurrency is the average overlap of turns.
    pub estimated: bool,
    pub steps: Vec<LoadStep>,
    /// The concurrency after which p95 rises clearly and stays up.
    pub knee: Option<f64>,
    /// 80% of the knee.
    pub safe_limit: Option<f64>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LoadStep {
    /// The mean over the step's turns.
    pub concurrency: f64,
    pub measured: u64,
    pub percentiles: IndexMap<String, Estimate>,
}
