//! The turns that took longest.

use axum::Json;
use ttft_analysis::{read_duration, read_period};
use ttft_api::{MetricParam, ProblemDocument, SelectionParams, Slowest};
use ttft_store::Ranking;
use utoipa_axum::routes;

use super::guard::Reading;
use crate::app::Routes;
use crate::params::Query;
use crate::problem::Problem;

const TURNS: usize = 25;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_slowest))
}

/// The 25 samples with the greatest value of a duration, the greatest first.
#[utoipa::path(
    get, path = "/v1/sites/{site}/slowest", params(("site" = String, Path), SelectionParams, MetricParam),
    responses((status = 200, body = Slowest), (status = "default", body = ProblemDocument))
)]
async fn list_slowest(
    Reading { site, store }: Reading,
    Query(selection, metric): Query<SelectionParams, MetricParam>,
) -> Result<Json<Slowest>, Problem> {
    let ((selection, ..), metric) = (read_period(&selection, site.id)?, read_duration(&metric)?);
    let ranking = Ranking { number: metric, is_greatest_first: true };
    let samples = store.ranked_with_number(&selection, ranking, None, TURNS).await?;
    Ok(Json(Slowest { metric: metric.to_string(), simulated: site.simulated, samples }))
}
