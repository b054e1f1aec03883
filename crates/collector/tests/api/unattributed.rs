//! The labels of failed turns.

use serde_json::{Value, json};

use crate::app::{Expect, TestApp, pick, sample};

async fn send(app: &TestApp, count: usize, fields: Value) {
    app.beacon("shop", (0..count).map(|_| sample(fields.clone()))).expect(200).await;
}

async fn report(app: &TestApp, filter: &str) -> Value {
    app.get(&format!("/v1/sites/shop/report?where={filter}")).await
}

#[tokio::test]
async fn a_failure_gets_the_model_that_served_turns_of_its_request_get() {
    let app = TestApp::new().await;
    let failed = |name| json!({"outcome": "error", "model": name, "requested_model": name});
    let served = |name, model| json!({"model": model, "requested_model": name});
    assert_eq!(app.stored(failed("gpt-4o"), &[]).await["model"], "gpt-4o");
    send(&app, 40, served("gpt-4o", "gpt-4o-2024-08-06")).await;
    assert_eq!(app.stored(failed("gpt-4o"), &[]).await["model"], "gpt-4o-2024-08-06");
    // The first came too early for that, and so is told of.
    let found = report(&app, "model:gpt-4o-2024-08-06").await;
    assert_eq!(json!([found["total"]["errors"], found["unattributed"]["errors"]]), json!([1, 1]));

    send(&app, 5, served("auto", "small")).await;
    send(&app, 5, served("auto", "large")).await;
    assert_eq!(app.stored(failed("auto"), &[]).await["model"], "auto");
}

#[tokio::test]
async fn failures_that_lack_a_filters_dimension_are_told_of() {
    let app = TestApp::new().await;
    send(&app, 37, json!({"model": "x", "release": "1", "ttft_ms": 300})).await;
    send(&app, 9, json!({"outcome": "error", "model": "y", "release": "1"})).await;
    assert_eq!(report(&app, "model:x").await["unattributed"], Value::Null);

    send(&app, 38, json!({"outcome": "error", "release": "1"})).await;
    let told = report(&app, "model:x").await["unattributed"].take();
    assert_eq!(pick(&told, &["dimensions", "errors"]), json!([["model"], 38]));
    for filter in ["release:1", "model:x&where=release:2", "model:x&where=outcome:ok"] {
        assert_eq!(report(&app, filter).await["unattributed"], Value::Null, "{filter}");
    }
    let comparison = app.get("/v1/sites/shop/compare?a=model:y&b=model:x").await;
    assert_eq!(comparison["b"]["unattributed"]["errors"], 38);
    assert!(comparison["summary"].as_str().unwrap().contains("38 failed"), "{comparison}");
}

#[tokio::test]
async fn turns_that_lack_it_and_fail_no_more_than_others_are_not() {
    let app = TestApp::new().await;
    for tags in [json!({"plan": "pro"}), json!({})] {
        send(&app, 95, json!({"tags": tags})).await;
        send(&app, 5, json!({"tags": tags, "outcome": "error"})).await;
    }
    assert_eq!(report(&app, "tag.plan:pro").await["unattributed"], Value::Null);
}
