//! Who is calling, and what they may do.

mod cookies;
mod credentials;
mod grants;
mod oidc;

pub use cookies::{SessionCookie, set_cookie};
pub use credentials::{AuthProxy, Gate, bearer_token};
pub use grants::{find_site, require, require_some_admin};
pub use oidc::{Allowance, Attempt, Oidc, OidcConfig, Refusal, Returned};
