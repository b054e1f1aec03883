//! Which routes exist, and which of them are open to all.

use std::sync::Arc;
use std::time::Duration;

use axum::http::header::{
    ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, ORIGIN, RETRY_AFTER, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::routing::{get, options};
use axum::{Json, Router};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use tower_http::set_header::SetResponseHeaderLayer;
use ttft_api::ProblemDocument;
use ttft_sample::Dimension;
use utoipa::OpenApi;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};

use crate::app::{App, Routes};
use crate::problem::Problem;
use crate::{api, pages};

#[derive(OpenApi)]
#[openapi(
    info(title = "ttft", description = "Real-user monitoring for LLM chat. Errors are RFC 9457 problem documents."),
    security(("token" = [])),
    components(schemas(ProblemDocument, Dimension))
)]
struct Api;

pub fn openapi() -> utoipa::openapi::OpenApi {
    let described = Routes::with_openapi(Api::openapi());
    let mut document = described.merge(open_routes()).merge(api::resources()).into_openapi();
    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build());
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    document
}

pub fn all(app: Arc<App>) -> Router {
    let router = Router::from(open_routes().merge(api::guarded(app.clone())));
    finish(router.merge(pages::dashboard()).route("/openapi.json", get(Json(openapi()))), app)
}

fn open_routes() -> Routes {
    browser_routes().merge(api::health::routes()).merge(api::oidc::routes())
}

pub fn for_browsers(app: Arc<App>) -> Router {
    finish(browser_routes().into(), app)
}

/// Any page may call these. Ingest checks the origin itself, so that a refusal can be read and counted.
///
/// A page's other wrappers of `fetch` may add any header, or credentials, to the probe's requests. Allowing
/// that is safe only while none of these routes reads a cookie or a token.
fn browser_routes() -> Routes {
    let cors = (CorsLayer::new().allow_methods([Method::GET, Method::POST]))
        .allow_origin(AllowOrigin::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .allow_credentials(true)
        .expose_headers([RETRY_AFTER])
        .vary([ORIGIN])
        .max_age(Duration::from_hours(24));
    // A cache may leave the origin out of its request, and give the answer to every page.
    let any_origin = SetResponseHeaderLayer::if_not_present(
        ACCESS_CONTROL_ALLOW_ORIGIN,
        HeaderValue::from_static("*"),
    );
    // The layer answers preflights, but sees only the methods that have a route.
    api::beacons::routes()
        .route("/v1/samples", options(()))
        .merge(pages::probe().into())
        .route_layer((any_origin, cors))
}

fn finish(router: Router<Arc<App>>, app: Arc<App>) -> Router {
    (router.fallback(async || Problem::not_found("there is no such route")))
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method")
        })
        // One tuple, since each call of `layer` boxes every route again.
        .layer((
            SetResponseHeaderLayer::overriding(
                X_CONTENT_TYPE_OPTIONS,
                HeaderValue::from_static("nosniff"),
            ),
            SetResponseHeaderLayer::if_not_present(
                CACHE_CONTROL,
                HeaderValue::from_static("no-store"),
            ),
            CatchPanicLayer::new(),
        ))
        .with_state(app)
}
