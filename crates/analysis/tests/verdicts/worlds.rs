//! Healthy sites, of two makes that share no code. Both have a daily and a weekly rhythm, dimensions
//! that travel together, visits of several turns, and a harmless release.

use jiff::{SignedDuration, Timestamp};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use ttft_sample::{Label, Number, Sample, SampleId};
use ttft_simulate::Scenario;

pub const HOUR: SignedDuration = SignedDuration::from_hours(1);
pub const DAY: SignedDuration = SignedDuration::from_hours(24);
/// No more earlier turns are ever drawn, so no more are made.
const MOST_EARLIER: u64 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum World {
    /// `ttft simulate`, with queues at the busy hours.
    Simulated,
    /// Noisier, and with a server whose speed wanders from hour to hour.
    Restless,
}

pub struct HealthySite {
    pub samples: Vec<Sample>,
    /// The last day is the period.
    pub end: Timestamp,
    /// It has over a third of the turns.
    pub slow_model: &'static str,
}

impl World {
    pub fn of(seed: u64) -> Self {
        [Self::Simulated, Self::Restless][seed as usize % 2]
    }

    pub fn site(self, turns_a_day: u64, earlier_days: u32, seed: u64) -> HealthySite {
        let dice = &mut StdRng::seed_from_u64(seed);
        let end =
            Timestamp::constant(1_780_000_000, 0) + HOUR / 60 * dice.random_range(0..7 * 1_440);
        let earlier = (turns_a_day * u64::from(earlier_days)).min(MOST_EARLIER);
        let mut samples = self.traffic(dice, earlier, earlier_days, end - DAY);
        samples.extend(self.traffic(dice, turns_a_day, 1, end));
        let released = end - HOUR * dice.random_range(30..24 * 8);
        for sample in &mut samples {
            sample[Label::Release] =
                Some(if sample.time < released { "1.0" } else { "1.1" }.into());
        }
        let slow_model = if self == Self::Simulated { "sage-70b" } else { "large" };
        HealthySite { samples, end, slow_model }
    }

    fn traffic(self, dice: &mut StdRng, turns: u64, days: u32, end: Timestamp) -> Vec<Sample> {
        if self == Self::Restless {
            return restless(dice, turns as usize, end - DAY * days as i32..end);
        }
        let mut scenario = Scenario { seed: dice.random(), end, ..Scenario::healthy(turns, days) };
        scenario.change_after(0.0, |all| (all.distance, all.peak_inflight) = (1.0, 34.0));
        scenario.samples().collect()
    }
}

/// Each with its continent, its hours from UTC, its share, its round trip and its usual backend.
const COUNTRIES: [(&str, &str, f64, f64, f64, usize); 8] = [
    ("US", "NA", -6.0, 30.0, 30.0, 0),
    ("BR", "SA", -3.0, 8.0, 120.0, 0),
    ("DE", "EU", 1.0, 15.0, 15.0, 1),
    ("GB", "EU", 0.0, 12.0, 20.0, 1),
    ("FR", "EU", 1.0, 8.0, 18.0, 1),
    ("IN", "AS", 5.5, 13.0, 90.0, 2),
    ("JP", "AS", 9.0, 9.0, 60.0, 2),
    ("AU", "OC", 10.0, 5.0, 110.0, 2),
];
const BACKENDS: [&str; 3] = ["us-east", "eu-west", "ap-south"];
const CLIENTS: [([&str; 3], f64); 6] = [
    (["desktop", "Windows", "Chrome"], 30.0),
    (["desktop", "macOS", "Chrome"], 10.0),
    (["desktop", "macOS", "Safari"], 10.0),
    (["desktop", "Windows", "Firefox"], 8.0),
    (["mobile", "Android", "Chrome"], 24.0),
    (["mobile", "iOS", "Safari"], 18.0),
];

/// From 0 at night to 1 on a weekday's afternoon.
fn busyness(time: Timestamp, hours_from_utc: f64) -> f64 {
    let days = (time.as_second() as f64 / 3_600.0 + hours_from_utc) / 24.0;
    let by_day = if matches!(days as i64 % 7, 2 | 3) { 0.5 } else { 1.0 };
    by_day * (0.5 + 0.5 * (std::f64::consts::TAU * (days - 14.0 / 24.0)).cos())
}

fn spread(dice: &mut StdRng, deviation: f64) -> f64 {
    (deviation * dice.sample::<f64, _>(StandardNormal)).exp()
}

fn restless(dice: &mut StdRng, turns: usize, period: std::ops::Range<Timestamp>) -> Vec<Sample> {
    let mut samples = Vec::new();
    while samples.len() < turns {
        let mut time =
            period.start + period.end.duration_since(period.start).mul_f64(dice.random());
        let &(country, continent, zone, _, round_trip, nearest) =
            COUNTRIES.choose_weighted(dice, |it| it.3).unwrap();
        if dice.random::<f64>() > 0.15 + 0.85 * busyness(time, zone) {
            continue;
        }
        let backend = if dice.random_bool(0.85) { nearest } else { dice.random_range(0..3) };
        let ([device, os, browser], _) = *CLIENTS.choose_weighted(dice, |it| it.1).unwrap();
        let is_paying = dice.random_bool(0.3);
        let (model, prefill) = match dice.random_bool(if is_paying { 0.6 } else { 0.26 }) {
            true => ("large", 600.0),
            false => *[("small", 200.0), ("medium", 300.0)].choose(dice).unwrap(),
        };
        let (searches, luck, page) =
            (dice.random_bool(0.4), spread(dice, 0.15), dice.random::<u64>());
        let customer = format!("c{}", 41_f64.powf(dice.random()) as u32);
        for turn in 1.. {
            let mut sample = Sample::new(
                SampleId(dice.random()),
                Timestamp::from_millisecond(time.as_millisecond()).unwrap(),
            );
            for (label, text) in [
                (Label::Country, country),
                (Label::Continent, continent),
                (Label::Backend, BACKENDS[backend]),
                (Label::Device, device),
                (Label::Os, os),
                (Label::Browser, browser),
                (Label::Model, model),
                (Label::Route, if searches { "/search" } else { "/chat" }),
                (Label::Page, &format!("{page:x}")),
                (Label::Outcome, if dice.random_bool(0.015) { "error" } else { "ok" }),
            ] {
                sample[label] = Some(text.into());
            }
            sample.tags.insert("plan".into(), if is_paying { "pro" } else { "free" }.into());
            sample.tags.insert("customer".into(), customer.clone());
            sample[Number::Turn] = Some(turn.into());

            let hour = StdRng::seed_from_u64(time.as_second() as u64 / 3_600);
            let load = 1.0 + 0.35 * busyness(time, [-6.0, 1.0, 7.0][backend]);
            let pace = luck * load * spread(&mut { hour }, 0.03) * spread(dice, 0.2);
            let medians = [
                (Number::AppMs, 10.0),
                (Number::TlsMs, if turn == 1 { round_trip } else { 0.0 }),
                (Number::RenderMs, if device == "mobile" { 40.0 } else { 15.0 }),
                (Number::QueueMs, 30.0),
                (Number::RetrievalMs, if searches { 120.0 } else { 0.0 }),
                (Number::PrefillMs, prefill),
                (Number::TransitMs, round_trip + if backend == nearest { 0.0 } else { 120.0 }),
            ];
            for (phase, median) in
                medians.into_iter().filter(|_| !has_failed(&sample)).collect::<Vec<_>>()
            {
                lengthen(&mut sample, phase, median * pace * spread(dice, 0.3));
            }
            samples.extend((time < period.end).then_some(sample));
            time += SignedDuration::from_secs_f64(60.0 * spread(dice, 0.6));
            if dice.random_bool(1.0 / 3.0) {
                break;
            }
        }
    }
    samples.sort_by_key(|sample| sample.time);
    samples
}

fn has_failed(sample: &Sample) -> bool {
    sample[Label::Outcome].as_deref() == Some("error")
}

/// A phase, and all that it is a part of.
pub fn lengthen(sample: &mut Sample, phase: Number, by_ms: f64) {
    let wait = Number::WAIT_PARTS.contains(&phase).then_some(Number::WaitMs);
    for number in [phase, Number::TtftMs].into_iter().chain(wait) {
        *sample[number].get_or_insert(0.0) += (by_ms * 10.0).round() / 10.0;
    }
}

pub fn fail(sample: &mut Sample) {
    sample[Label::Outcome] = Some("error".into());
    for number in [&Number::PHASES[..], &Number::WAIT_PARTS, &[Number::TtftMs]].concat() {
        sample[number] = None;
    }
}
