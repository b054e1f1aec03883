use std::collections::BTreeSet;

use jiff::{Timestamp, ToSpan};
use reqwest::Method;
use serde_json::{Value, json};
use ttft_store::Store;

use crate::alerts::scene::Scene;
use crate::app::{ADMIN, Expect, TestApp, pick, sample, until};

/// They change nothing that is another's, or are a person's own, which the tests of sign-in cover.
const NOT_HERE: [&str; 4] =
    ["POST /v1/samples", "POST /v1/session", "DELETE /v1/session", "DELETE /v1/sessions/{id}"];

async fn entries(app: &TestApp, token: &str, query: &str) -> Vec<Value> {
    let log =
        app.request(Method::GET, &format!("/v1/audit{query}")).bearer_auth(token).expect(200).await;
    log["entries"].as_array().unwrap().clone()
}

#[tokio::test]
async fn every_route_that_changes_something_says_who_did_what_and_no_secret() {
    let Scene { app, .. } = Scene::new().await;
    let token = app.add_token(json!({"role": "admin", "name": "deploys"})).await;
    let turn = sample(json!({"time": Timestamp::now(), "tags": {"plan": "trial"}}));
    let changes = [
        (
            "POST /v1/sites",
            json!({"name": "x", "retention_days": 7}),
            "added the site, and changed retention_days from 90 to 7",
        ),
        (
            "PATCH /v1/sites/{site}",
            json!({"daily_cap": 5, "trace_url": "https://t.example/{trace_id}?key=hush"}),
            "changed trace_url, daily_cap from null to 5",
        ),
        ("PUT /v1/sites/{site}/objectives", json!({"objectives": []}), "removed every objective"),
        (
            "POST /v1/sites/{site}/objectives",
            json!({"metric": "ttft_ms", "at_most": 800}),
            "set the objectives to ttft_ms <= 800",
        ),
        (
            "PUT /v1/sites/{site}/alerts/rules/{name}",
            json!({"when": "silence", "by": "os"}),
            "set the rule chat: silence by os, over 15m from 30 turns, telling every destination",
        ),
        (
            "POST /v1/sites/{site}/alerts/mutes",
            json!({"where": ["os:iOS"], "until": "1h"}),
            "muted every rule where os:iOS until 2",
        ),
        (
            "DELETE /v1/sites/{site}/alerts/mutes/{id}",
            Value::Null,
            "unmuted every rule where os:iOS",
        ),
        ("DELETE /v1/sites/{site}/alerts/rules/{name}", Value::Null, "removed the rule chat"),
        (
            "POST /v1/sites/{site}/alerts/destinations/{name}/test",
            Value::Null,
            "tested the destination chat",
        ),
        ("POST /v1/sites/{site}/import", turn, "imported samples"),
        (
            "DELETE /v1/sites/{site}/samples?where=tag.plan=trial&since=1d",
            Value::Null,
            "deleted the samples where tag.plan:trial since 1d",
        ),
        (
            "POST /v1/tokens",
            json!({"role": "read", "site": "x", "name": "grafana"}),
            "made a read token for x: token 2 (grafana)",
        ),
        ("DELETE /v1/sites/{site}", Value::Null, "removed the site"),
        ("DELETE /v1/tokens/{id}", Value::Null, "revoked token 1 (deploys)"),
    ];
    let mut walked = BTreeSet::from(NOT_HERE.map(String::from));
    for (route, body, what) in changes {
        let (method, path) = route.split_once(' ').unwrap();
        let path = path.replace("{site}", "x").replace("{name}", "chat").replace("{id}", "1");
        let answer = app
            .request(method.parse().unwrap(), &path)
            .bearer_auth(&token)
            .json(&body)
            .send()
            .await;
        assert!(answer.unwrap().status().is_success(), "{route}");
        let entry = entries(&app, ADMIN, "?limit=1").await.remove(0);
        assert!(entry["what"].as_str().unwrap().starts_with(what), "{entry}");
        let site = (!what.starts_with("revoked")).then_some("x");
        let samples = what.contains("samples").then_some(1);
        assert_eq!(
            pick(&entry, &["who", "via", "site", "samples"]),
            json!(["token 1 (deploys)", "token", site, samples])
        );
        walked.insert(route.split('?').next().unwrap().into());
    }
    let document = app.get("/openapi.json").await;
    let described = document["paths"].as_object().unwrap().iter().flat_map(|(path, operations)| {
        let methods = operations.as_object().unwrap().keys().filter(|method| *method != "get");
        methods.map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    assert_eq!(walked, described.collect());
    let log = json!(entries(&app, ADMIN, "").await).to_string();
    assert!(["hush", &token[5..], ADMIN].iter().all(|secret| !log.contains(secret)), "{log}");
}

#[tokio::test]
async fn what_changed_nothing_is_not_noted_and_the_steps_of_a_deletion_are_one_entry() {
    let app = TestApp::new().await;
    let turns = (1..=3_i64).map(|days| {
        format!("{}\n", sample(json!({"time": Timestamp::now() - (24 * days).hours()})))
    });
    app.as_admin(Method::POST, "/v1/sites/shop/import")
        .body(String::from_iter(turns))
        .expect(200)
        .await;
    let before = entries(&app, ADMIN, "").await;
    app.as_admin(Method::POST, "/v1/sites").json(&json!({"name": "shop"})).problem(409).await;
    app.as_admin(Method::PATCH, "/v1/sites/shop")
        .json(&json!({"retention_days": 90}))
        .expect(200)
        .await;
    app.as_admin(Method::DELETE, "/v1/sites/shop/alerts/rules/x").problem(404).await;
    let delete = || app.as_admin(Method::DELETE, "/v1/sites/shop/samples?all=true");
    delete().query(&[("dry_run", true)]).expect(200).await;
    assert_eq!(entries(&app, ADMIN, "").await, before);

    let (mut after, mut steps) = (None::<String>, 0);
    while steps == 0 || after.is_some() {
        let step = delete().query(&[("in_steps", Some("true")), ("after", after.as_deref())]);
        (after, steps) = (step.expect(200).await["next"].as_str().map(String::from), steps + 1);
    }
    let log = entries(&app, ADMIN, "").await;
    assert!(steps > 1 && log.len() == before.len() + 1, "{steps} {log:?}");
    assert_eq!(
        pick(&log[0], &["via", "what", "samples"]),
        json!(["collector", "deleted all samples", 3])
    );
    assert_eq!(entries(&app, ADMIN, &format!("?before={}", log[0]["id"])).await, before);
    delete().query(&[("since", "1h"), ("after", "2020-01-01T00:00:00Z")]).expect(200).await;
    let wider = "deleted the samples since 1h, going back to 2020-01-01T00:00:00Z";
    assert_eq!(entries(&app, ADMIN, "").await[0]["what"], wider);
}

#[tokio::test]
async fn an_entry_outlives_its_site_but_not_its_term_and_is_hidden_from_a_namesakes_admin() {
    let app = TestApp::new().await;
    app.as_admin(Method::DELETE, "/v1/sites/shop").expect(204).await;
    assert_eq!(entries(&app, ADMIN, "?site=Shop").await[0]["what"], "removed the site");
    app.add_site(json!({"name": "shop"})).await;
    let own = app.add_token(json!({"role": "admin", "site": "shop"})).await;
    let [only] = &entries(&app, &own, "").await[..] else { panic!("one entry") };
    assert_eq!(only["what"], "made an admin token for shop: token 1");

    let store = Store::open(app.database.clone()).await.unwrap();
    store.expire(Timestamp::now() + (399 * 24).hours()).await.unwrap();
    assert_eq!(entries(&app, ADMIN, "").await.len(), 4);
    until("the retention", async || {
        store.expire(Timestamp::now() + (402 * 24).hours()).await.unwrap();
        entries(&app, ADMIN, "").await.is_empty()
    })
    .await;
}
