//! One sender must not spoil the service for the others.

use reqwest::Method;
use serde_json::json;
use ttft_collector::{Config, LocationConfig};

use crate::app::{Expect, TestApp, pick, sample, until};

#[tokio::test]
async fn long_beacons_use_up_an_addresss_bytes_before_its_requests() {
    let trusted_proxies = vec!["127.0.0.0/8".parse().unwrap()];
    let location = LocationConfig { trusted_proxies, ..Default::default() };
    let app = TestApp::with(Config { rate_limit: 1, location, ..Config::default() }).await;
    let send = |from: &str| {
        let long = sample(json!({"padding": "x".repeat(55_000)}));
        app.beacon("shop", [long]).header("x-forwarded-for", from)
    };
    let answers = futures_util::future::join_all((0..8).map(|_| send("192.0.2.1").send())).await;
    let refused = answers.into_iter().flatten().find(|answer| answer.status() == 429).unwrap();
    assert!(refused.text().await.unwrap().contains("2 kB a second"));
    send("192.0.2.2").expect(200).await;
}

#[tokio::test]
async fn only_the_allowed_tags_are_stored() {
    let app = TestApp::new().await;
    let patch =
        |tags| app.as_admin(Method::PATCH, "/v1/sites/shop").json(&json!({"allowed_tags": tags}));
    let stored = async || {
        app.stored(json!({"tags": {"plan": "pro", "junk": "x"}}), &[]).await["tags"].take()
    };
    patch(json!([" plan"])).expect(200).await;
    assert_eq!(stored().await, json!({"plan": "pro"}));
    patch(json!(["*"])).expect(200).await;
    assert_eq!(stored().await, json!({"junk": "x", "plan": "pro"}));
    assert!(patch(json!(["a b"])).problem(400).await.contains("not a tag's name"));
}

#[tokio::test]
async fn a_daily_cap_holds_across_collectors_and_spares_other_sites() {
    let app = TestApp::new().await;
    app.add_site(json!({"name": "capped", "daily_cap": 5})).await;
    let send = async |app: &TestApp, site, samples: Vec<_>| {
        let receipt = app.beacon(site, samples).expect(200).await;
        json!([receipt["accepted"], receipt["rejected"].as_array().unwrap().len()])
    };
    let new = |count| Vec::from_iter((0..count).map(|_| sample(json!({}))));
    // The count starts again at midnight.
    until("a minute that is not the day's last", async || {
        jiff::Timestamp::now().as_second() % 86_400 < 86_345
    })
    .await;
    let first = new(2);
    assert_eq!(send(&app, "capped", first.clone()).await, json!([2, 0]));
    assert_eq!(send(&app, "capped", first).await, json!([0, 0]));
    assert_eq!(send(&app, "capped", new(4)).await, json!([3, 1]));
    assert_eq!(send(&app, "shop", new(9)).await, json!([9, 0]));

    let database = app.database.clone();
    app.collector.stop().await;
    let second = TestApp::on(database, Config::default()).await;
    assert_eq!(send(&second, "capped", new(1)).await, json!([0, 1]));
    let drops = second.get("/v1/sites/capped/drops").await;
    assert_eq!(pick(&drops["drops"][0], &["reason"]), json!(["over_daily_cap"]));
}
