//! The routes that a browser goes through to sign in. They are open, and refuse with a page.

use axum::Json;
use axum::extract::RawQuery;
use axum::http::header::{CONTENT_SECURITY_POLICY, REFERRER_POLICY};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, Html, IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use cookie::{Cookie, CookieBuilder, SameSite};
use serde::Deserialize;
use ttft_api::SingleSignOn;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::access::{Attempt, Oidc, Refusal, Returned, SessionCookie, set_cookie};
use crate::app::{App, Routes, State};
use crate::pages::POLICY;

const ATTEMPT_SECONDS: i64 = 15 * 60;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_single_sign_on))
        .routes(routes!(start))
        .routes(routes!(callback))
}

/// Whether people can sign in by OpenID Connect.
#[utoipa::path(get, path = "/v1/oidc", security(()), responses((status = 200, body = SingleSignOn)))]
async fn get_single_sign_on(app: State) -> Json<SingleSignOn> {
    let start_url = app.gate.oidc.as_ref().map(|oidc| format!("{}v1/oidc/start", oidc.dashboard));
    Json(SingleSignOn { start_url })
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct StartParams {
    /// The dashboard's page to come back to, such as `?site=shop`.
    return_to: Option<String>,
    /// Has the provider ask again who it is.
    afresh: Option<bool>,
}

/// Send a browser to the provider.
#[utoipa::path(
    get, path = "/v1/oidc/start", security(()), params(StartParams),
    responses((status = 303), (status = "default", body = String, content_type = "text/html"))
)]
async fn start(app: State, RawQuery(query): RawQuery) -> Result<Response, Refusal> {
    let oidc = configured(&app)?;
    let StartParams { return_to, afresh } =
        serde_html_form::from_str(&query.unwrap_or_default()).unwrap_or_default();
    let (provider, attempt) =
        oidc.begin(&return_to.unwrap_or_default(), afresh == Some(true)).await?;
    let cookie =
        attempt_cookie(oidc, &attempt.secrets.state, serde_json::json!(attempt).to_string());
    Ok(([set_cookie(cookie, ATTEMPT_SECONDS)], Redirect::to(provider.as_str())).into_response())
}

/// Where the provider sends the browser back to.
#[utoipa::path(
    get, path = "/v1/oidc/callback", security(()),
    responses((status = 303), (status = "default", body = String, content_type = "text/html"))
)]
async fn callback(
    app: State,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let oidc = configured(&app)?;
    let returned: Returned =
        serde_html_form::from_str(&query.unwrap_or_default()).unwrap_or_default();
    let state = returned.state.clone().unwrap_or_default();
    let jar = CookieJar::from_headers(&headers);
    let attempt = jar
        .get(&attempt_name(oidc, &state))
        .and_then(|it| serde_json::from_str::<Attempt>(it.value()).ok());
    let attempt = attempt.filter(|attempt| attempt.secrets.state == state).ok_or_else(|| {
        let cause = "this browser did not start this sign-in, or did so over 15 minutes ago: its state is unknown";
        Refusal(StatusCode::BAD_REQUEST, cause.into())
    })?;
    let signed_in = oidc.finish(&app.store, attempt, returned).await.map(|(secret, page)| {
        let cookie = SessionCookie::for_page(Some(&oidc.dashboard)).holding(&secret);
        let cookie = set_cookie(
            cookie.path(format!("{}v1", oidc.dashboard.path())),
            oidc.session_length.as_secs(),
        );
        (AppendHeaders([cookie]), Redirect::to(page.as_str()))
    });
    let spent = set_cookie(attempt_cookie(oidc, &state, String::new()), 0);
    Ok((AppendHeaders([spent]), signed_in).into_response())
}

fn configured(app: &App) -> Result<&Oidc, Refusal> {
    let missing = || Refusal(StatusCode::NOT_FOUND, "this collector has no --oidc-issuer".into());
    app.gate.oidc.as_ref().ok_or_else(missing)
}

/// One for each attempt, so that two tabs do not undo each other. Over HTTPS, the prefix keeps a
/// neighbouring host from planting one, and so from signing someone in as another.
fn attempt_name(oidc: &Oidc, state: &str) -> String {
    format!(
        "{}ttft_sign_in_{state}",
        if oidc.dashboard.scheme() == "https" { "__Host-" } else { "" }
    )
}

/// Lax, since it must come back with the provider's redirect.
fn attempt_cookie(oidc: &Oidc, state: &str, value: String) -> CookieBuilder<'static> {
    let cookie = Cookie::build((attempt_name(oidc, state), value)).path("/").http_only(true);
    cookie.same_site(SameSite::Lax).secure(oidc.dashboard.scheme() == "https")
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self(status, cause) = self;
        if status == StatusCode::FORBIDDEN || status.is_server_error() {
            tracing::warn!("a sign-in was refused: {cause:?}");
        }
        let page =
            include_str!("refusal.html").replace("{cause}", &html_escape::encode_text(&cause));
        (status, [(CONTENT_SECURITY_POLICY, POLICY), (REFERRER_POLICY, "no-referrer")], Html(page))
            .into_response()
    }
}
