//! The flags of `ttft serve`, which `ttft demo` takes too.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use axum::http::HeaderName;
use bytesize::ByteSize;
use ipnet::IpNet;
use ttft_api::Role;
use ttft_collector::{
    AlertConfig, AuthProxy, Cdn, Config, LocationConfig, LocationHeader, TraceReceiver,
};
use url::Url;

use super::database::Database;
use super::destinations::Destinations;
use super::sign_in::SignIn;
use crate::role::RoleFlag;
use crate::urls::{read_public_url, read_url};
use crate::usage::Usage;

const SHORTEST_SECRET: usize = 16;

/// Run the collector and its dashboard
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft serve
  ttft serve --listen 0.0.0.0:8787 --trusted-proxy 10.0.0.0/8 --public-url https://ttft.example.com
  TTFT_ALERT_SLACK=oncall=https://hooks.slack.com/services/… ttft serve")]
pub struct Serve {
    /// Where to serve everything
    #[arg(long, default_value = "127.0.0.1:8787", value_name = "ADDRESS", value_parser = read_address)]
    pub listen: SocketAddr,
    /// A second address that serves only the probe and ingest
    #[arg(long, value_name = "ADDRESS", value_parser = read_address)]
    pub ingest_listen: Option<SocketAddr>,
    /// Where browsers reach the collector, for the tag that `site add` prints
    #[arg(long, value_name = "URL", value_parser = read_public_url)]
    pub public_url: Option<String>,
    /// Beacons a second from one address, with bursts of ten times that, and 2 kB for each on average; 0 for no limit
    #[arg(long, default_value_t = 100, value_name = "N")]
    rate_limit: u32,
    /// Send each turn as a trace, by OTLP over HTTP to URL/v1/traces [default: OTEL_EXPORTER_OTLP_ENDPOINT]
    #[arg(long, value_name = "URL", value_parser = read_url)]
    otlp_endpoint: Option<Url>,

    #[command(flatten)]
    pub database: Database,
    /// Keep samples in ClickHouse, as in http://USER:PASSWORD@HOST:8123/DATABASE; one for each shard
    #[arg(long, value_name = "URL", value_delimiter = ',', help_heading = "Storage")]
    pub clickhouse_url: Vec<String>,
    /// The most memory for reports; with less than the data needs they are slower, but the same
    #[arg(long, default_value = "512MB", value_name = "SIZE", value_parser = read_memory, help_heading = "Storage")]
    pub report_memory: usize,

    /// A proxy whose X-Forwarded-For counts; repeatable
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = read_range, help_heading = "Location")]
    trusted_proxy: Vec<IpNet>,
    /// The header in which trusted proxies put the client's address instead
    #[arg(long, value_name = "NAME", requires = "trusted_proxy", help_heading = "Location")]
    address_header: Option<HeaderName>,
    /// Take the address and location headers of cloudflare, cloudfront, fastly or vercel
    #[arg(long, value_name = "NAME", requires = "trusted_proxy", help_heading = "Location")]
    cdn: Option<Cdn>,
    /// A trusted proxy's header for country, subdivision, city or asn, as in country=X-Country; repeatable
    #[arg(
        long,
        value_name = "PART=NAME",
        value_delimiter = ',',
        requires = "trusted_proxy",
        help_heading = "Location"
    )]
    location_header: Vec<LocationHeader>,
    /// An MMDB file of countries, cities or networks, reloaded when it changes, or its URL, fetched daily; repeatable
    #[arg(long, value_name = "FILE", value_delimiter = ',', help_heading = "Location")]
    geoip: Vec<PathBuf>,

    /// A token that may do everything; with it, the first start makes no token of its own
    #[arg(long, value_name = "TOKEN", value_parser = read_token, help_heading = "Access")]
    pub admin_token: Option<String>,
    /// Let in whoever an authenticating proxy names in this header
    #[arg(long, value_name = "NAME", requires = "auth_proxy_secret", help_heading = "Access")]
    auth_proxy_header: Option<HeaderName>,
    /// What that proxy sends in X-Ttft-Proxy-Secret
    #[arg(long, value_name = "SECRET", requires = "auth_proxy_header", value_parser = read_secret, help_heading = "Access")]
    auth_proxy_secret: Option<String>,
    /// What the people it names may do
    #[arg(long, value_enum, default_value_t = RoleFlag::Read, value_name = "ROLE", help_heading = "Access")]
    auth_proxy_role: RoleFlag,

    #[command(flatten)]
    sign_in: SignIn,
    #[command(flatten)]
    pub destinations: Destinations,
}

impl Serve {
    pub fn config(&self, alerts: AlertConfig) -> Result<Config, Usage> {
        if self.admin_token.as_ref().is_some_and(|token| token.len() < SHORTEST_SECRET) {
            tracing::warn!(
                "--admin-token is short enough to guess; use at least {SHORTEST_SECRET} random characters"
            );
        }
        let proxy = self.auth_proxy_header.clone().zip(self.auth_proxy_secret.clone());
        Ok(Config {
            admin_tokens: Vec::from_iter(self.admin_token.clone()),
            auth_proxy: proxy.map(|(user_header, secret)| AuthProxy {
                user_header,
                secret,
                role: Role::from(self.auth_proxy_role),
            }),
            location: LocationConfig {
                trusted_proxies: self.trusted_proxy.clone(),
                address_header: self.address_header.clone(),
                cdn: self.cdn,
                location_headers: self.location_header.clone(),
                geoip_files: self.geoip.clone(),
            },
            oidc: self.sign_in.oidc(&alerts.dashboard_url)?,
            public_url: self.public_url.clone(),
            rate_limit: self.rate_limit,
            traces: TraceReceiver::at(self.otlp_endpoint.clone()).map_err(|it| Usage(it.0))?,
            alerts,
        })
    }
}

fn read_address(typed: &str) -> Result<SocketAddr, &'static str> {
    let port_alone = typed.parse().ok().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    let resolved = || typed.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    port_alone.or_else(resolved).ok_or("give an address and a port, such as 0.0.0.0:8787")
}

/// A number alone is refused as too small, which is better than guessing its unit.
fn read_memory(typed: &str) -> Result<usize, &'static str> {
    let size = typed.trim().parse::<ByteSize>().ok().filter(|size| *size >= ByteSize::mb(16));
    size.and_then(|size| size.0.try_into().ok()).ok_or("give 16MB or more, such as 512MB or 2GB")
}

fn read_range(typed: &str) -> Result<IpNet, &'static str> {
    let typed = typed.trim();
    typed
        .parse()
        .or_else(|_| typed.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "give an address, or a range such as 10.0.0.0/8")
}

/// Secrets that are read from a file often end in a line break.
fn read_token(typed: &str) -> Result<String, &'static str> {
    let token = typed.trim();
    let fits_a_header = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
    if fits_a_header { Ok(token.into()) } else { Err("give printable ASCII without spaces") }
}

fn read_secret(typed: &str) -> Result<String, String> {
    let secret = read_token(typed)?;
    if secret.len() < SHORTEST_SECRET {
        Err(format!("give at least {SHORTEST_SECRET} characters"))
    } else {
        Ok(secret)
    }
}
