//! Pages of other origins may send anything to the probe's routes, and nothing to the rest.

use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::json;
use ttft_collector::Config;

use crate::app::{ADMIN, Expect, TestApp, sample};

const PAGE: &str = "https://shop.example";
const WASM: &str = "/ttft-897cc858b562.wasm";
const ADDED: &str = "authorization,baggage,sentry-trace";

async fn answer(request: RequestBuilder, status: u16) -> HeaderMap {
    let response = request.send().await.unwrap();
    assert_eq!(response.status(), status, "{}", response.url());
    response.headers().clone()
}

fn preflight(app: &TestApp, method: &str, path: &str) -> RequestBuilder {
    (app.request(Method::OPTIONS, path).header("origin", PAGE))
        .header("access-control-request-method", method)
        .header("access-control-request-headers", ADDED)
}

fn assert_allows_credentials(headers: &HeaderMap, origin: &str) {
    assert_eq!(headers["access-control-allow-origin"], origin);
    assert_eq!(headers["access-control-allow-credentials"], "true");
    assert!(headers.get_all("vary").iter().any(|name| name == "origin"), "{headers:?}");
}

#[tokio::test]
async fn the_probes_routes_allow_any_header_and_credentials() {
    let app = TestApp::new().await;
    for (method, path) in [("POST", "/v1/samples"), ("GET", "/ttft.js"), ("GET", WASM)] {
        let headers = answer(preflight(&app, method, path), 200).await;
        assert_allows_credentials(&headers, PAGE);
        assert_eq!(headers["access-control-allow-headers"], ADDED);
        assert!(headers["access-control-allow-methods"].to_str().unwrap().contains(method));
    }

    let wasm = || app.request(Method::GET, WASM);
    let headers = answer(wasm().header("origin", PAGE), 200).await;
    assert_allows_credentials(&headers, PAGE);
    assert!(headers.get_all("vary").iter().any(|name| name == "accept-encoding"));
    let again = wasm().header("origin", PAGE).header("if-none-match", &headers["etag"]);
    assert_allows_credentials(&answer(again, 304).await, PAGE);
    let for_a_cache = answer(wasm(), 200).await;
    assert_allows_credentials(&for_a_cache, "*");
}

#[tokio::test]
async fn credentials_count_for_nothing_at_ingest() {
    let app = TestApp::new().await;
    let beacon = |origin: &str, token: &str| {
        (app.beacon("shop", [sample(json!({}))]).header("origin", origin).bearer_auth(token))
            .header("cookie", format!("ttft_session={token}"))
    };
    assert_eq!(beacon(PAGE, "the app's own").expect(200).await["accepted"], 1);
    let other = "https://other.example";
    assert_allows_credentials(&answer(beacon(other, ADMIN), 403).await, other);
}

#[tokio::test]
async fn a_page_can_read_when_to_try_again() {
    let app = TestApp::with(Config { rate_limit: 1, ..Config::default() }).await;
    for _ in 0..1_000 {
        let response = app.beacon("shop", []).header("origin", PAGE).send().await.unwrap();
        if response.status() == 429 {
            assert_allows_credentials(response.headers(), PAGE);
            assert!(response.headers().contains_key("retry-after"));
            return assert_eq!(response.headers()["access-control-expose-headers"], "retry-after");
        }
    }
    panic!("no beacon was turned away");
}

#[tokio::test]
async fn no_other_route_allows_another_origin() {
    let app = TestApp::new().await;
    let document = app.get("/openapi.json").await;
    let paths = document["paths"].as_object().unwrap().keys().map(String::as_str);
    for path in paths.filter(|path| *path != "/v1/samples").chain(["/", "/openapi.json", "/none"]) {
        let path = path.replace("{site}", "shop");
        let read = app.as_admin(Method::GET, &path).header("origin", PAGE);
        for request in [preflight(&app, "POST", &path), read] {
            let response = request.send().await.unwrap();
            let is_cors =
                response.headers().keys().any(|name| name.as_str().starts_with("access-control"));
            assert!(!is_cors, "{path}");
        }
    }
}
