//! What one step showed.

use std::cmp::Reverse;
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;
use ttft_sample::{Ending, Flag, Number, Objective};
use ttft_stats::Estimate;

use super::figures::{P95, sorted};
use super::step::{Attempt, Step};
use super::{Figures, Load, METRICS, Sweep, knee};
use crate::failure::Cause;
use crate::milliseconds;

#[derive(Serialize)]
pub struct Tier {
    #[serde(flatten)]
    pub load: Load,
    /// False if the sweep was stopped during it.
    pub complete: bool,
    pub requests: usize,
    pub errors: usize,
    pub unjudged: usize,
    pub goodput: Option<f64>,
    pub replies_per_s: f64,
    /// By the metric's name.
    #[serde(flatten)]
    pub figures: IndexMap<&'static str, Figures>,
    /// The most frequent first.
    pub failures: Vec<Failures>,
    pub warmup: Warmup,
    #[serde(skip)]
    pub(super) tail: Estimate,
    #[serde(skip)]
    pub(super) doubts: Doubts,
}

#[derive(Serialize)]
pub struct Failures {
    pub cause: String,
    pub count: usize,
    pub example: String,
}

#[derive(Serialize)]
pub struct Warmup {
    pub requests: usize,
    pub errors: usize,
    pub slowest_first_token_ms: Option<f64>,
}

/// What makes the figures mean less than they seem to.
pub(super) struct Doubts {
    pub late_p95_ms: f64,
    /// In a closed loop, a place is empty while its connection is opened.
    pub connecting: Duration,
    pub in_flight: Duration,
    /// Counts of replies.
    pub in_lumps: usize,
    pub uncounted: usize,
    pub mostly_cached: usize,
}

impl Tier {
    pub(super) fn of(load: Load, step: &Step, sweep: &Sweep) -> Self {
        let Step { warmup, measured, .. } = step;
        let verdicts =
            Vec::from_iter(measured.iter().filter_map(|one| is_good(one, &sweep.objectives)));
        let good = verdicts.iter().filter(|is_good| **is_good).count();
        // A request that timed out waited at least that long, which the knee must not overlook.
        let timed_out = |one: &Attempt| {
            let cause = one.failure.as_ref()?.cause;
            (cause == Cause::TimedOut).then(|| milliseconds(sweep.target.timeout))
        };
        let waits =
            measured.iter().filter_map(|one| one.sample[Number::FirstTokenMs].or(timed_out(one)));
        Self {
            load,
            complete: measured.len() == sweep.requests,
            requests: measured.len(),
            errors: errors(measured),
            unjudged: measured.len() - verdicts.len(),
            goodput: (!verdicts.is_empty()).then(|| good as f64 / verdicts.len() as f64),
            replies_per_s: (step.replies_per_s * 100.0).round() / 100.0,
            figures: METRICS
                .map(|one| (one.name(), Figures::of(one, values(measured, one))))
                .into(),
            failures: failures(measured),
            warmup: Warmup {
                requests: warmup.len(),
                errors: errors(warmup),
                slowest_first_token_ms: values(warmup, Number::FirstTokenMs).reduce(f64::max),
            },
            tail: knee::tail(&Vec::from_iter(waits)),
            doubts: doubts(measured),
        }
    }

    /// Whether the knee takes it into account. A step that was stopped lacks its slowest requests.
    pub fn can_be_compared(&self) -> bool {
        self.complete && self.tail.low.is_some()
    }

    /// `name` is such as `p95`.
    pub fn percentile(&self, metric: Number, name: &str) -> Option<f64> {
        *self.figures.get(metric.name())?.percentiles.get(name)?
    }
}

fn values(attempts: &[Attempt], metric: Number) -> impl Iterator<Item = f64> {
    attempts.iter().filter_map(move |one| one.sample[metric])
}

fn errors(attempts: &[Attempt]) -> usize {
    attempts.iter().filter(|one| one.failure.is_some()).count()
}

fn is_good(attempt: &Attempt, objectives: &[Objective]) -> Option<bool> {
    let ending = if attempt.failure.is_some() { Ending::Error } else { Ending::Ok };
    ending.is_good(Objective::attainment(objectives, &attempt.sample))
}

fn failures(attempts: &[Attempt]) -> Vec<Failures> {
    let mut by_cause = IndexMap::new();
    for failure in attempts.iter().filter_map(|one| one.failure.as_ref()) {
        let first = || Failures {
            cause: failure.cause.to_string(),
            count: 0,
            example: failure.detail.clone(),
        };
        by_cause.entry(failure.cause).or_insert_with(first).count += 1;
    }
    by_cause.sort_by_key(|_, failures| Reverse(failures.count));
    by_cause.into_values().collect()
}

fn doubts(attempts: &[Attempt]) -> Doubts {
    let replies = || attempts.iter().filter(|one| one.failure.is_none()).map(|one| &one.sample);
    let count = |test: fn(&ttft_sample::Sample) -> bool| replies().filter(|one| test(one)).count();
    Doubts {
        late_p95_ms: P95.of_sorted(&sorted(attempts.iter().map(|one| one.late_ms))).unwrap_or(0.0),
        connecting: attempts.iter().map(|one| one.connecting).sum(),
        in_flight: attempts.iter().map(|one| one.in_flight).sum(),
        in_lumps: count(|one| {
            one[Flag::Buffered] == Some(true) || one[Flag::Streamed] == Some(false)
        }),
        uncounted: count(|one| one[Number::OutputTokens].is_none()),
        mostly_cached: count(|one| {
            let counts = one[Number::CachedTokens].zip(one[Number::InputTokens]);
            counts.is_some_and(|(cached, all)| cached > 0.9 * all)
        }),
    }
}
