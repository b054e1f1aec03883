use reqwest::Method;
use serde_json::{Value, json};
use ttft_collector::{Config, LocationConfig};

use crate::app::{Expect, TestApp, pick, sample, until};

const CHROME: &str = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0";

#[tokio::test]
async fn a_bad_sample_is_rejected_with_its_reason_and_the_others_are_kept() {
    let app = TestApp::new().await;
    let good = sample(json!({"ttft_ms": 412.3}));
    let mut retry = good.clone();
    retry["age_ms"] = json!(80_000_000);
    let samples = [good, sample(json!({"model": "a\0"})), json!(7), retry, sample(json!({}))];
    let rejected = json!([
        {"index": 1, "reason": "model contains a control character"},
        {"index": 2, "reason": "a sample must be a JSON object"},
    ]);
    assert_eq!(
        app.beacon("shop", samples).expect(200).await,
        json!({"accepted": 2, "duplicates": 1, "rejected": rejected})
    );
    assert_eq!(app.get("/v1/sites/shop/report").await["total"]["samples"], 2);
}

#[tokio::test]
async fn only_a_sites_own_origins_may_send() {
    let app = TestApp::new().await;
    let site = app.add_site(json!({"name": "blog", "origins": ["Blog.Example/chat", "https://*.pr.example:443", "localhost:3000"]})).await;
    assert_eq!(
        site["origins"],
        json!(["https://blog.example", "https://*.pr.example", "http://localhost:3000"])
    );
    for (origin, status) in [
        ("https://blog.example", 200),
        ("https://7.pr.example", 200),
        ("http://blog.example", 403),
        ("https://blog.example.other.example", 403),
        ("https://xpr.example", 403),
        ("https://shop.example", 403),
        ("null", 403),
    ] {
        let response =
            app.beacon("blog", [sample(json!({}))]).header("origin", origin).send().await.unwrap();
        assert_eq!(response.status(), status, "{origin}");
        assert_eq!(response.headers()["access-control-allow-origin"], origin);
    }
    let drops = async || app.get("/v1/sites/blog/drops").await["drops"][0]["last_origin"] == "null";
    until("the last refused origin is told", drops).await;
}

#[tokio::test]
async fn a_mistyped_scheme_is_refused_and_an_apps_own_is_not() {
    let app = TestApp::new().await;
    let set =
        |origins| app.as_admin(Method::PATCH, "/v1/sites/shop").json(&json!({"origins": origins}));
    for typed in ["htps://shop.example", "ttps://shop.example", "htttp://shop.example"] {
        assert!(set(vec![typed]).problem(400).await.contains("did you mean https://"), "{typed}");
    }
    for origins in [vec!["capacitor://localhost", "app://shop"], vec![]] {
        assert_eq!(set(origins.clone()).expect(200).await["origins"], json!(origins));
    }
}

#[tokio::test]
async fn two_changes_of_different_settings_at_once_both_hold() {
    let app = TestApp::new().await;
    let store = ttft_store::Store::open(app.database.clone()).await.unwrap();
    let read = store.site("shop").await.unwrap().unwrap();
    let theirs = json!({"retention_days": 7});
    app.as_admin(Method::PATCH, "/v1/sites/shop").json(&theirs).expect(200).await;
    let mine = ttft_api::SiteSettings { origins: Vec::new(), ..read.settings.clone() };
    let both = store.change_site(&read, &mine).await.unwrap().unwrap().settings;
    assert_eq!((both.retention_days, both.origins.len()), (7, 0));
}

#[tokio::test]
async fn a_site_added_at_another_collector_takes_samples_at_once() {
    let app = TestApp::new().await;
    let other = TestApp::on(app.database.clone(), Config::default()).await;
    other.beacon("blog", [sample(json!({}))]).problem(404).await;
    app.add_site(json!({"name": "blog"})).await;
    assert_eq!(other.beacon("blog", [sample(json!({}))]).expect(200).await["accepted"], 1);
}

#[tokio::test]
async fn browser_system_and_device_come_from_the_user_agent() {
    let app = TestApp::new().await;
    for (agent, expected) in [
        (format!("(Windows NT 10.0; Win64; x64) {CHROME} Safari/537.36 Edg/140.0.0.0"), ["Edge", "Windows", "desktop"]),
        (format!("(Linux; Android 10; CUBOT) {CHROME} Mobile Safari/537.36"), ["Chrome", "Android", "mobile"]),
        (format!("(Linux; Android 10; K) {CHROME} Safari/537.36"), ["Chrome", "Android", "tablet"]),
        (format!("(X11; Linux x86_64) {} Safari/537.36", CHROME.replace("Chrome", "HeadlessChrome")), ["Chrome", "Linux", "desktop"]),
        ("(Macintosh; Intel Mac OS X 10.15; rv:140.0) Gecko/20100101 Firefox/140.0".into(), ["Firefox", "macOS", "desktop"]),
        (
            "(iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 Mobile/15E148 Safari/604.1".into(),
            ["Safari", "iOS", "mobile"],
        ),
    ] {
        let stored = app.stored(json!({}), &[("user-agent", &format!("Mozilla/5.0 {agent}"))]).await;
        assert_eq!(pick(&stored, &["browser", "os", "device"]), json!(expected), "{agent}");
    }
    assert_eq!(
        app.stored(json!({}), &[("user-agent", "curl/8.5.0")]).await["browser"],
        Value::Null
    );
}

#[tokio::test]
async fn every_drop_is_counted_by_reason_for_the_sites_owner() {
    let app = TestApp::new().await;
    let samples = |count| (0..count).map(|_| sample(json!({})));
    let raw = |body: String| {
        app.request(Method::POST, "/v1/samples").header("origin", "https://shop.example").body(body)
    };
    for crawler in [
        "compatible; Googlebot/2.1; +http://www.google.com/bot.html",
        "compatible; GPTBot/1.2; +https://openai.com/gptbot",
    ] {
        let beacon = app
            .beacon("shop", samples(1))
            .header("user-agent", format!("Mozilla/5.0 {CHROME} ({crawler})"));
        assert_eq!(beacon.expect(200).await["accepted"], 0);
    }
    app.beacon("shop", [sample(json!({"ttft_ms": -1}))]).expect(200).await;
    app.beacon("shop", samples(3)).header("origin", "https://other.example").problem(403).await;
    assert!(app.beacon("shop", samples(101)).problem(413).await.contains("100 samples"));
    assert!(raw(" ".repeat(65_537)).problem(413).await.contains("65536 bytes"));
    assert!(
        raw(r#"{"v": 2, "site": "shop", "samples": []}"#.into())
            .problem(400)
            .await
            .contains("v is 2")
    );
    assert!(!raw(r#"{"v": "my secret"}"#.into()).problem(400).await.contains("secret"));
    app.beacon("shoq", samples(4)).problem(404).await;

    let counts = async |path| {
        let drops = app.get(path).await["drops"].as_array().unwrap().clone();
        Value::from_iter(
            drops.iter().map(|drop| (drop["reason"].as_str().unwrap(), drop["count"].clone())),
        )
    };
    until("the counts", async || counts("/v1/status").await == json!({"unknown_site": 4})).await;
    let expected = json!({"too_large": 102, "wrong_origin": 3, "crawler": 2, "malformed": 2, "invalid_sample": 1});
    assert_eq!(counts("/v1/sites/shop/drops").await, expected);
    let metrics = app.get("/metrics").await;
    assert!(
        metrics
            .as_str()
            .unwrap()
            .contains(r#"ttft_samples_dropped_total{reason="crawler",site="shop"} 2"#)
    );
}

#[tokio::test]
async fn the_largest_request_is_taken() {
    let app = TestApp::new().await;
    let body = json!({"v": 1, "site": "shop", "samples": Vec::from_iter((0..100).map(|_| sample(json!({}))))}).to_string();
    let padded = " ".repeat(65_536 - body.len()) + &body;
    assert_eq!(
        app.request(Method::POST, "/v1/samples").body(padded).expect(200).await["accepted"],
        100
    );
}

#[tokio::test]
async fn the_rate_limit_holds_back_one_address_and_not_its_neighbour() {
    let location = LocationConfig {
        trusted_proxies: vec!["127.0.0.0/8".parse().unwrap()],
        ..Default::default()
    };
    let app = TestApp::with(Config { rate_limit: 1, location, ..Config::default() }).await;
    let send = async |from: String| {
        app.beacon("shop", []).header("x-forwarded-for", from).send().await.unwrap()
    };
    let mut responses = Vec::new();
    for host in 0..100 {
        responses.push(send(format!("2001:db8::{host}")).await);
    }
    assert!(responses[..10].iter().all(|response| response.status() == 200));
    let limited = responses.iter().find(|response| response.status() == 429).unwrap();
    assert!(limited.headers().contains_key("retry-after"));
    assert_eq!(send("2001:db8:0:1::1".into()).await.status(), 200);
}

#[tokio::test]
async fn a_flood_of_distinct_labels_and_sites_soon_adds_no_series() {
    let app = TestApp::new().await;
    let flood = async |names: std::ops::Range<u32>| {
        for name in names.map(|name| format!("n{name}")) {
            app.beacon("shop", [sample(json!({"model": name, "tags": {&name: name}}))])
                .header("user-agent", &name)
                .expect(200)
                .await;
            app.beacon(&name, []).problem(404).await;
        }
        app.get("/metrics").await.as_str().unwrap().lines().count()
    };
    assert_eq!(flood(0..21).await, flood(21..50).await);
}

#[tokio::test]
async fn a_simulated_site_takes_no_beacons() {
    let app = TestApp::new().await;
    app.add_site(json!({"name": "made-up", "simulated": true})).await;
    assert!(app.beacon("made-up", [sample(json!({}))]).problem(403).await.contains("simulated"));
}

#[tokio::test]
async fn how_a_turn_went_is_stored_grouped_and_can_be_dropped() {
    let app = TestApp::new().await;
    let fields = ["transport", "found_by", "error_kind", "status", "finish", "tags"];
    let served = json!({"transport": "WebSocket", "found_by": "page", "finish": "filter"});
    assert_eq!(
        pick(&app.stored(served, &[]).await, &fields),
        json!(["websocket", "page", null, null, "filter", null])
    );
    // An app's own label of that name is a tag.
    let tagged = app.stored(json!({"tags": {"status": "gold"}}), &[]).await;
    assert_eq!(pick(&tagged, &["status", "tags"]), json!([null, {"status": "gold"}]));
    let failed = |status| json!({"outcome": "error", "error_kind": "status", "status": status});
    for status in [json!(429), json!("429")] {
        assert_eq!(app.stored(failed(status), &[]).await["status"], "429");
    }
    let receipt = app.beacon("shop", [sample(json!({"finish": "tired"}))]).expect(200).await;
    assert_eq!(
        receipt["rejected"][0]["reason"],
        "finish must be one of stop, length, tool, filter"
    );

    let report = app.get("/v1/sites/shop/report?by=error_kind,status&where=status:429").await;
    assert_eq!(
        pick(&report["groups"][0], &["key", "samples"]),
        json!([{"error_kind": "status", "status": "429"}, 2])
    );

    let settings = json!({"dropped_fields": ["status"]});
    app.as_admin(Method::PATCH, "/v1/sites/shop").json(&settings).expect(200).await;
    let both = json!({"status": 200, "finish": "stop", "tags": {"status": "gold"}});
    assert_eq!(
        pick(&app.stored(both, &[]).await, &fields),
        json!([null, null, null, null, "stop", {"status": "gold"}])
    );
}

#[tokio::test]
async fn apps_and_headless_browsers_count_and_monitors_are_marked() {
    let app = TestApp::new().await;
    let system = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)";
    for (rest, device) in [
        ("acme-chatbot/1.4.0 Chrome/130.0.6723.191 Electron/33.4.11 Safari/537.36", "desktop"),
        ("HelpBot/2.0 Chrome/130.0.6723.191 Electron/33.4.11 Safari/537.36", "desktop"),
        ("Chrome/140.0.0.0 Safari/537.36 AcmeChatbot/3", "desktop"),
        ("HeadlessChrome/140.0.0.0 Safari/537.36", "desktop"),
        ("Chrome/88.0.4324.150 Safari/537.36 RuxitSynthetic/1.0", "synthetic"),
        ("Chrome/140.0.0.0 Safari/537.36 DatadogSynthetics", "synthetic"),
        ("Chrome/140.0.0.0 Safari/537.36 (Checkly, https://www.checklyhq.com)", "synthetic"),
    ] {
        let stored = app.stored(json!({}), &[("user-agent", &format!("{system} {rest}"))]).await;
        assert_eq!(stored["device"], device, "{rest}");
    }
    assert_eq!(
        app.get("/v1/sites/shop/report?where=device!=synthetic").await["total"]["samples"],
        4
    );
}
