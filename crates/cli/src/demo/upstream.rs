//! Relays the demo's chat to a real OpenAI-compatible server, chunk for chunk.

use anyhow::Result;
use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use url::Url;

use super::Message;

const REPLY_TOKENS: u32 = 256;

pub struct Upstream {
    http: reqwest::Client,
    url: Url,
    model: String,
    key: Option<String>,
}

impl Upstream {
    /// `url` may be the server's root, its `/v1`, or the whole chat-completions URL.
    pub fn new(mut url: Url, model: String, key: Option<String>) -> Result<Self> {
        let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        let base = if url.path() == "/" { "/v1" } else { base };
        url.set_path(&format!("{base}/chat/completions"));
        Ok(Self { http: ttft_outgoing::client_builder(&url).build()?, url, model, key })
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    pub(super) async fn reply(&self, messages: &[Message]) -> Response {
        let body = json!({
            "model": self.model, "messages": messages, "max_tokens": REPLY_TOKENS,
            "stream": true, "stream_options": { "include_usage": true },
        });
        let request =
            self.key.iter().fold(self.http.post(self.url.clone()).json(&body), |request, key| {
                request.bearer_auth(key)
            });
        let failure = match request.send().await {
            Ok(reply) if reply.status().is_success() => {
                return (
                    [(CONTENT_TYPE, "text/event-stream")],
                    Body::from_stream(reply.bytes_stream()),
                )
                    .into_response();
            }
            Ok(reply) => format!(
                "The upstream answered {}: {:.300}",
                reply.status(),
                reply.text().await.unwrap_or_default()
            ),
            Err(error) => {
                format!("The upstream cannot be reached: {}", ttft_outgoing::root_cause(&error))
            }
        };
        (StatusCode::BAD_GATEWAY, failure).into_response()
    }
}
