//! The dashboard's cookie. It holds a token, so revoking the token ends the session.

use axum::http::header::{ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::{Extension, Json};
use axum_extra::extract::cookie::{Cookie, SameSite};
use ttft_api::{ProblemDocument, Session};
use url::Url;
use utoipa_axum::routes;

use crate::access::{COOKIE, bearer_token};
use crate::app::{App, Routes, State};
use crate::problem::Problem;

const SESSION_SECONDS: u32 = 30 * 24 * 3600;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_session, sign_in, sign_out))
}

/// Who the caller is, and what they may do.
#[utoipa::path(get, path = "/v1/session", responses((status = 200, body = Session), (status = "default", body = ProblemDocument)))]
async fn get_session(Extension(session): Extension<Session>) -> Json<Session> {
    Json(session)
}

/// Exchange the bearer token for a cookie.
#[utoipa::path(post, path = "/v1/session", responses((status = 204), (status = "default", body = ProblemDocument)))]
async fn sign_in(app: State, headers: HeaderMap) -> Result<Response, Problem> {
    let token = bearer_token(&headers)
        .ok_or_else(|| Problem::bad_request("signing in needs a bearer token"))?;
    replace_cookies(&app, &headers, token, SESSION_SECONDS).await
}

/// Remove the cookie.
#[utoipa::path(delete, path = "/v1/session", responses((status = 204), (status = "default", body = ProblemDocument)))]
async fn sign_out(app: State, headers: HeaderMap) -> Result<Response, Problem> {
    replace_cookies(&app, &headers, "", 0).await
}

/// Cookies ignore ports, so the name tells two collectors on one host apart. With no path, a cookie
/// is for the folder of this route as the browser sees it, which holds under a proxy's sub-path too.
async fn replace_cookies(
    app: &App,
    request: &HeaderMap,
    token: &str,
    seconds: u32,
) -> Result<Response, Problem> {
    // A proxy hides the scheme and the port, but the page's own origin tells them.
    let page = request.get(ORIGIN).and_then(|origin| Url::parse(origin.to_str().ok()?).ok());
    let name =
        page.as_ref().and_then(Url::port).map_or(COOKIE.into(), |port| format!("{COOKIE}_{port}"));
    let set = |name: &str, token: &str, seconds: u32| {
        let cookie = Cookie::build((name, token))
            .http_only(true)
            .same_site(SameSite::Strict)
            .secure(page.as_ref().is_some_and(|page| page.scheme() == "https"));
        (SET_COOKIE, format!("{}; Max-Age={seconds}", cookie.build().encoded()))
    };
    let earlier = app.gate.own_cookies(&app.store, request).await?;
    let removed = earlier.iter().filter(|(old, _)| *old != name).map(|(old, _)| set(old, "", 0));
    let cookies = Vec::from_iter([set(&name, token, seconds)].into_iter().chain(removed));
    Ok((StatusCode::NO_CONTENT, AppendHeaders(cookies)).into_response())
}
