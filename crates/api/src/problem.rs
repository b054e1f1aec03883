//! The answer to any request that fails.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// RFC 9457.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = Problem)]
pub struct ProblemDocument {
    pub r#type: String,
    pub title: String,
    pub status: u16,
    /// The cause, and where possible the fix.
    pub detail: String,
}
