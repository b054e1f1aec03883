use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use jiff::Timestamp;
use ttft_analysis::read_end;
use ttft_api::{NewToken, ProblemDocument, Role, Secret, Session, Token, Tokens, read_note};
use utoipa_axum::routes;

use super::audit::{Audit, token_title};
use super::guard::Caller;
use crate::access::{find_site, require, require_some_admin};
use crate::app::{App, Routes, State};
use crate::params::{JsonBody, NoQuery};
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_tokens, add_token)).routes(routes!(remove_token))
}

/// Make a token, no wider or longer-lived than the caller's own.
#[utoipa::path(
    post, path = "/v1/tokens", request_body = NewToken,
    responses((status = 201, body = Secret), (status = "default", body = ProblemDocument))
)]
async fn add_token(
    app: State,
    caller: Caller,
    audit: Audit,
    body: Result<JsonBody<NewToken>, Problem>,
) -> Result<(StatusCode, Json<Secret>), Problem> {
    require_some_admin(&caller)?;
    let JsonBody(new) = body?;
    let site = match &new.site {
        Some(name) => Some(find_site(&app.store, &caller, Role::Admin, name).await?),
        None => require(&caller, Role::Admin, None).map(|()| None)?,
    };
    let name = read_note("name", new.name)?;
    let expires_at = read_expiry(new.expires_at.as_deref(), &caller)?;
    let what = format!(
        "made {} token for {}{}",
        if new.role == Role::Admin { "an admin" } else { "a read" },
        site.as_ref().map_or("all sites", |site| &site.name),
        expires_at.map(|time| format!(" until {time:.0}")).unwrap_or_default(),
    );
    let entry = audit.note(site.as_ref(), &what).await?;
    let (id, token) =
        app.store.add_token(new.role, site.map(|it| it.id), name.as_deref(), expires_at).await?;
    entry.add_words(&format!(": {}", token_title(id, name.as_deref()))).await;
    Ok((StatusCode::CREATED, Json(Secret { id, token })))
}

/// A person can sign in again, so their session's end is no limit.
fn read_expiry(typed: Option<&str>, caller: &Session) -> Result<Option<Timestamp>, Problem> {
    let given = typed.map(|typed| read_end("expires_at", typed, Timestamp::now())).transpose()?;
    match (given, caller.token_id.and(caller.expires_at)) {
        (Some(given), Some(own)) if given > own => Err(Problem::forbidden(format!(
            "this token expires at {own:.0}, and can make none that outlasts it"
        ))),
        (given, own) => Ok(given.or(own)),
    }
}

/// The tokens of the sites that the caller is an admin of, without their secrets.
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
    audit: Audit,
    id: Result<Path<i32>, PathRejection>,
    _: NoQuery,
) -> Result<StatusCode, Problem> {
    let tokens = managed_by(&app, &caller).await?;
    let token = tokens.iter().find(|token| id.as_ref().is_ok_and(|id| id.0 == token.id));
    let token = token.ok_or_else(|| Problem::not_found("there is no token with that id"))?;
    let site = match &token.grant.site {
        Some(name) => app.store.site(name).await?,
        None => None,
    };
    audit
        .note(site.as_ref(), &format!("revoked {}", token_title(token.id, token.name.as_deref())))
        .await?;
    app.store.remove_token(token.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn managed_by(app: &App, caller: &Session) -> Result<Vec<Token>, Problem> {
    require_some_admin(caller)?;
    let tokens = app.store.tokens().await?;
    Ok(tokens
        .into_iter()
        .filter(|token| caller.allows(Role::Admin, token.grant.site.as_deref()))
        .collect())
}
