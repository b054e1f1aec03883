//! The turns that took longest.

use axum::Json;
use serde::Serialize;
use ttft_sample::{Number, Sample};
use ttft_store::{Question, Selection, Split};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::selection::{MetricParam, SelectionParams, equal_cuts};
use crate::State;
use crate::access::ReaderOf;
use crate::params::Query;
use crate::problem::Problem;
use crate::routes::Routes;

const TURNS: usize = 25;
const SLICES: i64 = 500;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_slowest))
}

#[derive(Serialize, ToSchema)]
struct Slowest {
    metric: &'static str,
    simulated: bool,
    #[schema(value_type = Vec<Object>)]
    samples: Vec<Sample>,
}

/// The 25 samples with the greatest value of a duration, the greatest first.
#[utoipa::path(
    get, path = "/v1/sites/{site}/slowest", params(("site" = String, Path), SelectionParams, MetricParam),
    responses((status = 200, body = Slowest), (status = "default", body = Problem))
)]
async fn list_slowest(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, metric): Query<SelectionParams, MetricParam>,
) -> Result<Json<Slowest>, Problem> {
    let ((mut selection, from, to), metric) = (selection.bounded(site.id)?, metric.duration()?);
    if metric == Number::E2eMs {
        // A filter on the outcome that all pass, so that the summary takes in the turns cut short.
        selection.filters.push("outcome!=".parse()?);
    }
    // Reading rows is slow, so a summary first tells which slices of time can hold these turns.
    let (cuts, _) = equal_cuts(&selection, SLICES);
    let edges = [&[from], &cuts[..], &[to]].concat();
    let summary = app
        .store
        .summarize(&Question {
            split: Split::Time(cuts),
            ..Question::new(selection.clone(), metric)
        })
        .await?;
    let slices = summary.total.parts.iter().zip(edges.windows(2));
    let mut slices: Vec<_> = slices
        .filter_map(|(tally, edges)| Some((tally.values.steps().last()?.high, edges)))
        .collect();
    slices.sort_by(|a, b| b.0.total_cmp(&a.0));

    let value = |sample: &Sample| sample[metric].unwrap_or_default();
    let mut samples: Vec<Sample> = Vec::new();
    for (at_most, edges) in slices {
        if samples.get(TURNS - 1).is_some_and(|last| value(last) >= at_most) {
            break;
        }
        let slice = Selection { from: Some(edges[0]), to: Some(edges[1]), ..selection.clone() };
        samples.extend(app.store.greatest(&slice, metric, TURNS).await?);
        samples.sort_by(|a, b| value(b).total_cmp(&value(a)));
        samples.truncate(TURNS);
    }
    Ok(Json(Slowest { metric: metric.name(), simulated: site.simulated, samples }))
}
