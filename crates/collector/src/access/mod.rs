//! Who is calling, and what they may do.

mod credentials;
mod grants;

pub use credentials::{AuthProxy, COOKIE, Gate, bearer_token};
pub use grants::{find_site, require};
