//! Raw samples: listed, exported and deleted.

use axum::Json;
use axum::extract::Path;
use axum::response::{IntoResponse, Response};
use ttft_analysis::{history_problems, read_selection};
use ttft_api::{
    DeleteParams, Deleted, ListParams, OneSample, ProblemDocument, SamplePage, SelectionParams,
};
use ttft_question::Question;
use ttft_sample::{Filter, Invalid, Number, plain_name};
use ttft_store::{Cursor, DeletionStep, Order, Ranking};
use ttft_transfer::Format;
use utoipa_axum::routes;

use super::audit::Audit;
use super::export::{export, export_history};
use super::guard::{AdminOf, Reading};
use crate::app::Routes;
use crate::params::{LARGEST_PAGE, Query, USUAL_PAGE};
use crate::problem::Problem;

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
    Reading { site, store }: Reading,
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
        Some("csv") => return export(store, &site, selection, Format::Csv).await,
        Some("jsonl" | "ndjson") => {
            return export(store, &site, selection, Format::JsonLines).await;
        }
        Some("history") => return export_history(store, &site, selection).await,
        Some(_) => return Err(Problem::bad_request("format must be json, csv, jsonl or history")),
    }
    let limit = params.limit.unwrap_or(USUAL_PAGE).clamp(1, LARGEST_PAGE);
    let after = params.after.map(|cursor| cursor.parse()).transpose()?;
    let mut samples = match ranking {
        Some(ranking) => store.ranked(&selection, ranking, after, limit + 1).await?,
        None => store.newest(&selection, after, limit + 1).await?,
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

/// One sample, by its id.
#[utoipa::path(
    get, path = "/v1/sites/{site}/samples/{id}",
    params(("site" = String, Path), ("id" = String, Path), SelectionParams),
    responses((status = 200, body = OneSample), (status = "default", body = ProblemDocument))
)]
async fn get_sample(
    Reading { site, store }: Reading,
    Path((_, id)): Path<(String, String)>,
    Query(selection, _): Query<SelectionParams>,
) -> Result<Json<OneSample>, Problem> {
    let id = id.trim().parse()?;
    let selection = read_selection(&selection, site.id)?.and([Filter::Id(id)]);
    let found = store.samples(&selection, Order::NewestFirst, None, 1).await?.pop();
    let sample = found.ok_or_else(|| Problem::not_found(format!("there is no sample {id}")))?;
    Ok(Json(OneSample { simulated: site.simulated, sample }))
}

/// Delete the samples that the same parameters would list, and those of history that they pick.
/// It works in steps, and stops after one if the caller leaves.
#[utoipa::path(
    delete, path = "/v1/sites/{site}/samples", params(("site" = String, Path), SelectionParams, DeleteParams),
    responses((status = 200, body = Deleted), (status = "default", body = ProblemDocument))
)]
async fn delete_samples(
    _: AdminOf,
    audit: Audit,
    Reading { site, store }: Reading,
    Query(typed, params): Query<SelectionParams, DeleteParams>,
) -> Result<Json<Deleted>, Problem> {
    let mut selection = read_selection(&typed, site.id)?;
    if selection.filters.is_empty()
        && selection.from.or(selection.to).is_none()
        && params.all != Some(true)
    {
        return Err(Problem::bad_request(
            "give a filter or a period, or set all to delete every sample",
        ));
    }
    // A period such as the last week has moved on since the first step.
    let earlier = params.after.filter(|after| Some(*after) < selection.from);
    selection.from = params.after.or(selection.from);
    if params.dry_run == Some(true) {
        let question = Question::new(selection, Number::Steps);
        let all = store.summarize(&question).await?;
        return Ok(Json(Deleted {
            would_delete: Some(all.total.whole.samples),
            history_problems: history_problems(&question, all.history.as_ref()),
            ..Deleted::default()
        }));
    }
    let earlier = earlier.map(|start| format!(", going back to {start}")).unwrap_or_default();
    let what = &(deletion_in_words(&typed, &selection.filters) + &earlier);
    let entry = match params.after {
        Some(_) => audit.note_again(&site, what).await?,
        None => audit.note(Some(&site), what).await?,
    };
    let DeletionStep { deleted, next } = match params.in_steps {
        Some(true) => store.delete_some(&selection).await?,
        _ => DeletionStep { deleted: store.delete_samples(&selection).await?, next: None },
    };
    entry.add_samples(deleted).await;
    Ok(Json(Deleted { deleted, next, ..Deleted::default() }))
}

/// With the period as it was typed, which is the same at every step.
fn deletion_in_words(typed: &SelectionParams, filters: &[Filter]) -> String {
    let bounds = [("since", &typed.since), ("from", &typed.from), ("to", &typed.to)];
    let bounds = bounds
        .into_iter()
        .filter_map(|(name, it)| Some(format!(" {name} {}", it.as_ref()?.trim())));
    match String::from_iter(filters.iter().map(|filter| format!(" where {filter}")).chain(bounds)) {
        all if all.is_empty() => "deleted all samples".into(),
        which => format!("deleted the samples{which}"),
    }
}
