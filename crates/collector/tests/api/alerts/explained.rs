use serde_json::json;

use super::scene::{ALERTS, Scene};
use crate::app::{TestApp, pick};

#[tokio::test]
async fn a_notice_names_the_cause_as_text_and_each_place_fires_by_its_whole_path() {
    let scene = Scene::new().await;
    scene.set("slow", json!({"when": "p90 > 1s", "by": "city", "window": "10m"})).await;
    let backend = "<!channel>";
    for minute in (-120..=0).step_by(4) {
        let turns =
            ["GB", "CA"].into_iter().flat_map(|country| [(country, backend), (country, "other")]);
        let turns = turns.map(|(country, own)| {
            let retrieval_ms = if minute > -10 && own == backend { 2_000 } else { 100 };
            json!({"country": country, "city": "London", "backend": own, "ttft_ms": 200 + retrieval_ms,
                   "wait_ms": 150 + retrieval_ms, "retrieval_ms": retrieval_ms})
        });
        scene.turns(minute, 8, turns).await;
    }
    scene.tend(0..=2).await;

    let notices = scene.take("/hook");
    let mut countries =
        Vec::from_iter(notices.iter().map(|it| it["data"]["key"]["country"].as_str()));
    countries.sort();
    assert_eq!(countries, [Some("CA"), Some("GB")]);
    let causes = &notices[0]["data"]["explanation"]["causes"];
    assert_eq!(
        pick(&causes[0], &["where", "phase"]),
        json!([["backend:<!channel>"], "retrieval_ms"])
    );
    assert!(
        causes[0]["link"]
            .as_str()
            .unwrap()
            .starts_with("https://ttft.example/?site=shop&view=compare")
    );
    let text = json!(scene.take("/chat")).to_string();
    assert_eq!(
        text.matches("`Turns with backend:&lt;!channel&gt; are slower than usual.").count(),
        1,
        "{text}"
    );
    let page = scene.take("/pager")[0]["payload"]["summary"].to_string();
    assert!(page.contains("Turns with backend:<!channel> are slower than usual."), "{page}");
    assert_eq!(scene.history().await[0]["fired"]["explanation"]["changed"], true);
}

#[tokio::test]
async fn a_rule_says_that_its_destination_is_gone() {
    let scene = Scene::new().await;
    assert_eq!(
        scene.set("slow", json!({"when": "p90 > 1s", "notify": ["chat"]})).await["problem"],
        json!(null)
    );
    let without = TestApp::on(scene.app.database.clone(), Default::default()).await;
    let rules = without.get(&format!("{ALERTS}/rules")).await;
    assert_eq!(rules["rules"][0]["problem"], "this collector has no destination \"chat\" to tell");
}
