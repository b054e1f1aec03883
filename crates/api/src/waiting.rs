//! Who is waiting at this moment.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WaitingParams {
    /// Repeatable: a filter such as `model:gpt-4o`.
    #[serde(default, rename = "where")]
    #[param(required = false)]
    pub filters: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Waiting {
    pub simulated: bool,
    /// Turns that were sent ten seconds ago or more, and whose final answer has not begun.
    pub waiting: u64,
    /// How many of them are in `wait`, `reasoning` and `tool`.
    pub during: IndexMap<String, u64>,
    pub longest_ms: Option<f64>,
}
