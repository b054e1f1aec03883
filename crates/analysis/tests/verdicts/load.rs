//! A knee is claimed only where load makes turns slow.

use jiff::{SignedDuration, Timestamp};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use ttft_api::{Load, MetricParam};
use ttft_sample::{Label, Number, Sample, SampleId};

use crate::memory::{Memory, between, wait_for};
use crate::worlds::{DAY, HOUR, World};

const START: Timestamp = Timestamp::constant(1_780_000_000, 0);
/// Of a turn that is not slowed.
const SECONDS: f64 = 4.0;

fn load(samples: &[Sample], from: Timestamp, to: Timestamp) -> Load {
    wait_for(ttft_analysis::load(
        Memory::of(samples).site(),
        &between(from, to),
        &MetricParam::default(),
    ))
}

/// `conditions` gives, for each second, how many unslowed turns would overlap and by how much they are slowed.
fn traffic(
    seed: u64,
    seconds: f64,
    tells_inflight: bool,
    conditions: impl Fn(f64) -> (f64, f64),
) -> Vec<Sample> {
    let (dice, mut second, mut samples) = (&mut StdRng::seed_from_u64(seed), 0.0, Vec::new());
    while second < seconds {
        let (overlap, slowness) = conditions(second);
        let mut sample = Sample::new(
            SampleId(dice.random()),
            START + SignedDuration::from_millis((1_000.0 * second) as i64),
        );
        sample[Label::Outcome] = Some("ok".into());
        sample[Number::TtftMs] =
            Some(slowness * 400.0 * (0.3 * dice.sample::<f64, _>(StandardNormal)).exp());
        sample[Number::E2eMs] = Some(slowness * SECONDS * 1_000.0);
        sample[Number::Inflight] = tells_inflight.then_some(overlap.round());
        samples.push(sample);
        second += SECONDS / overlap * dice.sample::<f64, _>(Exp1);
    }
    samples
}

#[test]
fn small_sites_whose_waits_do_not_depend_on_load_have_no_knee() {
    for seed in 0..30 {
        let mut site = World::Simulated.site(200 + 60 * seed, 1, seed);
        for sample in &mut site.samples {
            sample[Number::TtftMs] =
                sample[Number::TtftMs].zip(sample[Number::QueueMs]).map(|(all, queue)| all - queue);
            sample[Number::Inflight].take_if(|_| seed % 3 > 0);
            // So that the turns would overlap.
            sample[Number::SampleRate] = Some(if seed % 3 == 1 { 1.0 } else { 0.001 });
        }
        let answer = load(&site.samples, site.end - 2 * DAY, site.end);
        assert!(answer.knee.is_none() && !answer.too_few, "{seed}: {}", answer.summary);
    }
}

#[test]
fn a_provider_that_is_slow_at_the_same_traffic_is_no_knee() {
    for seed in 0..6 {
        let is_told = seed % 2 == 0;
        let mut samples = traffic(seed, 86_400.0, false, |second| {
            (0.5, if (36e3..50.4e3).contains(&second) { 3.0 } else { 1.0 })
        });
        for sample in &mut samples {
            sample[Number::SampleRate] = Some(0.05);
            let overlap = sample[Number::E2eMs].unwrap() / 400.0 + (sample.id.0 % 7) as f64 - 3.0;
            sample[Number::Inflight] = is_told.then_some(overlap);
        }
        let answer = load(&samples, START, START + DAY);
        assert_eq!(answer.knee, None, "{seed}: {}", answer.summary);
    }
}

#[test]
fn a_slow_peak_among_quick_ones_is_no_knee() {
    let days = traffic(1, 4.0 * 3_600.0, true, |second| {
        (
            2.0 + (second % 3_600.0 / 360.0).floor(),
            if (6_400.0..7_200.0).contains(&second) { 3.0 } else { 1.0 },
        )
    });
    assert_eq!(load(&days, START, START + DAY).knee, None);
}

#[test]
fn a_knee_at_14_with_a_quick_last_step_is_found_whatever_the_period() {
    for (is_told, allowed) in [(true, 14.0..=14.0), (false, 12.5..=14.9)] {
        let samples = traffic(1, 1_440.0, is_told, |second| {
            let overlap = 2.0 + 2.0 * (second / 120.0).floor();
            (overlap, if (15.0..23.0).contains(&overlap) { overlap - 14.0 } else { 1.0 })
        });
        for period in [HOUR, DAY, 30 * DAY] {
            let answer = load(&samples, START + HOUR - period, START + HOUR);
            assert!(
                answer.knee.is_some_and(|knee| allowed.contains(&knee)),
                "{period}: {}",
                answer.summary
            );
        }
    }
}

#[test]
fn a_hundred_turns_are_too_few() {
    let answer = load(&traffic(1, 40.0, false, |_| (10.0, 1.0)), START, START + DAY);
    assert!(answer.too_few && answer.summary.starts_with("Too few"), "{}", answer.summary);
}
