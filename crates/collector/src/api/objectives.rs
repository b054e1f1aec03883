use std::time::Duration;

use axum::Json;
use tokio::time::timeout;
use ttft_analysis::objective_problems;
use ttft_api::{Objectives, ProblemDocument};
use ttft_sample::Objective;
use ttft_store::{Site, Store};
use utoipa_axum::routes;

use super::audit::Audit;
use super::guard::{AdminOf, Reading};
use crate::app::{App, Routes, State};
use crate::params::JsonBody;
use crate::problem::Problem;
use crate::subject::subject;

const OBJECTIVES: usize = 20;
const PROBLEMS_WITHIN: Duration = Duration::from_secs(3);

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_objectives, set_objectives, add_objective))
}

/// What a turn must meet, all at once, to count towards goodput.
#[utoipa::path(
    get, path = "/v1/sites/{site}/objectives", params(("site" = String, Path)),
    responses((status = 200, body = Objectives), (status = "default", body = ProblemDocument))
)]
async fn get_objectives(Reading { site, store }: Reading) -> Json<Objectives> {
    answer(&store, site).await
}

/// Replace all of a site's objectives. Stored samples are judged by the new ones too.
#[utoipa::path(
    put, path = "/v1/sites/{site}/objectives", params(("site" = String, Path)), request_body = Objectives,
    responses((status = 200, body = Objectives), (status = "default", body = ProblemDocument))
)]
async fn set_objectives(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    JsonBody(new): JsonBody<Objectives>,
) -> Result<Json<Objectives>, Problem> {
    if new.objectives.len() > OBJECTIVES {
        return Err(too_many());
    }
    new.objectives.iter().try_for_each(Objective::check)?;
    save(&app, audit, Site { objectives: Objective::merged(new.objectives), ..site }).await
}

/// Add one objective. If there is one with the same metric and filters, only the limits given are replaced.
#[utoipa::path(
    post, path = "/v1/sites/{site}/objectives", params(("site" = String, Path)), request_body = Objective,
    responses((status = 200, body = Objectives), (status = "default", body = ProblemDocument))
)]
async fn add_objective(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    JsonBody(new): JsonBody<Objective>,
) -> Result<Json<Objectives>, Problem> {
    new.check()?;
    let objectives = new.clone().set_in(site.objectives.clone());
    if objectives.len() > OBJECTIVES {
        return Err(too_many());
    }
    objectives.iter().filter(|it| it.has_the_scope_of(&new)).try_for_each(Objective::check)?;
    save(&app, audit, Site { objectives, ..site }).await
}

fn too_many() -> Problem {
    Problem::bad_request(format!("a site has up to {OBJECTIVES} objectives"))
}

async fn save(app: &App, audit: Audit, site: Site) -> Result<Json<Objectives>, Problem> {
    let what = match Vec::from_iter(site.objectives.iter().map(ToString::to_string)).join("; ") {
        none if none.is_empty() => "removed every objective".into(),
        all => format!("set the objectives to {all}"),
    };
    audit.note(Some(&site), &what).await?;
    match app.store.set_objectives(site.id, &site.objectives).await? {
        true => {
            app.intake.sites.reload(&app.store).await?;
            Ok(answer(&app.store, site).await)
        }
        false => Err(Problem::not_found("the site has been removed")),
    }
}

/// Objectives can be read and set while the samples are out of reach.
async fn answer(store: &Store, site: Site) -> Json<Objectives> {
    let problems = timeout(PROBLEMS_WITHIN, objective_problems(subject(store, &site))).await;
    let problems = problems.ok().and_then(Result::ok).unwrap_or_default();
    Json(Objectives { objectives: site.objectives, problems })
}
