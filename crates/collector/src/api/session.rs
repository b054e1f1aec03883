//! The caller's own sign-in. The cookie of a token holds that token, so revoking it ends the session.

use axum::Json;
use axum::http::header::ORIGIN;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use ttft_api::{ProblemDocument, Session};
use url::Url;
use utoipa_axum::routes;

use super::guard::Caller;
use crate::access::{SessionCookie, bearer_token, set_cookie};
use crate::app::{App, Routes, State};
use crate::problem::Problem;

const SESSION_SECONDS: i64 = 30 * 24 * 3600;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_session, sign_in, sign_out))
}

/// Who the caller is, and what they may do.
#[utoipa::path(get, path = "/v1/session", responses((status = 200, body = Session), (status = "default", body = ProblemDocument)))]
async fn get_session(caller: Caller) -> Json<Session> {
    Json(caller.0)
}

/// Exchange the bearer token for a cookie.
#[utoipa::path(post, path = "/v1/session", responses((status = 204), (status = "default", body = ProblemDocument)))]
async fn sign_in(app: State, headers: HeaderMap) -> Result<Response, Problem> {
    let token = bearer_token(&headers)
        .ok_or_else(|| Problem::bad_request("signing in needs a bearer token"))?;
    replace_cookies(&app, &headers, token, SESSION_SECONDS).await
}

/// Remove the cookie, and end a person's session.
#[utoipa::path(delete, path = "/v1/session", responses((status = 204), (status = "default", body = ProblemDocument)))]
async fn sign_out(app: State, headers: HeaderMap) -> Result<Response, Problem> {
    replace_cookies(&app, &headers, "", 0).await
}

/// With no path, a cookie is for the folder of this route as the browser sees it, which holds under a proxy's sub-path too.
async fn replace_cookies(
    app: &App,
    request: &HeaderMap,
    token: &str,
    seconds: i64,
) -> Result<Response, Problem> {
    // A proxy hides the scheme and the port, but the page's own origin tells them.
    let page = request.get(ORIGIN).and_then(|origin| Url::parse(origin.to_str().ok()?).ok());
    let own = SessionCookie::for_page(page.as_ref());
    let mut cookies = vec![set_cookie(own.holding(token), seconds)];
    for (name, earlier) in app.gate.own_cookies(&app.store, request).await? {
        if let Some(id) = earlier.session_id {
            app.store.end_session(id).await?;
        }
        if name != own.name {
            cookies.push(set_cookie(own.called(name).holding(""), 0));
        }
    }
    Ok((StatusCode::NO_CONTENT, AppendHeaders(cookies)).into_response())
}
