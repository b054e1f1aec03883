//! The error of every handler that answers a program: an RFC 9457 problem document.

use axum::Json;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use ttft_api::ProblemDocument;
use ttft_question::Unanswered;
use ttft_sample::Invalid;

const RETRY_AFTER_SECONDS: u32 = 2;

#[derive(Debug)]
pub struct Problem {
    status: StatusCode,
    /// The cause, and where possible the fix.
    pub detail: String,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        Self { status, detail: detail.to_string() }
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
        let Self { status, detail } = self;
        let title = status.canonical_reason().unwrap_or_default().into();
        let document = ProblemDocument {
            r#type: "about:blank".into(),
            title,
            status: status.as_u16(),
            detail,
        };
        let mut response =
            (status, [(CONTENT_TYPE, "application/problem+json")], Json(document)).into_response();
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
impl From<Unanswered> for Problem {
    fn from(error: Unanswered) -> Self {
        match error {
            Unanswered::Unavailable(cause) => {
                // The writer reports an outage once; this would repeat it for every request.
                tracing::debug!("{cause}");
                Self::unavailable("the database is unavailable; try again shortly")
            }
            Unanswered::Strained(cause) => Self::unavailable(cause),
            Unanswered::Unreadable(advice) => {
                tracing::error!("a request failed: {advice}");
                Self::new(StatusCode::INTERNAL_SERVER_ERROR, advice)
            }
            Unanswered::TooLarge(advice) => Self::bad_request(advice),
            Unanswered::Failed(cause) => {
                tracing::error!("a request failed: {cause}");
                Self::new(
                    StatusCode::INTERNAL_SERVER_ERROR,
                    "the database refused a query; the collector's log has the cause",
                )
            }
        }
    }
}

impl From<ttft_store::Error> for Problem {
    fn from(error: ttft_store::Error) -> Self {
        match error {
            ttft_store::Error::Busy => Self::unavailable(error),
            _ => Unanswered::from(error).into(),
        }
    }
}

impl From<ttft_analysis::Error> for Problem {
    fn from(error: ttft_analysis::Error) -> Self {
        match error {
            ttft_analysis::Error::Invalid(invalid) => invalid.into(),
            ttft_analysis::Error::Unanswered(unanswered) => unanswered.into(),
        }
    }
}
