use reqwest::Method;
use serde_json::json;

use super::scene::{ALERTS, DAY, Scene};
use crate::app::{Expect, pick};

#[tokio::test]
async fn a_burn_fires_only_while_it_lasts_and_tells_what_is_left_of_the_budget() {
    let scene = Scene::new().await;
    scene.change_site(json!({"goodput_target": 0.99})).await;
    let rule = scene.set("burning", json!({"when": "Burn rate above 14.4 times"})).await;
    assert_eq!(pick(&rule, &["when", "window"]), json!(["burn rate > 14.4x", "1h"]));
    let (good, missed) = (json!({"ttft_ms": 300}), json!({"ttft_ms": 3000}));
    let budget = async || scene.app.get("/v1/sites/shop/budget").await;
    scene.turns(-DAY, 499, [good.clone()]).await;
    assert!(budget().await["summary"].as_str().unwrap().starts_with("Too few turns to tell"));
    scene.turns(-DAY, 9_311, [good.clone()]).await;

    scene.turns(-30, 50, [missed.clone()]).await;
    scene.turns(0, 100, [good]).await;
    scene.tend(0..=0).await;
    assert!(scene.news().is_empty());
    scene.turns(1, 40, [missed]).await;
    scene.tend(1..=1).await;
    assert_eq!(
        scene.take("/hook")[0]["data"]["summary"],
        "burn rate in the last 1h: 47.4x in 190 turns (95% interval 40.1x to 54.7x), and 28.6x in the last 5m. \
         The limit is 14.4x, for a target of 99%. 10.0% of the 30-day error budget is left: 90 of 10,000 turns \
         missed the objectives, and a target of 99% allows 100."
    );
    assert_eq!(
        pick(&budget().await, &["judged", "missed", "allowed", "left"]),
        json!([10_000, 90, 100.0, 0.1])
    );

    scene.change_site(json!({"goodput_target": 0.9})).await;
    scene.tend(2..=2).await;
    let rules = scene.app.get(&format!("{ALERTS}/rules")).await;
    assert_eq!(rules["rules"][0]["problem"], "no value can be past its limit");
    scene.change_site(json!({"goodput_target": 0.999})).await;
    assert_eq!(budget().await["left"], -8.0);
    let patch =
        scene.app.as_admin(Method::PATCH, "/v1/sites/shop").json(&json!({"goodput_target": 99}));
    assert!(patch.problem(400).await.contains("such as 0.99"));
}
