//! Groups that are places, and the order of groups.

use reqwest::Method;
use serde_json::{Value, json};

use crate::app::{Expect, TestApp, pick, sample};

const REPORT: &str = "/v1/sites/shop/report";

async fn site_of(turns: impl IntoIterator<Item = Value>) -> TestApp {
    let app = TestApp::new().await;
    let lines = turns.into_iter().map(|mut fields| {
        fields["time"] = json!(jiff::Timestamp::now() - jiff::SignedDuration::from_mins(1));
        format!("{}\n", sample(fields))
    });
    app.as_admin(Method::POST, "/v1/sites/shop/import")
        .body(String::from_iter(lines))
        .expect(200)
        .await;
    app
}

#[tokio::test]
async fn places_that_share_a_name_are_groups_of_their_own() {
    let app = site_of([
        json!({"country": "GB", "subdivision": "England", "city": "London", "ttft_ms": 100}),
        json!({"country": "CA", "subdivision": "Ontario", "city": "London", "ttft_ms": 900}),
        json!({"country": "DE", "ttft_ms": 5}),
        json!({"country": "FR", "ttft_ms": 5}),
    ])
    .await;
    let report = app.get(&format!("{REPORT}?by=city&order=p50")).await;
    assert_eq!(
        Value::from_iter(
            report["groups"].as_array().unwrap().iter().map(|it| pick(it, &["key", "samples"]))
        ),
        json!([
            [{"city": "London", "country": "CA", "subdivision": "Ontario"}, 1],
            [{"city": "London", "country": "GB", "subdivision": "England"}, 1],
            [{"city": null, "country": null, "subdivision": null}, 2],
        ])
    );
    let csv =
        app.as_admin(Method::GET, &format!("{REPORT}?by=city&order=p50&format=csv")).send().await;
    let csv = csv.unwrap().text().await.unwrap();
    let [header, first, ..] = &Vec::from_iter(csv.lines())[..] else { panic!("{csv}") };
    assert!(
        header.starts_with("city,p50,") && header.ends_with(",country,subdivision"),
        "{header}"
    );
    assert!(first.starts_with("London,900,") && first.ends_with(",CA,Ontario"), "{first}");
}

#[tokio::test]
async fn groups_are_ordered_by_any_figure_before_the_page_is_cut() {
    let of = |model: &str, turns, fields: Value| {
        let mut fields = fields;
        fields["model"] = json!(model);
        vec![fields; turns]
    };
    let app = site_of(
        [
            of("busy", 20, json!({"ttft_ms": 300, "tls_ms": 90})),
            of("busy", 4, json!({"outcome": "error"})),
            of("slow", 5, json!({"ttft_ms": 2_000})),
            of("rare", 1, json!({"ttft_ms": 9_000})),
            of("dead", 2, json!({"outcome": "error"})),
        ]
        .concat(),
    )
    .await;
    for (query, first) in [
        ("order=p99.9", "rare"),
        ("order=P95&min_count=5", "slow"),
        ("order=p95&offset=1", "slow"),
        ("order=p50:asc", "busy"),
        ("order=errors", "busy"),
        ("order=errors_share", "dead"),
        ("order=tls_ms", "busy"),
        ("order=goodput:asc", "slow"),
        ("order=excess_total_seconds", "rare"),
    ] {
        let report = app.get(&format!("{REPORT}?by=model&limit=1&{query}")).await;
        assert_eq!(report["groups"][0]["key"]["model"], first, "{query}");
        let shown = report["groups"][0]["samples"].as_u64().unwrap();
        assert_eq!(
            json!([report["group_count"], report["other"]["samples"]]),
            json!([4, 32 - shown])
        );
    }
    for (query, detail) in [
        ("order=speed", "goodput"),
        ("order=p95:up", ":asc"),
        ("order=excess&metric=steps", "duration"),
    ] {
        let given = app.as_admin(Method::GET, &format!("{REPORT}?{query}")).problem(400).await;
        assert!(given.contains(detail), "{given}");
    }
}
