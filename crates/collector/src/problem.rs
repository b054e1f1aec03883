//! The one error type of every handler: an RFC 9457 problem document.

use axum::Json;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use ttft_sample::Invalid;
use utoipa::ToSchema;

const RETRY_AFTER_SECONDS: u32 = 2;

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// The cause, and where possible the fix.
    pub detail: String,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self { r#type: "about:blank", title, status: status.as_u16(), detail: detail.to_string() }
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn forbidden(detail: impl ToString) -> Self {
        Self::new(StatusCode::FORBIDDEN, detail)
    }

    pub fn not_found(detail: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub fn unavailable(detail: impl ToString) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response =
            (status, [(CONTENT_TYPE, "application/problem+json")], Json(self)).into_response();
        response.headers_mut().extend(match status {
            StatusCode::UNAUTHORIZED => {
                Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some((RETRY_AFTER, RETRY_AFTER_SECONDS.into()))
            }
            _ => None,
        });
        response
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        Self::bad_request(invalid)
    }
}

/// What the database said can name its hosts and tables, so it goes to the log and not to the caller.
impl From<ttft_store::Error> for Problem {
    fn from(error: ttft_store::Error) -> Self {
        match error {
            ttft_store::Error::Unavailable(cause) => {
                // The writer reports an outage once; this would repeat it for every request.
                tracing::debug!("the database is unavailable: {cause}");
                Self::unavailable("the database is unavailable; try again shortly")
            }
            ttft_store::Error::Busy => Self::unavailable(error),
            ttft_store::Error::TooLarge(_) => Self::bad_request(error),
            _ => {
                tracing::error!("a request failed: {error}");
                Self::new(
                    StatusCode::INTERNAL_SERVER_ERROR,
                    "the database refused a query; the collector's log has the cause",
                )
            }
        }
    }
}
