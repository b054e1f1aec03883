use axum::Json;
use axum::body::Body;
use ttft_api::{ImportParams, Imported, ProblemDocument};
use ttft_transfer::Spelling;
use utoipa_axum::routes;

use super::audit::Audit;
use super::guard::AdminOf;
use crate::app::{Routes, State};
use crate::ingest::import;
use crate::params::Query;
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(import_samples))
}

/// Import CSV, JSON Lines or an export of history. Times and locations are kept and stored ids are skipped, so it is safe to repeat.
#[utoipa::path(
    post, path = "/v1/sites/{site}/import", params(("site" = String, Path), ImportParams),
    request_body(content((String = "text/csv"), (String = "application/jsonl"))),
    responses((status = 200, body = Imported), (status = "default", body = ProblemDocument))
)]
async fn import_samples(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    Query(params, _): Query<ImportParams>,
    body: Body,
) -> Result<Json<Imported>, Problem> {
    let spelling = Spelling {
        date_order: params.dates.map(|typed| typed.parse()).transpose()?,
        decimal_mark: params.decimal.map(|typed| typed.parse()).transpose()?,
    };
    let entry = audit.note_again(&site, "imported samples").await?;
    let imported = import(&app.store, site, spelling, body).await?;
    entry.add_samples(imported.accepted).await;
    Ok(Json(imported))
}
