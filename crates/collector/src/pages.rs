//! The files that browsers load. None holds data, so none needs a token.

use std::sync::Arc;

use axum::Router;
use axum::http::header::{CONTENT_SECURITY_POLICY, REFERRER_POLICY};
use axum::http::{HeaderMap, HeaderValue};
use axum::routing::{MethodRouter, get};
use tower_http::set_header::SetResponseHeaderLayer;
use ttft_assets::{Asset, DASHBOARD, NEWEST_PACKAGE, PACKAGES, PROBE};

use crate::app::App;

pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The wasm's name holds its hash, so a loader can only ever get the module it was built with.
/// A package's holds its version, since lock files pin a URL's bytes.
pub fn probe() -> Router<Arc<App>> {
    // CORS is a layer, which answers a preflight only if its method has a route.
    let serve = |asset, cache_control| serve(asset, cache_control).options(());
    let loader = Router::new()
        .route("/ttft.js", serve(&PROBE["ttft.js"], "public, max-age=300"))
        .route("/ttft.tgz", serve(&PACKAGES[NEWEST_PACKAGE], "no-cache"));
    let modules = PROBE.iter().filter(|(name, _)| name.ends_with(".wasm")).chain(&*PACKAGES);
    let router = modules.fold(loader, |router, (name, module)| {
        router.route(&format!("/{name}"), serve(module, "public, max-age=31536000, immutable"))
    });
    // Lets pages that are cross-origin isolated load the probe.
    let policy = "cross-origin-resource-policy".parse().expect("a valid name");
    router.route_layer(SetResponseHeaderLayer::overriding(
        policy,
        HeaderValue::from_static("cross-origin"),
    ))
}

pub fn dashboard() -> Router<Arc<App>> {
    let page = serve(&DASHBOARD["index.html"], "no-cache");
    let router = Router::new().route("/", page.clone()).route("/login", page);
    (DASHBOARD.iter().fold(router, |router, (name, file)| {
        router.route(&format!("/assets/{name}"), serve(file, "no-cache"))
    }))
    .route_layer(SetResponseHeaderLayer::overriding(
        CONTENT_SECURITY_POLICY,
        HeaderValue::from_static(POLICY),
    ))
    .route_layer(SetResponseHeaderLayer::overriding(
        REFERRER_POLICY,
        HeaderValue::from_static("no-referrer"),
    ))
}

fn serve(asset: &'static Asset, cache_control: &'static str) -> MethodRouter<Arc<App>> {
    get(async move |request: HeaderMap| asset.respond(&request, cache_control).await)
}
