use jiff::Timestamp;
use rand::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};
use ttft_alert::Rule;
use ttft_api::RuleText;
use ttft_store::Store;

use super::scene::{ALERTS, DAY, Scene};
use crate::app::{Expect, pick, sample};

async fn backtest(scene: &Scene, rule: &[(&str, &str)]) -> Value {
    scene.app.as_admin(Method::GET, &format!("{ALERTS}/backtest")).query(rule).expect(200).await
}

/// Six hours in two countries, and the same a week before. Germany is slow and fails in the second hour,
/// and France is silent in the fourth.
async fn scene() -> Scene {
    let minute = Timestamp::now().as_second() / 60;
    let scene = Scene::starting(Timestamp::from_second(60 * (minute - 5 * DAY)).unwrap()).await;
    let (mut dice, mut lines) = (StdRng::seed_from_u64(3), String::new());
    for minute in (0..360).chain(-7 * DAY..-7 * DAY + 360) {
        for country in ["DE", "FR"].repeat(5) {
            let is_bad = country == "DE" && (60..120).contains(&minute);
            let mut turn = json!({"country": country, "time": scene.at(minute)});
            match dice.random_bool(if is_bad { 0.4 } else { 0.01 }) {
                true => turn["outcome"] = json!("error"),
                false => {
                    turn["ttft_ms"] =
                        json!(dice.random_range(200..600) * if is_bad { 6 } else { 1 })
                }
            }
            if country == "DE" || !(180..240).contains(&minute) {
                lines += &format!("{}\n", sample(turn));
            }
        }
    }
    scene.app.as_admin(Method::POST, "/v1/sites/shop/import").body(lines).expect(200).await;
    scene
}

#[tokio::test]
async fn it_gives_the_alerts_of_a_real_rule_that_is_checked_at_the_same_moments() {
    let scene = scene().await;
    let conditions = ["p90 > 1s", "p50 > 2x usual", "errors > 10%", "burn rate > 6x", "silence"];
    let store = Store::open(scene.app.database.clone()).await.unwrap();
    let stored = store.site("shop").await.unwrap().unwrap();
    let (id, objectives) = (stored.id, &stored.objectives);
    let site =
        ttft_analysis::Site { store: &store, id, name: "shop", simulated: false, objectives };
    let mut expected = Vec::new();
    for when in conditions {
        let text = RuleText { when: when.into(), by: Some("country".into()), ..Default::default() };
        let rule = Rule::read(&text, Default::default()).unwrap();
        expected.push(json!(ttft_analysis::backtest(site, &rule, scene.at(295)).await.unwrap()));
    }
    for (at, when) in conditions.iter().enumerate() {
        scene.set(&format!("r{at}"), json!({"when": when, "by": "country", "notify": []})).await;
    }
    for minute in (30..300).step_by(5) {
        scene.tend(minute..=minute).await;
    }
    let story = |it: &Value| {
        json!([
            pick(it, &["key", "fired_at", "resolved_at", "reason"]),
            pick(&it["fired"], &["value", "limit", "link"])
        ])
    };
    let history = scene.history().await;
    for (at, past) in expected.iter().enumerate() {
        let real = history.iter().filter(|it| it["rule"] == format!("r{at}")).map(story);
        let within = |it: &&Value| {
            let fired_at = it["fired_at"].as_str().unwrap().parse().unwrap();
            (scene.at(0)..scene.at(300)).contains::<Timestamp>(&fired_at)
        };
        let replayed =
            Vec::from_iter(past["alerts"].as_array().unwrap().iter().filter(within).map(story));
        assert_eq!((replayed.len(), &replayed), (1, &Vec::from_iter(real)), "{}", conditions[at]);
    }
}

#[tokio::test]
async fn it_tells_a_quiet_past_from_one_that_cannot_be_judged() {
    let scene = scene().await;
    let told = async |rule| pick(&backtest(&scene, rule).await, &["count", "too_few", "summary"]);
    let quiet = told(&[("when", "p50 > 1s"), ("where", "country:FR"), ("window", "1h")]).await;
    let start = "Checked every 5m, it would not have fired in the last 30 days. It had enough turns to judge in 1.";
    assert!(
        quiet[0] == 0 && quiet[1] == false && quiet[2].as_str().unwrap().starts_with(start),
        "{quiet}"
    );
    assert_eq!(
        told(&[("when", "p50 > 1s"), ("min_count", "500")]).await,
        json!([0, true, "Too few turns to tell: it could judge nothing in the last 30 days."])
    );
    assert_eq!(told(&[("when", "waiting > 1")]).await[1], true);

    scene.turns(0, 1, (0..100).map(|it| json!({"model": format!("m{it}")}))).await;
    let cut = backtest(&scene, &[("when", "errors > 5%"), ("by", "model")]).await;
    assert!(
        cut["summary"].as_str().unwrap().ends_with("busiest of 101 groups were tried."),
        "{cut}"
    );
}
