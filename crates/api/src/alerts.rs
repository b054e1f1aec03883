//! Alerts that have fired, their notices, and where those go.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::rules::{AlertKey, Observation, RuleText};

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct HistoryParams {
    /// How many alerts, up to 1,000; 100 by default.
    pub limit: Option<u32>,
    /// How many to skip.
    pub offset: Option<u32>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Alerts {
    pub simulated: bool,
    pub alerts: Vec<Alert>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Alert {
    pub id: i64,
    pub rule: String,
    /// The rule as it was when it fired.
    pub definition: RuleText,
    /// The group, as in `{"country": "DE"}`. Empty for a rule without `by`.
    #[schema(value_type = BTreeMap<String, Option<String>>)]
    pub key: AlertKey,
    pub fired_at: Timestamp,
    pub fired: Observation,
    /// Null while it fires.
    pub resolved_at: Option<Timestamp>,
    pub reason: Option<Reason>,
    /// Null too if a change to the rule ended it.
    pub resolved: Option<Observation>,
    #[serde(default)]
    pub notices: Vec<Notice>,
    /// Set while it fires and a mute covers it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub muted_until: Option<Timestamp>,
}

/// Why an alert ended. Only `recovered` says that things are well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Recovered,
    TooFew,
    RuleChanged,
    RuleRemoved,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Notice {
    pub event: Event,
    pub destination: String,
    pub state: Delivery,
    pub attempts: u32,
    /// Why the last attempt failed.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Fired,
    Resolved,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Delivery {
    Pending,
    Delivered,
    Failed,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Destinations {
    pub destinations: Vec<NamedDestination>,
}

/// Where it leads is the operator's secret.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = Destination)]
pub struct NamedDestination {
    pub name: String,
    pub kind: DestinationKind,
    /// What became of the latest weekly summary that it was to get.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<SummaryDelivery>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct SummaryDelivery {
    /// Its Monday.
    pub week: jiff::civil::Date,
    pub state: Delivery,
    pub problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum DestinationKind {
    Webhook,
    Slack,
    Pagerduty,
    Alertmanager,
}
