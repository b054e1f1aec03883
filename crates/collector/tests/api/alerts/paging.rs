//! People hear once of the groups that fire together.

use axum::http::StatusCode;
use reqwest::Method;
use serde_json::{Value, json};

use super::scene::{ALERTS, PAGER_KEY, Scene, outage};
use crate::app::{Expect, pick};

const MANAGER: &str = "/api/v2/alerts";

/// The slow countries wait 3 s at that minute, and the others of four do not.
async fn minute(scene: &Scene, minute: i64, slow: &[&str]) {
    let turn =
        |code| json!({"country": code, "ttft_ms": if slow.contains(&code) { 3000 } else { 300 }});
    scene.turns(minute, 40, ["DE", "FR", "JP", "US"].map(turn)).await;
    scene.tend(minute..=minute).await;
}

async fn by_country() -> Scene {
    let scene = Scene::new().await;
    scene.set("slow", json!({"when": "p50 > 1s", "by": "country", "window": "1m"})).await;
    scene
}

#[tokio::test]
async fn groups_that_fire_together_are_one_message_and_one_incident_until_the_last_has_ended() {
    let scene = by_country().await;
    minute(&scene, 0, &["DE", "FR"]).await;
    assert_eq!(scene.news(), ["alert.fired DE", "alert.fired FR"]);
    let [message] = &scene.take("/chat")[..] else { panic!("one message") };
    let lines = Vec::from_iter(message["text"].as_str().unwrap().lines());
    assert_eq!(lines[0], "*Firing: slow* on shop, for 2 groups");
    assert!(
        lines[2].starts_with("• country `FR`: p50 ttft_ms in the last 1m: 3000 ms"),
        "{lines:?}"
    );
    let [page] = &scene.take("/pager")[..] else { panic!("one page") };
    assert_eq!(pick(page, &["routing_key", "event_action"]), json!([PAGER_KEY, "trigger"]));
    assert_eq!(
        pick(&page["payload"], &["source", "severity", "class"]),
        json!(["shop", "critical", "slow"])
    );
    let summary = page["payload"]["summary"].as_str().unwrap();
    assert!(
        summary.starts_with("Firing: slow on shop, country DE and country FR. For country DE: p50"),
        "{summary}"
    );

    let pages = || {
        let page = |it: Value| json!([it["event_action"], it["dedup_key"] == page["dedup_key"]]);
        Value::from_iter(scene.take("/pager").into_iter().map(page))
    };
    minute(&scene, 2, &["JP"]).await;
    assert_eq!(pages(), json!([["trigger", true]]));
    minute(&scene, 12, &["JP"]).await;
    assert_eq!(scene.news()[1..], ["alert.resolved DE recovered", "alert.resolved FR recovered"]);
    assert_eq!(pages(), json!([]));
    minute(&scene, 20, &["US"]).await;
    assert_eq!(pages(), json!([["trigger", false]]));
    minute(&scene, 30, &["US"]).await;
    assert_eq!(pages(), json!([["resolve", true]]));
}

#[tokio::test]
async fn a_pager_that_was_away_gets_one_trigger_and_one_end_in_order() {
    let scene = by_country().await;
    scene.receiver.lock().unwrap().refusal = Some(StatusCode::TOO_MANY_REQUESTS);
    for (at, slow) in [(0, &["DE", "FR"][..]), (1, &["FR"]), (5, &[]), (11, &[]), (15, &[])] {
        minute(&scene, at, slow).await;
    }
    assert!(scene.take("/pager").iter().all(|it| it["event_action"] == "trigger"));
    scene.receiver.lock().unwrap().refusal = None;
    scene.tend(20..=21).await;
    let actions = scene.take("/pager").into_iter().map(|it| it["event_action"].clone());
    assert_eq!(Value::from_iter(actions), json!(["trigger", "resolve"]));
}

#[tokio::test]
async fn an_event_that_is_called_invalid_is_not_sent_again_and_a_test_leaves_nothing_open() {
    let scene = outage().await;
    let test = scene.app.as_admin(Method::POST, &format!("{ALERTS}/destinations/pager/test"));
    test.expect(204).await;
    let [trigger, resolve] = &scene.take("/pager")[..] else { panic!("two events") };
    assert_eq!(trigger["payload"]["severity"], "info");
    assert_eq!(
        pick(resolve, &["event_action", "dedup_key"]),
        json!(["resolve", trigger["dedup_key"]])
    );

    scene.receiver.lock().unwrap().refusal = Some(StatusCode::BAD_REQUEST);
    scene.tend(0..=3).await;
    assert_eq!([scene.take("/pager").len(), scene.take("/hook").len()], [1, 2]);
}

#[tokio::test]
async fn a_page_is_cut_to_the_length_that_pagerduty_takes() {
    let scene = Scene::new().await;
    scene.set("failing", json!({"when": "errors > 5%", "by": "city"})).await;
    let turn = |end| json!({"outcome": "error", "country": "DE", "subdivision": "ü".repeat(99), "city": "é".repeat(99) + end});
    scene.turns(0, 40, ["a", "b", "c"].map(turn)).await;
    scene.tend(0..=0).await;
    let length = scene.take("/pager")[0]["payload"]["summary"].as_str().unwrap().len();
    assert!((1_020..=1_024).contains(&length), "{length}");
}

#[tokio::test]
async fn alertmanager_is_reminded_of_what_fires_and_for_a_while_of_its_end() {
    let scene = by_country().await;
    let latest = || {
        let alert = |it: &Value| json!([it["labels"]["country"], it["startsAt"], it["endsAt"]]);
        scene
            .take(MANAGER)
            .pop()
            .map(|all| Value::from_iter(all.as_array().unwrap().iter().map(alert)))
    };
    minute(&scene, 0, &["DE"]).await;
    let labels = json!({"alertname": "slow", "site": "shop", "source": "ttft", "country": "DE"});
    assert_eq!(scene.take(MANAGER)[0][0]["labels"], labels);
    minute(&scene, 5, &[]).await;
    assert_eq!(latest(), Some(json!([["DE", scene.at(0), scene.at(20)]])));
    minute(&scene, 15, &[]).await;
    scene.take(MANAGER);
    minute(&scene, 16, &[]).await;
    assert_eq!(latest(), Some(json!([["DE", scene.at(0), scene.at(15)]])));
    minute(&scene, 17, &["DE"]).await;
    assert_eq!(latest(), Some(json!([["DE", scene.at(17), scene.at(32)]])));
    minute(&scene, 18, &[]).await;
    minute(&scene, 28, &[]).await;
    scene.take(MANAGER);
    minute(&scene, 34, &[]).await;
    assert_eq!(latest(), None);
}

#[tokio::test]
async fn removing_a_site_resolves_its_incidents() {
    let scene = outage().await;
    scene.tend(0..=0).await;
    scene.app.as_admin(Method::DELETE, "/v1/sites/shop").expect(204).await;
    let [trigger, resolve] = &scene.take("/pager")[..] else { panic!("two events") };
    assert_eq!(
        pick(resolve, &["event_action", "dedup_key"]),
        json!(["resolve", trigger["dedup_key"]])
    );
}
