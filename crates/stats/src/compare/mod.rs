//! Whether one slice of turns is really faster than another, or fails more.
//!
//! Turns of one page are alike, so they count for less than as many independent ones. Each page is
//! dealt whole into one of [`FOLDS`] folds, and how much the folds disagree says how much less.

mod folds;
mod slice;

pub use folds::FOLDS;
use serde::{Deserialize, Serialize};
use slice::Slice;
use ttft_sample::MoreIs;
use utoipa::ToSchema;

use crate::{Distribution, Estimate, Percentile, Step};

/// The turns of one fold that have one weight.
pub struct Part<'a> {
    pub fold: usize,
    pub weight: f64,
    pub values: &'a Distribution,
    pub rates: Rates<Share>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    pub hits: u64,
    pub of: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rates<T> {
    pub errors: T,
    /// Given up before the first token.
    pub abandoned: T,
    /// Given up before the answer, which includes the above.
    pub unanswered: T,
    pub goodput: T,
}

const RATES: usize = 4;

/// `higher` and `lower` are for a metric of which more is neither better nor worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Better,
    Worse,
    Higher,
    Lower,
    CannotTell,
}

#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub a: Option<f64>,
    pub b: Option<f64>,
    /// Of b less a.
    pub estimate: Estimate,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Faster,
    Slower,
    CannotTell,
}

/// Of slice b against slice a. All its intervals hold together 95% of the time.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub percentiles: Vec<Difference>,
    pub rates: Rates<Difference>,
    pub verdict: Verdict,
    /// Some percentile or rate is worse.
    pub regressed: bool,
    /// Nothing was found, and there is too little data to bound any percentile's difference.
    pub too_few: bool,
}

pub fn compare(a: &[Part], b: &[Part], percentiles: &[Percentile], more_is: MoreIs) -> Comparison {
    let intervals = percentiles.len() + RATES;
    let (a, b) = (Slice::new(a, intervals), Slice::new(b, intervals));
    let percentiles = Vec::from_iter(percentiles.iter().map(|&percentile| {
        Difference::between(a.percentile(percentile), b.percentile(percentile), more_is)
    }));
    let rate = |pick: fn(&Rates<Share>) -> Share, more_is| {
        let (a, b) = (a.rate(pick), b.rate(pick));
        // A slice with few failures cannot show how they cluster, so the other's word is taken.
        let likeness = a.likeness().max(b.likeness());
        let [a, b] = [a, b].map(|folds| folds.bounded_share(likeness, intervals));
        Difference::between(a, b, more_is)
    };
    let rates = Rates {
        errors: rate(|rates| rates.errors, MoreIs::Worse),
        abandoned: rate(|rates| rates.abandoned, MoreIs::Worse),
        unanswered: rate(|rates| rates.unanswered, MoreIs::Worse),
        goodput: rate(|rates| rates.goodput, MoreIs::Better),
    };

    let any = |among: &[Difference], change| among.iter().any(|one| one.change == change);
    let slower = any(&percentiles, Change::Worse);
    let regressed = slower
        || any(&[rates.errors, rates.abandoned, rates.unanswered, rates.goodput], Change::Worse);
    let verdict = match any(&percentiles, Change::Better) {
        _ if slower => Verdict::Slower,
        // Users who leave take their slow turns with them.
        true if !regressed => Verdict::Faster,
        _ => Verdict::CannotTell,
    };
    let is_bounded = |one: &Difference| one.estimate.low.and(one.estimate.high).is_some();
    let has_moved = |one: &Difference| one.change != Change::CannotTell;
    let too_few = !regressed && !percentiles.iter().any(|one| has_moved(one) || is_bounded(one));
    Comparison { percentiles, rates, verdict, regressed, too_few }
}

/// One slice's value, as finely as it is known, and its interval.
#[derive(Clone, Copy)]
struct Bounded {
    step: Step,
    low: Option<f64>,
    high: Option<f64>,
}

impl Difference {
    /// Squares and adds the distances to each side's own bounds, which keeps a skewed interval skewed.
    fn between(a: Option<Bounded>, b: Option<Bounded>, more_is: MoreIs) -> Self {
        let least_excess = |over: Bounded, under: Bounded| {
            let error = (over.step.low - over.low?).hypot(under.high? - under.step.high);
            Some(over.step.low - under.step.high - error)
        };
        let estimate = a.zip(b).map_or_else(Estimate::default, |(a, b)| Estimate {
            value: Some(b.step.value() - a.step.value()),
            low: least_excess(b, a),
            high: least_excess(a, b).map(|excess| 0.0 - excess),
        });
        let rose = estimate.low.is_some_and(|low| low > 0.0);
        let fell = estimate.high.is_some_and(|high| high < 0.0);
        let change = match (more_is, rose) {
            _ if !(rose || fell) => Change::CannotTell,
            (MoreIs::Better, true) | (MoreIs::Worse, false) => Change::Better,
            (MoreIs::Better, false) | (MoreIs::Worse, true) => Change::Worse,
            (MoreIs::Neither, true) => Change::Higher,
            (MoreIs::Neither, false) => Change::Lower,
        };
        let [a, b] = [a, b].map(|side| side.map(|side| side.step.value()));
        Self { a, b, estimate, change }
    }
}
