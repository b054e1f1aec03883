use jiff::{Timestamp, ToSpan};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use ttft_alert::{Outcome, Rule, Step, Target, Terms, Turns};
use ttft_api::Standing::{Borderline, Breached, TooFew, Within};
use ttft_api::{Reason, RuleText, Standing};
use ttft_stats::Estimate;

fn rule(when: &str) -> Rule {
    Rule::read(&RuleText { when: when.into(), ..RuleText::default() }, Terms::default()).unwrap()
}

fn failing(errors: u64, samples: u64) -> Turns {
    Turns { samples, errors, judged: samples, good: samples - errors, ..Turns::default() }
}

/// A percentile of 100 turns, known to within 50.
fn around(value: f64) -> Turns {
    let [value, low, high] = [value, value - 50.0, value + 50.0].map(Some);
    Turns { measured: 100, percentile: Estimate { value, low, high }, ..failing(0, 100) }
}

/// The minutes at which it fired (`None`) or ended, given a check a minute.
fn story(standings: impl IntoIterator<Item = Standing>) -> Vec<(i64, Option<Reason>)> {
    let (mut watch, mut events) = (None, Vec::new());
    for (minute, standing) in (0_i64..).zip(standings) {
        let step = Step::after(watch, standing, Timestamp::UNIX_EPOCH + minute.minutes());
        match step {
            Some(Step::Fire(_)) => events.push((minute, None)),
            Some(Step::Resolve(reason)) => events.push((minute, Some(reason))),
            _ => {}
        }
        watch =
            if let Some(Step::Fire(watch) | Step::GoOn(watch)) = step { Some(watch) } else { None };
    }
    events
}

#[test]
fn only_a_whole_interval_past_the_limit_is_a_breach() {
    for (when, turns, standing) in [
        ("p95 > 1s", around(1051.0), Breached),
        ("p95 > 1s", around(1050.0), Borderline),
        ("p95 >= 1s", around(1050.0), Breached),
        ("p95 > 1s", around(1000.0), Within),
        ("p95 > 1s", Turns { measured: 29, ..around(9000.0) }, TooFew),
        ("p5 tokens_per_s < 200", around(149.0), Breached),
        ("p5 tokens_per_s < 200", around(151.0), Borderline),
        ("errors > 0.5%", failing(1, 30), Borderline),
        ("errors > 0.5%", failing(3, 30), Breached),
        ("errors > 0%", failing(0, 1234), Within),
        ("goodput < 100%", failing(0, 1234), Within),
        ("goodput < 90%", failing(20, 100), Breached),
        ("abandoned > 5%", Turns { abandoned: 20, ..failing(0, 100) }, Breached),
        ("abandoned > 5%", failing(20, 100), Within),
    ] {
        assert_eq!(rule(when).judge(&turns, &[], false).standing, standing, "{when}: {turns:?}");
    }
    // Newcombe (1998) gives 0.2535 to 0.3682 for 81 of 263, with the continuity correction.
    assert_eq!(
        rule("errors > 5%").judge(&failing(81, 263), &[], false).summary,
        "errors in the last 15m: 30.8% in 263 turns (95% interval 25.35% to 36.82%). The limit is 5%."
    );
}

#[test]
fn the_usual_is_the_median_of_the_same_time_in_earlier_weeks() {
    let rule = rule("p95 > 2x usual");
    let window = rule.window_before("2026-12-28T09:00Z".parse().unwrap());
    let starts = rule.other_periods(&window).into_iter().map(|week| week.start.to_string());
    assert!(
        starts.eq(["12-21", "12-14", "12-07", "11-30"].map(|day| format!("2026-{day}T08:45:00Z")))
    );

    let thin = Turns { measured: 5, ..around(100.0) };
    let weeks = [around(9000.0), around(400.0), thin, around(390.0)];
    // The doubts, of 50 now and twice 50 in the limit, come to 111.8.
    let reading = rule.judge(&around(912.0), &weeks, false);
    assert_eq!(
        (reading.standing, reading.usual, reading.limit),
        (Breached, Some(400.0), Some(800.0))
    );
    assert_eq!(rule.judge(&around(911.0), &weeks, false).standing, Borderline);
    assert_eq!(rule.judge(&around(9000.0), &[thin; 4], false).standing, TooFew);
}

#[test]
fn a_rate_that_is_usually_zero_does_not_fire_on_a_few_errors() {
    let standing =
        |errors| rule("errors > 2x usual").judge(&failing(errors, 100), &[failing(0, 100)], false);
    assert_eq!([3, 30].map(|errors| standing(errors).standing), [Borderline, Breached]);
}

#[test]
fn silence_counts_only_where_turns_were_expected() {
    let standing = |rule: &Rule, now, before: &[u64], is_firing| {
        let before = Vec::from_iter(before.iter().map(|samples| failing(0, *samples)));
        rule.judge(&failing(0, now), &before, is_firing).standing
    };
    let (plain, unusual) = (rule("silence"), rule("unusual silence"));
    let by_model = Rule { by: "model".parse().ok(), ..plain.clone() };
    assert_eq!(standing(&plain, 0, &[30], false), Breached);
    assert_eq!(standing(&plain, 1, &[30], false), Within);
    assert_eq!(standing(&plain, 0, &[29], false), TooFew);
    assert_eq!(standing(&plain, 0, &[0], true), Breached);
    assert_eq!(standing(&by_model, 0, &[0], true), TooFew);
    assert_eq!(standing(&unusual, 0, &[50, 0, 0, 0], false), Breached);
    assert_eq!(standing(&unusual, 0, &[0, 0, 0, 500], false), TooFew);
}

#[test]
fn an_alert_fires_once_and_resolves_after_ten_calm_minutes() {
    let hovering = [Breached, Within, Within, Borderline].repeat(10);
    let standings = [vec![Within, Borderline, TooFew], hovering, vec![Within; 30]].concat();
    assert_eq!(story(standings), [(3, None), (53, Some(Reason::Recovered))]);
}

#[test]
fn a_lack_of_turns_is_never_taken_for_recovery() {
    let night = [vec![Breached], vec![TooFew; 600], vec![Breached], vec![TooFew; 2000]].concat();
    assert_eq!(story(night), [(0, None), (601 + 24 * 60, Some(Reason::TooFew))]);
}

#[test]
fn a_week_of_noise_fires_nothing_though_the_value_keeps_crossing_the_limit() {
    let mut dice = StdRng::seed_from_u64(7);
    let errors_of_ten = |_| (0..10).filter(|_| dice.random_bool(0.02)).count() as u64;
    let minutes = Vec::from_iter((0..7 * 24 * 60).map(errors_of_ten));
    let rule = rule("errors > 5%");
    let judge =
        |window: &[u64]| rule.judge(&failing(window.iter().sum(), 150), &[], false).standing;
    let standings = Vec::from_iter(minutes.windows(15).map(judge));
    assert!(standings.windows(2).filter(|pair| pair == &[Within, Borderline]).count() > 10);
    assert_eq!(story(standings), []);
}

#[test]
fn a_target_passes_or_fails_only_beyond_chance() {
    let outcome = |typed: &str, turns| typed.parse::<Target>().unwrap().judge(&turns, 30).0;
    assert_eq!(outcome("goodput >= 95%", failing(0, 92)), Outcome::Passed);
    assert_eq!(outcome("goodput >= 95%", failing(0, 91)), Outcome::TooFew);
    assert_eq!(outcome("goodput >= 95%", failing(7, 100)), Outcome::TooFew);
    assert_eq!(outcome("goodput >= 95%", failing(12, 100)), Outcome::Failed);
    assert_eq!(outcome("goodput >= 95%", failing(29, 29)), Outcome::TooFew);
    assert_eq!(outcome("p95 <= 1s", around(950.0)), Outcome::Passed);
    assert_eq!(outcome("p95 <= 1s", around(1051.0)), Outcome::Failed);
}

#[test]
fn a_percentile_of_a_wait_does_not_hide_those_who_were_not_served() {
    let left =
        |unserved| Turns { unserved, gave_up: unserved, samples: 100 + unserved, ..around(300.0) };
    let target: Target = "p95 final_answer_ms < 1s".parse().unwrap();
    for (unserved, standing, outcome) in [
        (2, Within, Outcome::Passed),
        (7, Borderline, Outcome::TooFew),
        (20, Breached, Outcome::Failed),
    ] {
        assert_eq!(
            rule("p95 final_answer_ms > 1s").judge(&left(unserved), &[], false).standing,
            standing
        );
        assert_eq!(target.judge(&left(unserved), 30).0, outcome);
        assert_eq!(rule("p95 stall_ms > 1s").judge(&left(unserved), &[], false).standing, Within);
    }
    assert_eq!(rule("gave up > 5%").judge(&left(20), &[], false).standing, Breached);
    assert_eq!(rule("abandoned > 5%").judge(&left(20), &[], false).standing, Within);
}

#[test]
fn the_usual_and_the_week_follow_the_sites_clock_when_that_changes() {
    let terms = Terms { zone: jiff::tz::db().get("Europe/Berlin").unwrap(), ..Terms::default() };
    let rule = Rule { terms: terms.clone(), ..rule("p95 > 2x usual") };
    // Summer time ended there on 25 October, at 01:00 UTC.
    let week_before = |end: &str| {
        let period = rule.other_periods(&rule.window_before(end.parse().unwrap())).remove(0);
        format!("{} {}", period.start, period.end)
    };
    assert_eq!(week_before("2026-10-26T08:00Z"), "2026-10-19T06:45:00Z 2026-10-19T07:00:00Z");
    assert_eq!(week_before("2026-10-25T01:05Z"), "2026-10-17T23:50:00Z 2026-10-18T00:05:00Z");
    let weeks =
        ["2026-10-26T07:59Z", "2026-10-26T08:00Z"].map(|now| terms.last_week(now.parse().unwrap()));
    assert_eq!(weeks.map(|monday| monday.to_string()), ["2026-10-12", "2026-10-19"]);
}

#[test]
fn a_burn_needs_proof_in_the_long_window_and_to_go_on_in_the_short_one() {
    for (long, short, standing) in [
        (failing(400, 1000), failing(30, 80), Breached),
        (failing(310, 1000), failing(30, 80), Borderline),
        (failing(400, 1000), failing(4, 80), Within),
        (failing(30, 40), failing(0, 3), Borderline),
        (failing(30, 40), failing(0, 0), Borderline),
        (failing(50, 1000), failing(30, 30), Within),
        (failing(29, 29), failing(3, 3), TooFew),
    ] {
        assert_eq!(
            rule("burn > 6").judge(&long, &[short], false).standing,
            standing,
            "{long:?} {short:?}"
        );
    }
}

#[test]
fn a_month_on_budget_burns_no_alert_and_an_outage_burns_one() {
    let (rule, mut dice) = (rule("burn rate > 6x"), StdRng::seed_from_u64(7));
    for (outage, alerts) in [(0..0, 0), (9_000..9_180, 1)] {
        let missed =
            |minute| u64::from(dice.random_bool(if outage.contains(&minute) { 0.7 } else { 0.05 }));
        let minutes = Vec::from_iter((0..30 * 24 * 60).map(missed));
        let of = |minutes: &[u64]| failing(minutes.iter().sum(), minutes.len() as u64);
        let standings = minutes
            .windows(60)
            .map(|hour| rule.judge(&of(hour), &[of(&hour[55..])], false).standing);
        assert_eq!(story(standings).len(), 2 * alerts);
    }
}
