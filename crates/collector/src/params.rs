//! Reads query strings and JSON bodies, and answers what is wrong with a problem document.

use std::time::Duration;

use axum::body::Body;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Body as _;
use serde::de::DeserializeOwned;
use ttft_sample::limits::BEACON_BYTES;
use utoipa::IntoParams;

use crate::problem::Problem;

const BODY_WITHIN: Duration = Duration::from_secs(10);

/// Two sets of parameters from one query string. Any other name is refused: a misspelled
/// filter must not widen a report or a deletion in silence.
pub struct Query<A, B>(pub A, pub B);

impl<A, B, S> FromRequestParts<S> for Query<A, B>
where
    A: DeserializeOwned + IntoParams,
    B: DeserializeOwned + IntoParams,
    S: Sync,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let query = parts.uri.query().unwrap_or_default();
        let in_query = || Some(utoipa::openapi::path::ParameterIn::Query);
        let known: Vec<_> = A::into_params(in_query)
            .into_iter()
            .chain(B::into_params(in_query))
            .map(|known| known.name)
            .collect();
        if let Some((name, _)) = url::form_urlencoded::parse(query.as_bytes())
            .find(|(name, _)| !known.contains(&name.to_string()))
        {
            return Err(Problem::bad_request(format!(
                "unknown parameter {name:?}; known: {}",
                known.join(", ")
            )));
        }
        let unreadable =
            |error| Problem::bad_request(format!("the query string cannot be read: {error}"));
        Ok(Self(
            serde_html_form::from_str(query).map_err(unreadable)?,
            serde_html_form::from_str(query).map_err(unreadable)?,
        ))
    }
}

/// The second set, for a route that has only one.
#[derive(serde::Deserialize, IntoParams)]
pub struct NoParams {}

/// A JSON body under any content type.
pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let bytes = read_body(request.into_body()).await?;
        serde_json::from_slice(&bytes)
            .map(Self)
            .map_err(|error| Problem::bad_request(format!("the body cannot be read: {error}")))
    }
}

pub enum BodyError {
    TooLarge,
    Incomplete,
}

impl From<BodyError> for Problem {
    fn from(error: BodyError) -> Self {
        match error {
            BodyError::TooLarge => Self::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the body is larger than {BEACON_BYTES} bytes"),
            ),
            BodyError::Incomplete => Self::new(
                StatusCode::REQUEST_TIMEOUT,
                format!("the whole body did not arrive within {BODY_WITHIN:?}"),
            ),
        }
    }
}

/// A declared length past the limit is refused before any of the body is read.
pub async fn read_body(body: Body) -> Result<Bytes, BodyError> {
    if body.size_hint().lower() > BEACON_BYTES as u64 {
        return Err(BodyError::TooLarge);
    }
    match tokio::time::timeout(BODY_WITHIN, Limited::new(body, BEACON_BYTES).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(BodyError::TooLarge),
        _ => Err(BodyError::Incomplete),
    }
}
