//! What is worked out from a site's samples.

use axum::Json;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use ttft_alert::Terms;
use ttft_analysis::report_as_csv;
use ttft_api::{
    Budget, CompareParams, Comparison, ExplainParams, Explanation, InsightParams, Insights, Load,
    MetricParam, Patience, ProblemDocument, Report, ReportParams, SelectionParams, TagParams, Tags,
    WaitParam, Waiting, WaitingParams, WeeklySummary,
};
use ttft_question::off_the_runtime;
use ttft_sample::plain_name;
use utoipa_axum::routes;

use super::guard::Reading;
use crate::alerts::summary_of;
use crate::app::Routes;
use crate::params::{NoQuery, Query};
use crate::problem::Problem;

pub fn routes() -> Routes {
    (Routes::new().routes(routes!(get_report)))
        .routes(routes!(get_comparison))
        .routes(routes!(get_explanation))
        .routes(routes!(get_insights))
        .routes(routes!(get_load))
        .routes(routes!(get_patience))
        .routes(routes!(get_waiting))
        .routes(routes!(list_tags))
        .routes(routes!(get_budget))
        .routes(routes!(get_summary))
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
    reading: Reading,
    Query(selection, params): Query<SelectionParams, ReportParams>,
) -> Result<Response, Problem> {
    let wants_csv = match params.format.as_deref().map(plain_name).as_deref() {
        None | Some("json") => false,
        Some("csv") => true,
        Some(_) => return Err(Problem::bad_request("format must be json or csv")),
    };
    let report = ttft_analysis::report(reading.subject(), &selection, &params).await?;
    let file = format!("attachment; filename=\"{}-{}.csv\"", reading.site.name, report.metric);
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
    reading: Reading,
    Query(both, params): Query<SelectionParams, CompareParams>,
) -> Result<Json<Comparison>, Problem> {
    Ok(Json(ttft_analysis::compare(reading.subject(), &both, &params).await?))
}

/// When turns got worse in a period, for whom, and in which part of the wait.
#[utoipa::path(
    get, path = "/v1/sites/{site}/explain", params(("site" = String, Path), SelectionParams, ExplainParams),
    responses((status = 200, body = Explanation), (status = "default", body = ProblemDocument))
)]
async fn get_explanation(
    reading: Reading,
    Query(selection, params): Query<SelectionParams, ExplainParams>,
) -> Result<Json<Explanation>, Problem> {
    Ok(Json(ttft_analysis::explain(reading.subject(), &selection, &params).await?))
}

/// What costs users the most time in a wait, and the evidence for it.
#[utoipa::path(
    get, path = "/v1/sites/{site}/insights", params(("site" = String, Path), SelectionParams, InsightParams),
    responses((status = 200, body = Insights), (status = "default", body = ProblemDocument))
)]
async fn get_insights(
    reading: Reading,
    Query(selection, params): Query<SelectionParams, InsightParams>,
) -> Result<Json<Insights>, Problem> {
    Ok(Json(ttft_analysis::insights(reading.subject(), &selection, &params).await?))
}

/// p50, p95 and p99 at each level of concurrency.
#[utoipa::path(
    get, path = "/v1/sites/{site}/load", params(("site" = String, Path), SelectionParams, MetricParam),
    responses((status = 200, body = Load), (status = "default", body = ProblemDocument))
)]
async fn get_load(
    reading: Reading,
    Query(selection, metric): Query<SelectionParams, MetricParam>,
) -> Result<Json<Load>, Problem> {
    Ok(Json(ttft_analysis::load(reading.subject(), &selection, &metric).await?))
}

/// A Kaplan-Meier estimate of giving up before a wait has ended, and the chance of another message after it.
#[utoipa::path(
    get, path = "/v1/sites/{site}/patience", params(("site" = String, Path), SelectionParams, WaitParam),
    responses((status = 200, body = Patience), (status = "default", body = ProblemDocument))
)]
async fn get_patience(
    reading: Reading,
    Query(selection, wait): Query<SelectionParams, WaitParam>,
) -> Result<Json<Patience>, Problem> {
    Ok(Json(ttft_analysis::patience(reading.subject(), &selection, &wait).await?))
}

/// How many turns are waiting for their answer at this moment.
#[utoipa::path(
    get, path = "/v1/sites/{site}/waiting", params(("site" = String, Path), WaitingParams),
    responses((status = 200, body = Waiting), (status = "default", body = ProblemDocument))
)]
async fn get_waiting(
    reading: Reading,
    Query(params, _): Query<WaitingParams>,
) -> Result<Json<Waiting>, Problem> {
    Ok(Json(ttft_analysis::waiting(reading.subject(), params).await?))
}

/// The tags of a period's turns, with their commonest values.
#[utoipa::path(
    get, path = "/v1/sites/{site}/tags", params(("site" = String, Path), SelectionParams, TagParams),
    responses((status = 200, body = Tags), (status = "default", body = ProblemDocument))
)]
async fn list_tags(
    reading: Reading,
    Query(selection, params): Query<SelectionParams, TagParams>,
) -> Result<Json<Tags>, Problem> {
    Ok(Json(ttft_analysis::tags(reading.subject(), &selection, &params).await?))
}

/// What is left of the error budget, over the last 30 days unless a period is given.
#[utoipa::path(
    get, path = "/v1/sites/{site}/budget", params(("site" = String, Path), SelectionParams),
    responses((status = 200, body = Budget), (status = "default", body = ProblemDocument))
)]
async fn get_budget(
    reading: Reading,
    Query(selection, _): Query<SelectionParams>,
) -> Result<Json<Budget>, Problem> {
    let terms = Terms::of(&reading.site.settings);
    Ok(Json(ttft_analysis::budget(reading.subject(), &terms, &selection).await?))
}

/// The latest weekly summary, whether or not it is sent anywhere.
#[utoipa::path(
    get, path = "/v1/sites/{site}/summary", params(("site" = String, Path)),
    responses((status = 200, body = WeeklySummary), (status = "default", body = ProblemDocument))
)]
async fn get_summary(
    Reading { site, store }: Reading,
    _: NoQuery,
) -> Result<Json<WeeklySummary>, Problem> {
    Ok(Json(summary_of(&store, &site, Timestamp::now()).await?))
}
