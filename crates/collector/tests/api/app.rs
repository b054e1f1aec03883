//! A real collector on a loopback port, with a database of its own and the site `shop`.

use std::net::SocketAddr;
use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use ttft_collector::{Collector, Config};
use ttft_store::{PgConnectOptions, Store, testing};

pub const ADMIN: &str = "the-admin-token-of-the-tests";

pub struct TestApp {
    pub address: SocketAddr,
    pub database: PgConnectOptions,
    pub collector: Collector,
    http: reqwest::Client,
}

impl TestApp {
    pub async fn new() -> Self {
        Self::with(Config::default()).await
    }

    pub async fn with(config: Config) -> Self {
        let app = Self::on(testing::database().await, config).await;
        app.add_site(json!({"name": "shop", "origins": ["https://shop.example"]})).await;
        app
    }

    pub async fn on(database: PgConnectOptions, config: Config) -> Self {
        let store = Store::open(database.clone()).await.unwrap();
        let collector =
            Collector::start(store, Config { admin_tokens: vec![ADMIN.into()], ..config }).unwrap();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { address: serve(&collector, collector.router()).await, database, collector, http }
    }

    /// With no credentials.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("http://{}{path}", self.address))
    }

    pub fn as_admin(&self, method: Method, path: &str) -> RequestBuilder {
        self.request(method, path).bearer_auth(ADMIN)
    }

    pub async fn get(&self, path: &str) -> Value {
        self.as_admin(Method::GET, path).expect(200).await
    }

    pub async fn add_site(&self, site: Value) -> Value {
        self.as_admin(Method::POST, "/v1/sites").json(&site).expect(201).await
    }

    pub async fn add_token(&self, grant: Value) -> String {
        self.as_admin(Method::POST, "/v1/tokens").json(&grant).expect(201).await["token"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn beacon(&self, site: &str, samples: impl IntoIterator<Item = Value>) -> RequestBuilder {
        let body = json!({"v": 1, "site": site, "samples": Vec::from_iter(samples)});
        self.request(Method::POST, "/v1/samples").body(body.to_string())
    }

    /// Sends one sample to `shop`, and returns it as it was stored.
    pub async fn stored(&self, fields: Value, headers: &[(&str, &str)]) -> Value {
        let sample = sample(fields);
        let request =
            headers.iter().fold(self.beacon("shop", [sample.clone()]), |request, (name, value)| {
                request.header(*name, value.as_bytes())
            });
        assert_eq!(request.expect(200).await["accepted"], 1);
        let page = self.get("/v1/sites/shop/samples").await;
        page["samples"]
            .as_array()
            .unwrap()
            .iter()
            .find(|stored| stored["id"] == sample["id"])
            .unwrap()
            .clone()
    }
}

pub async fn serve(collector: &Collector, router: axum::Router) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(collector.listen(listener, router, CancellationToken::new()));
    address
}

/// For a server that is not ttft.
pub async fn serve_plainly(router: axum::Router) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, router).into_future());
    address
}

/// A valid sample with a new id, and `fields` on top.
pub fn sample(fields: Value) -> Value {
    let mut sample =
        json!({"id": format!("{:032x}", rand::random::<u128>()), "age_ms": 1000, "outcome": "ok"});
    sample.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
    sample
}

/// The values of some keys, as a JSON array.
pub fn pick(object: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| object[key].clone()).collect()
}

pub async fn until(what: &str, holds: impl AsyncFn() -> bool) {
    for _ in 0..1200 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("gave up waiting for {what}");
}

pub trait Expect {
    /// The answer's JSON, or else its text.
    async fn expect(self, status: u16) -> Value;
    /// The `detail` of a problem document.
    async fn problem(self, status: u16) -> String;
}

impl Expect for RequestBuilder {
    async fn expect(self, status: u16) -> Value {
        let response = self.send().await.unwrap();
        let (given, url) = (response.status(), response.url().clone());
        if status >= 400 {
            assert_eq!(
                response.headers()["content-type"],
                "application/problem+json",
                "{url} gave {given}"
            );
        }
        let text = response.text().await.unwrap();
        assert_eq!(given, status, "{url}: {text}");
        serde_json::from_str(&text).unwrap_or(Value::String(text))
    }

    async fn problem(self, status: u16) -> String {
        self.expect(status).await["detail"].as_str().unwrap().to_owned()
    }
}
