use axum::Json;
use serde::{Deserialize, Serialize};
use ttft_store::Alert;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::State;
use crate::access::ReaderOf;
use crate::params::Query;
use crate::problem::Problem;
use crate::routes::Routes;

const USUAL_PAGE: u32 = 100;
const LARGEST_PAGE: u32 = 1_000;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_alerts))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    /// How many alerts, up to 1,000; 100 by default.
    limit: Option<u32>,
    /// How many to skip.
    offset: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct Alerts {
    simulated: bool,
    alerts: Vec<Alert>,
}

/// The alerts that are firing and then those that have ended, the newest first, with their notices.
#[utoipa::path(
    get, path = "/v1/sites/{site}/alerts", params(("site" = String, Path), Page),
    responses((status = 200, body = Alerts), (status = "default", body = Problem))
)]
async fn list_alerts(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(page, _): Query<Page>,
) -> Result<Json<Alerts>, Problem> {
    let limit = page.limit.unwrap_or(USUAL_PAGE);
    if !(1..=LARGEST_PAGE).contains(&limit) {
        return Err(Problem::bad_request(format!("limit must be 1 to {LARGEST_PAGE}")));
    }
    let alerts = app.store.alerts(site.id, page.offset.unwrap_or(0), limit).await?;
    Ok(Json(Alerts { simulated: site.simulated, alerts }))
}
