//! Seeded damage to whole requests, all the way into Postgres. tests/fuzz goes deeper into the parsers.

use rand::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};
use ttft_collector::LocationConfig;

use crate::app::{ADMIN, sample};
use crate::location::behind_proxy;

const SPLINTERS: [&[u8]; 20] = [
    b"\\u0000",
    b"\\ud800",
    b"\xff",
    b"\xe2\x80\xae",
    b"\"",
    b"\\\\",
    b"'",
    b"-",
    b"e400",
    b"9999999999",
    b".",
    b"[",
    b",",
    b":",
    b"%00",
    b"%ff",
    b"null",
    b" ",
    b"0",
    b"+",
];

fn damage(rng: &mut StdRng, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(0..3) {
        let at = rng.random_range(0..=bytes.len());
        let end = (at + rng.random_range(0..3)).min(bytes.len());
        bytes.splice(at..end, SPLINTERS.choose(rng).unwrap().iter().copied());
    }
    bytes
}

#[tokio::test]
async fn no_damaged_request_is_a_server_error_and_receipts_match_the_table() {
    let app = behind_proxy(LocationConfig {
        cdn: Some("vercel".parse().unwrap()),
        ..LocationConfig::default()
    })
    .await;
    let (mut rng, mut accepted) = (StdRng::seed_from_u64(1), 0);
    for round in 0..500 {
        let fields = json!({"id": format!("{round:032x}"), "ttft_ms": 412.3, "input_tokens": 12, "model": "a model's name",
            "timezone": "Europe/Berlin", "sample_rate": 0.5, "tags": {"some.plan": "a tag's value"}});
        let body = json!({"v": 1, "site": "shop", "samples": [sample(fields)]}).to_string();
        let mut request = app.request(Method::POST, "/v1/samples").body(damage(&mut rng, &body));
        for (name, value) in [
            ("x-vercel-forwarded-for", "[2001:db8::1]:80, 192.0.2.1"),
            ("x-vercel-ip-country", "US"),
            ("x-vercel-ip-city", "San%20Jose"),
            ("user-agent", "Mozilla/5.0 (Windows NT 10.0; rv:140.0) Gecko/20100101 Firefox/140.0"),
        ] {
            request = request.header(name, damage(&mut rng, value));
        }
        let response = request.send().await.unwrap();
        assert!(response.status().as_u16() < 500, "round {round}");
        let answer: Value = response.json().await.unwrap();
        assert!(
            !answer.to_string().contains("SQLSTATE"),
            "round {round} got past the checks: {answer}"
        );
        accepted += answer["accepted"].as_u64().unwrap_or(0);

        let query = "where=tag.plan:a,b&where=hour!=3&from=2026-01-01T10:00:00Z&to=1d&after=1767261600000000.";
        let query =
            String::from_utf8_lossy(&damage(&mut rng, query)).into_owned() + &"0".repeat(32);
        let listing =
            app.request(Method::GET, &format!("/v1/sites/shop/samples?{query}")).bearer_auth(ADMIN);
        assert!(listing.send().await.unwrap().status().as_u16() < 500, "{query}");
    }
    assert!((150..500).contains(&accepted), "{accepted}");
    assert_eq!(
        app.get("/v1/sites/shop/samples?limit=1000").await["samples"].as_array().unwrap().len()
            as u64,
        accepted
    );
}
