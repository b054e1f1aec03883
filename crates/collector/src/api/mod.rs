//! The handlers, one resource to a file. Each checks access, reads the request and calls.

mod alerts;
mod analyses;
mod audit;
pub mod beacons;
mod export;
mod guard;
pub mod health;
mod import;
mod objectives;
pub mod oidc;
mod samples;
mod session;
mod sessions;
mod sites;
mod slowest;
mod status;
mod tokens;

use std::sync::Arc;

use axum::middleware;

use crate::app::{App, Routes};

/// The routes that need a token.
pub fn guarded(app: Arc<App>) -> Routes {
    resources().route_layer(middleware::from_fn_with_state(app, guard::authenticate))
}

/// Without the guard, they serve only to be described.
pub fn resources() -> Routes {
    let resources = [
        sites::routes(),
        analyses::routes(),
        slowest::routes(),
        objectives::routes(),
        alerts::routes(),
        samples::routes(),
        import::routes(),
        tokens::routes(),
        session::routes(),
        sessions::routes(),
        audit::routes(),
        status::routes(),
    ];
    resources.into_iter().fold(Routes::new(), Routes::merge)
}
