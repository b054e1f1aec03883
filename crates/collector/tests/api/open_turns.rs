//! Turns whose end has not come.

use jiff::{Timestamp, ToSpan};
use reqwest::Method;
use serde_json::{Value, json};
use ttft_collector::{AlertConfig, Config};

use crate::app::{Expect, TestApp, pick, sample};

async fn app_on_the_tests_clock() -> TestApp {
    let alerts = AlertConfig { by_hand: true, ..AlertConfig::default() };
    let app = TestApp::with(Config { alerts, ..Config::default() }).await;
    listen(&app, 0..=0).await;
    app
}

/// The collector is up in these minutes from now.
async fn listen(app: &TestApp, minutes: std::ops::RangeInclusive<i64>) {
    for half_minute in 2 * minutes.start()..=2 * minutes.end() {
        app.collector
            .end_silent_turns(Timestamp::now() + (30 * half_minute).seconds())
            .await
            .unwrap();
    }
}

async fn tell(app: &TestApp, mut news: Value) {
    (news["v"], news["site"]) = (json!(1), json!("shop"));
    news.as_object_mut().unwrap().entry("samples").or_insert(json!([]));
    let receipt = app.request(Method::POST, "/v1/samples").body(news.to_string()).expect(200).await;
    assert_eq!(receipt["rejected"], json!([]));
}

fn in_tool(age_ms: u32) -> Value {
    sample(
        json!({"age_ms": age_ms, "outcome": "stopped", "left_during": "tool", "ttft_ms": 400, "model": "a"}),
    )
}

async fn stored(app: &TestApp) -> Vec<Value> {
    let page = app.get("/v1/sites/shop/samples").await;
    let fields = ["outcome", "left_during", "inferred"];
    page["samples"].as_array().unwrap().iter().map(|sample| pick(sample, &fields)).collect()
}

#[tokio::test]
async fn a_turn_that_falls_silent_is_stored_once_within_five_minutes() {
    let app = app_on_the_tests_clock().await;
    let turn = in_tool(30_000);
    let earlier = sample(json!({"id": turn["id"], "age_ms": 10_000, "outcome": "abandoned"}));
    tell(&app, json!({"open": [turn]})).await;
    tell(&app, json!({"open": [earlier]})).await;
    listen(&app, 0..=3).await;
    assert_eq!(stored(&app).await.len(), 0);
    listen(&app, 3..=5).await;
    tell(&app, json!({"open": [turn]})).await;
    listen(&app, 5..=10).await;
    assert_eq!(stored(&app).await, [json!(["stopped", "tool", true])]);
}

#[tokio::test]
async fn a_turn_that_ends_or_is_deleted_is_not_inferred_in_whatever_order_word_comes() {
    let app = app_on_the_tests_clock().await;
    let [ended, overtaken, withdrawn] = [(); 3].map(|()| in_tool(12_000));
    let end = |turn: &Value| json!({"samples": [sample(json!({"id": turn["id"]}))], "closed": [turn["id"]]});
    let private = sample(json!({"outcome": "abandoned", "tags": {"customer": "acme"}}));
    tell(&app, end(&overtaken)).await;
    tell(&app, json!({"open": [ended, overtaken, withdrawn, private]})).await;
    tell(&app, end(&ended)).await;
    tell(&app, json!({"closed": [withdrawn["id"]]})).await;
    app.as_admin(Method::DELETE, "/v1/sites/shop/samples?where=tag.customer:acme")
        .expect(200)
        .await;
    assert_eq!(app.get("/v1/sites/shop/waiting").await["waiting"], 0);
    listen(&app, 0..=6).await;
    assert_eq!(stored(&app).await, vec![json!(["ok", null, null]); 2]);
}

#[tokio::test]
async fn our_own_downtime_infers_nothing() {
    let app = app_on_the_tests_clock().await;
    let [late, lost] = [(); 2].map(|()| in_tool(12_000));
    tell(&app, json!({"open": [late, lost]})).await;
    listen(&app, 20..=21).await;
    tell(&app, json!({"samples": [sample(json!({"id": late["id"]}))], "closed": [late["id"]]}))
        .await;
    listen(&app, 21..=30).await;
    assert_eq!(stored(&app).await, [json!(["ok", null, null])]);
    let metrics = app.get("/metrics").await;
    assert!(
        metrics.as_str().unwrap().contains(r#"reason="lost_in_outage",site="shop"} 1"#),
        "{metrics}"
    );
}

#[tokio::test]
async fn a_total_hang_is_seen_while_it_lasts() {
    let app = app_on_the_tests_clock().await;
    let rule = app.as_admin(Method::PUT, "/v1/sites/shop/alerts/rules/hang");
    rule.json(&json!({"when": "waiting > 2"})).expect(200).await;
    let firing = async |minute: i64| {
        app.collector.tend_alerts(Timestamp::now() + (61 * minute).seconds()).await;
        app.get("/v1/sites/shop/alerts/rules").await["rules"][0]["firing"].take()
    };
    let reading = json!({"age_ms": 60_000, "outcome": "stopped", "left_during": "answer", "final_answer_ms": 900});
    tell(
        &app,
        json!({"open": [in_tool(40_000), in_tool(11_000), in_tool(2_000), sample(reading)]}),
    )
    .await;
    assert_eq!(firing(0).await, 0);
    tell(&app, json!({"open": [sample(json!({"age_ms": 10_000, "outcome": "abandoned"}))]})).await;
    assert_eq!(firing(1).await, 1);

    let now = app.get("/v1/sites/shop/waiting").await;
    assert_eq!(
        pick(&now, &["waiting", "during"]),
        json!([3, {"wait": 1, "reasoning": 0, "tool": 2}])
    );
    assert!(now["longest_ms"].as_f64() >= Some(40_000.0));
    assert_eq!(app.get("/v1/sites/shop/waiting?where=model:a").await["waiting"], 2);
    let metrics = app.get("/metrics").await;
    assert!(
        metrics.as_str().unwrap().contains(r#"ttft_turns_waiting_now{site="shop"} 3"#),
        "{metrics}"
    );
}

#[tokio::test]
async fn a_page_cannot_claim_that_its_turn_was_inferred() {
    let stored = TestApp::new().await.stored(json!({"inferred": true}), &[]).await;
    assert_eq!(stored["inferred"], Value::Null);
}
