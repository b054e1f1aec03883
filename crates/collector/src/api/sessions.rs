//! Everyone who has signed in by OpenID Connect.

use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use ttft_api::{ProblemDocument, Role, Sessions};
use utoipa_axum::routes;

use super::audit::Audit;
use super::guard::Caller;
use crate::access::require;
use crate::app::{Routes, State};
use crate::params::NoQuery;
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_sessions)).routes(routes!(end_session))
}

/// The people who are signed in, the newest first.
#[utoipa::path(get, path = "/v1/sessions", responses((status = 200, body = Sessions), (status = "default", body = ProblemDocument)))]
async fn list_sessions(app: State, caller: Caller) -> Result<Json<Sessions>, Problem> {
    require(&caller, Role::Admin, None)?;
    Ok(Json(Sessions { sessions: app.store.sessions().await? }))
}

/// End a session, at once and on every collector. Its person can sign in again if the provider lets them.
#[utoipa::path(
    delete, path = "/v1/sessions/{id}", params(("id" = i32, Path)),
    responses((status = 204), (status = "default", body = ProblemDocument))
)]
async fn end_session(
    app: State,
    caller: Caller,
    audit: Audit,
    id: Result<Path<i32>, PathRejection>,
    _: NoQuery,
) -> Result<StatusCode, Problem> {
    require(&caller, Role::Admin, None)?;
    let sessions = app.store.sessions().await?;
    let session = sessions.iter().find(|session| id.as_ref().is_ok_and(|id| id.0 == session.id));
    let session = session.ok_or_else(|| Problem::not_found("there is no session with that id"))?;
    audit.note(None, &format!("ended a session of {}", session.name)).await?;
    app.store.end_session(session.id).await?;
    Ok(StatusCode::NO_CONTENT)
}
