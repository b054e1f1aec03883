use crate::access::{AuthProxy, Oidc};
use crate::alerts::AlertConfig;
use crate::location::LocationConfig;
use crate::traces::Receiver;

#[derive(Default)]
pub struct Config {
    /// Tokens that may do everything. They are never stored, and last as long as the process.
    pub admin_tokens: Vec<String>,
    pub alerts: AlertConfig,
    pub auth_proxy: Option<AuthProxy>,
    pub location: LocationConfig,
    pub oidc: Option<Oidc>,
    /// Where browsers reach the collector, without a closing slash.
    pub public_url: Option<String>,
    /// Beacons a second from one address; 0 for no limit.
    pub rate_limit: u32,
    pub traces: Option<Receiver>,
}
