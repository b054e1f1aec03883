//! Sites, their settings and their objectives.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ttft_sample::{Number, Objective};
use utoipa::ToSchema;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Site {
    pub name: String,
    /// Its samples were made up by a simulation.
    pub simulated: bool,
    #[serde(flatten)]
    pub settings: SiteSettings,
    pub created_at: Timestamp,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SiteWithSnippet {
    #[serde(flatten)]
    pub site: Site,
    /// The HTML to put in the site's pages.
    pub snippet: String,
    /// For `npm install`. What it serves never changes.
    #[serde(default)]
    pub package_url: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Sites {
    pub sites: Vec<SiteWithSnippet>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SiteSettings {
    /// The pages that may send samples.
    pub origins: Vec<String>,
    pub retention_days: i32,
    pub location_precision: LocationPrecision,
    /// Fields that are discarded before a sample is stored.
    pub dropped_fields: Vec<String>,
    /// The metric that the dashboard opens on.
    pub headline_metric: String,
    /// Where a turn's trace is, with `{trace_id}` in place of its id.
    pub trace_url: Option<String>,
    /// How far reports reach back, past `retention_days`.
    pub history_days: Option<i32>,
    /// The tags that history keeps.
    #[serde(default)]
    pub history_tags: Vec<String>,
    /// The tags that are stored; `*` is any.
    #[serde(default = "any")]
    pub allowed_tags: Vec<String>,
    /// The most samples that beacons may add in one UTC day.
    pub daily_cap: Option<i32>,
    /// Whose clock the usual of alerts and the weekly summary follow.
    #[serde(default = "utc")]
    pub timezone: String,
    /// The share of turns that should be good. The rest is the error budget.
    #[serde(default = "usual_target")]
    pub goodput_target: f64,
    /// The destinations of the weekly summary.
    #[serde(default)]
    pub summary_to: Vec<String>,
}

fn utc() -> String {
    "UTC".into()
}

fn usual_target() -> f64 {
    0.95
}

fn any() -> Vec<String> {
    vec!["*".into()]
}

impl Default for SiteSettings {
    fn default() -> Self {
        Self {
            origins: any(),
            retention_days: 90,
            location_precision: LocationPrecision::City,
            dropped_fields: Vec::new(),
            headline_metric: Number::TtftMs.name().into(),
            trace_url: None,
            history_days: None,
            history_tags: Vec::new(),
            allowed_tags: any(),
            daily_cap: None,
            timezone: utc(),
            goodput_target: usual_target(),
            summary_to: Vec::new(),
        }
    }
}

/// The finest location that a site stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum LocationPrecision {
    None,
    Continent,
    Country,
    Subdivision,
    City,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct NewSite {
    pub name: String,
    /// Marks the site's samples as made up, for good. It then takes imports but no beacons.
    #[serde(default)]
    pub simulated: bool,
    #[serde(flatten)]
    pub settings: SettingsChange,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct SettingsChange {
    /// Such as `https://shop.example` or `https://*.shop.example`. A new site has `*`, which is any.
    pub origins: Option<Vec<String>>,
    /// 90 for a new site.
    pub retention_days: Option<i32>,
    pub location_precision: Option<LocationPrecision>,
    /// Fields to discard at ingest, such as `trace_id`, `tags` or `tag.plan`.
    pub dropped_fields: Option<Vec<String>>,
    /// `ttft_ms` for a new site. `answer_ms` suits a reasoning model.
    pub headline_metric: Option<String>,
    /// Such as `https://traces.example/trace/{trace_id}`; empty for none.
    pub trace_url: Option<String>,
    /// Keeps samples for reports, without ids, until they are this old. 0 turns that off, as on a new site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history_days: Option<i32>,
    /// The names of the tags that history keeps. A new site has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history_tags: Option<Vec<String>>,
    /// The names of the tags to store; others are discarded. A new site has `*`, which is any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_tags: Option<Vec<String>>,
    /// The most samples that beacons may add in one UTC day. 0 is no cap, as on a new site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub daily_cap: Option<i32>,
    /// Such as `Europe/Berlin`; `UTC` for a new site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
    /// A share from 0.5 to 0.9999; 0.95 for a new site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goodput_target: Option<f64>,
    /// The names of the Slack and webhook destinations that get the weekly summary. A new site has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary_to: Option<Vec<String>>,
    /// A misspelled privacy setting must not pass in silence.
    #[serde(flatten)]
    #[schema(ignore, value_type = Object)]
    pub unknown: BTreeMap<String, Value>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Objectives {
    pub objectives: Vec<Objective>,
    /// In answers: those that no turn of the last week meets or passes the filters of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}
