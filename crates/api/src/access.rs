//! Tokens and sessions, and what their holders may do.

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
    /// A person's rights on further sites, or greater ones on some.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_grants: Vec<Grant>,
    /// The token's name, or the person's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Absent for a token that is not stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token_id: Option<i32>,
    /// For a person who signed in by OpenID Connect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<i32>,
    /// Of the token or the session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
}

impl Session {
    pub fn with(grant: Grant) -> Self {
        Self {
            grant,
            more_grants: Vec::new(),
            name: None,
            token_id: None,
            session_id: None,
            expires_at: None,
        }
    }

    pub fn grants(&self) -> impl Iterator<Item = &Grant> {
        [&self.grant].into_iter().chain(&self.more_grants)
    }

    /// As for one [`Grant`].
    pub fn allows(&self, role: Role, site: Option<&str>) -> bool {
        self.grants().any(|grant| grant.allows(role, site))
    }
}

/// A sign-in by OpenID Connect that has not ended.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PersonsSession {
    pub id: i32,
    pub name: String,
    /// The groups and addresses in `--oidc-allow` that let them in.
    pub known_as: Vec<String>,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
    /// To the minute.
    pub last_used_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Sessions {
    pub sessions: Vec<PersonsSession>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SingleSignOn {
    /// Where a browser goes to sign in; null if only tokens and proxies let people in.
    pub start_url: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Token {
    pub id: i32,
    pub name: Option<String>,
    #[serde(flatten)]
    pub grant: Grant,
    pub created_at: Timestamp,
    /// Null if it never does.
    pub expires_at: Option<Timestamp>,
    /// To the minute.
    pub last_used_at: Option<Timestamp>,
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
    /// A time, or how long from now, such as `90d`. By default when the caller's own token expires, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Secret {
    pub id: i32,
    /// Shown this once.
    pub token: String,
}
