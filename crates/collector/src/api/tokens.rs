use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use ttft_api::{Grant, NewToken, ProblemDocument, Role, Secret, Token, Tokens, read_note};
use utoipa_axum::routes;

use super::guard::Caller;
use crate::access::{find_site, require};
use crate::app::{App, Routes, State};
use crate::params::{JsonBody, NoQuery};
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_tokens, add_token)).routes(routes!(remove_token))
}

/// Make a token, no wider than the caller's own.
#[utoipa::path(
    post, path = "/v1/tokens", request_body = NewToken,
    responses((status = 201, body = Secret), (status = "default", body = ProblemDocument))
)]
async fn add_token(
    app: State,
    caller: Caller,
    body: Result<JsonBody<NewToken>, Problem>,
) -> Result<(StatusCode, Json<Secret>), Problem> {
    require(&caller, Role::Admin, caller.site.as_deref())?;
    let JsonBody(new) = body?;
    let site = match &new.site {
        Some(name) => Some(find_site(&app.store, &caller, Role::Admin, name).await?.id),
        None => require(&caller, Role::Admin, None).map(|()| None)?,
    };
    let name = read_note("name", new.name)?;
    let (id, token) = app.store.add_token(new.role, site, name.as_deref()).await?;
    Ok((StatusCode::CREATED, Json(Secret { id, token })))
}

/// The tokens that the caller could have made, without their secrets.
#[utoipa::path(get, path = "/v1/tokens", responses((status = 200, body = Tokens), (status = "default", body = ProblemDocument)))]
async fn list_tokens(app: State, caller: Caller) -> Result<Json<Tokens>, Problem> {
    Ok(Json(Tokens { tokens: managed_by(&app, &caller).await? }))
}

/// Revoke a token, at once and on every collector.
#[utoipa::path(
    delete, path = "/v1/tokens/{id}", params(("id" = i32, Path)),
    responses((status = 204), (status = "default", body = ProblemDocument))
)]
async fn remove_token(
    app: State,
    caller: Caller,
    id: Result<Path<i32>, PathRejection>,
    _: NoQuery,
) -> Result<StatusCode, Problem> {
    let tokens = managed_by(&app, &caller).await?;
    let token = tokens.iter().find(|token| id.as_ref().is_ok_and(|id| id.0 == token.id));
    app.store
        .remove_token(token.ok_or_else(|| Problem::not_found("there is no token with that id"))?.id)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn managed_by(app: &App, caller: &Grant) -> Result<Vec<Token>, Problem> {
    require(caller, Role::Admin, caller.site.as_deref())?;
    let tokens = app.store.tokens().await?;
    Ok(tokens
        .into_iter()
        .filter(|token| caller.allows(Role::Admin, token.grant.site.as_deref()))
        .collect())
}
