use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand_distr::Distribution as _;
use statrs::distribution::{ContinuousCDF, Discrete, LogNormal};
use ttft_stats::{Confidence, Distribution, Percentile};

fn percentile(typed: &str) -> Percentile {
    typed.parse().unwrap()
}

fn any_value() -> impl Strategy<Value = f64> {
    prop_oneof![
        Just(0.0),
        (0..200_u32).prop_map(|tenths| f64::from(tenths) / 10.0),
        (0..100_000_u32).prop_map(|tenths| f64::from(tenths) / 10.0),
        (-300.0..9.0).prop_map(|power| 10_f64.powf(power)),
        (-2.0..9.0).prop_map(|power| 10_f64.powf(power)),
    ]
}

fn merged(parts: &[Vec<f64>], keep: usize) -> (Distribution, Vec<f64>) {
    let mut whole = Distribution::default();
    for values in parts {
        let mut part = Distribution::default();
        part.extend(values.iter().copied(), keep);
        whole.merge(&part, keep);
    }
    let mut sorted = parts.concat();
    sorted.sort_by(f64::total_cmp);
    (whole, sorted)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_percentile_is_within_one_percent_of_sorting_and_exact_once_pinned(
        parts in prop::collection::vec(prop::collection::vec(any_value(), 1..300), 1..4),
        keep in prop_oneof![Just(0), Just(200), Just(usize::MAX)],
        hundredths in 0..=10_000_u32,
    ) {
        let wanted = [percentile(&(f64::from(hundredths) / 100.0).to_string())];
        let (mut distribution, sorted) = merged(&parts, keep);
        let at = |rank: Option<u64>| rank.map(|rank| sorted[rank as usize - 1]);
        let (low, high) = Confidence::USUAL.ranks(wanted[0], sorted.len() as u64);
        let (value, low, high) = (wanted[0].of_sorted(&sorted), at(low), at(high));

        let rough = distribution.estimates(&wanted)[0];
        let allowed = if distribution.is_rounded() { 0.01 * value.unwrap() } else { 0.0 };
        prop_assert!((rough.value.unwrap() - value.unwrap()).abs() <= allowed);
        prop_assert!(rough.low <= low && rough.high >= high, "bounds are rounded outwards");
        prop_assert_eq!((rough.low.is_some(), rough.high.is_some()), (low.is_some(), high.is_some()));

        distribution.start_refining(&wanted);
        sorted.iter().for_each(|&value| distribution.refine(value, 1));
        let exact = distribution.estimates(&wanted)[0];
        prop_assert_eq!((exact.value, exact.low, exact.high), (value, low, high));
    }

    #[test]
    fn a_histogram_has_no_gaps_and_exact_counts(
        parts in prop::collection::vec(prop::collection::vec(any_value(), 1..300), 1..4),
        keep in prop_oneof![Just(0), Just(usize::MAX)],
    ) {
        let (distribution, sorted) = merged(&parts, keep);
        let bins = distribution.histogram();
        prop_assert!(bins.windows(2).all(|pair| pair[0].high == pair[1].low));
        prop_assert_eq!(bins.iter().map(|bin| bin.count).sum::<u64>(), sorted.len() as u64);
        for bin in bins {
            let inside = sorted.iter().filter(|value| (bin.low..bin.high).contains(value));
            prop_assert_eq!(bin.count, inside.count() as u64);
        }
    }
}

#[test]
fn a_rounded_value_has_no_more_digits_than_are_known() {
    for (value, shown) in [(0.1, 0.1), (3.0, 3.0), (412.3, 413.0), (1_000.0, 1_000.0)] {
        let (distribution, _) = merged(&[vec![value]], 0);
        assert_eq!(distribution.estimates(&[percentile("50")])[0].value, Some(shown));
    }
}

#[test]
fn a_bound_is_given_from_the_first_count_that_supports_it() {
    let ranks = |typed, count| Confidence::USUAL.ranks(percentile(typed), count);
    assert_eq!([ranks("50", 5), ranks("50", 6)], [(None, None), (Some(1), Some(6))]);
    assert_eq!(ranks("50", 100), (Some(40), Some(61)));
    assert_eq!([ranks("99", 367).1, ranks("99", 368).1], [None, Some(368)]);
    assert_eq!([ranks("0", 9), ranks("100", 9)], [(None, Some(1)), (Some(9), None)]);
    assert_eq!(ranks("50", 0), (None, None));
}

#[test]
fn each_bound_misses_no_more_often_than_the_binomial_allows_and_wastes_at_most_a_rank() {
    for count in (1..60).chain([100, 399, 401, 1_000, 2_200, 10_200, 123_457, 1_000_000]) {
        for typed in ["0.1", "1", "5", "50", "75", "90", "95", "99", "99.9"] {
            let binomial =
                statrs::distribution::Binomial::new(percentile(typed).share(), count).unwrap();
            let chance = |below: std::ops::Range<u64>| -> f64 {
                below.map(|below| binomial.ln_pmf(below).exp()).sum()
            };
            let (low, high) = Confidence::USUAL.ranks(percentile(typed), count);
            let (low, high) = (low.unwrap_or(0), high.unwrap_or(count + 1));
            let (first, end) = (low.saturating_sub(4_000), (count + 1).min(high + 4_000));
            assert!(
                chance(first..low) <= 0.025 && chance(high..end) <= 0.025,
                "p{typed} of {count}"
            );
            assert!(chance(first..low + 2) > 0.025, "p{typed} of {count}");
            assert!(chance(high.saturating_sub(2)..end) > 0.025, "p{typed} of {count}");
        }
    }
}

#[test]
fn intervals_cover_the_truth_95_times_in_100_from_few_samples_to_a_million() {
    let truth = LogNormal::new(6.0, 0.8).unwrap();
    let draw = rand_distr::LogNormal::new(6.0, 0.8).unwrap();
    for (count, keep, trials) in [(40, usize::MAX, 4_000), (1_000, 0, 2_000), (1_000_000, 0, 40)] {
        let mut rng = SmallRng::seed_from_u64(count);
        let mut covered = 0;
        for _ in 0..trials {
            let mut values = Distribution::default();
            values.extend((0..count).map(|_| draw.sample(&mut rng)), keep);
            for (estimate, wanted) in
                values.estimates(&Percentile::DEFAULTS).iter().zip(Percentile::DEFAULTS)
            {
                let range = estimate.low.unwrap_or(0.0)..=estimate.high.unwrap_or(f64::MAX);
                covered += usize::from(range.contains(&truth.inverse_cdf(wanted.share())));
            }
        }
        assert!(
            covered as f64 >= 0.95 * (5 * trials) as f64,
            "{covered} of {} at {count}",
            5 * trials
        );
    }
}

#[test]
fn counts_from_elsewhere_join_their_buckets_and_may_pass_four_billion() {
    let mut own = Distribution::default();
    own.extend([0.0, 0.01, 100.2, 300.0], 256);
    let counts = [(0.0, 2), (0.01, 1), (100.0, 3_000_000_000), (100.4, 3_000_000_000)];
    own.merge(&Distribution::from_counts(counts.into_iter(), 256), 256);
    let steps = Vec::from_iter(own.steps().iter().map(|step| (step.low, step.high, step.count)));
    assert_eq!(
        steps,
        [(0.0, 0.0, 3), (0.01, 0.01, 2), (100.0, 100.5, 6_000_000_001), (300.0, 302.0, 1)]
    );
    assert_eq!(own.count(), 6_000_000_007);
}
