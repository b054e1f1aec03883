use jiff::{Timestamp, ToSpan};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use super::scene::{ALERTS, Scene};
use crate::app::{Expect, pick};

fn mute(scene: &Scene, body: Value) -> RequestBuilder {
    scene.app.as_admin(Method::POST, &format!("{ALERTS}/mutes")).json(&body)
}

/// Mutes run out by the real clock, so the scene starts now.
async fn by_browser() -> Scene {
    let scene = Scene::starting(Timestamp::now() - 1.second()).await;
    scene.set("failing", json!({"when": "errors > 5%", "by": "browser", "window": "24h"})).await;
    scene
}

async fn fail(scene: &Scene, browsers: &[&str]) {
    scene.turns(0, 40, browsers.iter().map(|it| json!({"browser": it, "outcome": "error"}))).await;
}

#[tokio::test]
async fn a_muted_group_fires_unheard_and_is_told_when_the_mute_has_run_out() {
    let scene = by_browser().await;
    let muted = mute(&scene, json!({"where": ["browser:safari"], "until": "2h"})).expect(201).await;
    fail(&scene, &["Safari", "Firefox"]).await;
    scene.tend(0..=1).await;
    scene.tend(119..=119).await;
    assert_eq!(scene.news(), ["alert.fired Firefox"]);
    let safari =
        async || scene.history().await.into_iter().filter(|it| it["key"]["browser"] == "Safari");
    let held = safari().await.next().unwrap();
    assert_eq!(pick(&held, &["muted_until", "notices"]), json!([muted["until"], []]));

    scene.tend(121..=123).await;
    assert_eq!(scene.news(), ["alert.fired Safari"]);
    assert_eq!(Vec::from_iter(safari().await.map(|it| it["id"].clone())), [held["id"].clone()]);
}

#[tokio::test]
async fn only_those_who_heard_of_an_alert_hear_of_its_end() {
    let scene = by_browser().await;
    fail(&scene, &["Firefox"]).await;
    scene.tend(0..=0).await;
    mute(&scene, json!({"rule": "Failing", "until": "1h"})).expect(201).await;
    let muted = mute(&scene, json!({"rule": "failing", "until": "30 days", "note": "known"}))
        .expect(201)
        .await;
    assert_eq!(scene.app.get(&format!("{ALERTS}/mutes")).await["mutes"], json!([muted]));
    fail(&scene, &["Safari"]).await;
    scene.tend(1..=1).await;
    scene.turns(0, 900, ["Safari", "Firefox"].map(|browser| json!({ "browser": browser }))).await;
    scene.tend(2..=2).await;

    let unmute = || scene.app.as_admin(Method::DELETE, &format!("{ALERTS}/mutes/{}", muted["id"]));
    unmute().expect(204).await;
    unmute().problem(404).await;
    scene.tend(3..=12).await;
    assert_eq!(scene.news(), ["alert.fired Firefox", "alert.resolved Firefox recovered"]);
    assert!(scene.history().await.iter().all(|it| it["reason"] == "recovered"));
}

#[tokio::test]
async fn a_mute_that_could_cover_nothing_is_refused_and_one_goes_with_its_rule() {
    let scene = by_browser().await;
    scene.set("quiet", json!({"when": "silence", "by": "city"})).await;
    for (body, cause) in [
        (json!({"until": "1h"}), "name a rule"),
        (json!({"rule": "slow", "until": "1h"}), "no rule \"slow\""),
        (json!({"rule": "failing", "where": ["country:DE"], "until": "1h"}), "is not by country"),
        (json!({"where": ["ttft_ms>1"], "until": "1h"}), "no rule is by ttft_ms"),
        (json!({"rule": "failing", "group": "Safari", "until": "1h"}), "unknown field"),
        (json!({"rule": "failing", "until": "2020-01-01"}), "a time to come"),
        (json!({"rule": "failing", "until": "-2h"}), "a time to come"),
        (json!({"rule": "failing", "until": "91d"}), "within 90 days"),
        (json!({"rule": "failing", "until": "1h", "note": "\u{0}"}), "one line"),
    ] {
        let given = mute(&scene, body).problem(400).await;
        assert!(given.contains(cause), "{given}");
    }
    let until = Timestamp::from_second(Timestamp::now().as_second() + 600).unwrap();
    let muted = mute(&scene, json!({"rule": "quiet", "where": ["country=de"], "until": until}))
        .expect(201)
        .await;
    assert_eq!(pick(&muted, &["where", "until"]), json!([["country:DE"], until]));
    scene.app.as_admin(Method::DELETE, &format!("{ALERTS}/rules/quiet")).expect(204).await;
    assert_eq!(scene.app.get(&format!("{ALERTS}/mutes")).await["mutes"], json!([]));
}
