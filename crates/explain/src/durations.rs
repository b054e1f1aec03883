//! A duration as a signal: each turn's rank among like turns, as a normal score.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::law::Law;
use crate::signal::Signal;
use crate::turns::Turns;
use crate::usual::{self, Factor};

/// How alike a visit's turns are taken to be until that has been measured.
const FIRST_LIKENESS: f32 = 0.5;
/// No turn stands out by more standard deviations than this, so a few wild ones prove nothing.
const WILDEST: f64 = 3.0;
const KNOTS: usize = 25;
/// However steady a duration is, a turn must be about this much slower to stand out by one.
const SMALLEST_DEVIATION: f32 = 0.1;

pub struct Durations {
    pub signal: Signal,
    /// For each turn, in milliseconds.
    pub usual: Vec<f32>,
}

impl Durations {
    /// `floor_ms` is added before the logarithm is taken, so that 2 ms is not twice as bad as 1.
    pub fn of(
        turns: &Turns,
        times: &[f32],
        floor_ms: f32,
        factors: &[Factor],
        spread_by: &[Factor],
    ) -> Self {
        let logs = Vec::from_iter(times.iter().map(|time| (time + floor_ms).ln()));
        let weights = turns.weights(FIRST_LIKENESS);
        let usual = usual::fit(turns, &logs, &weights, factors);

        let errors = Vec::from_iter(logs.iter().zip(&usual).map(|(log, usual)| log - usual));
        let sizes = Vec::from_iter(errors.iter().map(|error| error.abs().clamp(0.01, 1.5)));
        let spreads = usual::fit(turns, &sizes, &weights, spread_by);
        let scaled =
            Vec::from_iter(errors.iter().zip(spreads).map(|(it, spread)| it / spread.max(0.05)));
        let knots = knots(&scaled[turns.teaching.clone()]);
        let deviations = Vec::from_iter(scaled.iter().zip(&errors).map(|(&scaled, error)| {
            let most = error.abs() / SMALLEST_DEVIATION;
            if scaled.is_nan() { scaled } else { normal_score(&knots, scaled).clamp(-most, most) }
        }));

        let weights =
            turns.weights(turns.visits.likeness(deviations[..turns.teaching.end].iter().copied()));
        let cell =
            |(it, weight): (&f32, f32)| if it.is_nan() { [0.0; 2] } else { [weight * it, weight] };
        Self {
            signal: Signal {
                law: Law::Normal,
                cells: deviations.iter().zip(weights).map(cell).collect(),
            },
            usual: usual.iter().map(|log| log.exp() - floor_ms).collect(),
        }
    }
}

fn score_at(knot: f64) -> f64 {
    WILDEST * (2.0 * knot / (KNOTS - 1) as f64 - 1.0)
}

/// The values whose ranks are those of evenly spaced normal scores.
fn knots(values: &[f32]) -> [f32; KNOTS] {
    let mut sorted = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    sorted.sort_unstable_by(f32::total_cmp);
    std::array::from_fn(|knot| {
        let rank = Normal::standard().cdf(score_at(knot as f64)) * sorted.len() as f64;
        sorted.get(rank as usize).copied().unwrap_or_default()
    })
}

fn normal_score(knots: &[f32; KNOTS], value: f32) -> f32 {
    let (below, up_to) =
        (knots.partition_point(|it| *it < value), knots.partition_point(|it| *it <= value));
    let place = match below {
        _ if below < up_to => (below + up_to - 1) as f32 / 2.0,
        0 => 0.0,
        KNOTS => (KNOTS - 1) as f32,
        _ => below as f32 - (knots[below] - value) / (knots[below] - knots[below - 1]),
    };
    score_at(place.into()) as f32
}
