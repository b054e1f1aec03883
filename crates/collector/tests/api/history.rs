use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};
use ttft_simulate::Scenario;
use ttft_store::Store;
use ttft_transfer::Format;

use crate::app::{Expect, TestApp, pick, sample, until};
use crate::simulation::scenario;

const WEEK: &str = "from=2026-06-08&to=2026-06-15";

async fn import(app: &TestApp, site: &str, file: impl Into<reqwest::Body>) -> Value {
    app.as_admin(Method::POST, &format!("/v1/sites/{site}/import")).body(file).expect(200).await
}

async fn leave_only_history(app: &TestApp, site: &str) {
    let patch = app.as_admin(Method::PATCH, &format!("/v1/sites/{site}"));
    patch.json(&json!({"retention_days": 1, "history_days": 3650})).expect(200).await;
    let store = Store::open(app.database.clone()).await.unwrap();
    until("the rows to go", async || {
        let _ = store.expire(Timestamp::now()).await;
        app.get(&format!("/v1/sites/{site}/samples")).await["samples"] == json!([])
    })
    .await;
}

#[tokio::test]
async fn every_question_gets_the_same_answer_from_history_and_from_its_export() {
    let slower: Scenario = scenario(8_000, 0.8, |conditions| conditions.retrieval_ms *= 8.0);
    let samples = Vec::from_iter(slower.samples());
    let tags = std::collections::BTreeSet::from_iter(samples.iter().flat_map(|it| it.tags.keys()));
    let site = |days| json!({"name": "trial", "simulated": true, "retention_days": 3650, "history_days": days, "history_tags": tags});
    let (app, other) = (TestApp::new().await, TestApp::new().await);
    app.add_site(site(0)).await;
    let rows = Format::JsonLines.rows(&samples, true);
    import(&app, "trial", rows.clone()).await;
    let answers = async |app: &TestApp| {
        let mut answers = Vec::new();
        for question in [
            "report?by=country,model&interval=1d&exact=true",
            "report?by=city&metric=tokens_per_s&where=device:desktop&where=ttft_ms>300",
            "report?by=hour,prompt_size&metric=final_answer_ms",
            "compare?a=device:mobile&b=device:desktop&hold=model",
            "explain?",
            "insights?",
            "load?",
            "patience?",
            "tags?",
        ] {
            answers.push((question, app.get(&format!("/v1/sites/trial/{question}&{WEEK}")).await));
        }
        answers
    };
    let before = answers(&app).await;
    assert_eq!(before[4].1["changed"], true);

    leave_only_history(&app, "trial").await;
    other.add_site(site(3650)).await;
    let export = app.as_admin(Method::GET, "/v1/sites/trial/samples?format=history").send().await;
    let file = export.unwrap().bytes().await.unwrap();
    for expected in [[samples.len(), 0, 0], [0, samples.len(), 0]] {
        let receipt = import(&other, "trial", file.clone()).await;
        assert_eq!(pick(&receipt, &["accepted", "duplicates", "rejected_count"]), json!(expected));
    }
    for app in [&app, &other] {
        answers(app).await.iter().zip(&before).for_each(|(now, then)| assert_eq!(now, then));
    }
    let again = import(&other, "trial", rows).await;
    assert_eq!(pick(&again, &["accepted", "rejected_count"]), json!([0, samples.len()]));
}

#[tokio::test]
async fn a_report_says_what_history_lacks_and_a_dry_run_deletes_nothing() {
    let app = TestApp::new().await;
    let site = app
        .add_site(json!({"name": "old", "history_days": 3650, "history_tags": ["tag.plan"]}))
        .await;
    assert_eq!(pick(&site, &["history_days", "history_tags"]), json!([3650, ["plan"]]));
    let turn =
        sample(json!({"time": "2026-06-09T12:00:00Z", "tags": {"plan": "pro", "user": "ann"}}));
    assert_eq!(import(&app, "old", turn.to_string()).await["accepted"], 1);
    leave_only_history(&app, "old").await;

    let ask = async |query: &str| {
        let report = app.get(&format!("/v1/sites/old/report?{WEEK}&{query}")).await;
        json!([report["total"]["samples"], report["history_problems"][0]])
    };
    let lacks = |effect| {
        format!("History from before 2026-06-10 keeps no tag.user, so those turns are {effect}.")
    };
    assert_eq!(ask("by=tag.plan").await, json!([1, null]));
    assert_eq!(ask("by=tag.user").await, json!([1, lacks("in the group that has none")]));
    assert_eq!(ask("where=tag.user!=bob").await, json!([0, lacks("left out")]));

    for question in ["explain?", "insights?", "compare?a=cache:miss&b=cache:prefix"] {
        let answer = app.get(&format!("/v1/sites/old/{question}&where=tag.user:ann&{WEEK}")).await;
        assert_eq!(answer.to_string().matches(&lacks("left out")).count(), 1, "{question}");
    }
    let unsearchable =
        app.as_admin(Method::DELETE, "/v1/sites/old/samples?where=tag.user:ann&dry_run=true");
    assert_eq!(unsearchable.expect(200).await["history_problems"][0], lacks("left out"));

    let delete = async |query: &str| {
        app.as_admin(Method::DELETE, &format!("/v1/sites/old/samples?where=tag.plan:pro{query}"))
            .expect(200)
            .await
    };
    assert_eq!(delete("&dry_run=true").await, json!({"deleted": 0, "would_delete": 1}));
    assert_eq!(delete("").await, json!({"deleted": 1}));
}
