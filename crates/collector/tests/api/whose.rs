//! Finding turns: by tag, by id, by a number, and in a number's order.

use reqwest::Method;
use serde_json::{Value, json};

use crate::app::{Expect, TestApp, pick, sample};

const SHOP: &str = "/v1/sites/shop";

async fn with_customers() -> TestApp {
    let app = TestApp::new().await;
    let customers = ["Acme", "Acme", "acorn", "a_b", "birch"].into_iter().zip(1..);
    let turns = customers
        .map(|(name, at)| sample(json!({"ttft_ms": 1000 * at, "tags": {"customer": name}})));
    app.beacon("shop", turns.chain([sample(json!({"tags": {"model": "old"}}))])).expect(200).await;
    app
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|one| one[key].clone()).collect()
}

#[tokio::test]
async fn tags_are_listed_and_searched() {
    let app = with_customers().await;
    let tags = async |query| app.get(&format!("{SHOP}/tags?{query}")).await["tags"].take();
    let all = tags("limit=1").await;
    assert_eq!(column(&all, "name"), json!(["customer", "model"]));
    assert_eq!(
        pick(&all[0], &["samples", "value_count", "values"]),
        json!([5, 4, [{"value": "Acme", "samples": 2}]])
    );
    for (query, values) in [
        ("name=customer&prefix=AC", json!(["Acme", "acorn"])),
        ("name=tag.customer&prefix=a_", json!(["a_b"])),
        ("prefix=ac&offset=1", json!(["acorn"])),
        ("name=model", json!(["old"])),
        ("where=ttft_ms>4s", json!(["birch"])),
    ] {
        assert_eq!(column(&tags(query).await[0]["values"], "value"), values, "{query}");
    }
    assert_eq!(tags("name=unused").await, json!([]));
}

#[tokio::test]
async fn turns_are_listed_in_order_fetched_by_id_and_deleted_by_a_number() {
    let app = with_customers().await;
    let first = app.get(&format!("{SHOP}/samples?order=ttft_ms&limit=4")).await;
    assert_eq!(column(&first["samples"], "ttft_ms"), json!([5000.0, 4000.0, 3000.0, 2000.0]));
    let after = first["next"].as_str().unwrap();
    let rest = app.get(&format!("{SHOP}/samples?order=ttft_ms&after={after}")).await;
    assert_eq!(column(&rest["samples"], "ttft_ms"), json!([1000.0, null]));
    let least = app.get(&format!("{SHOP}/samples?order=ttft_ms:asc&limit=1")).await;
    assert_eq!(column(&least["samples"], "ttft_ms"), json!([1000.0]));

    let slowest = &first["samples"][0];
    let path = format!("{SHOP}/samples/{}", slowest["id"].as_str().unwrap());
    assert_eq!(app.get(&path).await["sample"], *slowest);
    let deletion = app.as_admin(Method::DELETE, &format!("{SHOP}/samples?where=ttft_ms>3000"));
    assert_eq!(deletion.expect(200).await["deleted"], 2);
    app.as_admin(Method::GET, &path).problem(404).await;
    assert_eq!(app.get(&format!("{SHOP}/report")).await["total"]["samples"], 4);
}
