use axum::http::StatusCode;
use jiff::Timestamp;
use jiff::civil::Weekday;
use rand::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};

use super::scene::{ALERTS, DAY, Scene};
use crate::app::{Expect, pick, sample};

const ZONE: &str = "Asia/Tokyo";
const NINE: i64 = 9 * 60;

/// Minute 0 is the midnight there that begins the Monday before last.
async fn scene() -> Scene {
    let today = Timestamp::now().in_tz(ZONE).unwrap().start_of_day().unwrap();
    let scene = Scene::starting(today.nth_weekday(-2, Weekday::Monday).unwrap().timestamp()).await;
    scene.change_site(json!({"timezone": "asia/tokyo", "summary_to": ["Chat", "hook"]})).await;
    scene
}

/// Two weeks of a turn every few minutes. `extra` is the wait that is added at a minute, in a country and on a backend.
async fn fill(scene: &Scene, every: usize, extra: impl Fn(i64, &str, &str) -> f64) {
    let mut dice = StdRng::seed_from_u64(5);
    let lines = (-14 * DAY..0).step_by(every).map(|minute| {
        let [country, backend] = [&["DE", "FR", "US", "BR"][..], &["<a>", "b"]].map(|it| *it.choose(&mut dice).unwrap());
        let ms = dice.random_range(200.0..600.0_f64).round() + extra(minute, country, backend);
        let turn = json!({"time": scene.at(minute), "country": country, "backend": backend, "ttft_ms": ms, "wait_ms": ms});
        format!("{}\n", sample(turn))
    });
    let import = scene.app.as_admin(Method::POST, "/v1/sites/shop/import");
    import.body(String::from_iter(lines)).expect(200).await;
}

async fn summary(scene: &Scene) -> Value {
    scene.tend(NINE..=NINE).await;
    scene.take("/hook").remove(0)["data"].take()
}

#[tokio::test]
async fn it_is_sent_once_a_week_at_nine_there_however_many_collectors_run() {
    let mut scene = scene().await;
    let others = [scene.another_collector().await, scene.another_collector().await];
    let weeks = |scene: &Scene| {
        Vec::from_iter(scene.take("/hook").iter().map(|it| pick(&it["data"], &["from", "to"])))
    };
    for (minute, start) in
        [(NINE - 1, Some(-14)), (NINE, Some(-7)), (NINE + 10, None), (6 * DAY, None)]
    {
        let all = others.iter().chain([&scene.app]);
        futures_util::future::join_all(all.map(|app| app.collector.tend_alerts(scene.at(minute))))
            .await;
        let expected = start.map(|day| json!([scene.at(day * DAY), scene.at((day + 7) * DAY)]));
        assert_eq!(
            (scene.take("/chat").len(), weeks(&scene)),
            (expected.iter().len(), Vec::from_iter(expected))
        );
        scene.restart().await;
    }

    scene.receiver.lock().unwrap().refusal = Some(StatusCode::BAD_GATEWAY);
    scene.tend(7 * DAY + NINE..=7 * DAY + NINE + 1).await;
    let hook = scene.app.get(&format!("{ALERTS}/destinations")).await["destinations"][1].take();
    assert_eq!(
        pick(&hook["summary"], &["state", "problem"]),
        json!(["pending", "it answered 502 Bad Gateway"])
    );
    scene.receiver.lock().unwrap().refusal = None;
    scene.tend(7 * DAY + NINE + 2..=7 * DAY + NINE + 9).await;
    assert_eq!(scene.take("/chat").len(), 1);
    let receiver = scene.receiver.lock().unwrap();
    let [refused, taken] = &receiver.received[..] else { panic!("two attempts") };
    assert_eq!(
        (&refused.headers["webhook-id"], &taken.body["type"]),
        (&taken.headers["webhook-id"], &json!("summary.weekly"))
    );
}

#[tokio::test]
async fn it_names_the_slow_region_and_what_changed() {
    let scene = scene().await;
    let extra = |minute, country: &str, backend: &str| {
        let is_incident = backend == "<a>" && (-3 * DAY..-2 * DAY).contains(&minute);
        f64::from(300 * u16::from(country == "BR") + 2_000 * u16::from(is_incident))
    };
    fill(&scene, 2, extra).await;
    let week = summary(&scene).await;
    assert_eq!(week["samples"], 5_040);
    assert_eq!(
        Vec::from_iter(week["worst_regions"].as_array().unwrap().iter().map(|it| &it["country"])),
        ["BR"]
    );
    assert_eq!(pick(&week["causes"][0], &["where", "kind"]), json!([["backend:<a>"], "slower"]));
    assert_eq!([&week["waits"]["p95"]["change"], &week["goodput"]["change"]], ["worse", "worse"]);
    let text = scene.take("/chat")[0]["text"].as_str().unwrap().to_owned();
    for part in [
        "*The week* on shop\n5,040 turns from ",
        "(worse than 100.0% the week before)",
        "Brazil by ",
        "backend:&lt;a&gt;",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[tokio::test]
async fn it_claims_nothing_of_a_steady_week_or_a_thin_one() {
    for (every, ending) in [(2, "Nothing got worse"), (2_000, "Too few turns to tell")] {
        let scene = scene().await;
        fill(&scene, every, |_, _, _| 0.0).await;
        let week = summary(&scene).await;
        assert_eq!(pick(&week, &["worst_regions", "causes"]), json!([[], []]));
        let sentences = week["sentences"].as_array().unwrap();
        assert!(sentences.last().unwrap().as_str().unwrap().starts_with(ending), "{sentences:?}");
        assert!(!week["sentences"].to_string().contains("worse than"), "{sentences:?}");
    }
}

#[tokio::test]
async fn a_week_that_is_not_whole_is_not_compared_with_and_a_pager_takes_no_summary() {
    let scene = scene().await;
    fill(&scene, 10, |minute, _, _| if minute < -7 * DAY { 0.0 } else { 300.0 }).await;
    let change =
        |settings: Value| scene.app.as_admin(Method::PATCH, "/v1/sites/shop").json(&settings);
    assert!(change(json!({"summary_to": ["pager"]})).problem(400).await.contains("only alerts"));
    assert!(change(json!({"timezone": "Mars"})).problem(400).await.contains("Europe/Berlin"));
    assert_eq!(change(json!({"retention_days": 10})).expect(200).await["timezone"], ZONE);
    assert_eq!(summary(&scene).await["waits"]["p50"]["a"], Value::Null);

    let young = self::scene().await;
    for day in [-9, -2] {
        young.turns(day * DAY, 200, [json!({"ttft_ms": 300})]).await;
    }
    assert_eq!(pick(&summary(&young).await["waits"]["p50"], &["a", "b"]), json!([null, 300.0]));
}
