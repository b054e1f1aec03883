//! Who changed or deleted what.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AuditParams {
    /// Only the entries of this site, which may have been removed.
    pub site: Option<String>,
    /// How many entries, up to 1,000; 100 by default.
    pub limit: Option<u32>,
    /// Only those before the entry with this `id`.
    pub before: Option<i64>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct AuditLog {
    /// The newest first.
    pub entries: Vec<AuditEntry>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct AuditEntry {
    pub id: i64,
    pub at: Timestamp,
    /// A person's name, or such as `token 3 (grafana)`.
    pub who: String,
    pub via: Via,
    pub site: Option<String>,
    /// Such as `removed the rule slow`.
    pub what: String,
    /// How many were deleted or imported, as far as is known.
    pub samples: Option<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Token,
    Oidc,
    Proxy,
    /// `--admin-token`, or a command of the collector's own user.
    Collector,
}
