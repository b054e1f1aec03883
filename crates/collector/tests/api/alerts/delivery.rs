use axum::http::StatusCode;
use reqwest::Method;
use serde_json::{Value, json};
use ttft_store::Store;

use super::scene::{ALERTS, DAY, Scene, outage};
use crate::app::{Expect, pick};

async fn notices(scene: &Scene, destination: &str) -> Value {
    let alert = scene.history().await.remove(0);
    let own =
        alert["notices"].as_array().unwrap().iter().filter(|one| one["destination"] == destination);
    own.map(|notice| pick(notice, &["event", "state", "attempts", "problem"])).collect()
}

#[tokio::test]
async fn a_refused_notice_is_retried_after_a_restart_and_its_resolution_waits_for_it() {
    let mut scene = outage().await;
    scene.receiver.lock().unwrap().refusal = Some(StatusCode::TOO_MANY_REQUESTS);
    scene.tend(0..=1).await;
    let refused = "it answered 429 Too Many Requests";
    assert_eq!(notices(&scene, "hook").await, json!([["fired", "pending", 1, refused]]));
    assert_eq!(notices(&scene, "chat").await, json!([["fired", "delivered", 1, null]]));

    for minute in [5, 15] {
        scene.turns(minute, 40, [json!({})]).await;
        scene.tend(minute..=minute).await;
    }
    assert_eq!(
        notices(&scene, "hook").await,
        json!([["fired", "pending", 3, refused], ["resolved", "pending", 0, null]])
    );
    scene.restart().await;
    scene.receiver.lock().unwrap().refusal = None;
    scene.tend(17..=20).await;
    assert_eq!(
        notices(&scene, "hook").await,
        json!([["fired", "delivered", 4, null], ["resolved", "delivered", 1, null]])
    );

    let receiver = scene.receiver.lock().unwrap();
    let hooks = receiver.received.iter().filter(|one| one.path == "/hook");
    let mut distinct = Vec::from_iter(hooks.map(|one| (&one.headers["webhook-id"], &one.body)));
    distinct.dedup();
    let [(first_id, fired), (second_id, resolved)] = distinct[..] else { panic!("{distinct:?}") };
    assert_ne!(first_id, second_id);
    assert_eq!(
        (&fired["data"]["id"], &resolved["type"]),
        (&resolved["data"]["id"], &json!("alert.resolved"))
    );
}

#[tokio::test]
async fn a_redirect_is_not_followed_and_a_notice_is_given_up_after_a_day() {
    let scene = outage().await;
    scene.receiver.lock().unwrap().refusal = Some(StatusCode::TEMPORARY_REDIRECT);
    scene.tend(0..=0).await;
    scene.receiver.lock().unwrap().refusal = Some(StatusCode::PERMANENT_REDIRECT);
    scene.tend(DAY + 1..=DAY + 1).await;
    let cause = |status| format!("it answered {status} Redirect, and redirects are not followed");
    assert_eq!(
        notices(&scene, "hook").await,
        json!([
            ["fired", "failed", 1, cause("307 Temporary")],
            ["resolved", "pending", 1, cause("308 Permanent")]
        ])
    );
    assert!(scene.take("/elsewhere").is_empty());
}

#[tokio::test]
async fn a_notice_whose_collector_died_in_the_attempt_is_sent_by_another() {
    let scene = outage().await;
    scene.receiver.lock().unwrap().refusal = Some(StatusCode::BAD_GATEWAY);
    scene.tend(0..=0).await;
    scene.receiver.lock().unwrap().refusal = None;
    assert_eq!(scene.news().len(), 1);

    let dead = Store::open(scene.app.database.clone()).await.unwrap();
    let lease = jiff::SignedDuration::from_mins(1);
    assert_eq!(dead.claim_notices(("hook", false), scene.at(2), lease).await.unwrap().len(), 1);
    scene.tend(2..=2).await;
    assert!(scene.news().is_empty());
    scene.tend(3..=4).await;
    assert_eq!(scene.news(), ["alert.fired"]);
}

#[tokio::test]
async fn a_label_stays_text_in_a_slack_message() {
    let scene = Scene::new().await;
    scene.set("failing", json!({"when": "errors > 5%", "by": "model", "notify": ["Chat"]})).await;
    let model = "`<!channel> & <https://evil.example|here>";
    scene.turns(0, 40, [json!({"outcome": "error", "model": model})]).await;
    scene.tend(0..=0).await;
    let [message] = &scene.take("/chat")[..] else { panic!("one message") };
    let lines = Vec::from_iter(message["text"].as_str().unwrap().lines());
    assert_eq!(
        lines[0],
        "*Firing: failing* on shop, model `'&lt;!channel&gt; &amp; &lt;https://evil.example|here&gt;`"
    );
    assert!(
        lines[2].starts_with("<https://ttft.example/?site=shop&amp;where=model%3A%60%3C"),
        "{}",
        lines[2]
    );
    assert_eq!(lines.concat().matches(['<', '|', '>']).count(), 4);
    assert!(scene.news().is_empty());
}

#[tokio::test]
async fn a_destination_can_be_listed_and_tested_but_not_seen() {
    let scene = Scene::new().await;
    assert_eq!(
        scene.app.get(&format!("{ALERTS}/destinations")).await["destinations"],
        json!([{"name": "chat", "kind": "slack"}, {"name": "hook", "kind": "webhook"}, {"name": "pager", "kind": "pagerduty"}, {"name": "manager", "kind": "alertmanager"}])
    );
    let test =
        |name| scene.app.as_admin(Method::POST, &format!("{ALERTS}/destinations/{name}/test"));
    test("hook").expect(204).await;
    assert_eq!(scene.news(), ["alert.test"]);
    scene.receiver.lock().unwrap().refusal = Some(StatusCode::FORBIDDEN);
    assert_eq!(
        test("hook").problem(502).await,
        "hook did not take the test: it answered 403 Forbidden"
    );
    assert!(test("other").problem(404).await.ends_with("known: chat, hook, pager, manager"));
}

#[tokio::test]
async fn a_destination_that_is_gone_is_not_tried_again() {
    let scene = outage().await;
    scene.receiver.lock().unwrap().refusal = Some(StatusCode::GONE);
    scene.tend(0..=3).await;
    assert_eq!(
        notices(&scene, "hook").await,
        json!([["fired", "failed", 1, "it answered 410 Gone"]])
    );
    assert_eq!(scene.take("/hook").len(), 1);
}

#[tokio::test]
async fn made_up_groups_make_few_notices_and_silence_no_real_one() {
    let scene = Scene::new().await;
    scene.set("slow", json!({"when": "p50 > 1s", "by": "model", "min_count": 10})).await;
    let turn = |model: &str, ms: u32| json!({"model": model, "ttft_ms": ms});
    scene.turns(-60, 12, [turn("regular", 300)]).await;
    scene.turns(0, 15, (0..300).map(|it| turn(&format!("junk{it}"), 9_000))).await;
    scene.turns(0, 12, [turn("regular", 2_000), turn("worst", 20_000)]).await;
    scene.tend(0..=1).await;
    let told = scene.take("/hook");
    let models = Vec::from_iter(told.iter().filter_map(|it| it["data"]["key"]["model"].as_str()));
    assert!(
        models.len() == 20 && models.contains(&"regular") && models.contains(&"worst"),
        "{models:?}"
    );
    assert!(told[0]["data"]["summary"].as_str().unwrap().contains("282 more groups fired"));

    scene.turns(2, 12, [turn("later", 9_000)]).await;
    scene.tend(2..=2).await;
    assert_eq!(scene.news(), ["alert.fired later"]);
    scene.app.as_admin(Method::DELETE, &format!("{ALERTS}/rules/slow")).expect(204).await;
    scene.app.collector.tend_alerts(jiff::Timestamp::now()).await;
    assert_eq!(scene.news().len(), 21);
}
