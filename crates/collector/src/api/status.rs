//! How the collector is doing: for people, and for Prometheus.

use std::time::Instant;

use axum::Json;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Serialize;
use ttft_store::{DropTotal, Role, Site};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::State;
use crate::access::{Caller, ReaderOf};
use crate::location::Credit;
use crate::problem::Problem;
use crate::routes::Routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_status))
        .routes(routes!(list_drops))
        .routes(routes!(get_metrics))
}

#[derive(Serialize, ToSchema)]
struct Status {
    version: &'static str,
    /// Signs that users are being put in the wrong place.
    warnings: Vec<&'static str>,
    credits: Vec<Credit>,
    /// Drops whose site could not be told. Empty for a token that is limited to one site.
    drops: Vec<DropTotal>,
}

/// The collector's version, warnings and data credits.
#[utoipa::path(get, path = "/v1/status", responses((status = 200, body = Status), (status = "default", body = Problem)))]
async fn get_status(app: State, caller: Caller) -> Result<Json<Status>, Problem> {
    Ok(Json(Status {
        version: env!("CARGO_PKG_VERSION"),
        warnings: app.locator.warnings(),
        credits: app.locator.credits(),
        drops: if caller.allows(Role::Read, None) {
            app.store.drops(None).await?
        } else {
            Vec::new()
        },
    }))
}

#[derive(Serialize, ToSchema)]
struct Drops {
    drops: Vec<DropTotal>,
}

/// What ingest refused for a site in the last 30 days, by reason.
#[utoipa::path(
    get, path = "/v1/sites/{site}/drops", params(("site" = String, Path)),
    responses((status = 200, body = Drops), (status = "default", body = Problem))
)]
async fn list_drops(app: State, ReaderOf(site): ReaderOf) -> Result<Json<Drops>, Problem> {
    Ok(Json(Drops { drops: app.store.drops(Some(site.id)).await? }))
}

/// Prometheus text. A token that is limited to one site gets only that site's series.
#[utoipa::path(get, path = "/metrics", responses((status = 200, body = str), (status = "default", body = Problem)))]
async fn get_metrics(app: State, caller: Caller) -> impl IntoResponse {
    app.metrics.waiting.set(app.store.samples_waiting() as i64);
    app.metrics.ready.set(app.store.is_ready().await.into());
    let render = move || {
        let exists =
            |site: &Site| app.intake.sites.get(&site.name).is_some_and(|now| now.id == site.id);
        app.metrics.turns.forget_unused(Instant::now(), exists);
        app.metrics.render(caller.site.as_deref())
    };
    ([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], ttft_store::off_the_runtime(render).await)
}
