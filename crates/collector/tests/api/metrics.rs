use reqwest::Method;
use serde_json::{Value, json};

use crate::app::{Expect, TestApp, sample};

/// The series whose names start so, less the name's start.
fn series(text: &Value, start: &str) -> Vec<String> {
    let lines = text.as_str().unwrap().lines();
    lines.filter_map(|line| line.strip_prefix(start).map(String::from)).collect()
}

#[tokio::test]
async fn histograms_are_in_seconds_and_count_each_stored_turn_once() {
    let app = TestApp::new().await;
    let turns = [
        json!({"ttft_ms": 100, "tpot_ms": 25, "e2e_ms": 2000}),
        json!({"ttft_ms": 400, "e2e_ms": 500, "outcome": "stopped"}),
        json!({"outcome": "error"}),
        json!({"ttft_ms": -1}),
    ];
    let turns = turns.map(|mut fields| {
        (fields["timezone"], fields["model"]) = (json!("Asia/Tokyo"), json!("big"));
        sample(fields)
    });
    app.beacon("shop", [&turns[..], &turns[..1]].concat()).expect(200).await;
    assert_eq!(app.beacon("shop", turns).expect(200).await["duplicates"], 3);

    let text = app.get("/metrics").await;
    let labels = r#"{country="JP",model="big",site="shop""#;
    let of = |name: &str, rest: &str| series(&text, &format!("ttft_{name}{labels}{rest}"));
    let first_token = |le| of("time_to_first_token_seconds_bucket", &format!(",le=\"{le}\"}} "));
    assert_eq!(
        ["0.08", "0.1", "0.25", "0.5", "+Inf"].map(first_token).concat(),
        ["0", "1", "1", "2", "2"]
    );
    assert_eq!(of("time_to_first_token_seconds_sum", "} "), ["0.5"]);
    assert_eq!(of("time_per_output_token_seconds_bucket", ",le=\"0.025\"} "), ["1"]);
    assert_eq!(of("turn_duration_seconds_sum", "} "), ["2"]);
    assert_eq!(
        series(&text, r#"ttft_turns_total{country="JP",model="big",outcome="#),
        [("abandoned", 0), ("error", 1), ("ok", 1), ("stopped", 1)]
            .map(|(outcome, count)| format!("\"{outcome}\",site=\"shop\"}} {count}"))
    );
}

#[tokio::test]
async fn a_sites_series_are_its_own_are_bounded_and_go_with_it() {
    let app = TestApp::new().await;
    app.add_site(json!({"name": "blog"})).await;
    let flood = (0..100).map(|number| sample(json!({"model": format!("m{number}"), "ttft_ms": 1})));
    app.beacon("shop", flood).expect(200).await;
    app.beacon("blog", [sample(json!({"model": "own", "ttft_ms": 1}))]).expect(200).await;
    let counts = |text: Value| series(&text, "ttft_time_to_first_token_seconds_count");

    let all = counts(app.get("/metrics").await);
    assert_eq!(all.len(), 20 + 1 + 1);
    assert!(all.contains(&r#"{country="",model="(other)",site="shop"} 80"#.into()), "{all:?}");
    let blog = [r#"{country="",model="own",site="blog"} 1"#];
    let reader = app.add_token(json!({"role": "read", "site": "blog"})).await;
    assert_eq!(
        counts(app.request(Method::GET, "/metrics").bearer_auth(reader).expect(200).await),
        blog
    );
    app.as_admin(Method::DELETE, "/v1/sites/shop").expect(204).await;
    assert_eq!(counts(app.get("/metrics").await), blog);
}

#[tokio::test]
async fn a_new_site_with_an_old_name_counts_from_nothing() {
    let app = TestApp::new().await;
    let send = async || app.beacon("shop", [sample(json!({"ttft_ms": 1}))]).expect(200).await;
    send().await;
    app.as_admin(Method::DELETE, "/v1/sites/shop").expect(204).await;
    app.add_site(json!({"name": "shop"})).await;
    for count in 1..=2 {
        send().await;
        let counts = series(&app.get("/metrics").await, "ttft_time_to_first_token_seconds_count");
        assert_eq!(counts, [format!(r#"{{country="",model="",site="shop"}} {count}"#)]);
    }
}

#[tokio::test]
async fn junk_models_give_their_series_up_to_a_real_one() {
    let app = TestApp::new().await;
    let junk =
        |names: std::ops::Range<u32>| names.map(|it| sample(json!({"model": format!("junk{it}")})));
    app.beacon("shop", junk(0..20)).expect(200).await;
    for round in 1..=10 {
        app.beacon("shop", [sample(json!({"model": "real", "ttft_ms": 1}))]).expect(200).await;
        app.beacon("shop", junk(20 * round..20 * round + 20)).expect(200).await;
    }
    let counts = series(&app.get("/metrics").await, "ttft_time_to_first_token_seconds_count");
    assert!(counts.contains(&r#"{country="",model="real",site="shop"} 8"#.into()), "{counts:?}");
    assert_eq!(counts.len(), 20 + 1);
}

#[tokio::test]
async fn good_turns_are_those_of_a_report() {
    let app = TestApp::new().await;
    let objectives = json!({"objectives": [
        {"metric": "final_answer_ms", "at_most": 5000},
        {"metric": "tokens_per_s", "at_least": 20, "where": ["route:/fast"]},
    ]});
    app.as_admin(Method::PUT, "/v1/sites/shop/objectives").json(&objectives).expect(200).await;
    let turns = [
        json!({"final_answer_ms": 5000, "silence_ms": 1500, "tokens_per_s": 5}),
        json!({"final_answer_ms": 1000, "tokens_per_s": 20, "route": "/fast"}),
        json!({"final_answer_ms": 1000, "tokens_per_s": 19, "route": "/fast"}),
        json!({"final_answer_ms": 1000, "route": "/fast"}),
        json!({"final_answer_ms": 5001}),
        json!({"outcome": "stopped", "left_during": "tool"}),
        json!({"outcome": "error"}),
        json!({}),
    ];
    app.beacon("shop", turns.map(sample)).expect(200).await;
    let text = app.get("/metrics").await;
    let of = |name| series(&text, &format!(r#"ttft_{name}{{country="",model="",site="shop"}} "#));
    assert_eq!(["turns_good_total", "turns_judged_total"].map(of).concat(), ["2", "6"]);
    let total = app.get("/v1/sites/shop/report").await["total"].take();
    assert_eq!((&total["goodput"], &total["unjudged"]), (&json!(2.0 / 6.0), &json!(2)));
    let others = ["time_to_final_answer_seconds_count", "longest_silence_seconds_sum"];
    assert_eq!(others.map(of).concat(), ["5", "1.5"]);
}
