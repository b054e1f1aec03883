use std::net::SocketAddr;

use axum::Json;
use axum::extract::{ConnectInfo, Request};
use axum::http::request::Parts;
use ttft_api::{Beacon, ProblemDocument, Receipt};
use utoipa_axum::routes;

use crate::app::{Routes, State};
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(add_samples))
}

/// Store samples. The answer comes only after the commit.
#[utoipa::path(
    post, path = "/v1/samples", security(()), request_body = Beacon,
    responses((status = 200, body = Receipt), (status = "default", body = ProblemDocument))
)]
async fn add_samples(
    app: State,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Result<Json<Receipt>, Problem> {
    let (Parts { headers, .. }, body) = request.into_parts();
    // The commit goes on if the sender hangs up, so the counting and tracing of it must too.
    let receipt = tokio::spawn(async move { app.intake.receive(peer, &headers, body).await }).await;
    Ok(Json(receipt.unwrap_or_else(|failed| std::panic::resume_unwind(failed.into_panic()))?))
}
