use jiff::{Timestamp, ToSpan};
use reqwest::Method;
use serde_json::{Value, json};
use ttft_store::{Store, testing};

use super::scene::{ALERTS, Scene, outage};
use crate::app::{Expect, pick, sample};

#[tokio::test]
async fn a_rule_is_stored_in_one_spelling_and_a_faulty_one_is_refused() {
    let scene = Scene::new().await;
    let typed = json!({"when": "TTFT p95 above 1.5s", "by": "Country", "where": ["os=iOS"], "notify": ["HOOK", "hook"]});
    let clean = json!({
        "name": "slow-start", "when": "p95 ttft_ms > 1500 ms", "where": ["os:iOS"], "by": "country",
        "window": "15m", "min_count": 30, "notify": ["hook"], "firing": 0, "checked_at": null, "problem": null,
    });
    assert_eq!(scene.set("Slow%20Start", typed).await, clean);

    let put = |name: &str, rule| {
        scene.app.as_admin(Method::PUT, &format!("{ALERTS}/rules/{name}")).json(&rule)
    };
    let url = &scene.receiver_url;
    for (name, rule, cause) in [
        ("slow-start", json!({"when": "goodput > 90%"}), "when all is well"),
        ("a", json!({}), "missing field `when`"),
        ("a", json!({"when": "silence", "url": url}), "unknown field \"url\""),
        ("a", json!({"when": "silence", "notify": [url]}), "the name of a destination"),
        ("a", json!({"when": "silence", "notify": ["other"]}), "known: chat, hook"),
        ("%3Cb%3E", json!({"when": "silence"}), "the name of a rule"),
        ("%FF", json!({"when": "silence"}), "UTF-8"),
    ] {
        let given = put(name, rule).problem(400).await;
        assert!(given.contains(cause), "{given}");
    }
    assert_eq!(scene.app.get(&format!("{ALERTS}/rules")).await["rules"], json!([clean]));

    for number in (1..50).chain([1]) {
        scene.set(&format!("rule-{number}"), json!({"when": "silence"})).await;
    }
    assert!(put("more", json!({"when": "silence"})).problem(400).await.contains("up to 50 rules"));
}

#[tokio::test]
async fn a_preview_gives_the_worst_group_first_and_changes_nothing() {
    let scene = Scene::new().await;
    let turns = |count, model, outcome| {
        (0..count).map(move |_| sample(json!({"model": model, "outcome": outcome})))
    };
    let all = turns(50, "fine", "ok")
        .chain(turns(40, "broken", "error"))
        .chain(turns(3, "rare", "error"));
    scene.app.beacon("shop", all).expect(200).await;
    let preview = scene.app.get(&format!("{ALERTS}/preview?when=errors>5%25&by=model")).await;
    let groups = preview["groups"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(groups.map(|one| json!([
            one["key"]["model"],
            one["standing"],
            one["value"]
        ]))),
        json!([["broken", "breached", 1.0], ["fine", "within", 0.0], ["rare", "too_few", null]])
    );
    scene.app.collector.tend_alerts(Timestamp::now()).await;
    assert!(scene.history().await.is_empty());
}

#[tokio::test]
async fn saving_a_rule_again_keeps_its_alert_but_changing_or_removing_it_ends_that() {
    let scene = outage().await;
    scene.tend(0..=0).await;
    scene
        .set("failing", json!({"when": "Error rate > 5 %", "window": "5 min", "notify": []}))
        .await;
    scene.tend(1..=1).await;
    assert_eq!(scene.news(), ["alert.fired"]);

    // The API ends alerts by the real clock, so the rest happens in the present.
    let now = Timestamp::now() + 1.minute();
    let errors = (0..40).map(|_| sample(json!({"outcome": "error"})));
    scene.app.beacon("shop", errors).expect(200).await;
    scene.set("failing", json!({"when": "errors > 5%", "window": "1h"})).await;
    scene.app.collector.tend_alerts(now + 10.minutes()).await;
    assert_eq!(scene.news(), ["alert.resolved rule_changed", "alert.fired"]);

    let remove = || scene.app.as_admin(Method::DELETE, &format!("{ALERTS}/rules/failing"));
    remove().expect(204).await;
    remove().problem(404).await;
    scene.app.collector.tend_alerts(now + 20.minutes()).await;
    assert_eq!(scene.news(), ["alert.resolved rule_removed"]);
    let older = scene.app.get(&format!("{ALERTS}?limit=1&offset=1")).await;
    assert_eq!(pick(&older["alerts"][0], &["rule", "reason"]), json!(["failing", "rule_changed"]));
}

#[tokio::test]
async fn ended_alerts_go_with_the_retention_and_everything_goes_with_the_site() {
    let scene = outage().await;
    scene.set("brief", json!({"when": "goodput < 50%"})).await;
    scene.tend(0..=0).await;
    scene.app.as_admin(Method::DELETE, &format!("{ALERTS}/rules/brief")).expect(204).await;
    let rows = async |table| {
        testing::count(&scene.app.database, &format!("SELECT count(*) FROM {table}")).await
    };
    let counts =
        async || [rows("alert_rules").await, rows("alerts").await, rows("alert_notices").await];
    assert_eq!(counts().await, [1, 2, 12]);

    let store = Store::open(scene.app.database.clone()).await.unwrap();
    // The collector's own first pass may hold the lock for a moment.
    crate::app::until("the retention", async || {
        store.expire(Timestamp::now() + (91 * 24).hours()).await.unwrap();
        counts().await == [1, 1, 4]
    })
    .await;
    scene.app.as_admin(Method::DELETE, "/v1/sites/shop").expect(204).await;
    assert_eq!(counts().await, [0, 0, 0]);
}
