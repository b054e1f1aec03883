//! A collector whose alerts run on the test's clock, and a local server that takes its notices.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use axum::Json;
use axum::http::{HeaderMap, StatusCode, Uri};
use jiff::{Timestamp, ToSpan};
use reqwest::Method;
use serde_json::{Value, json};
use ttft_collector::{AlertConfig, Config, Destination, SigningKey};

use crate::app::{Expect, TestApp, sample, serve_plainly};

pub const ALERTS: &str = "/v1/sites/shop/alerts";
pub const PAGER_KEY: &str = "0123456789abcdef0123456789abcdef";
pub const DAY: i64 = 24 * 60;

pub struct Received {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Value,
}

#[derive(Default)]
pub struct Receiver {
    pub received: Vec<Received>,
    /// What `/hook` and `/pager` answer, if not 200.
    pub refusal: Option<StatusCode>,
}

pub struct Scene {
    pub app: TestApp,
    pub receiver: Arc<Mutex<Receiver>>,
    pub receiver_url: String,
    /// Minute 0: long enough ago that no sample of a test is in the future.
    start: Timestamp,
}

fn config(receiver_url: &str) -> Config {
    let key =
        SigningKey::read("whsec_YSBzZWNyZXQgb2YgdGhlIHRlc3RzIGFuZCBub3RoaW5nIGVsc2U=").unwrap();
    let destinations = vec![
        Destination::slack(&format!("chat={receiver_url}/chat")).unwrap(),
        Destination::webhook(&format!("hook={receiver_url}/hook"), &[key]).unwrap(),
        Destination::pagerduty(
            &format!("pager={PAGER_KEY}"),
            &format!("{receiver_url}/pager").parse().unwrap(),
        )
        .unwrap(),
        Destination::alertmanager(&format!("manager={receiver_url}/")).unwrap(),
    ];
    let dashboard_url = "https://ttft.example".into();
    Config {
        alerts: AlertConfig { destinations, dashboard_url, by_hand: true },
        ..Config::default()
    }
}

impl Scene {
    pub async fn new() -> Self {
        Self::starting(Timestamp::from_second(Timestamp::now().as_second() - 5 * DAY * 60).unwrap())
            .await
    }

    pub async fn starting(start: Timestamp) -> Self {
        let receiver = Arc::new(Mutex::new(Receiver::default()));
        let shared = receiver.clone();
        let take = move |uri: Uri, headers, Json(body)| async move {
            let mut receiver = shared.lock().unwrap();
            receiver.received.push(Received { path: uri.path().into(), headers, body });
            let status = receiver
                .refusal
                .filter(|_| matches!(uri.path(), "/hook" | "/pager"))
                .unwrap_or_default();
            (status, [("location", "/elsewhere"), ("retry-after", "120")])
        };
        let receiver_url =
            format!("http://{}", serve_plainly(axum::Router::new().fallback(take)).await);
        Self { app: TestApp::with(config(&receiver_url)).await, receiver, receiver_url, start }
    }

    pub async fn another_collector(&self) -> TestApp {
        TestApp::on(self.app.database.clone(), config(&self.receiver_url)).await
    }

    pub async fn restart(&mut self) {
        let new = self.another_collector().await;
        std::mem::replace(&mut self.app, new).collector.stop().await;
    }

    pub fn at(&self, minute: i64) -> Timestamp {
        self.start + minute.minutes()
    }

    pub async fn change_site(&self, settings: Value) {
        self.app.as_admin(Method::PATCH, "/v1/sites/shop").json(&settings).expect(200).await;
    }

    pub async fn set(&self, name: &str, rule: Value) -> Value {
        let put = self.app.as_admin(Method::PUT, &format!("{ALERTS}/rules/{name}"));
        put.json(&rule).expect(200).await
    }

    /// `count` turns like each of `kinds`, sent just before that minute.
    pub async fn turns(&self, minute: i64, count: usize, kinds: impl IntoIterator<Item = Value>) {
        let lines = kinds.into_iter().flat_map(|fields| vec![fields; count]).map(|mut fields| {
            fields["time"] = json!(self.at(minute) - 1.second());
            format!("{}\n", sample(fields))
        });
        let import = self.app.as_admin(Method::POST, "/v1/sites/shop/import");
        let receipt = import.body(String::from_iter(lines)).expect(200).await;
        assert_eq!(receipt["rejected"], json!([]), "{receipt}");
    }

    pub async fn tend(&self, minutes: RangeInclusive<i64>) {
        for minute in minutes {
            self.app.collector.tend_alerts(self.at(minute)).await;
        }
    }

    /// The bodies that came to a path since the last call.
    pub fn take(&self, path: &str) -> Vec<Value> {
        let received = &mut self.receiver.lock().unwrap().received;
        received.extract_if(.., |one| one.path == path).map(|one| one.body).collect()
    }

    /// Each new webhook as its type, its group's value and its reason.
    pub fn news(&self) -> Vec<String> {
        let line = |body: Value| {
            let group = body["data"]["key"].as_object().and_then(|key| key.values().next());
            let parts = [Some(&body["type"]), group, Some(&body["data"]["reason"])];
            Vec::from_iter(parts.into_iter().filter_map(|part| part?.as_str())).join(" ")
        };
        self.take("/hook").into_iter().map(line).collect()
    }

    pub async fn history(&self) -> Vec<Value> {
        self.app.get(ALERTS).await["alerts"].as_array().unwrap().clone()
    }
}

/// A scene in which the rule `failing` will fire at minute 0.
pub async fn outage() -> Scene {
    let scene = Scene::new().await;
    scene.set("failing", json!({"when": "errors > 5%", "window": "5m"})).await;
    scene.turns(0, 40, [json!({"outcome": "error"})]).await;
    scene
}
