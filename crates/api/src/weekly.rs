//! A site's last whole week.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Budget, Cause, Difference, Estimate};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct WeeklySummary {
    pub site: String,
    pub simulated: bool,
    /// Monday to Monday, in the site's time zone.
    pub from: Timestamp,
    pub to: Timestamp,
    /// The wait that it is about.
    pub metric: String,
    pub samples: u64,
    /// `p50` and `p95`. In each, `b` is this week and `a` the one before.
    pub waits: IndexMap<String, Difference>,
    pub goodput: Difference,
    /// Over the 30 days up to `to`.
    pub budget: Budget,
    /// Up to three that surely wait longer than like turns elsewhere, the costliest first.
    pub worst_regions: Vec<SlowRegion>,
    /// What got worse during the week.
    pub causes: Vec<Cause>,
    /// All but the causes in words. They hold no text of a sample.
    pub sentences: Vec<String>,
    /// The dashboard's view of the week.
    pub link: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SlowRegion {
    pub country: String,
    pub samples: u64,
    /// For each turn.
    pub excess_ms: Estimate,
    /// The phase or the part of the wait with the most of it.
    pub mostly_in: Option<String>,
}
