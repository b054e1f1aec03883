//! What an explanation must tell apart.

use jiff::Timestamp;
use serde_json::{Value, json};
use ttft_api::{ExplainParams, Explanation, InsightParams};
use ttft_sample::{Label, Number, Sample};
use ttft_simulate::Scenario;

use crate::benchmark;
use crate::memory::{Memory, between, wait_for};
use crate::worlds::{DAY, HOUR, HealthySite, World, fail, lengthen};

/// `change` is given each sample with the hours that it is before the end.
fn site_with(change: impl Fn(&mut Sample, f64)) -> HealthySite {
    let mut site = World::Restless.site(2_000, 8, 1);
    site.samples
        .iter_mut()
        .for_each(|it| change(it, site.end.duration_since(it.time).as_secs_f64() / 3_600.0));
    site
}

fn explain(site: &HealthySite) -> Explanation {
    benchmark::explain(site.samples.iter().collect(), site)
}

fn causes(answer: &Explanation) -> Value {
    answer.causes.iter().map(|it| json!([it.filters, it.kind, it.phase])).collect()
}

fn is(sample: &Sample, label: Label, value: &str) -> bool {
    sample[label].as_deref() == Some(value)
}

fn slow(sample: &mut Sample, phase: Number, holds: bool) {
    if holds && sample[Number::TtftMs].is_some() {
        lengthen(sample, phase, 400.0);
    }
}

fn is_near(time: Option<Timestamp>, meant: Timestamp) -> bool {
    time.is_some_and(|time| time.duration_since(meant).abs() < HOUR / 2)
}

#[test]
fn a_backend_is_named_and_not_its_countries_with_its_start_and_its_end() {
    let site = site_with(|it, ago| {
        slow(
            it,
            Number::RetrievalMs,
            (3.0..9.0).contains(&ago) && is(it, Label::Backend, "eu-west"),
        )
    });
    let answer = explain(&site);
    assert_eq!(causes(&answer), json!([[["backend:eu-west"], "slower", "retrieval_ms"]]));
    assert!(
        is_near(answer.from, site.end - 9 * HOUR) && is_near(answer.to, site.end - 3 * HOUR),
        "{answer:?}"
    );
}

#[test]
fn two_slices_that_make_up_most_turns_are_two_causes_and_all_slices_are_everyone() {
    let is_bad = |it: &Sample| is(it, Label::Model, "small") || is(it, Label::Model, "large");
    let two = explain(&site_with(|it, ago| slow(it, Number::QueueMs, ago < 8.0 && is_bad(it))));
    let mut filters = Vec::from_iter(two.causes.iter().map(|it| it.filters.join(" ")));
    filters.sort();
    assert_eq!(filters, ["model:large", "model:small"]);
    assert!((two.causes[0].share + two.causes[1].share - 1.0).abs() < 0.01);

    let all = explain(&site_with(|it, ago| slow(it, Number::TlsMs, ago < 8.0)));
    assert_eq!((causes(&all), all.to), (json!([[[], "slower", "tls_ms"]]), None));
}

#[test]
fn a_slow_slice_and_a_failing_one_are_told_apart() {
    let answer = explain(&site_with(|it, ago| {
        slow(it, Number::RenderMs, ago < 6.0 && is(it, Label::Browser, "Safari"));
        if ago < 6.0 && it.tags["customer"] == "c1" && it.id.0 % 2 == 0 {
            fail(it);
        }
    }));
    assert_eq!(
        causes(&answer),
        json!([
            [["tag.customer:c1"], "failing", null],
            [["browser:Safari"], "slower", "render_ms"]
        ])
    );
}

#[test]
fn what_happens_every_day_or_every_week_is_no_change() {
    let nightly = site_with(|it, ago| {
        slow(
            it,
            Number::RetrievalMs,
            (5.2..6.7).contains(&(ago % 24.0)) && is(it, Label::Route, "/search"),
        )
    });
    let weekly =
        site_with(|it, ago| slow(it, Number::QueueMs, (4.0..9.0).contains(&(ago % 168.0))));
    for site in [nightly, weekly] {
        let answer = explain(&site);
        assert!(!answer.changed && !answer.too_few, "{}", answer.summary);
    }
}

#[test]
fn one_slow_visit_an_improvement_and_an_old_change_are_no_change() {
    let one_visit = site_with(|it, ago| {
        if ago < 3.0 && it.id.0 % 5 == 0 {
            *it = Sample::new(it.id, it.time);
            (it[Label::Outcome], it[Label::Page]) = (Some("ok".into()), Some("one".into()));
            (it[Label::Country], it[Number::TtftMs]) = (Some("DE".into()), Some(20_000.0));
        }
    });
    let improved = site_with(|it, ago| slow(it, Number::PrefillMs, ago > 10.0));
    let old = site_with(|it, ago| slow(it, Number::PrefillMs, ago < 100.0));
    for site in [one_visit, improved, old] {
        let answer = explain(&site);
        assert!(!answer.changed, "{}", answer.summary);
    }
}

#[test]
fn old_changes_hide_no_new_one() {
    let site = site_with(|it, ago| {
        slow(it, Number::PrefillMs, ago < 150.0);
        slow(it, Number::AppMs, ago < 90.0);
        slow(it, Number::TlsMs, ago < 5.0 && is(it, Label::Device, "mobile"));
    });
    assert_eq!(causes(&explain(&site)), json!([[["device:mobile"], "slower", "tls_ms"]]));
}

#[test]
fn a_change_that_began_just_before_the_period_has_its_own_start() {
    let site = site_with(|it, ago| slow(it, Number::PrefillMs, ago < 30.0));
    assert!(is_near(explain(&site).from, site.end - 30 * HOUR));
}

#[test]
fn a_change_ends_when_its_backend_is_taken_out() {
    let site = site_with(|it, ago| {
        let is_european = is(it, Label::Backend, "eu-west");
        slow(it, Number::TlsMs, (12.0..18.0).contains(&ago) && is_european);
        it[Label::Backend]
            .iter_mut()
            .filter(|_| ago < 12.0 && is_european)
            .for_each(|it| *it = "us-east".into());
    });
    let cause = &explain(&site).causes[0];
    assert!(
        cause.filters == ["backend:eu-west"] && is_near(cause.to, site.end - 12 * HOUR),
        "{cause:?}"
    );
}

#[test]
fn a_few_turns_are_too_few() {
    for turns in [0, 5, 40] {
        let mut site = site_with(|_, _| {});
        site.samples.drain(..site.samples.len() - turns);
        let answer = explain(&site);
        assert!(answer.too_few && !answer.changed && answer.from.is_none(), "{answer:?}");
    }
}

#[test]
fn a_bad_release_is_found_and_told_once_though_a_canary_follows_it() {
    let site = site_with(|it, ago| {
        slow(it, Number::RetrievalMs, ago < 10.0);
        if ago < 10.0 {
            it[Label::Release] =
                Some(if ago < 1.0 && it.id.0 % 25 == 0 { "3" } else { "2" }.into());
        }
    });
    let answer = explain(&site);
    assert_eq!(causes(&answer), json!([[["release:2"], "slower", "retrieval_ms"]]));
    let (memory, period) = (Memory::of(&site.samples), between(site.end - DAY, site.end));
    let findings =
        wait_for(ttft_analysis::insights(memory.site(), &period, &InsightParams::default()))
            .findings;
    let of_changes = Vec::from_iter(
        findings.iter().filter(|it| it.link.contains("a_from")).map(|it| [&it.kind, &it.sentence]),
    );
    assert_eq!(of_changes, [["release", "Release 2 is slower than 1.1."]]);
    assert!(answer.summary.starts_with(of_changes[0][1]));
}

#[test]
fn a_slow_canary_and_a_city_are_named_by_filters_that_pick_them() {
    let canary = site_with(|it, ago| {
        if ago < 12.0 && crate::memory::page_hash(it) >> 32 & 7 == 0 {
            it[Label::Release] = Some("2".into());
            slow(it, Number::AppMs, true);
        }
    });
    assert_eq!(causes(&explain(&canary)), json!([[["release:2"], "slower", "app_ms"]]));
    let london = site_with(|it, ago| {
        it[Label::City] = Some(
            if crate::memory::page_hash(it) >> 32 & 1 == 0 { "London" } else { "Paris" }.into(),
        );
        slow(
            it,
            Number::TransitMs,
            ago < 20.0 && is(it, Label::City, "London") && is(it, Label::Country, "GB"),
        );
    });
    assert_eq!(explain(&london).causes[0].filters, ["country:GB", "subdivision:", "city:London"]);
}

#[test]
fn fewer_tokens_a_second_are_slower_and_more_are_not() {
    let changed = |times: f64| {
        let site = site_with(|it, ago| {
            let usual = 40.0 + (it.id.0 % 20) as f64;
            it[Number::TokensPerS] = Some(if ago < 5.0 { usual * times } else { usual });
        });
        let params = ExplainParams { metric: Some("tokens_per_s".into()), ..Default::default() };
        causes(&wait_for(ttft_analysis::explain(
            Memory::of(&site.samples).site(),
            &between(site.end - DAY, site.end),
            &params,
        )))
    };
    assert_eq!([changed(0.6), changed(1.6)], [json!([[[], "slower", null]]), json!([])]);
}

#[test]
fn longer_prompts_are_a_change_of_mix_and_nothing_else() {
    let others = (0..10).filter_map(|seed| {
        let end = Timestamp::constant(1_780_000_000, 0);
        let mut scenario = Scenario { seed, end, ..Scenario::healthy(4_000, 14) };
        scenario.change_after(0.5, |now| now.prompt_tokens = 2_000.0);
        let (samples, week) = (Vec::from_iter(scenario.samples()), between(end - 7 * DAY, end));
        let answer = wait_for(ttft_analysis::explain(
            Memory::of(&samples).site(),
            &week,
            &Default::default(),
        ));
        let is_right = answer.causes.len() == 1 && answer.summary.starts_with("Long prompts");
        (!is_right).then_some(answer.summary)
    });
    let others = Vec::from_iter(others);
    assert!(others.len() <= 1, "{others:#?}");
}

#[test]
fn an_agent_that_takes_more_steps_has_no_longer_a_prompt() {
    let answer = explain(&site_with(|it, ago| {
        let is_agent = is(it, Label::Route, "/search");
        let is_long = if is_agent { ago < 8.0 } else { it.id.0 % 2 == 0 };
        it[Number::InputTokens] = Some(if is_long { 20_000.0 } else { 2_000.0 });
        it[Number::PromptBytes] = Some(8_000.0);
        it[Number::ToolCalls] = is_agent.then_some(if is_long { 9.0 } else { 1.0 });
        slow(it, Number::PrefillMs, is_long);
    }));
    assert_eq!(causes(&answer), json!([[["route:/search"], "slower", "prefill_ms"]]));
}

#[test]
fn failures_that_begin_with_a_release_are_laid_to_it_and_those_before_it_are_not() {
    let blamed = |seed, released: f64| {
        let end = Timestamp::constant(1_780_000_000, 0);
        let mut scenario = Scenario { seed, end, ..Scenario::healthy(3_000, 10) };
        scenario.change_after(0.8, |now| now.error_share = 0.15);
        scenario.change_after(released, |now| now.release = "3");
        let (samples, days) = (Vec::from_iter(scenario.samples()), between(end - 3 * DAY, end));
        let answer = wait_for(ttft_analysis::explain(
            Memory::of(&samples).site(),
            &days,
            &Default::default(),
        ));
        answer.causes[0].filters == ["release:3"]
    };
    assert!((0..10).filter(|&seed| blamed(seed, 0.8)).count() >= 9);
    assert!((0..10).filter(|&seed| blamed(seed, 0.85)).count() <= 1);
}
