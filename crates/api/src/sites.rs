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
}

impl Default for SiteSettings {
    fn default() -> Self {
        Self {
            origins: vec!["*".into()],
            retention_days: 90,
            location_precision: LocationPrecision::City,
            dropped_fields: Vec::new(),
            headline_metric: Number::TtftMs.name().into(),
            trace_url: None,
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
