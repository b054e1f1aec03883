//! The dashboard's cookie. It holds a token, so revoking the token ends the session.

use axum::Json;
use axum::http::header::{ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum_extra::extract::cookie::{Cookie, SameSite};
use ttft_api::{Grant, ProblemDocument};
use utoipa_axum::routes;

use super::guard::Caller;
use crate::access::{COOKIE, bearer_token};
use crate::app::Routes;
use crate::problem::Problem;

const SESSION_SECONDS: u32 = 30 * 24 * 3600;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_session, sign_in, sign_out))
}

/// What the caller may do.
#[utoipa::path(get, path = "/v1/session", responses((status = 200, body = Grant), (status = "default", body = ProblemDocument)))]
async fn get_session(caller: Caller) -> Json<Grant> {
    Json(caller.0)
}

/// Exchange the bearer token for a cookie.
#[utoipa::path(post, path = "/v1/session", responses((status = 204), (status = "default", body = ProblemDocument)))]
async fn sign_in(headers: HeaderMap) -> Result<(StatusCode, [(HeaderName, String); 1]), Problem> {
    let token = bearer_token(&headers)
        .ok_or_else(|| Problem::bad_request("signing in needs a bearer token"))?;
    Ok((StatusCode::NO_CONTENT, set_cookie(&headers, token, SESSION_SECONDS)))
}

/// Remove the cookie.
#[utoipa::path(delete, path = "/v1/session", responses((status = 204), (status = "default", body = ProblemDocument)))]
async fn sign_out(headers: HeaderMap) -> (StatusCode, [(HeaderName, String); 1]) {
    (StatusCode::NO_CONTENT, set_cookie(&headers, "", 0))
}

fn set_cookie(request: &HeaderMap, token: &str, seconds: u32) -> [(HeaderName, String); 1] {
    // TLS ends at a proxy, but the page's own origin tells whether it is there.
    let secure = request.get(ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let cookie = Cookie::build((COOKIE, token))
        .path("/v1")
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(secure);
    [(SET_COOKIE, format!("{}; Max-Age={seconds}", cookie.build().encoded()))]
}
