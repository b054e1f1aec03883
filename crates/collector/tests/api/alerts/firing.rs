use jiff::ToSpan;
use serde_json::{Value, json};
use ttft_store::{Store, testing};

use super::scene::{ALERTS, DAY, Scene, outage};
use crate::app::pick;

const NOTHING: [&str; 0] = [];

fn waits(country: &str, ttft_ms: u32) -> Value {
    json!({"country": country, "ttft_ms": ttft_ms, "model": "big"})
}

#[tokio::test]
async fn each_country_fires_and_resolves_once_across_restarts() {
    let mut scene = Scene::new().await;
    let rule = json!({"when": "p50 > 1s", "by": "country", "window": "5m", "where": ["model:big"]});
    scene.set("slow", rule).await;
    let other_model = json!({"country": "US", "ttft_ms": 9000});
    scene.turns(0, 40, [waits("DE", 3000), waits("FR", 300), other_model]).await;
    scene.turns(0, 29, [waits("NZ", 9000)]).await;
    scene.tend(0..=1).await;
    let [fired] = &scene.take("/hook")[..] else { panic!("one notice") };
    assert_eq!(pick(fired, &["type", "timestamp"]), json!(["alert.fired", scene.at(0)]));
    assert_eq!(
        pick(&fired["data"], &["site", "rule", "key", "summary"]),
        json!(["shop", "slow", {"country": "DE"}, "p50 ttft_ms in the last 5m: 3000 ms in 40 turns \
                (95% interval 3000 ms). The limit is 1000 ms."])
    );
    let view =
        fired["data"]["link"].as_str().unwrap().strip_prefix("https://ttft.example/?site=shop&");
    let linked = scene.app.get(&format!("/v1/sites/shop/report?{}", view.unwrap())).await;
    assert_eq!(linked["total"]["samples"], 40);

    // Fast, slow again before ten minutes are up, and then fast for good.
    for (minute, ttft_ms) in [(5, 300), (10, 3000), (15, 300), (20, 300)] {
        scene.restart().await;
        scene.turns(minute, 40, [waits("DE", ttft_ms)]).await;
        scene.tend(minute..=minute + 4).await;
    }
    assert_eq!(scene.news(), NOTHING);
    assert_eq!(scene.app.get(&format!("{ALERTS}/rules")).await["rules"][0]["firing"], 1);
    scene.turns(25, 40, [waits("DE", 300)]).await;
    scene.tend(25..=27).await;
    assert_eq!(scene.news(), ["alert.resolved DE recovered"]);

    scene.turns(40, 40, [waits("DE", 3000)]).await;
    scene.tend(40..=40).await;
    assert_eq!(scene.news(), ["alert.fired DE"]);
    let times =
        scene.history().await.into_iter().map(|one| pick(&one, &["fired_at", "resolved_at"]));
    assert_eq!(Value::from_iter(times), json!([[scene.at(40), null], [scene.at(0), scene.at(25)]]));
}

#[tokio::test]
async fn collectors_that_race_tell_each_destination_once() {
    let scene = Scene::new().await;
    let others = [scene.another_collector().await, scene.another_collector().await];
    for rule in 0..5 {
        scene.set(&format!("slow-{rule}"), json!({"when": "p50 > 1s", "by": "country"})).await;
    }
    for (minute, ttft_ms) in [(0, 3000), (20, 300), (30, 300)] {
        scene.turns(minute, 40, ["DE", "FR", "JP"].map(|country| waits(country, ttft_ms))).await;
        let all = others.iter().chain([&scene.app]);
        futures_util::future::join_all(all.map(|app| app.collector.tend_alerts(scene.at(minute))))
            .await;
    }
    let mut news = scene.news();
    news.sort();
    let each =
        |text: &str| ["DE", "FR", "JP"].map(|code| vec![text.replace('_', code); 5]).concat();
    assert_eq!(news, [each("alert.fired _"), each("alert.resolved _ recovered")].concat());
    assert_eq!([scene.take("/chat").len(), scene.take("/pager").len()], [10, 10]);
}

#[tokio::test]
async fn a_check_that_was_overtaken_is_not_saved() {
    let scene = outage().await;
    let store = Store::open(scene.app.database.clone()).await.unwrap();
    let pause = jiff::SignedDuration::from_mins(1);
    let claim = async |time| store.claim_alert_check(time, pause).await.unwrap();
    let save = async |check| store.save_alert_check(check, (&[], None), &[], scene.at(1)).await;

    let stalled = claim(scene.at(0)).await.unwrap();
    assert!(claim(scene.at(0) + 59.seconds()).await.is_none());
    let latest = claim(scene.at(1)).await.unwrap();
    assert!(!save(&stalled).await.unwrap());
    assert!(save(&latest).await.unwrap());
    scene.set("failing", json!({"when": "errors > 50%"})).await;
    assert!(!save(&latest).await.unwrap());
}

#[tokio::test]
async fn a_rise_is_over_what_is_usual_for_that_group_at_that_time_of_the_week() {
    let scene = Scene::new().await;
    scene.set("rise", json!({"when": "p50 > 1.5x usual", "by": "country"})).await;
    for week in 1..=2 {
        scene.turns(-week * 7 * DAY, 40, [waits("DE", 300), waits("AU", 2000)]).await;
        scene.turns(-week * 7 * DAY - 60, 100, [waits("DE", 5000), waits("AU", 100)]).await;
    }
    scene.turns(0, 40, [waits("DE", 600), waits("AU", 2500), waits("BR", 9000)]).await;
    scene.tend(0..=0).await;
    assert_eq!(scene.news(), ["alert.fired DE"]);
    let fired = &scene.history().await[0]["fired"];
    assert_eq!(pick(fired, &["value", "usual", "limit"]), json!([600.0, 300.0, 450.0]));
}

#[tokio::test]
async fn an_outage_is_seen_by_each_rule_that_it_touches() {
    let scene = Scene::new().await;
    for (name, when) in [
        ("a", "abandoned > 10%"),
        ("e", "errors > 10%"),
        ("g", "goodput < 90%"),
        ("m", "p50 > 1s"),
        ("p", "p95 > 1s"),
    ] {
        scene.set(name, json!({ "when": when })).await;
    }
    scene.turns(0, 50, [waits("DE", 300), waits("FR", 300), json!({"outcome": "abandoned"})]).await;
    scene.tend(0..=0).await;
    let fired =
        scene.history().await.into_iter().map(|one| json!([one["rule"], one["fired"]["value"]]));
    let mut fired = Vec::from_iter(fired);
    fired.sort_by_key(Value::to_string);
    assert_eq!(json!(fired), json!([["a", 1.0 / 3.0], ["g", 2.0 / 3.0], ["p", 300.0]]));
}

#[tokio::test]
async fn a_group_that_falls_silent_fires_and_is_closed_if_it_never_returns() {
    let scene = Scene::new().await;
    scene.set("quiet", json!({"when": "silence", "by": "country"})).await;
    scene.turns(0, 40, [waits("DE", 300), waits("FR", 300)]).await;
    scene.turns(0, 3, [waits("NZ", 300)]).await;
    scene.turns(10, 1, [waits("FR", 300)]).await;
    scene.tend(14..=14).await;
    assert_eq!(scene.news(), NOTHING);
    scene.tend(15..=16).await;
    assert_eq!(scene.news(), ["alert.fired DE"]);
    scene.tend(2 * DAY..=2 * DAY).await;
    assert_eq!(scene.news(), ["alert.resolved DE too_few"]);
}

#[tokio::test]
async fn groups_are_bounded_but_one_that_fires_stays_watched() {
    let scene = Scene::new().await;
    scene.set("slow", json!({"when": "p50 > 1s", "by": "model", "min_count": 1})).await;
    let model = |name: String, ttft_ms| json!({"model": name, "ttft_ms": ttft_ms});
    scene.turns(0, 10, [model("small".into(), 3000)]).await;
    scene.tend(0..=0).await;
    scene.turns(20, 2, (0..2_050).map(|number| model(format!("m{number}"), 300))).await;
    scene.turns(20, 1, [model("small".into(), 300)]).await;
    scene.tend(20..=20).await;
    scene.tend(30..=30).await;
    assert_eq!(scene.news(), ["alert.fired small", "alert.resolved small recovered"]);
    let rules = scene.app.get(&format!("{ALERTS}/rules")).await;
    assert_eq!(rules["rules"][0]["problem"], "only the 2000 busiest groups are watched");
}

#[tokio::test]
async fn a_check_that_cannot_read_the_samples_says_so_and_is_not_silence() {
    let scene = Scene::new().await;
    scene.set("quiet", json!({"when": "silence"})).await;
    scene.turns(-60, 40, [json!({})]).await;
    testing::execute(&scene.app.database, "ALTER TABLE blocks RENAME TO hidden").await;
    scene.tend(0..=0).await;
    let problem =
        async || scene.app.get(&format!("{ALERTS}/rules")).await["rules"][0]["problem"].take();
    assert!(problem().await.as_str().unwrap().contains("refused a query"));
    assert!(scene.app.get("/metrics").await.as_str().unwrap().contains("checks_failed_total 1\n"));
    assert_eq!(scene.news(), NOTHING);

    testing::execute(&scene.app.database, "ALTER TABLE hidden RENAME TO blocks").await;
    scene.tend(1..=1).await;
    assert_eq!((problem().await, scene.news()), (Value::Null, vec!["alert.fired".into()]));
}
