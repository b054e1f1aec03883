//! Alert rules, and what they say now.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use crate::Explanation;

/// A rule as it is typed, shown and stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RuleText {
    /// Such as `p95 ttft_ms > 2 s`, `goodput < 90%`, `errors > 2x usual`, `burn rate > 6x`, `waiting > 20` or `silence`.
    pub when: String,
    /// Filters such as `model:gpt-4o`.
    #[serde(default, rename = "where")]
    #[param(required = false)]
    pub filters: Vec<String>,
    /// A dimension whose values are watched one by one.
    pub by: Option<String>,
    /// How far back each check looks, from `1m` to `24h`; `15m` by default, and `1h` for a burn rate.
    pub window: Option<String>,
    /// The fewest turns that are judged; 30 by default.
    pub min_count: Option<u64>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct NewRule {
    #[serde(flatten)]
    pub definition: RuleText,
    /// The names of the destinations to tell; all by default.
    pub notify: Option<Vec<String>>,
    #[serde(flatten)]
    #[schema(ignore)]
    pub unknown: BTreeMap<String, Value>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Rule)]
pub struct StoredRule {
    pub name: String,
    #[serde(flatten)]
    pub definition: RuleText,
    /// The destinations that it tells; null for all.
    pub notify: Option<Vec<String>>,
    /// For how many groups it is firing.
    pub firing: u64,
    pub checked_at: Option<Timestamp>,
    /// Why the last check failed or what it left out, why the rule cannot fire, or whom it cannot tell.
    pub problem: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Rules {
    pub rules: Vec<StoredRule>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Survey {
    pub simulated: bool,
    /// The worst first, and up to 250.
    pub groups: Vec<Watched>,
    /// Set if there are more groups than a rule watches, or if it cannot fire.
    pub problem: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Watched {
    #[schema(value_type = BTreeMap<String, Option<String>>)]
    pub key: AlertKey,
    #[serde(flatten)]
    pub observation: Observation,
}

/// The watched dimension with the group's value, and those of the places that it lies in. It is empty for a rule without one.
pub type AlertKey = BTreeMap<String, Option<String>>;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Observation {
    #[serde(flatten)]
    pub reading: Reading,
    /// The dashboard's view of those turns, as a path.
    pub link: String,
    /// When an alert fires: what changed, if that was found in time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// When an alert fires: how many more groups fired with it, and get no notice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub untold: Option<u64>,
}

/// Times are in milliseconds, shares from 0 to 1, and a burn rate is a multiple.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Reading {
    pub standing: Standing,
    /// All this in a sentence.
    pub summary: String,
    /// The turns that the value rests on.
    pub count: u64,
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub limit: Option<f64>,
    /// For this time of the week, if the rule asks.
    pub usual: Option<f64>,
}

/// The worst first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// The whole interval is past the limit.
    Breached,
    /// The value is past the limit, but by no more than chance could make it.
    Borderline,
    Within,
    #[default]
    TooFew,
}
