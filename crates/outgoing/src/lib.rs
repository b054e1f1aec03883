//! Requests to other servers.

use std::time::Duration;

use reqwest::{Client, ClientBuilder, Url};

pub fn is_loopback(url: &Url) -> bool {
    matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

/// It follows no redirect, which could lead a token or a notice to another host.
pub fn client_builder(url: &Url) -> ClientBuilder {
    let builder = (Client::builder().connect_timeout(Duration::from_secs(10)))
        .user_agent(concat!("ttft/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none());
    // Plain HTTP must work on a machine that has no root certificates.
    let builder = if url.scheme() == "http" { builder.tls_certs_only([]) } else { builder };
    if is_loopback(url) { builder.no_proxy() } else { builder }
}

/// The outer errors quote the URL, which may be a secret.
pub fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
