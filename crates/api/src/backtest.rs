//! When a rule would have fired.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{AlertKey, Observation, Reason};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Backtest {
    pub simulated: bool,
    pub from: Timestamp,
    pub to: Timestamp,
    /// Between its checks. A real rule is checked each minute, so it can fire sooner, and on briefer spells.
    pub step_seconds: u64,
    /// No check could judge anything, so that it never fired says nothing.
    pub too_few: bool,
    /// How many alerts there would have been.
    pub count: u64,
    /// All this in words, with whatever was left out.
    pub summary: String,
    /// The newest 100.
    pub alerts: Vec<PastAlert>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PastAlert {
    #[schema(value_type = BTreeMap<String, Option<String>>)]
    pub key: AlertKey,
    pub fired_at: Timestamp,
    pub fired: Observation,
    /// Null if it would still be firing.
    pub resolved_at: Option<Timestamp>,
    pub reason: Option<Reason>,
}
