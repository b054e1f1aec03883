use axum::Json;
use jiff::Timestamp;
use ttft_api::{Alerts, HistoryParams, ProblemDocument};
use utoipa_axum::routes;

use crate::api::guard::ReaderOf;
use crate::app::{Routes, State};
use crate::params::Query;
use crate::problem::Problem;

const USUAL_PAGE: u32 = 100;
const LARGEST_PAGE: u32 = 1_000;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_alerts))
}

/// The alerts that are firing and then those that have ended, the newest first, with their notices.
#[utoipa::path(
    get, path = "/v1/sites/{site}/alerts", params(("site" = String, Path), HistoryParams),
    responses((status = 200, body = Alerts), (status = "default", body = ProblemDocument))
)]
async fn list_alerts(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(page, _): Query<HistoryParams>,
) -> Result<Json<Alerts>, Problem> {
    let limit = page.limit.unwrap_or(USUAL_PAGE);
    if !(1..=LARGEST_PAGE).contains(&limit) {
        return Err(Problem::bad_request(format!("limit must be 1 to {LARGEST_PAGE}")));
    }
    let mut alerts = app.store.alerts(site.id, page.offset.unwrap_or(0), limit).await?;
    let mutes = app.store.mutes(site.id, Timestamp::now()).await?;
    for alert in alerts.iter_mut().filter(|alert| alert.resolved_at.is_none()) {
        let own = mutes.iter().filter(|mute| mute.covers(&alert.rule, &alert.key));
        alert.muted_until = own.map(|mute| mute.until).max();
    }
    Ok(Json(Alerts { simulated: site.simulated, alerts }))
}
