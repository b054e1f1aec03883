use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};
use ttft_api::Role;
use ttft_collector::{AuthProxy, Config, LocationConfig};
use ttft_store::testing;

use crate::app::{ADMIN, Expect, TestApp, sample, serve};

const OPEN: [&str; 6] = [
    "POST /v1/samples",
    "GET /healthz",
    "GET /readyz",
    "GET /v1/oidc",
    "GET /v1/oidc/start",
    "GET /v1/oidc/callback",
];

#[tokio::test]
async fn every_documented_route_turns_away_whoever_lacks_the_right() {
    let app = TestApp::new().await;
    app.add_site(json!({"name": "blog"})).await;
    app.beacon("shop", [sample(json!({})), json!(0)]).expect(200).await;
    let reader =
        app.add_token(json!({"role": "read", "site": "shop", "name": "shop's reader"})).await;
    let neighbour = app.add_token(json!({"role": "admin", "site": "blog"})).await;

    let document = app.request(Method::GET, "/openapi.json").expect(200).await;
    let mut walked = 0;
    for (template, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let method: Method = method.to_uppercase().parse().unwrap();
            let route = format!("{method} {template}");
            assert_eq!(
                operation["security"] == json!([{}]),
                OPEN.contains(&route.as_str()),
                "{route}"
            );
            if OPEN.contains(&route.as_str()) {
                continue;
            }
            walked += 1;
            let path =
                template.replace("{site}", "shop").replace("{id}", "1").replace("{name}", "x");
            let request = || app.request(method.clone(), &path).json(&json!({"role": "read"}));
            request().problem(401).await;
            request().bearer_auth("ttft_wrong").problem(401).await;

            let is_session = template == "/v1/session";
            let needs_admin = !(method == Method::GET || is_session)
                || ["/v1/tokens", "/v1/sessions", "/v1/audit"].contains(&template.as_str());
            let status = request().bearer_auth(&reader).send().await.unwrap().status();
            assert_eq!(status == 403, needs_admin, "{route} gave a reader {status}");

            let response = request().bearer_auth(&neighbour).send().await.unwrap();
            let (status, text) = (response.status().as_u16(), response.text().await.unwrap());
            assert!(!text.contains("shop"), "{route} told another site's admin: {text}");
            if template.contains('{') || !(method == Method::GET || is_session) {
                assert!(matches!(status, 403 | 404), "{route} gave another site's admin {status}");
            }
        }
    }
    assert!(walked >= 18, "{walked}");
    assert_eq!(app.get("/v1/sites/shop/report").await["total"]["samples"], 1);
}

#[tokio::test]
async fn no_token_makes_one_wider_than_itself() {
    let app = TestApp::new().await;
    app.add_site(json!({"name": "blog"})).await;
    let own = app.add_token(json!({"role": "admin", "site": "shop"})).await;
    for (grant, status) in [
        (json!({"role": "admin", "site": "shop"}), 201),
        (json!({"role": "read", "site": "blog"}), 403),
        (json!({"role": "read"}), 403),
        (json!({"role": "read", "sites": "shop"}), 400),
    ] {
        app.request(Method::POST, "/v1/tokens").bearer_auth(&own).json(&grant).expect(status).await;
    }
}

#[tokio::test]
async fn the_cookie_reads_but_changes_nothing_without_the_header_and_ends_with_its_token() {
    let app = TestApp::new().await;
    let token = app.add_token(json!({"role": "admin"})).await;
    let signed_in = app
        .request(Method::POST, "/v1/session")
        .bearer_auth(&token)
        .header("origin", "https://ttft.example");
    let cookie =
        signed_in.send().await.unwrap().headers()["set-cookie"].to_str().unwrap().to_owned();
    assert!(
        ["HttpOnly", "SameSite=Strict", "Secure"]
            .iter()
            .all(|attribute| cookie.contains(attribute)),
        "{cookie}"
    );

    let with_cookie = |method, path| {
        app.request(method, path).header("cookie", cookie.split(';').next().unwrap())
    };
    with_cookie(Method::GET, "/v1/sites").expect(200).await;
    assert!(
        with_cookie(Method::DELETE, "/v1/sites/shop")
            .problem(403)
            .await
            .contains("X-Requested-With")
    );
    let preflight =
        app.request(Method::OPTIONS, "/v1/sites/shop").header("origin", "https://other.example");
    let preflight =
        preflight.header("access-control-request-method", "DELETE").send().await.unwrap();
    assert!(!preflight.headers().contains_key("access-control-allow-origin"));

    with_cookie(Method::DELETE, "/v1/tokens/1")
        .header("x-requested-with", "ttft")
        .expect(204)
        .await;
    with_cookie(Method::GET, "/v1/sites").problem(401).await;
}

#[tokio::test]
async fn a_proxys_word_counts_only_with_its_own_secret() {
    let location = LocationConfig {
        trusted_proxies: vec!["127.0.0.0/8".parse().unwrap()],
        ..Default::default()
    };
    let merely_trusted = TestApp::with(Config { location, ..Config::default() }).await;
    let proxy = AuthProxy {
        user_header: "x-user".parse().unwrap(),
        secret: "shared-secret".into(),
        role: Role::Read,
    };
    let app = TestApp::with(Config { auth_proxy: Some(proxy), ..Config::default() }).await;
    let ask = |app: &TestApp, user: &str, secret: &str| {
        app.request(Method::GET, "/v1/session")
            .header("x-user", user)
            .header("x-ttft-proxy-secret", secret)
    };
    ask(&merely_trusted, "someone", "").problem(401).await;
    ask(&app, "someone", "guess").problem(401).await;
    ask(&app, "", "shared-secret").problem(401).await;
    assert_eq!(
        ask(&app, "someone", "shared-secret").expect(200).await,
        json!({"role": "read", "site": null, "name": "someone"})
    );
}

#[tokio::test]
async fn the_second_listener_serves_the_probe_and_ingest_alone() {
    let mut app = TestApp::new().await;
    let policy =
        app.request(Method::GET, "/").send().await.unwrap().headers()["content-security-policy"]
            .clone();
    assert!(policy.to_str().unwrap().starts_with("default-src 'none'; script-src 'self';"));
    let document = app.get("/openapi.json").await;

    app.address = serve(&app.collector, app.collector.ingest_router()).await;
    app.beacon("shop", [sample(json!({}))]).expect(200).await;
    app.request(Method::GET, "/ttft.js").expect(200).await;
    let others = document["paths"]
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .filter(|path| *path != "/v1/samples");
    for path in others.chain(["/", "/login", "/openapi.json", "/assets/main.js"]) {
        app.request(Method::GET, &path.replace("{site}", "shop"))
            .bearer_auth(ADMIN)
            .problem(404)
            .await;
    }
}

#[tokio::test]
async fn signing_in_replaces_this_collectors_cookies_and_leaves_those_of_its_neighbour() {
    let app = TestApp::new().await;
    let old = app.add_token(json!({"role": "admin", "name": "ada"})).await;
    let cookies = format!("ttft_session={old}; ttft_session_9000=the-neighbours");
    let session = app.request(Method::GET, "/v1/session").header("cookie", &cookies);
    let expected = json!({"role": "admin", "site": null, "name": "ada", "token_id": 1});
    assert_eq!(session.expect(200).await, expected);

    let new = app.add_token(json!({"role": "read"})).await;
    let sign_in = app.request(Method::POST, "/v1/session").bearer_auth(&new);
    let answer = sign_in.header("origin", "http://localhost:8787").header("cookie", cookies);
    let answer = answer.send().await.unwrap();
    let set = answer.headers().get_all("set-cookie").iter();
    let set = Vec::from_iter(set.map(|it| it.to_str().unwrap().split(';').next().unwrap()));
    assert_eq!(set, [&format!("ttft_session_8787={new}"), "ttft_session="]);
}

#[tokio::test]
async fn a_token_shows_its_last_use_and_expires_with_those_that_it_made() {
    let app = TestApp::new().await;
    let token = app.add_token(json!({"role": "admin", "expires_at": "1h"})).await;
    let listed = async || app.get("/v1/tokens").await["tokens"].take();
    assert_eq!(listed().await[0]["last_used_at"], Value::Null);
    let make =
        |body: Value| app.request(Method::POST, "/v1/tokens").bearer_auth(&token).json(&body);
    assert!(
        make(json!({"role": "read", "expires_at": "2h"})).problem(403).await.contains("outlasts")
    );
    assert!(
        make(json!({"role": "read", "expires_at": "soon"})).problem(400).await.contains("like 2h")
    );
    let child = make(json!({"role": "read"})).expect(201).await["token"].take();
    let tokens = listed().await;
    assert_eq!(tokens[0]["expires_at"], tokens[1]["expires_at"]);
    let used: Timestamp = tokens[0]["last_used_at"].as_str().unwrap().parse().unwrap();
    assert!(Timestamp::now().duration_since(used).as_mins() < 10);

    let read = || app.request(Method::GET, "/v1/sites");
    let cookie = format!("ttft_session={}", child.as_str().unwrap());
    read().header("cookie", &cookie).expect(200).await;
    testing::execute(
        &app.database,
        "UPDATE tokens SET expires_at = '2020-01-31T12:00Z', last_used_at = NULL",
    )
    .await;
    assert_eq!(
        read().bearer_auth(&token).problem(401).await,
        "the token expired at 2020-01-31T12:00:00Z"
    );
    read().header("cookie", &cookie).problem(401).await;
    assert_eq!(listed().await[0]["last_used_at"], Value::Null);
}
