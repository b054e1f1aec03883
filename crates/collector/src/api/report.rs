use axum::Json;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ttft_sample::{Dimension, Invalid, Number, plain_name};
use ttft_stats::Percentile;
use ttft_store::Question;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::selection::SelectionParams;
use crate::State;
use crate::access::ReaderOf;
use crate::params::Query;
use crate::problem::Problem;
use crate::routes::Routes;

const DIMENSIONS: usize = 3;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(report))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ReportParams {
    /// Any numeric field; `ttft_ms` by default.
    metric: Option<String>,
    /// Up to three dimensions, with commas; `country` by default.
    by: Option<String>,
    /// `50,75,90,95,99` by default.
    percentiles: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Report {
    metric: &'static str,
    #[schema(value_type = String, format = DateTime)]
    from: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    to: Timestamp,
    exact: bool,
    simulated: bool,
    total: Group,
    groups: Vec<Group>,
}

#[derive(Serialize, ToSchema)]
struct Group {
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[schema(value_type = Option<Object>)]
    key: Map<String, Value>,
    samples: u64,
    /// The samples that have the metric.
    measured: u64,
    errors: u64,
    abandoned: u64,
    stopped: u64,
    hidden: u64,
    /// Such as `{"p50": {"value": 412.3}}`.
    #[schema(value_type = Object)]
    percentiles: Map<String, Value>,
}

/// Nearest-rank percentiles of one metric, with counts, for each group of samples.
#[utoipa::path(
    get, path = "/v1/sites/{site}/report", params(("site" = String, Path), SelectionParams, ReportParams),
    responses((status = 200, body = Report), (status = "default", body = Problem))
)]
async fn report(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, params): Query<SelectionParams, ReportParams>,
) -> Result<Json<Report>, Problem> {
    let (selection, from, to) = selection.bounded(site.id)?;
    let question = Question {
        selection,
        metric: params.metric.as_deref().map_or(Ok(Number::TtftMs), read_metric)?,
        by: read_dimensions(params.by.as_deref().unwrap_or("country"))?,
        percentiles: match &params.percentiles {
            Some(list) => list
                .split(',')
                .map(str::parse)
                .collect::<Result<_, _>>()
                .map_err(Problem::bad_request)?,
            None => Percentile::DEFAULTS.to_vec(),
        },
    };
    let summary = app.store.summarize(&question).await?;
    let present = |group: ttft_store::Group| Group {
        key: question
            .by
            .iter()
            .map(ToString::to_string)
            .zip(group.key.into_iter().map(Value::from))
            .collect(),
        samples: group.samples,
        measured: group.measured,
        errors: group.errors,
        abandoned: group.abandoned,
        stopped: group.stopped,
        hidden: group.hidden,
        percentiles: (question.percentiles.iter().zip(group.percentiles))
            .map(|(percentile, value)| (percentile.to_string(), json!({ "value": value })))
            .collect(),
    };
    let (total, groups) =
        (present(summary.total), summary.groups.into_iter().map(present).collect());
    Ok(Json(Report {
        metric: question.metric.name(),
        from,
        to,
        exact: true,
        simulated: site.simulated,
        total,
        groups,
    }))
}

fn read_metric(typed: &str) -> Result<Number, Invalid> {
    let name = plain_name(typed);
    (Number::from_name(&name).or_else(|| Number::from_name(&format!("{name}_ms")))).ok_or_else(
        || {
            Invalid(format!(
                "unknown metric {typed:?}; known: {}",
                Number::ALL.map(Number::name).join(", ")
            ))
        },
    )
}

fn read_dimensions(list: &str) -> Result<Vec<Dimension>, Invalid> {
    let dimensions: Vec<Dimension> = list.split(',').map(str::parse).collect::<Result<_, _>>()?;
    match dimensions.iter().find(|dimension| dimension.is_id()) {
        Some(id) => {
            Err(Invalid(format!("{id} is an id: it can be filtered by, but not grouped by")))
        }
        None if dimensions.len() > DIMENSIONS => {
            Err(Invalid(format!("by takes up to {DIMENSIONS} dimensions")))
        }
        None => Ok(dimensions),
    }
}
