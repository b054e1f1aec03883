use axum::Json;
use jiff::Timestamp;
use ttft_api::{Alerts, HistoryParams, ProblemDocument};
use utoipa_axum::routes;

use crate::api::guard::ReaderOf;
use crate::app::{Routes, State};
use crate::params::{Query, read_limit};
use crate::problem::Problem;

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
    let limit = read_limit(page.limit)?;
    let mut alerts = app.store.alerts(site.id, page.offset.unwrap_or(0), limit).await?;
    let mutes = app.store.mutes(site.id, Timestamp::now()).await?;
    for alert in alerts.iter_mut().filter(|alert| alert.resolved_at.is_none()) {
        let own = mutes.iter().filter(|mute| mute.covers(&alert.rule, &alert.key));
        alert.muted_until = own.map(|mute| mute.until).max();
    }
    Ok(Json(Alerts { simulated: site.simulated, alerts }))
}
