use reqwest::Method;
use serde_json::{Value, json};

use crate::app::{Expect, TestApp, pick, sample};

const PATH: &str = "/v1/sites/shop/objectives";

#[tokio::test]
async fn goodput_is_the_share_that_meets_all_the_objectives_that_apply_to_it() {
    let app = TestApp::new().await;
    assert_eq!(
        app.get(PATH).await,
        json!({"objectives": [{"metric": "ttft_ms", "at_most": 1000.0}]})
    );
    let samples = [
        json!({"model": "big", "ttft_ms": 800, "tokens_per_s": 20}),
        json!({"model": "big", "ttft_ms": 100, "tokens_per_s": 19.99}),
        json!({"model": "big", "ttft_ms": 100}),
        json!({"model": "big", "ttft_ms": 801}),
        json!({"model": "small", "ttft_ms": 100, "tokens_per_s": 1}),
    ];
    app.beacon("shop", samples.map(sample)).expect(200).await;
    let judged =
        async || pick(&app.get("/v1/sites/shop/report").await["total"], &["goodput", "unjudged"]);
    assert_eq!(judged().await, json!([1.0, 0]));

    let objectives = json!({"objectives": [
        {"metric": "TTFT", "at_most": 800},
        {"metric": "tokens_per_s", "at_least": 20, "where": ["Model=big"]},
    ]});
    app.as_admin(Method::PUT, PATH).json(&objectives).expect(200).await;
    assert_eq!(app.get(PATH).await["objectives"][1]["where"], json!(["model:big"]));
    assert_eq!(judged().await, json!([0.5, 1]));
}

#[tokio::test]
async fn a_faulty_objective_is_refused_and_only_an_admin_sets_any() {
    let app = TestApp::new().await;
    let before = app.get(PATH).await;
    let list = |objective: Value| json!({ "objectives": [objective] });
    for (objective, detail) in [
        (json!({"metric": "speed", "at_most": 1}), "known: ttft_ms"),
        (json!({"metric": "ttft_ms"}), "needs at_most or at_least"),
        (json!({"metric": "ttft_ms", "max": 1}), "unknown field `max`"),
        (json!({"metric": "ttft_ms", "at_most": -1}), "below 0"),
        (json!({"metric": "ttft_ms", "at_most": 1, "at_least": 2}), "no turn can meet"),
        (json!({"metric": "ttft_ms", "at_most": 1, "where": ["page:a"]}), "is an id"),
    ] {
        let given = app.as_admin(Method::PUT, PATH).json(&list(objective)).problem(400).await;
        assert!(given.contains(detail), "{given}");
    }
    let reader = app.add_token(json!({"role": "read"})).await;
    app.request(Method::PUT, PATH)
        .bearer_auth(reader)
        .json(&json!({"objectives": []}))
        .expect(403)
        .await;
    assert_eq!(app.get(PATH).await, before);
}
