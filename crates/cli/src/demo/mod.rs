//! The demo's chat page, and the chat endpoint behind it.

mod pretend;
mod simulated;
mod upstream;

use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::json;
pub use simulated::{SIMULATED_SITE, fill_simulated_site};
use ttft_assets::DEMO;
pub use upstream::Upstream;

pub const SITE: &str = "demo";

#[derive(Deserialize, Serialize)]
struct Message {
    role: String,
    content: String,
}

#[derive(Deserialize)]
struct Chat {
    messages: Vec<Message>,
}

pub fn router(upstream: Option<Upstream>) -> Router {
    let page = DEMO["index.html"].text().replace("<!-- ttft -->", &ttft_assets::snippet(".", SITE));
    let model = upstream.as_ref().map_or(pretend::MODEL, Upstream::model);
    let about = json!({ "model": model, "pretend": upstream.is_none() });
    let files = DEMO.iter().fold(Router::new(), |router, (name, file)| {
        router.route(
            &format!("/demo/{name}"),
            get(async |request: HeaderMap| file.respond(&request, "no-cache").await),
        )
    });
    (files.route("/demo", get(Html(page))).route("/demo/model", get(Json(about))))
        .route("/demo/chat", post(chat))
        .with_state(Arc::new(upstream))
}

/// `Json` insists on its content type, which keeps other sites' pages from spending the upstream's key.
async fn chat(upstream: State<Arc<Option<Upstream>>>, Json(chat): Json<Chat>) -> Response {
    match upstream.as_ref() {
        Some(upstream) => upstream.reply(&chat.messages).await,
        None => pretend::reply(&chat.messages).into_response(),
    }
}
