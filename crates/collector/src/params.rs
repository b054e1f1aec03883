//! Reads query strings and JSON bodies, and answers what is wrong with a problem document.

use std::time::Duration;

use axum::body::Body;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use futures_util::TryStreamExt;
use hyper::body::Body as _;
use serde::de::DeserializeOwned;
use ttft_sample::limits::BEACON_BYTES;
use utoipa::IntoParams;

use crate::problem::Problem;

const BODY_WITHIN: Duration = Duration::from_secs(10);
pub const USUAL_PAGE: u32 = 100;
pub const LARGEST_PAGE: u32 = 1_000;

/// Two sets of parameters from one query string. Any other name is refused: a misspelled
/// filter must not widen a report or a deletion in silence.
pub struct Query<A, B = NoParams>(pub A, pub B);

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
        let mut pairs = url::form_urlencoded::parse(query.as_bytes());
        if let Some((name, _)) =
            pairs.into_iter().find(|(name, _)| !known.contains(&name.to_string()))
        {
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            return Err(Problem::bad_request(format!(
                "unknown parameter {name:?}; known: {known}"
            )));
        }
        // An empty value reads as an absent one, and a shell makes one of a variable that is not set.
        if parts.method == Method::DELETE
            && let Some((name, _)) = pairs.find(|(_, value)| value.is_empty())
        {
            return Err(Problem::bad_request(format!(
                "{name} is empty; give it a value or leave it out"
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

/// For a route that takes no parameter, and must not be mistaken for one that a filter narrows.
pub type NoQuery = Query<NoParams>;

/// Of a page of a listing.
pub fn read_limit(typed: Option<u32>) -> Result<u32, Problem> {
    Some(typed.unwrap_or(USUAL_PAGE))
        .filter(|limit| (1..=LARGEST_PAGE).contains(limit))
        .ok_or_else(|| Problem::bad_request(format!("limit must be 1 to {LARGEST_PAGE}")))
}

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
pub async fn read_body(body: Body) -> Result<Vec<u8>, BodyError> {
    if body.size_hint().lower() > BEACON_BYTES as u64 {
        return Err(BodyError::TooLarge);
    }
    // Copied as it comes: a piece that is kept holds on to the whole buffer that it was read into.
    let mut whole = Vec::with_capacity(body.size_hint().lower() as usize);
    let read = async {
        let mut pieces = body.into_data_stream();
        while let Some(piece) = pieces.try_next().await.map_err(|_| BodyError::Incomplete)? {
            if whole.len() + piece.len() > BEACON_BYTES {
                return Err(BodyError::TooLarge);
            }
            whole.extend_from_slice(&piece);
            tokio::task::coop::consume_budget().await;
        }
        Ok(())
    };
    tokio::time::timeout(BODY_WITHIN, read).await.map_err(|_| BodyError::Incomplete)??;
    Ok(whole)
}
