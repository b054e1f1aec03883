//! Two slices of a site's samples, side by side.

mod answer;
mod mix;
mod params;
mod words;

pub use answer::Comparison;
use axum::Json;
pub use params::Request;
use ttft_sample::Number;
use ttft_store::{Groups, Question, Selection, Site, Split, Store, Summed};
use utoipa_axum::routes;

use self::mix::Mix;
use self::params::CompareParams;
use super::selection::SelectionParams;
use crate::State;
use crate::access::ReaderOf;
use crate::params::Query;
use crate::problem::Problem;
use crate::routes::Routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_comparison))
}

/// Whether slice b is faster or slower than slice a, and whether it fails more.
#[utoipa::path(
    get, path = "/v1/sites/{site}/compare",
    params(("site" = String, Path), SelectionParams, CompareParams),
    responses((status = 200, body = Comparison), (status = "default", body = Problem))
)]
async fn get_comparison(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(both, params): Query<SelectionParams, CompareParams>,
) -> Result<Json<Comparison>, Problem> {
    Ok(Json(compare(&app.store, &site, params.read(&both, site.id)?).await?))
}

pub async fn compare(
    store: &Store,
    site: &Site,
    request: Request,
) -> Result<Comparison, ttft_store::Error> {
    let strata = mix::shared_strata(store, &request).await?;
    let question = |selection: &Selection| Question {
        by: request.hold.clone(),
        groups: Groups::Listed(strata.clone()),
        split: Split::Pages,
        objectives: site.objectives.clone(),
        sums: Number::PHASES.map(Summed::Measured).into(),
        ..Question::new(selection.clone(), request.metric)
    };
    let (a, b) = (question(&request.a), question(&request.b));
    let (a, b) = tokio::try_join!(store.summarize(&a), store.summarize(&b))?;
    let simulated = site.simulated;
    let judge = move || Comparison::new(&request, simulated, Mix::equal(&a, &b, &request));
    Ok(ttft_store::off_the_runtime(judge).await)
}
