//! A link to a shard that can fail in chosen ways.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode, Uri};
use reqwest::{RequestBuilder, Url};

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    None,
    Down,
    /// Of the request after so many more.
    LoseAnswer(usize),
    /// The request after so many more is held back, and its sender is told that it failed.
    Delay(usize),
}

#[derive(Clone)]
pub struct Relay {
    pub url: String,
    state: Arc<Mutex<(Fault, Vec<RequestBuilder>)>>,
}

impl Relay {
    pub async fn to(shard: &str) -> Self {
        let (shard, listener) = (
            Url::parse(shard).unwrap(),
            tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(),
        );
        let url = format!("http://{}{}", listener.local_addr().unwrap(), shard.path());
        let relay = Self { url, state: Arc::new(Mutex::new((Fault::None, Vec::new()))) };
        let (own, http) = (
            relay.clone(),
            ttft_outgoing::client_builder(&shard).pool_max_idle_per_host(0).build().unwrap(),
        );
        let pass_on = async move |uri: Uri, mut headers: HeaderMap, body: Bytes| {
            let kind =
                HeaderMap::from_iter(headers.remove(CONTENT_TYPE).map(|kind| (CONTENT_TYPE, kind)));
            let request = http.post(shard.join(&uri.to_string()).unwrap()).headers(kind).body(body);
            own.send(request).await.unwrap_or((StatusCode::BAD_GATEWAY, Bytes::new()))
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(pass_on)).into_future());
        relay
    }

    pub fn set(&self, fault: Fault) {
        self.state.lock().unwrap().0 = fault;
    }

    /// Lets the requests that were held back arrive, and says how many there were.
    pub async fn release(&self) -> usize {
        let held = std::mem::take(&mut self.state.lock().unwrap().1);
        let count = held.len();
        for request in held {
            request.send().await.unwrap().error_for_status().unwrap();
        }
        count
    }

    async fn send(&self, request: RequestBuilder) -> Option<(StatusCode, Bytes)> {
        let fault = {
            let (fault, held) = &mut *self.state.lock().unwrap();
            let now = *fault;
            *fault = match now {
                Fault::LoseAnswer(left) => {
                    left.checked_sub(1).map_or(Fault::None, Fault::LoseAnswer)
                }
                Fault::Delay(left) => left.checked_sub(1).map_or(Fault::None, Fault::Delay),
                lasting => lasting,
            };
            held.extend(request.try_clone().filter(|_| matches!(now, Fault::Delay(0))));
            now
        };
        if let Fault::Down | Fault::Delay(0) = fault {
            return None;
        }
        let response = request.send().await.unwrap();
        let answer = (response.status(), response.bytes().await.unwrap());
        (!matches!(fault, Fault::LoseAnswer(0))).then_some(answer)
    }
}
