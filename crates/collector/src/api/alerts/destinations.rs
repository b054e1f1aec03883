//! Destinations are the operator's. The API can name them, but never add one or see where it leads.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use jiff::Timestamp;
use ttft_api::{Destinations, NamedDestination, ProblemDocument};
use utoipa_axum::routes;

use crate::alerts::Message;
use crate::api::audit::Audit;
use crate::api::guard::{AdminOf, ReaderOf};
use crate::app::{Routes, State};
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_destinations)).routes(routes!(test_destination))
}

/// The destinations that a rule can tell.
#[utoipa::path(
    get, path = "/v1/sites/{site}/alerts/destinations", params(("site" = String, Path)),
    responses((status = 200, body = Destinations), (status = "default", body = ProblemDocument))
)]
async fn list_destinations(
    app: State,
    ReaderOf(site): ReaderOf,
) -> Result<Json<Destinations>, Problem> {
    let mut sent = app.store.summaries_sent(site.id).await?;
    let named = app.alerter.config.destinations.iter().map(|one| NamedDestination {
        name: one.name.clone(),
        kind: one.kind(),
        summary: sent.remove(&one.name),
    });
    Ok(Json(Destinations { destinations: named.collect() }))
}

/// Send a test notice, once. The answer is 502 if the destination does not take it.
#[utoipa::path(
    post, path = "/v1/sites/{site}/alerts/destinations/{name}/test",
    params(("site" = String, Path), ("name" = String, Path)),
    responses((status = 204), (status = "default", body = ProblemDocument))
)]
async fn test_destination(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    Path((_, name)): Path<(String, String)>,
) -> Result<StatusCode, Problem> {
    let (to, now) =
        (app.alerter.config.destination(&name).map_err(Problem::not_found)?, Timestamp::now());
    audit.note(Some(&site), &format!("tested the destination {}", to.name)).await?;
    to.send(&Message::test(&site, &app.alerter.config.dashboard_url, now), now).await.map_err(
        |failure| {
            let detail = format!("{} did not take the test: {}", to.name, failure.cause);
            Problem::new(StatusCode::BAD_GATEWAY, detail)
        },
    )?;
    Ok(StatusCode::NO_CONTENT)
}
