use reqwest::Method;
use serde_json::{Value, json};

use crate::app::{Expect, TestApp, pick, sample};

const COUNTS: [&str; 6] = ["samples", "measured", "errors", "abandoned", "stopped", "hidden"];

fn values(group: &Value) -> Value {
    group["percentiles"]
        .as_object()
        .unwrap()
        .values()
        .map(|percentile| percentile["value"].clone())
        .collect()
}

#[tokio::test]
async fn percentiles_are_nearest_rank_by_country_with_the_unmeasured_counted_beside_them() {
    let app = TestApp::new().await;
    let berlin = |mut fields: Value| {
        fields["timezone"] = json!("Europe/Berlin");
        sample(fields)
    };
    app.beacon("shop", (1..=100).map(|ms| berlin(json!({"ttft_ms": ms * 37 % 101}))))
        .expect(200)
        .await;
    let others = [
        berlin(json!({"outcome": "error"})),
        berlin(json!({"outcome": "abandoned"})),
        berlin(json!({"outcome": "stopped", "hidden": true})),
        sample(json!({"outcome": "error"})),
    ];
    app.beacon("shop", others).expect(200).await;

    let report = app.get("/v1/sites/shop/report").await;
    let [germany, unknown] = &report["groups"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        (&germany["key"], &unknown["key"]),
        (&json!({"country": "DE"}), &json!({"country": null}))
    );
    assert_eq!(values(germany), json!([50.0, 75.0, 90.0, 95.0, 99.0]));
    assert_eq!(pick(germany, &COUNTS), json!([103, 100, 1, 1, 1, 1]));
    assert_eq!(values(unknown), json!([null, null, null, null, null]));
    assert_eq!(pick(&report["total"], &COUNTS), json!([104, 100, 2, 1, 1, 1]));
    assert_eq!(
        values(&app.get("/v1/sites/shop/report?percentiles=0,p7,99.9").await["total"]),
        json!([1.0, 7.0, 100.0])
    );
}

#[tokio::test]
async fn whole_replies_are_timed_over_ok_turns_unless_a_filter_says_otherwise() {
    let app = TestApp::new().await;
    let samples =
        [sample(json!({"e2e_ms": 900})), sample(json!({"e2e_ms": 5, "outcome": "error"}))];
    app.beacon("shop", samples).expect(200).await;
    let total = async |query| {
        app.get(&format!("/v1/sites/shop/report?metric=E2E&percentiles=0{query}")).await["total"]
            .take()
    };
    assert_eq!(values(&total("").await), json!([900.0]));
    assert_eq!(values(&total("&where=outcome:error").await), json!([5.0]));
}

#[tokio::test]
async fn a_period_is_read_as_people_type_it() {
    let app = TestApp::new().await;
    app.beacon("shop", [0, 7_200_000].map(|age_ms| sample(json!({"age_ms": age_ms}))))
        .expect(200)
        .await;
    for (query, samples) in
        [("", 2), ("since=1H", 1), ("since=2 days", 2), ("to=1h", 1), ("from=2020-01-01&to=now", 2)]
    {
        assert_eq!(
            app.get(&format!("/v1/sites/shop/report?{query}")).await["total"]["samples"],
            samples,
            "{query}"
        );
    }
    let report =
        app.get("/v1/sites/shop/report?from=2026-12-01&to=2026-12-02T10:00:00+02:00").await;
    assert_eq!(
        pick(&report, &["from", "to"]),
        json!(["2026-12-01T00:00:00Z", "2026-12-02T08:00:00Z"])
    );
}

#[tokio::test]
async fn a_mistake_in_the_question_is_named() {
    let app = TestApp::new().await;
    for (query, detail) in [
        ("metric=speed", "known: ttft_ms, first_byte_ms"),
        ("by=page", "page is an id"),
        ("by=os,city,model,turn", "up to 3"),
        ("percentiles=200", "not a percentile"),
        ("since=soon", "since must be like"),
        ("since=1M", "since must be like"),
        ("from=2026-12-01&to=2026-12-01", "from must be before to"),
        ("filter=model:a", r#"unknown parameter "filter"; known: where, since"#),
    ] {
        let given =
            app.as_admin(Method::GET, &format!("/v1/sites/shop/report?{query}")).problem(400).await;
        assert!(given.contains(detail), "{query}: {given}");
    }
}
