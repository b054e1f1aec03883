//! What a site keeps, and moving it in and out.

use jiff::{Timestamp, ToSpan};
use reqwest::Method;
use serde_json::{Value, json};
use ttft_store::testing;

use crate::app::{Expect, TestApp, pick, sample};

async fn import(app: &TestApp, site: &str, file: String) -> Value {
    app.as_admin(Method::POST, &format!("/v1/sites/{site}/import")).body(file).expect(200).await
}

async fn export(app: &TestApp, site: &str) -> String {
    app.get(&format!("/v1/sites/{site}/samples?format=csv")).await.as_str().unwrap().to_owned()
}

fn csv_row(id: u32, hours_ago: i64) -> String {
    format!("{id:032x},{},ok,DE,Köln\n", Timestamp::now() - hours_ago.hours())
}

const HEADER: &str = "id,time,outcome,country,city\n";

#[tokio::test]
async fn a_site_of_many_pages_moves_whole() {
    let app = TestApp::new().await;
    app.add_site(json!({"name": "copy"})).await;
    let file = HEADER.to_owned()
        + &String::from_iter((0..4_500).map(|id| csv_row(id, i64::from(id % 100))));
    assert_eq!(import(&app, "shop", file).await["accepted"], 4_500);
    let exported = export(&app, "shop").await;
    assert_eq!(import(&app, "copy", exported.clone()).await["accepted"], 4_500);
    assert_eq!(export(&app, "copy").await, exported);

    let page = app.get("/v1/sites/copy/samples?limit=1000&where=country:de").await;
    assert_eq!(
        pick(&page["samples"][0], &["continent", "country", "city"]),
        json!(["EU", "DE", "Köln"])
    );
    let next =
        app.get(&format!("/v1/sites/copy/samples?after={}", page["next"].as_str().unwrap())).await;
    assert!(next["samples"][0]["time"].as_str() <= page["samples"][999]["time"].as_str());
}

#[tokio::test]
async fn an_import_skips_ids_stored_long_ago_even_if_their_time_has_shifted() {
    let app = TestApp::new().await;
    import(&app, "shop", format!("{HEADER}{}", csv_row(1, 500))).await;
    testing::execute(&app.database, "TRUNCATE recent_ids").await;
    let again =
        import(&app, "shop", format!("{HEADER}{}{}", csv_row(1, 512), csv_row(2, 512))).await;
    assert_eq!(pick(&again, &["accepted", "duplicates"]), json!([1, 1]));
}

#[tokio::test]
async fn an_import_refuses_what_retention_would_delete() {
    let app = TestApp::new().await;
    let file = format!("{HEADER}{}{}{}", csv_row(1, 91 * 24), csv_row(2, 1), csv_row(3, -48));
    let reasons = json!([
        {"line": 2, "reason": "time is past the site's retention of 90 days; raise that and import again"},
        {"line": 4, "reason": "time is in the future"},
    ]);
    assert_eq!(
        pick(&import(&app, "shop", file.clone()).await, &["accepted", "rejected"]),
        json!([1, reasons])
    );
    app.as_admin(Method::PATCH, "/v1/sites/shop")
        .json(&json!({"retention_days": 365}))
        .expect(200)
        .await;
    assert_eq!(pick(&import(&app, "shop", file).await, &["accepted", "duplicates"]), json!([1, 1]));
}

#[tokio::test]
async fn a_site_stores_no_more_than_its_settings_allow() {
    let app = TestApp::new().await;
    let change = |settings: Value| app.as_admin(Method::PATCH, "/v1/sites/shop").json(&settings);
    let fields = json!({"trace_id": "abc", "model": "m", "timezone": "Asia/Tokyo", "tags": {"user": "u", "plan": "p"}});
    let keys = ["trace_id", "model", "timezone", "country", "continent", "tags"];

    change(json!({"location_precision": "country", "dropped_fields": ["Trace ID", "tag.user"]}))
        .expect(200)
        .await;
    let stored = app.stored(fields.clone(), &[]).await;
    assert_eq!(pick(&stored, &keys), json!([null, "m", "Asia/Tokyo", "JP", "AS", {"plan": "p"}]));
    import(&app, "shop", format!("{HEADER}{}", csv_row(1, 1))).await;
    assert!(!export(&app, "shop").await.contains("Köln"));

    change(json!({"location_precision": "continent", "dropped_fields": ["tags"]}))
        .expect(200)
        .await;
    assert_eq!(
        pick(&app.stored(fields, &[]).await, &keys),
        json!(["abc", "m", null, null, "AS", null])
    );

    for settings in [
        json!({"drop": ["tags"]}),
        json!({"dropped_fields": ["outcome"]}),
        json!({"retention_days": 0}),
        json!({"trace_url": "javascript:alert(1)//{trace_id}"}),
    ] {
        change(settings).problem(400).await;
    }
}

#[tokio::test]
async fn deletion_takes_exactly_what_is_named() {
    let app = TestApp::new().await;
    app.beacon("shop", ["a", "a", "b"].map(|page| sample(json!({"page": page})))).expect(200).await;
    let delete =
        |query: &str| app.as_admin(Method::DELETE, &format!("/v1/sites/shop/samples?{query}"));
    delete("").problem(400).await;
    delete("since=1h&were=page:a").problem(400).await;
    assert!(delete("where=page:a&to=").problem(400).await.starts_with("to is empty"));
    for whole in ["sites/shop", "sites/shop/alerts/rules/slow", "tokens/1"] {
        app.as_admin(Method::DELETE, &format!("/v1/{whole}?where=page:a")).problem(400).await;
    }
    assert_eq!(delete("where=page:a").expect(200).await, json!({"deleted": 2}));
    assert_eq!(app.get("/v1/sites/shop/report").await["total"]["samples"], 1);

    app.as_admin(Method::DELETE, "/v1/sites/shop").expect(204).await;
    app.beacon("shop", [sample(json!({}))]).problem(404).await;
    app.add_site(json!({"name": "shop"})).await;
    assert_eq!(app.get("/v1/sites/shop/report").await["total"]["samples"], 0);
}
