//! Sign-in by OpenID Connect.

mod allowance;
mod person;
mod provider;
mod sign_in;

pub use allowance::Allowance;
pub use sign_in::{Attempt, Oidc, OidcConfig, Refusal, Returned};
