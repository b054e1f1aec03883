use reqwest::Method;
use serde_json::{Value, json};

use crate::app::{Expect, TestApp, pick, sample};

const PATH: &str = "/v1/sites/shop/objectives";

#[tokio::test]
async fn goodput_is_the_share_that_meets_all_the_objectives_that_apply_to_it() {
    let app = TestApp::new().await;
    assert_eq!(
        app.get(PATH).await,
        json!({"objectives": [{"metric": "ttft_ms", "at_most": 1000.0}]})
    );
    let samples = [
        json!({"model": "big", "ttft_ms": 800, "tokens_per_s": 20}),
        json!({"model": "big", "ttft_ms": 100, "tokens_per_s": 19.99}),
        json!({"model": "big", "ttft_ms": 100}),
        json!({"model": "big", "ttft_ms": 801}),
        json!({"model": "small", "ttft_ms": 100, "tokens_per_s": 1}),
    ];
    app.beacon("shop", samples.map(sample)).expect(200).await;
    let judged =
        async || pick(&app.get("/v1/sites/shop/report").await["total"], &["goodput", "unjudged"]);
    assert_eq!(judged().await, json!([1.0, 0]));

    let objectives = json!({"objectives": [
        {"metric": "TTFT", "at_most": 800},
        {"metric": "tokens_per_s", "at_least": 20, "where": ["Model=big"]},
    ]});
    app.as_admin(Method::PUT, PATH).json(&objectives).expect(200).await;
    assert_eq!(app.get(PATH).await["objectives"][1]["where"], json!(["model:big"]));
    assert_eq!(judged().await, json!([0.5, 1]));
}

#[tokio::test]
async fn a_faulty_objective_is_refused_and_only_an_admin_sets_any() {
    let app = TestApp::new().await;
    let before = app.get(PATH).await;
    let list = |objective: Value| json!({ "objectives": [objective] });
    for (objective, detail) in [
        (json!({"metric": "speed", "at_most": 1}), "known: ttft_ms"),
        (json!({"metric": "ttft_ms"}), "needs at_most or at_least"),
        (json!({"metric": "ttft_ms", "max": 1}), "unknown field `max`"),
        (json!({"metric": "ttft_ms", "at_most": -1}), "below 0"),
        (json!({"metric": "ttft_ms", "at_most": 1, "at_least": 2}), "no turn can meet"),
        (json!({"metric": "ttft_ms", "at_most": 1, "where": ["page:a"]}), "is an id"),
    ] {
        let given = app.as_admin(Method::PUT, PATH).json(&list(objective)).problem(400).await;
        assert!(given.contains(detail), "{given}");
    }
    let reader = app.add_token(json!({"role": "read"})).await;
    app.request(Method::PUT, PATH)
        .bearer_auth(reader)
        .json(&json!({"objectives": []}))
        .expect(403)
        .await;
    assert_eq!(app.get(PATH).await, before);
}

#[tokio::test]
async fn one_scope_is_one_objective_however_it_is_spelled_and_keeps_both_limits() {
    let app = TestApp::new().await;
    let add = async |limit: &str, value: u32, filters: Value| {
        let objective = json!({"metric": "output_tokens", limit: value, "where": filters});
        app.as_admin(Method::POST, PATH).json(&objective).expect(200).await["objectives"].clone()
    };
    add("at_most", 500, json!(["model=x", "country:de,fr", "os:linux"])).await;
    add("at_least", 10, json!(["OS:Linux", "country=FR,DE", "model:x"])).await;
    let all = add("at_most", 900, json!(["model:x", "os:LINUX", "country:fr,de"])).await;
    let [_, one] = &all.as_array().unwrap()[..] else { panic!("{all}") };
    assert_eq!(pick(one, &["at_least", "at_most"]), json!([10.0, 900.0]));

    let twice = ["model=x", "model:x"].into_iter().zip([800, 900]);
    let twice = Value::from_iter(
        twice.map(|(it, most)| json!({"metric": "ttft_ms", "at_most": most, "where": [it]})),
    );
    let saved =
        app.as_admin(Method::PUT, PATH).json(&json!({"objectives": twice})).expect(200).await;
    assert_eq!(
        saved["objectives"],
        json!([{"metric": "ttft_ms", "at_most": 800.0, "where": ["model:x"]}])
    );
}

#[tokio::test]
async fn an_objective_or_a_rule_that_no_turn_can_meet_or_match_says_so() {
    let app = TestApp::new().await;
    let said = async |objective: Value| {
        let saved = app
            .as_admin(Method::PUT, PATH)
            .json(&json!({"objectives": [objective]}))
            .expect(200)
            .await;
        let report = app.get("/v1/sites/shop/report").await;
        json!([
            saved["problems"][0],
            report["objective_problems"][0] == saved["problems"][0],
            report["total"]["goodput"]
        ])
    };
    let unmeasured = json!({"metric": "queue_ms", "at_most": 50});
    assert_eq!(said(unmeasured.clone()).await, json!([null, true, null]));
    let turns = (0..40).map(|at| {
        if at == 0 {
            json!({"outcome": "error"})
        } else {
            json!({"ttft_ms": 300 + at, "model": "big"})
        }
    });
    app.beacon("shop", turns.map(sample)).expect(200).await;

    assert_eq!(
        said(json!({"metric": "ttft_ms", "at_most": 1000})).await,
        json!([null, true, 0.975])
    );
    assert_eq!(
        said(json!({"metric": "ttft_ms", "at_most": 0.8})).await,
        json!([
            "None of 39 turns meets the objective ttft_ms <= 0.8: theirs is 301 to 339 ms.",
            true,
            0.0
        ])
    );
    assert_eq!(
        said(json!({"metric": "ttft_ms", "at_most": 1, "where": ["model:bgi"]})).await[0],
        "The objective ttft_ms <= 1 where model:bgi applies to no turn: none passes its filters."
    );
    assert_eq!(
        said(unmeasured).await,
        json!([
            "No turn can meet the objective queue_ms <= 50: none of 39 has queue_ms.",
            true,
            null
        ])
    );

    for (rule, problem) in [
        ("when=p95>2s&where=model:big", None),
        ("when=p95>2s&where=model:bgi", Some("no turn of the last week passes its filters")),
        (
            "when=silence&where=model:bgi&by=country",
            Some("no turn of the last week passes its filters"),
        ),
        ("when=p95 queue_ms>2s", Some("no turn of the last week has queue_ms")),
        ("when=errors>100%25", Some("no value can be past its limit")),
        (
            "when=goodput<90%25&min_count=1",
            Some("the turns of the last week lack the metric of an objective"),
        ),
    ] {
        let survey = app.get(&format!("/v1/sites/shop/alerts/preview?{rule}")).await;
        assert_eq!(survey["problem"].as_str(), problem, "{rule}");
        assert_ne!(survey["groups"][0]["standing"], "breached");
    }
}
