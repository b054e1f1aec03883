//! Whether people go on after longer waits.

use serde_json::Value;
use ttft_simulate::Scenario;

use crate::simulation::{ask, scenario};

async fn next_message(seed: u64, samples: u64, deterrence: f64, query: &str) -> Value {
    let traffic =
        scenario(samples, 0.0, |all| (all.deterrence, all.tool_ms) = (deterrence, 1_500.0));
    ask(&Scenario { seed, ..traffic }, &format!("patience?{query}")).await["next_message"].take()
}

#[tokio::test]
async fn a_planted_effect_is_found_at_its_size() {
    let found = next_message(1, 12_000, 0.06, "").await;
    assert_eq!(found["verdict"], "fewer_messages");
    assert!(found["summary"].as_str().unwrap().contains("an association"));
    let bound = |name| found["per_doubling"][name].as_f64().unwrap();
    assert!((bound("low")..bound("high")).contains(&-0.06), "{found}");
    let chance = |at: usize, name| found["waits"][at]["chance"][name].as_f64().unwrap();
    assert!(chance(0, "low") > chance(4, "high"), "{found}");
    let of_one_model = next_message(1, 12_000, 0.06, "where=model!=").await;
    assert_eq!(of_one_model["verdict"], "fewer_messages");
}

#[tokio::test]
async fn none_is_found_where_there_is_none() {
    let mut verdicts = Vec::new();
    for seed in 0..10 {
        verdicts.push(next_message(seed, 3_000, 0.0, "").await["verdict"].take());
    }
    assert!(verdicts.iter().filter(|it| *it == "cannot_tell").count() >= 9, "{verdicts:?}");
}

#[tokio::test]
async fn too_few_turns_and_filters_that_split_a_page_give_no_verdict() {
    assert_eq!(next_message(1, 40, 0.06, "").await["verdict"], "too_few");
    let split = next_message(1, 500, 0.06, "where=cache:miss").await;
    assert!(split["summary"].as_str().unwrap().starts_with("Cannot tell with a filter on cache"));
}
