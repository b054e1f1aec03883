//! How many more turns may miss the objectives.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Budget {
    pub simulated: bool,
    pub from: Timestamp,
    pub to: Timestamp,
    /// The site's `goodput_target`.
    pub target: f64,
    /// The turns that met or missed the objectives.
    pub judged: u64,
    pub missed: u64,
    /// How many of them the target allows to miss.
    pub allowed: f64,
    /// The share of `allowed` that is unspent, below 0 if more missed. Null if there are too few turns to tell.
    pub left: Option<f64>,
    /// All this in words.
    pub summary: String,
}
