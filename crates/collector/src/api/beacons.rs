use std::net::SocketAddr;

use axum::Json;
use axum::extract::{ConnectInfo, Request};
use axum::http::request::Parts;
use ttft_api::Receipt;
use utoipa_axum::routes;

use crate::app::{Routes, State};
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(add_samples))
}

async fn add_samples(
    app: State,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Result<Json<Receipt>, Problem> {
    let (Parts { headers, .. }, body) = request.into_parts();
    Ok(Json(app.intake.receive(peer, &headers, body).await?))
}
