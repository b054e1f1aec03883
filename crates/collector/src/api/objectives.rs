use axum::Json;
use serde::{Deserialize, Serialize};
use ttft_sample::Invalid;
use ttft_store::Objective;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::State;
use crate::access::{AdminOf, ReaderOf};
use crate::params::JsonBody;
use crate::problem::Problem;
use crate::routes::Routes;

const OBJECTIVES: usize = 20;
const FILTERS: usize = 5;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_objectives, set_objectives))
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Objectives {
    objectives: Vec<Objective>,
}

/// What a turn must meet, all at once, to count towards goodput.
#[utoipa::path(
    get, path = "/v1/sites/{site}/objectives", params(("site" = String, Path)),
    responses((status = 200, body = Objectives), (status = "default", body = Problem))
)]
async fn get_objectives(ReaderOf(site): ReaderOf) -> Json<Objectives> {
    Json(Objectives { objectives: site.objectives })
}

/// Replace all of a site's objectives. Stored samples are judged by the new ones too.
#[utoipa::path(
    put, path = "/v1/sites/{site}/objectives", params(("site" = String, Path)), request_body = Objectives,
    responses((status = 200, body = Objectives), (status = "default", body = Problem))
)]
async fn set_objectives(
    app: State,
    AdminOf(site): AdminOf,
    JsonBody(new): JsonBody<Objectives>,
) -> Result<Json<Objectives>, Problem> {
    if new.objectives.len() > OBJECTIVES {
        return Err(Problem::bad_request(format!("a site has up to {OBJECTIVES} objectives")));
    }
    new.objectives.iter().try_for_each(check)?;
    match app.store.set_objectives(site.id, &new.objectives).await? {
        true => Ok(Json(new)),
        false => Err(Problem::not_found("the site has been removed")),
    }
}

fn check(objective: &Objective) -> Result<(), Invalid> {
    let Objective { metric, at_most, at_least, filters } = objective;
    let problem = if at_most.or(*at_least).is_none() {
        "needs at_most or at_least".to_owned()
    } else if at_most.iter().chain(at_least).any(|&limit| limit < 0.0) {
        "has a limit below 0".to_owned()
    } else if at_least.zip(*at_most).is_some_and(|(least, most)| least > most) {
        "has at_least above at_most, which no turn can meet".to_owned()
    } else if filters.len() > FILTERS {
        format!("has more than {FILTERS} filters")
    } else if let Some(filter) = filters.iter().find(|filter| filter.dimension.is_id()) {
        format!("cannot be filtered by {}, which is an id", filter.dimension)
    } else {
        return Ok(());
    };
    Err(Invalid(format!("the objective for {metric} {problem}")))
}
