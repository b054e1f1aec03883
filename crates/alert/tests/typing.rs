use ttft_alert::{Condition, Objective, Rule, Target};
use ttft_api::RuleText;

#[test]
fn a_condition_is_read_as_people_type_it_and_reads_back_the_same() {
    for (typed, clean) in [
        ("p95 ttft_ms > 1500", "p95 ttft_ms > 1500 ms"),
        ("  TTFT  P95>1.1S\r\n", "p95 ttft_ms > 1100 ms"),
        ("p99.9(first-token) ≥ 2 seconds", "p99.9 first_token_ms >= 2000 ms"),
        ("median of answer is above 1\u{a0}500 ms", "p50 answer_ms > 1500 ms"),
        ("p90 over 800ms", "p90 ttft_ms > 800 ms"),
        ("p5 tokens_per_s under 20", "p5 tokens_per_s < 20"),
        ("p50 cached_tokens < 100", "p50 cached_tokens < 100"),
        ("Goodput <= 99.9 %", "goodput <= 99.9%"),
        ("error rate > 0.7%", "errors > 0.7%"),
        ("abandonment_rate at least 7%", "abandoned >= 7%"),
        ("errors > 2 times the usual", "errors > 2x usual"),
        ("goodput < usual*0.9", "goodput < 0.9x usual"),
        ("p95 > usual + 14%", "p95 ttft_ms > 1.14x usual"),
        ("p50 tokens_per_s < usual - 30%", "p50 tokens_per_s < 0.7x usual"),
        ("Silence", "silence"),
        ("unusual-silence", "unusual silence"),
    ] {
        let condition: Condition = typed.parse().unwrap_or_else(|error| panic!("{typed}: {error}"));
        assert_eq!(condition.to_string(), clean);
        assert_eq!(clean.parse(), Ok(condition));
    }
}

#[test]
fn a_condition_that_is_unclear_or_backwards_is_refused_with_the_cause() {
    for (typed, cause) in [
        ("", "needs a form like"),
        ("p95 ttft = 2s", "needs a form like"),
        ("ttft > 2s", "give a percentile and a metric"),
        ("p95 speed > 2", "unknown metric"),
        ("p101 > 2s", "is not a percentile"),
        ("p95 > 1,500", "like 1500 ms or 1.5 s"),
        ("p95 > 2m", "like 1500 ms or 1.5 s"),
        ("p95 > -1", "like 1500 ms"),
        ("p95 > nan", "like 1500 ms"),
        ("p95 > 1e999", "like 1500 ms"),
        ("p95 > 2s and errors > 1%", "like 1500 ms"),
        ("errors > 5", "like 2.5%"),
        ("errors > 101%", "up to 100%"),
        ("errors > usual + 5%", "like 1.5x usual"),
        ("p95 > usual", "like 1.5x usual"),
        ("p95 > 0.5x usual", "on a usual day"),
        ("goodput < 2x usual", "on a usual day"),
        ("goodput > 90%", "when all is well; try goodput <= 90%"),
        ("p95 < 1s", "try p95 ttft_ms >= 1000 ms"),
        (&"p95 > 1".repeat(50), "up to 200 bytes"),
    ] {
        let given = typed.parse::<Condition>().expect_err(typed).0;
        assert!(given.contains(cause), "{typed}: {given}");
    }
}

#[test]
fn a_target_points_the_other_way_and_must_be_provable() {
    assert_eq!("P95<1s".parse::<Target>().unwrap().to_string(), "p95 ttft_ms < 1000 ms");
    for (typed, cause) in [
        ("errors > 1%", "try errors <= 1%"),
        ("p95 < 2x usual", "needs a fixed limit"),
        ("goodput >= 100%", "leave some room"),
        ("silence", "needs a form like"),
    ] {
        let given = typed.parse::<Target>().expect_err(typed).0;
        assert!(given.contains(cause), "{typed}: {given}");
    }
}

fn read(text: &RuleText) -> Result<Rule, ttft_sample::Invalid> {
    Rule::read(text, Default::default())
}

#[test]
fn a_rule_has_defaults_and_limits() {
    let silence = RuleText { when: "silence".into(), ..RuleText::default() };
    let clean = read(&RuleText { by: Some("None".into()), ..silence.clone() }).unwrap().text();
    assert_eq!((clean.by, clean.window.unwrap(), clean.min_count), (None, "15m".into(), Some(30)));

    let window = |typed: &str| RuleText { window: Some(typed.into()), ..silence.clone() };
    for (typed, clean) in [("1 Day", "24h"), ("1.5h", "90m"), ("5 minutes", "5m"), ("60s", "1m")] {
        assert_eq!(read(&window(typed)).unwrap().text().window.unwrap(), clean);
    }
    let windows =
        ["15", "0m", "-5m", "90s", "25h", "1mo"].map(|typed| (window(typed), "1m to 24h"));
    let others = [
        (RuleText { when: "burn rate < 6x".into(), ..silence.clone() }, "like burn rate > 6x"),
        (RuleText { when: "burn rate > 0.5x".into(), ..silence.clone() }, "from 1x up"),
        (RuleText { when: "burn_rate>6".into(), ..window("5m") }, "12m or more"),
        (RuleText { min_count: Some(0), ..silence.clone() }, "at least 1"),
        (RuleText { by: Some("page".into()), ..silence.clone() }, "is an id"),
        (RuleText { filters: vec!["trace_id:a".into()], ..silence.clone() }, "is an id"),
        (RuleText { filters: vec!["os:iOS".into(); 6], ..silence.clone() }, "up to 5 filters"),
    ];
    for (text, cause) in windows.into_iter().chain(others) {
        assert!(read(&text).unwrap_err().0.contains(cause), "{text:?}");
    }
}

#[test]
fn an_objective_is_typed_as_a_condition_is() {
    for (typed, clean) in [
        ("First token under 0.8 s", "first_token_ms <= 800"),
        ("ttft_ms<=800ms", "ttft_ms <= 800"),
        ("tokens_per_s ≥ 20.5", "tokens_per_s >= 20.5"),
        ("cached_tokens at least 1", "cached_tokens >= 1"),
        ("steps <= 3", "steps <= 3"),
    ] {
        let objective: Objective = typed.parse().unwrap_or_else(|error| panic!("{typed}: {error}"));
        assert_eq!(objective.to_string(), clean);
        assert_eq!(clean.parse(), Ok(objective));
    }
    for (typed, cause) in [
        ("ttft_ms", "needs a form like"),
        ("speed < 1", "unknown metric"),
        ("p95 ttft_ms < 1s", "--target"),
        ("ttft_ms > 1s", "try ttft_ms <= 1000"),
        ("tokens_per_s < 20", "try tokens_per_s >= 20"),
        ("ttft_ms < -1", "must be like"),
        ("ttft_ms < 2x usual", "must be like"),
    ] {
        let error = typed.parse::<Objective>().unwrap_err().0;
        assert!(error.contains(cause), "{typed}: {error}");
    }
}
