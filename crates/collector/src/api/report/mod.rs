//! Percentiles of one metric, with all that it takes to read them honestly.

mod answer;
mod csv;
mod figures;
mod intervals;
mod params;

pub use answer::Report;
use axum::Json;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
pub use figures::{Estimate, Named, round};
pub use params::{Request, read_dimensions, read_metric, read_percentiles};
use ttft_sample::Number;
use ttft_store::{Groups, Question, Site, Split, Store, Summed};
use utoipa_axum::routes;

use self::params::ReportParams;
use super::selection::SelectionParams;
use crate::State;
use crate::access::ReaderOf;
use crate::params::Query;
use crate::problem::Problem;
use crate::routes::Routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_report))
}

/// Nearest-rank percentiles of one metric, with intervals and counts, for each group of samples.
#[utoipa::path(
    get, path = "/v1/sites/{site}/report",
    params(("site" = String, Path), SelectionParams, ReportParams),
    responses(
        (status = 200, content((Report = "application/json"), (String = "text/csv"))),
        (status = "default", body = Problem)
    )
)]
async fn get_report(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, params): Query<SelectionParams, ReportParams>,
) -> Result<Response, Problem> {
    let wants_csv = params.wants_csv()?;
    let report = report(&app.store, &site, params.read(selection.bounded(site.id)?)?).await?;
    let file = format!("attachment; filename=\"{}-{}.csv\"", site.name, report.metric);
    let respond = move || match wants_csv {
        true => {
            let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, &file)];
            (headers, csv::write(&report)).into_response()
        }
        false => Json(report).into_response(),
    };
    Ok(ttft_store::off_the_runtime(respond).await)
}

pub async fn report(
    store: &Store,
    site: &Site,
    request: Request,
) -> Result<Report, ttft_store::Error> {
    let cuts = request.intervals.as_ref().map(|edges| edges[1..edges.len() - 1].to_vec());
    let question = Question {
        by: request.by.clone(),
        groups: Groups::Largest { offset: request.offset, limit: request.limit },
        split: cuts.map_or(Split::None, Split::Time),
        objectives: site.objectives.clone(),
        sums: Number::PHASES.map(Summed::Measured).into(),
        exact_at: if request.exact { request.percentiles.clone() } else { Vec::new() },
        ..Question::new(request.selection.clone(), request.metric)
    };
    let (summary, site) = (store.summarize(&question).await?, site.clone());
    Ok(ttft_store::off_the_runtime(move || Report::new(site, &request, summary)).await)
}
