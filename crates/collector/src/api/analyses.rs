//! What is worked out from a site's samples.

use axum::Json;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use ttft_analysis::report_as_csv;
use ttft_api::{
    CompareParams, Comparison, Insights, Load, MetricParam, Patience, ProblemDocument, Report,
    ReportParams, SelectionParams,
};
use ttft_question::off_the_runtime;
use ttft_sample::plain_name;
use utoipa_axum::routes;

use super::guard::ReaderOf;
use crate::app::{Routes, State};
use crate::params::Query;
use crate::problem::Problem;
use crate::subject::subject;

pub fn routes() -> Routes {
    (Routes::new().routes(routes!(get_report)))
        .routes(routes!(get_comparison))
        .routes(routes!(get_insights))
        .routes(routes!(get_load))
        .routes(routes!(get_patience))
}

/// Percentiles of a metric for each group, over the last 24 hours unless a period is given.
#[utoipa::path(
    get, path = "/v1/sites/{site}/report",
    params(("site" = String, Path), SelectionParams, ReportParams),
    responses(
        (status = 200, content((Report = "application/json"), (String = "text/csv"))),
        (status = "default", body = ProblemDocument)
    )
)]
async fn get_report(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, params): Query<SelectionParams, ReportParams>,
) -> Result<Response, Problem> {
    let wants_csv = match params.format.as_deref().map(plain_name).as_deref() {
        None | Some("json") => false,
        Some("csv") => true,
        Some(_) => return Err(Problem::bad_request("format must be json or csv")),
    };
    let report = ttft_analysis::report(subject(&app.store, &site), &selection, &params).await?;
    let file = format!("attachment; filename=\"{}-{}.csv\"", site.name, report.metric);
    let respond = move || match wants_csv {
        true => {
            let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, &file)];
            (headers, report_as_csv(&report)).into_response()
        }
        false => Json(report).into_response(),
    };
    Ok(off_the_runtime(respond).await)
}

/// Whether slice b is faster or slower than slice a, and whether it fails more.
#[utoipa::path(
    get, path = "/v1/sites/{site}/compare",
    params(("site" = String, Path), SelectionParams, CompareParams),
    responses((status = 200, body = Comparison), (status = "default", body = ProblemDocument))
)]
async fn get_comparison(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(both, params): Query<SelectionParams, CompareParams>,
) -> Result<Json<Comparison>, Problem> {
    Ok(Json(ttft_analysis::compare(subject(&app.store, &site), &both, &params).await?))
}

/// What costs users the most time before the first token, and the evidence for it.
#[utoipa::path(
    get, path = "/v1/sites/{site}/insights", params(("site" = String, Path), SelectionParams),
    responses((status = 200, body = Insights), (status = "default", body = ProblemDocument))
)]
async fn get_insights(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, _): Query<SelectionParams>,
) -> Result<Json<Insights>, Problem> {
    Ok(Json(ttft_analysis::insights(subject(&app.store, &site), &selection).await?))
}

/// p50, p95 and p99 at each level of concurrency.
#[utoipa::path(
    get, path = "/v1/sites/{site}/load", params(("site" = String, Path), SelectionParams, MetricParam),
    responses((status = 200, body = Load), (status = "default", body = ProblemDocument))
)]
async fn get_load(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, metric): Query<SelectionParams, MetricParam>,
) -> Result<Json<Load>, Problem> {
    Ok(Json(ttft_analysis::load(subject(&app.store, &site), &selection, &metric).await?))
}

/// A Kaplan-Meier estimate of giving up before the first token. Served and failed turns are censored.
#[utoipa::path(
    get, path = "/v1/sites/{site}/patience", params(("site" = String, Path), SelectionParams),
    responses((status = 200, body = Patience), (status = "default", body = ProblemDocument))
)]
async fn get_patience(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, _): Query<SelectionParams>,
) -> Result<Json<Patience>, Problem> {
    Ok(Json(ttft_analysis::patience(subject(&app.store, &site), &selection).await?))
}
