use reqwest::Method;
use serde_json::{Value, json};
use ttft_sample::{Label, Number, Sample};
use ttft_simulate::{Conditions, Scenario};
use ttft_store::Store;

use crate::app::{Expect, TestApp, pick};

/// Two days from a Tuesday, so that both have the same rhythm.
const PERIOD: &str = "from=2025-03-04&to=2025-03-06";
const RELEASES: &str = "a=release:2.3.0&b=release:new";

fn two_days(samples: u64) -> Scenario {
    Scenario { end: "2025-03-06T00:00:00Z".parse().unwrap(), ..Scenario::healthy(samples, 2) }
}

/// The second day's release makes this change.
fn released(change: impl Fn(&mut Conditions)) -> Vec<Sample> {
    let mut scenario = two_days(4_000);
    scenario.change_after(0.5, |conditions| conditions.release = "new");
    scenario.change_after(0.5, change);
    scenario.samples().collect()
}

async fn app_with(samples: Vec<Sample>) -> TestApp {
    let app = TestApp::new().await;
    app.add_site(json!({"name": "trial", "simulated": true, "retention_days": 3650})).await;
    let store = Store::open(app.database.clone()).await.unwrap();
    let site = store.sites().await.unwrap().into_iter().find(|site| site.simulated).unwrap();
    store.write(site.id, samples).await.unwrap();
    app
}

async fn compare(app: &TestApp, query: &str) -> Value {
    app.get(&format!("/v1/sites/trial/compare?{PERIOD}&{query}")).await
}

fn verdict(comparison: &Value) -> Value {
    pick(comparison, &["verdict", "regressed", "explained_by"])
}

#[tokio::test]
async fn a_slower_release_is_named_with_the_phase_that_explains_it() {
    let app = app_with(released(|conditions| conditions.render_ms = 80.0)).await;
    let comparison = compare(&app, RELEASES).await;
    assert_eq!(verdict(&comparison), json!(["slower", true, "render_ms"]));
    assert_eq!(pick(&comparison, &["simulated", "too_few"]), json!([true, false]));
    assert!(comparison["summary"].as_str().unwrap().starts_with("B is slower by"));

    let report = app.get(&format!("/v1/sites/trial/report?{PERIOD}&where=release:new")).await;
    for percentile in ["p50", "p99"] {
        assert_eq!(
            comparison["percentiles"][percentile]["b"],
            report["total"]["percentiles"][percentile]["value"]
        );
    }
    let by_day = app.get("/v1/sites/trial/compare?since=1d&a_to=2025-03-06&b_to=2025-03-05").await;
    assert_eq!(verdict(&by_day), json!(["faster", false, "render_ms"]));
    assert_eq!(by_day["a"]["samples"], comparison["b"]["samples"]);
}

#[tokio::test]
async fn fewer_tokens_a_second_is_slower() {
    let app = app_with(released(|conditions| conditions.slowness = 1.3)).await;
    let comparison = compare(&app, &format!("{RELEASES}&metric=tokens_per_s")).await;
    assert_eq!(verdict(&comparison), json!(["slower", true, null]));
    assert_eq!(comparison["percentiles"]["p5"]["change"], "worse");
}

#[tokio::test]
async fn a_rise_in_failures_forbids_faster() {
    let app = app_with(released(|new| (new.slowness, new.hanging_share) = (0.6, 0.15))).await;
    let comparison = compare(&app, RELEASES).await;
    assert_eq!(comparison["percentiles"]["p50"]["change"], "better");
    assert_eq!(verdict(&comparison), json!(["cannot_tell", true, null]));
    let changes =
        comparison["rates"].as_object().unwrap().values().map(|rate| rate["change"].clone());
    assert_eq!(Value::from_iter(changes), json!(["cannot_tell", "worse", "worse", "worse"]));
    assert!(comparison["summary"].as_str().unwrap().contains("B has regressed in abandoned"));
}

#[tokio::test]
async fn longer_prompts_are_not_blamed_on_the_release_once_the_mix_is_held() {
    let app = app_with(released(|conditions| conditions.prompt_tokens = 2_500.0)).await;
    assert_eq!(compare(&app, RELEASES).await["verdict"], "slower");
    let held = compare(&app, &format!("{RELEASES}&hold=prompt_size,model")).await;
    assert_eq!(verdict(&held), json!(["cannot_tell", false, null]));
    assert_eq!(held["too_few"], false);
    let counted =
        ["a", "b"].iter().flat_map(|slice| ["samples", "left_out"].map(|key| &held[slice][key]));
    assert_eq!(counted.filter_map(Value::as_u64).sum::<u64>(), 4_000);

    let apart = compare(&app, &format!("{RELEASES}&hold=release")).await;
    assert_eq!(apart["summary"], "Cannot tell: the slices have no release in common.");
}

#[tokio::test]
async fn many_turns_of_two_pages_prove_nothing() {
    let mut samples = released(|conditions| conditions.slowness = 1.3);
    samples.iter_mut().for_each(|sample| sample[Label::Page] = sample[Label::Release].clone());
    let comparison = compare(&app_with(samples).await, RELEASES).await;
    assert_eq!(pick(&comparison, &["verdict", "too_few"]), json!(["cannot_tell", true]));
}

#[tokio::test]
async fn pages_dealt_at_random_into_two_slices_seldom_differ() {
    const DEALS: u32 = 40;
    let mut samples = Vec::from_iter(two_days(3_000).samples());
    for sample in &mut samples {
        let page = u64::from_str_radix(sample[Label::Page].as_deref().unwrap(), 16).unwrap();
        // Five bits of the page's random id in each tag, and each bit is a deal.
        sample.tags =
            (0..8).map(|tag| (tag.to_string(), (page >> (5 * tag) & 31).to_string())).collect();
    }
    let (app, mut false_alarms) = (app_with(samples).await, 0);
    Store::open(app.database.clone()).await.unwrap().seal(Default::default()).await.unwrap();
    for deal in 0..DEALS {
        let with_bit = (0..32)
            .filter(|value| value >> (deal % 5) & 1 == 1)
            .map(|value: u32| value.to_string());
        let (tag, values) = (deal / 5, Vec::from_iter(with_bit).join(","));
        let hold = ["", "prompt_size,model,country"][deal as usize % 2];
        let comparison =
            compare(&app, &format!("a=tag.{tag}:{values}&b=tag.{tag}!:{values}&hold={hold}")).await;
        assert_eq!(comparison["too_few"], false);
        false_alarms += u32::from(verdict(&comparison) != json!(["cannot_tell", false, null]));
    }
    assert!(false_alarms <= DEALS / 20, "{false_alarms}");
}

#[tokio::test]
async fn a_mistake_in_the_slices_is_named() {
    let app = TestApp::new().await;
    for (query, detail) in [
        ("", "the two slices are the same"),
        ("a=1.4&b=1.5", "needs a form like"),
        ("a=release:1&hold=page", "page is an id"),
        ("a=release:1&hold=os,city,model,turn", "hold takes up to 3"),
        ("a_to=soon", "must be a time"),
    ] {
        let given = app
            .as_admin(Method::GET, &format!("/v1/sites/shop/compare?{query}"))
            .problem(400)
            .await;
        assert!(given.contains(detail), "{query}: {given}");
    }
}

#[tokio::test]
async fn more_of_a_metric_means_what_the_metric_declares() {
    let mut samples = released(|_| {});
    for sample in samples.iter_mut().filter(|it| it[Label::Release].as_deref() == Some("new")) {
        for number in [Number::InputTokens, Number::TokensPerS, Number::E2eMs] {
            sample[number] = sample[number].map(|value| 2.0 * value);
        }
    }
    let app = app_with(samples).await;
    for (metric, change, verdict, regressed) in [
        ("input_tokens", "higher", "cannot_tell", false),
        ("tokens_per_s", "better", "faster", false),
        ("e2e_ms", "worse", "slower", true),
    ] {
        let comparison = compare(&app, &format!("{RELEASES}&metric={metric}")).await;
        assert_eq!(comparison["percentiles"]["p50"]["change"], change);
        assert_eq!(pick(&comparison, &["verdict", "regressed"]), json!([verdict, regressed]));
    }
}
