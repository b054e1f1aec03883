//! Findings, load, patience and the slowest turns, on seeded traffic in which the truth is known.

use serde_json::{Value, json};
use ttft_sample::Number;
use ttft_simulate::{Conditions, Scenario};

use crate::app::{Expect, TestApp, sample};
use crate::simulation::{ask, scenario};

async fn findings(scenario: &Scenario) -> Vec<Value> {
    let answer = ask(scenario, "insights").await;
    assert_eq!(answer["too_few"], false);
    answer["findings"].as_array().unwrap().clone()
}

/// The finding must come first, since its cause is the only one.
async fn assert_finds(kind: &str, scenario: Scenario) -> Value {
    let findings = findings(&scenario).await;
    assert!(
        findings.first().is_some_and(|first| first["kind"] == kind),
        "{kind} is not first in {findings:#?}"
    );
    findings[0].clone()
}

#[tokio::test]
async fn each_planted_change_is_found() {
    assert_finds(
        "queueing",
        scenario(12_000, 0.5, |now| (now.peak_inflight, now.queue_ms_each) = (27.0, 600.0)),
    )
    .await;
    assert_finds("capacity", scenario(4_000, 0.5, |now| now.slowness = 1.8)).await;
    assert_finds("cache", scenario(4_000, 0.5, |now| now.prefix_hits = 0.1)).await;
    assert_finds("prompts", scenario(4_000, 0.5, |now| now.prompt_tokens = 2_000.0)).await;
    let release = assert_finds(
        "release",
        scenario(4_000, 0.7, |now| (now.release, now.slowness) = ("3,0", 1.6)),
    )
    .await;
    assert_eq!(release["sentence"], "Release 3,0 is slower than 2.3.0.");
    let link = release["link"].as_str().unwrap();
    assert!(
        link.contains("view=compare&metric=ttft_ms&a=release%3A2.3.0&b=release%3A3%5C%2C0"),
        "{link}"
    );
    let failing = assert_finds(
        "release",
        scenario(4_000, 0.8, |now| (now.release, now.error_share) = ("3", 0.1)),
    )
    .await;
    assert_eq!(failing["sentence"], "Release 3 loses more turns than 2.3.0.");
}

#[tokio::test]
async fn a_rise_is_laid_to_its_own_phase() {
    let rendering = assert_finds("slower", scenario(3_000, 0.8, |now| now.render_ms = 150.0)).await;
    assert!(rendering["evidence"].as_str().unwrap().contains("rendering went from"), "{rendering}");
    let release = scenario(3_000, 0.7, |now| (now.release, now.retrieval_ms) = ("3", 600.0));
    let in_tokyo = ask(&release, "insights?timezone=Asia/Tokyo").await;
    let evidence = in_tokyo["findings"][0]["evidence"].as_str().unwrap();
    assert!(evidence.contains(" JST, against"), "{evidence}");
    let compared = ask(&release, "compare?a=release:2.3.0&b=release:3").await;
    assert_eq!(compared["explained_by"], "retrieval_ms");
    let cause = &ask(&release, "explain").await["causes"][0];
    assert_eq!(
        json!([cause["where"], cause["phase"]]),
        json!([["release:3", "route:/api/search"], "retrieval_ms"])
    );
}

#[tokio::test]
async fn what_cannot_be_explained_is_refused_with_the_reason() {
    let app = TestApp::new().await;
    for (query, detail) in [
        ("metric=cached_tokens", "neither better nor worse"),
        ("at_to=1h", "needs at_from"),
        ("at_from=1h&at_to=2h", "before at_to"),
        ("at_from=soon", "at_from"),
    ] {
        let request =
            app.as_admin(reqwest::Method::GET, &format!("/v1/sites/shop/explain?{query}"));
        let given = request.problem(400).await;
        assert!(given.contains(detail), "{given}");
    }
    assert_eq!(app.get("/v1/sites/shop/explain?from=1970-01-01").await["too_few"], true);
}

#[tokio::test]
async fn evidence_gives_no_figure_for_what_has_no_turns() {
    let mut dead = scenario(4_000, 0.0, |all| all.retrieval_ms = 1_500.0);
    dead.change_after(0.7, |now| (now.release, now.error_share) = ("3", 1.0));
    let summary = ask(&dead, "compare?a=release:2.3.0&b=release:3").await["summary"].to_string();
    assert!(summary.contains("No turn of B was measured. B has regressed"), "{summary}");
    let evidence = assert_finds("release", dead).await["evidence"].to_string();
    assert!(
        evidence.contains("no waits to compare") && evidence.contains("to 100.0%"),
        "{evidence}"
    );
}

#[tokio::test]
async fn buffered_replies_on_a_socket_are_held_against_no_response() {
    let app = TestApp::new().await;
    for _ in 0..2 {
        let turns = (0..100).map(|_| sample(json!({"ttft_ms": 900, "buffered": true})));
        app.beacon("shop", turns).expect(200).await;
    }
    let answer = app.get("/v1/sites/shop/insights").await;
    assert_eq!(answer["findings"][0]["evidence"], "Their p50 is 900 ms.");
}

#[tokio::test]
async fn each_planted_standing_cause_is_found() {
    assert_finds("retrieval", scenario(2_000, 0.0, |all| all.retrieval_ms = 1_500.0)).await;
    assert_finds("rendering", scenario(2_000, 0.0, |all| all.render_ms = 300.0)).await;
    assert_finds("buffered", scenario(2_000, 0.0, |all| all.buffered_share = 0.3)).await;
    assert_finds("timing_hidden", scenario(2_000, 0.0, |all| all.timing_allowed = false)).await;
    let far = assert_finds("distance", scenario(4_000, 0.0, |all| all.distance = 2.0)).await;
    assert!(far["sentence"].as_str().unwrap().contains("from nearby could save"));
    let untold = assert_finds(
        "distance",
        scenario(4_000, 0.0, |all| (all.distance, all.server_timing) = (2.0, false)),
    )
    .await;
    assert!(untold["evidence"].as_str().unwrap().contains("cannot be told without transit_ms"));
}

#[tokio::test]
async fn healthy_traffic_gives_a_finding_at_most_one_time_in_twenty() {
    let mut alarms = Vec::new();
    for seed in 0..20 {
        let harmless_release = scenario(1_000 + 100 * seed, 0.7, |now| now.release = "2.4.0");
        alarms.extend(findings(&Scenario { seed, ..harmless_release }).await.into_iter().next());
    }
    assert!(alarms.len() <= 1, "{alarms:#?}");
}

#[tokio::test]
async fn the_knee_is_found_where_queueing_starts_whether_told_or_estimated() {
    let saturated = |all: &mut Conditions| (all.peak_inflight, all.queue_ms_each) = (50.0, 200.0);
    let told = ask(&scenario(20_000, 0.0, saturated), "load").await;
    assert_eq!(told["estimated"], false);
    assert!((29.0..=36.0).contains(&told["knee"].as_f64().unwrap()), "{}", told["knee"]);
    assert_eq!(ask(&scenario(6_000, 0.0, |_| {}), "load").await["knee"], Value::Null);

    let untold = scenario(6_000, 0.0, |all| (all.server_timing, all.sample_rate) = (false, 0.01));
    let estimated = ask(&untold, "load").await;
    assert_eq!(estimated["estimated"], true);
    let week =
        untold.samples().filter(|sample| sample.time >= "2026-06-08T00:00:00Z".parse().unwrap());
    let mean_overlap =
        week.filter_map(|sample| sample[Number::E2eMs]).sum::<f64>() * 100.0 / (7.0 * 86_400_000.0);
    let levels = Vec::from_iter(
        estimated["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| step["concurrency"].as_f64().unwrap()),
    );
    assert!(
        levels.is_sorted()
            && levels[0] < mean_overlap
            && mean_overlap < levels[levels.len() / 2 + 2],
        "{mean_overlap} {levels:?}"
    );
}

#[tokio::test]
async fn patience_recovers_the_planted_median_though_most_turns_are_served_first() {
    let answer = ask(&scenario(6_000, 0.0, |all| all.hanging_share = 0.2), "patience").await;
    let points = answer["points"].as_array().unwrap();
    let half =
        points.iter().find(|point| point["given_up"]["value"].as_f64() >= Some(0.5)).unwrap();
    assert!((8..=11).contains(&half["seconds"].as_u64().unwrap()), "{half}");
}

#[tokio::test]
async fn the_slowest_turns_are_those_that_sorting_gives() {
    let scenario = scenario(3_000, 0.0, |_| {});
    let week =
        scenario.samples().filter(|sample| sample.time >= "2026-06-08T00:00:00Z".parse().unwrap());
    let mut waits = Vec::from_iter(week.filter_map(|sample| sample[Number::TtftMs]));
    waits.sort_by(|a, b| b.total_cmp(a));
    let answer = ask(&scenario, "slowest").await;
    let given = answer["samples"]
        .as_array()
        .unwrap()
        .iter()
        .map(|sample| sample["ttft_ms"].as_f64().unwrap());
    assert_eq!(Vec::from_iter(given), waits[..25]);
}

#[tokio::test]
async fn slow_tools_are_found_in_the_wait_for_the_final_answer_alone() {
    let kinds = async |samples, tool_ms, metric: &str| {
        let agents = scenario(samples, 0.0, |all| (all.agent_share, all.tool_ms) = (0.8, tool_ms));
        let answer = ask(&agents, &format!("insights?metric={metric}")).await;
        assert_eq!(answer["metric"], metric);
        let findings = answer["findings"].as_array().unwrap();
        json!([answer["too_few"], Vec::from_iter(findings.iter().map(|it| &it["kind"]))])
    };
    assert_eq!(kinds(2_000, 4_000.0, "final_answer_ms").await, json!([false, ["tools"]]));
    assert_eq!(kinds(2_000, 4_000.0, "ttft_ms").await, json!([false, []]));
    assert_eq!(kinds(2_000, 50.0, "final_answer_ms").await, json!([false, []]));
    assert_eq!(kinds(200, 4_000.0, "final_answer_ms").await, json!([true, []]));
}

#[tokio::test]
async fn more_steps_are_no_longer_prompts() {
    let findings = findings(&scenario(4_000, 0.5, |now| now.agent_share = 1.0)).await;
    assert!(findings.iter().all(|finding| finding["kind"] != "prompts"), "{findings:#?}");
}

#[tokio::test]
async fn patience_for_the_final_answer_counts_those_who_left_during_a_tool() {
    let agents = scenario(6_000, 0.0, |all| (all.agent_share, all.tool_ms) = (0.8, 12_000.0));
    let first = ask(&agents, "patience").await;
    let last = ask(&agents, "patience?metric=final_answer_ms").await;
    assert!(first["gave_up"].as_u64() < Some(60) && last["gave_up"].as_u64() > Some(500), "{last}");
    // People were made to wait 13.5 s for an answer, at the median.
    let points = last["points"].as_array().unwrap();
    let half = points.iter().find(|it| it["given_up"]["value"].as_f64() >= Some(0.5)).unwrap();
    assert!((12..=16).contains(&half["seconds"].as_u64().unwrap()), "{half}");
}
