//! How the collector is doing, and what it has refused.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Status {
    pub version: String,
    /// Signs that users are being put in the wrong place.
    pub warnings: Vec<String>,
    pub credits: Vec<Credit>,
    /// Drops whose site could not be told. Empty for a token that is limited to one site.
    pub drops: Vec<DropTotal>,
    /// Turns go out by OTLP. The trace of one without a `trace_id` has the turn's `id`.
    #[serde(default)]
    pub sends_traces: bool,
}

/// To be shown wherever locations are.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct Credit {
    pub text: String,
    pub url: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Drops {
    pub drops: Vec<DropTotal>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct DropTotal {
    pub reason: String,
    /// Samples, or requests where the samples in them could not be counted.
    pub count: i64,
    pub last_detail: String,
    pub last_at: Timestamp,
    /// For `wrong_origin`: the latest, as its sender gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_origin: Option<String>,
}
