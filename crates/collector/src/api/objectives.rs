use axum::Json;
use ttft_api::{Objectives, ProblemDocument};
use ttft_sample::Objective;
use utoipa_axum::routes;

use super::guard::{AdminOf, ReaderOf};
use crate::app::{Routes, State};
use crate::params::JsonBody;
use crate::problem::Problem;

const OBJECTIVES: usize = 20;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_objectives, set_objectives))
}

/// What a turn must meet, all at once, to count towards goodput.
#[utoipa::path(
    get, path = "/v1/sites/{site}/objectives", params(("site" = String, Path)),
    responses((status = 200, body = Objectives), (status = "default", body = ProblemDocument))
)]
async fn get_objectives(ReaderOf(site): ReaderOf) -> Json<Objectives> {
    Json(Objectives { objectives: site.objectives })
}

/// Replace all of a site's objectives. Stored samples are judged by the new ones too.
#[utoipa::path(
    put, path = "/v1/sites/{site}/objectives", params(("site" = String, Path)), request_body = Objectives,
    responses((status = 200, body = Objectives), (status = "default", body = ProblemDocument))
)]
async fn set_objectives(
    app: State,
    AdminOf(site): AdminOf,
    JsonBody(new): JsonBody<Objectives>,
) -> Result<Json<Objectives>, Problem> {
    if new.objectives.len() > OBJECTIVES {
        return Err(Problem::bad_request(format!("a site has up to {OBJECTIVES} objectives")));
    }
    new.objectives.iter().try_for_each(Objective::check)?;
    match app.store.set_objectives(site.id, &new.objectives).await? {
        true => Ok(Json(new)),
        false => Err(Problem::not_found("the site has been removed")),
    }
}
