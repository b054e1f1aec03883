//! How many people give up by each second of waiting.

use axum::Json;
use serde::Serialize;
use ttft_sample::Number;
use ttft_store::Question;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::report::Estimate;
use super::selection::SelectionParams;
use crate::State;
use crate::access::ReaderOf;
use crate::params::Query;
use crate::problem::Problem;
use crate::routes::Routes;

const LONGEST_SECONDS: u32 = 120;
/// Past the point where fewer are waiting, one person would move the curve by tens of percent.
const FEWEST_WAITING: u64 = 10;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_patience))
}

#[derive(Serialize, ToSchema)]
struct Patience {
    simulated: bool,
    /// Turns in a visible tab that were served, failed or given up.
    turns: u64,
    abandoned: u64,
    points: Vec<PatiencePoint>,
}

#[derive(Serialize, ToSchema)]
struct PatiencePoint {
    seconds: u32,
    /// The share that would have given up by then, had none been served.
    given_up: Estimate,
    still_waiting: u64,
}

/// A Kaplan-Meier estimate of giving up before the first token. Served and failed turns are censored.
#[utoipa::path(
    get, path = "/v1/sites/{site}/patience", params(("site" = String, Path), SelectionParams),
    responses((status = 200, body = Patience), (status = "default", body = Problem))
)]
async fn get_patience(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, _): Query<SelectionParams>,
) -> Result<Json<Patience>, Problem> {
    let (selection, ..) = selection.bounded(site.id)?;
    let waits = async |metric, filters: &[&str]| {
        let mut question = Question::new(selection.clone(), metric);
        for filter in filters.iter().chain(&["hidden!=true"]) {
            question.selection.filters.push(filter.parse()?);
        }
        Ok::<_, Problem>(app.store.summarize(&question).await?.total.whole.values)
    };
    let gave_up = waits(Number::E2eMs, &["outcome:abandoned"]).await?;
    let served = waits(Number::TtftMs, &["outcome!=abandoned"]).await?;
    let failed = waits(Number::E2eMs, &["outcome:error", "first_token_kind:"]).await?;

    let moments = (0..=LONGEST_SECONDS).map(|seconds| f64::from(seconds) * 1_000.0);
    let curve =
        ttft_stats::given_up(&gave_up.steps(), &[served.steps(), failed.steps()].concat(), moments);
    let known = 1 + curve.iter().take_while(|point| point.still_waiting >= FEWEST_WAITING).count();
    let points = (0..).zip(curve).take(known);
    Ok(Json(Patience {
        simulated: site.simulated,
        turns: gave_up.count() + served.count() + failed.count(),
        abandoned: gave_up.count(),
        points: points
            .map(|(seconds, point)| PatiencePoint {
                seconds,
                given_up: point.share.into(),
                still_waiting: point.still_waiting,
            })
            .collect(),
    }))
}
