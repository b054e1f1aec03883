//! Tokens, and what their holders may do.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Read,
    Admin,
}

/// What the holder of a token may do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Grant {
    pub role: Role,
    /// The only site that it reaches; `null` for all.
    pub site: Option<String>,
}

impl Grant {
    pub const EVERYTHING: Self = Self { role: Role::Admin, site: None };

    /// Whether `role` may be used on one site or, given `None`, on all of them.
    pub fn allows(&self, role: Role, site: Option<&str>) -> bool {
        self.role >= role && (self.site.is_none() || self.site.as_deref() == site)
    }
}

/// Who is calling, and what they may do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Session {
    #[serde(flatten)]
    pub grant: Grant,
    /// The token's name, or the person whom a proxy has signed in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Absent for a token that is not stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token_id: Option<i32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Token {
    pub id: i32,
    pub name: Option<String>,
    #[serde(flatten)]
    pub grant: Grant,
    pub created_at: Timestamp,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Tokens {
    pub tokens: Vec<Token>,
}

/// A misspelled `site` must not give a token for all sites, so unknown fields are refused.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    pub role: Role,
    /// Limits the token to one site.
    pub site: Option<String>,
    /// A note of who or what it is for.
    pub name: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Secret {
    pub id: i32,
    /// Shown this once.
    pub token: String,
}
