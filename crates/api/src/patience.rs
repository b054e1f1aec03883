//! How many people give up by each second of waiting.

use serde::{Deserialize, Serialize};
use ttft_stats::Estimate;
use utoipa::ToSchema;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Patience {
    pub simulated: bool,
    /// Turns in a visible tab that were served, failed or given up.
    pub turns: u64,
    pub abandoned: u64,
    pub points: Vec<PatiencePoint>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PatiencePoint {
    pub seconds: u32,
    /// The share that would have given up by then, had none been served.
    pub given_up: Estimate,
    pub still_waiting: u64,
}
