//! How the collector is doing: for people, and for Prometheus.

use std::time::Instant;

use axum::Json;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use ttft_api::{Drops, ProblemDocument, Role, Status};
use ttft_question::off_the_runtime;
use ttft_store::Site;
use utoipa_axum::routes;

use super::guard::{Caller, ReaderOf};
use crate::app::{Routes, State};
use crate::ingest::refused_origin;
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_status))
        .routes(routes!(list_drops))
        .routes(routes!(get_metrics))
}

/// The collector's version, warnings and data credits.
#[utoipa::path(get, path = "/v1/status", responses((status = 200, body = Status), (status = "default", body = ProblemDocument)))]
async fn get_status(app: State, caller: Caller) -> Result<Json<Status>, Problem> {
    Ok(Json(Status {
        version: env!("CARGO_PKG_VERSION").into(),
        warnings: app.locator.warnings(),
        credits: app.locator.credits(),
        sends_traces: app.intake.traces.is_some(),
        drops: if caller.allows(Role::Read, None) {
            app.store.drops(None).await?
        } else {
            Vec::new()
        },
    }))
}

/// What ingest refused for a site in the last 30 days, by reason.
#[utoipa::path(
    get, path = "/v1/sites/{site}/drops", params(("site" = String, Path)),
    responses((status = 200, body = Drops), (status = "default", body = ProblemDocument))
)]
async fn list_drops(app: State, ReaderOf(site): ReaderOf) -> Result<Json<Drops>, Problem> {
    let mut drops = app.store.drops(Some(site.id)).await?;
    drops.iter_mut().for_each(|drop| drop.last_origin = refused_origin(drop));
    Ok(Json(Drops { drops }))
}

/// Prometheus text. A token that is limited to one site gets only that site's series.
#[utoipa::path(get, path = "/metrics", responses((status = 200, body = str), (status = "default", body = ProblemDocument)))]
async fn get_metrics(app: State, caller: Caller) -> impl IntoResponse {
    app.metrics.waiting.set(app.store.samples_waiting() as i64);
    app.metrics.ready.set(app.store.readiness().await.is_ok().into());
    // Without the database there is no series, which is not the same as nobody waiting.
    let waiting = app.store.count_waiting().await.unwrap_or_default();
    let render = move || {
        let exists =
            |site: &Site| app.intake.sites.get(&site.name).is_some_and(|now| now.id == site.id);
        app.metrics.turns.forget_unused(Instant::now(), exists);
        app.metrics.render(|site| caller.allows(Role::Read, site), &waiting)
    };
    ([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], off_the_runtime(render).await)
}
