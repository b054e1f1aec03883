//! Raw samples: listed, exported and deleted.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use ttft_analysis::read_selection;
use ttft_api::{
    DeleteParams, Deleted, ListParams, OneSample, ProblemDocument, SamplePage, SelectionParams,
};
use ttft_question::Selection;
use ttft_sample::{Filter, Invalid, plain_name};
use ttft_store::{Cursor, Order, Ranking, Site};
use ttft_transfer::Format;
use utoipa_axum::routes;

use super::guard::{AdminOf, ReaderOf};
use crate::app::{App, Routes, State};
use crate::params::Query;
use crate::problem::Problem;

const DEFAULT_PAGE: u32 = 100;
const LARGEST_PAGE: u32 = 1_000;
const EXPORT_PAGE: u32 = 2_000;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_samples, delete_samples)).routes(routes!(get_sample))
}

/// List or export samples, of all time unless a period is given.
#[utoipa::path(
    get, path = "/v1/sites/{site}/samples", params(("site" = String, Path), SelectionParams, ListParams),
    responses(
        (status = 200, content((SamplePage = "application/json"), (String = "text/csv"), (String = "application/jsonl"))),
        (status = "default", body = ProblemDocument)
    )
)]
async fn list_samples(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, params): Query<SelectionParams, ListParams>,
) -> Result<Response, Problem> {
    let selection = read_selection(&selection, site.id)?;
    let ranking = params.order.as_deref().map(read_ranking).transpose()?;
    match params.format.as_deref().map(plain_name).as_deref() {
        None | Some("json") => {}
        Some(_) if ranking.is_some() => {
            return Err(Problem::bad_request(
                "order is for pages of json; an export is oldest first",
            ));
        }
        Some("csv") => return export(app.0, &site, selection, Format::Csv).await,
        Some("jsonl" | "ndjson") => {
            return export(app.0, &site, selection, Format::JsonLines).await;
        }
        Some(_) => return Err(Problem::bad_request("format must be json, csv or jsonl")),
    }
    let limit = params.limit.unwrap_or(DEFAULT_PAGE).clamp(1, LARGEST_PAGE);
    let after = params.after.map(|cursor| cursor.parse()).transpose()?;
    let mut samples = match ranking {
        Some(ranking) => app.store.ranked(&selection, ranking, after, limit + 1).await?,
        None => app.store.newest(&selection, after, limit + 1).await?,
    };
    let has_more = samples.drain(samples.len().min(limit as usize)..).count() > 0;
    let cursor = |last| Cursor::after(last, ranking.map(|ranking| ranking.number)).to_string();
    let next = samples.last().filter(|_| has_more).map(cursor);
    Ok(Json(SamplePage { simulated: site.simulated, samples, next }).into_response())
}

fn read_ranking(typed: &str) -> Result<Ranking, Invalid> {
    let (metric, direction) = typed.split_once(':').unwrap_or((typed, "desc"));
    match plain_name(direction).as_str() {
        direction @ ("asc" | "desc") => {
            Ok(Ranking { number: metric.parse()?, is_greatest_first: direction == "desc" })
        }
        _ => Err(Invalid::new("order", "must be a metric, with :asc or :desc or neither")),
    }
}

/// One sample, by its id. A period around its time makes it quicker to find.
#[utoipa::path(
    get, path = "/v1/sites/{site}/samples/{id}",
    params(("site" = String, Path), ("id" = String, Path), SelectionParams),
    responses((status = 200, body = OneSample), (status = "default", body = ProblemDocument))
)]
async fn get_sample(
    app: State,
    ReaderOf(site): ReaderOf,
    Path((_, id)): Path<(String, String)>,
    Query(selection, _): Query<SelectionParams>,
) -> Result<Json<OneSample>, Problem> {
    let id = id.trim().parse()?;
    let selection = read_selection(&selection, site.id)?.and([Filter::Id(id)]);
    let found = app.store.samples(&selection, Order::NewestFirst, None, 1).await?.pop();
    let sample = found.ok_or_else(|| Problem::not_found(format!("there is no sample {id}")))?;
    Ok(Json(OneSample { simulated: site.simulated, sample }))
}

/// A failure midway breaks the connection off, so a cut file never looks whole.
async fn export(
    app: Arc<App>,
    site: &Site,
    selection: Selection,
    format: Format,
) -> Result<Response, Problem> {
    let simulated = site.simulated;
    let pages =
        stream::try_unfold((app, selection, None), move |(app, selection, after)| async move {
            let samples =
                app.store.samples(&selection, Order::OldestFirst, after, EXPORT_PAGE).await?;
            Ok::<_, ttft_store::Error>(samples.last().map(|last| {
                (
                    format.rows(&samples, simulated),
                    (app, selection, Some(Cursor::after(last, None))),
                )
            }))
        });
    // Until the first page is there, a failure can still be named.
    let mut pages = Box::pin(pages.fuse());
    let first = pages.next().await.transpose()?;
    let (content_type, ending) = match format {
        Format::Csv => ("text/csv; charset=utf-8", "csv"),
        Format::JsonLines => ("application/jsonl", "jsonl"),
    };
    let file = format!(
        "attachment; filename=\"{}{}.{ending}\"",
        site.name,
        if simulated { "-simulated" } else { "" }
    );
    let body = Body::from_stream(
        stream::iter([format.header(simulated)].into_iter().chain(first).map(Ok)).chain(pages),
    );
    Ok(([(CONTENT_TYPE, content_type), (CONTENT_DISPOSITION, &file)], body).into_response())
}

/// Delete the samples that the same parameters would list.
#[utoipa::path(
    delete, path = "/v1/sites/{site}/samples", params(("site" = String, Path), SelectionParams, DeleteParams),
    responses((status = 200, body = Deleted), (status = "default", body = ProblemDocument))
)]
async fn delete_samples(
    app: State,
    AdminOf(site): AdminOf,
    Query(selection, params): Query<SelectionParams, DeleteParams>,
) -> Result<Json<Deleted>, Problem> {
    let selection = read_selection(&selection, site.id)?;
    if selection.filters.is_empty()
        && selection.from.or(selection.to).is_none()
        && params.all != Some(true)
    {
        return Err(Problem::bad_request(
            "give a filter or a period, or set all to delete every sample",
        ));
    }
    Ok(Json(Deleted { deleted: app.store.delete_samples(&selection).await? }))
}
