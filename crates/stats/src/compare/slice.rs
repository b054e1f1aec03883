//! One side of a comparison: its weighted percentiles and rates.

use std::collections::BTreeMap;

use super::folds::{FOLDS, Folds};
use super::{Bounded, Part, Rates, Share};
use crate::{Percentile, Step};

/// Sums of weights that should be equal can differ by this share.
const ROUNDING: f64 = 1e-12;

pub struct Slice<'a> {
    parts: &'a [Part<'a>],
    intervals: usize,
    /// In order of value.
    weights: Vec<Weight>,
    measured: Folds,
}

/// Of the values of one fold in one step.
struct Weight {
    step: Step,
    fold: usize,
    own: f64,
    /// Its own, and that of all before it.
    so_far: f64,
}

impl<'a> Slice<'a> {
    pub fn new(parts: &'a [Part<'a>], intervals: usize) -> Self {
        let rounded = parts.iter().any(|part| part.values.is_rounded());
        let (mut measured, mut merged) = (Folds::default(), BTreeMap::new());
        for part in parts {
            measured.add_turns(part.fold, part.weight, part.values.count());
            for step in part.values.steps() {
                let step = if rounded { step.rounded() } else { step };
                merged.entry((step.low.to_bits(), part.fold)).or_insert((step, 0.0)).1 +=
                    part.weight * step.count as f64;
            }
        }
        let mut so_far = 0.0;
        let weights = merged.into_iter().map(|((_, fold), (step, own))| {
            so_far += own;
            Weight { step, fold, own, so_far }
        });
        Self { parts, intervals, weights: weights.collect(), measured }
    }

    pub fn rate(&self, pick: fn(&Rates<Share>) -> Share) -> Folds {
        let mut folds = Folds::default();
        for part in self.parts {
            let share = pick(&part.rates);
            folds.add_turns(part.fold, part.weight, share.of);
            folds.hits[part.fold] += part.weight * share.hits as f64;
        }
        folds
    }

    /// Bounded by order statistics, as if there were only as many turns as these are worth.
    pub fn percentile(&self, percentile: Percentile) -> Option<Bounded> {
        let step = self.reaching(percentile.share() * (1.0 - ROUNDING))?;
        // With ties, either side of the value can be the one that says how turns cluster.
        let likeness =
            self.likeness_of(|low| low < step.low).max(self.likeness_of(|low| low <= step.low));
        let turns = (self.measured.effective_turns() / likeness).round();
        let (low, high) = (self.measured.confidence(self.intervals))
            .map_or((None, None), |confidence| confidence.ranks(percentile, turns as u64));
        let low = low.and_then(|rank| self.reaching((rank - 1) as f64 / turns + ROUNDING));
        let high = high.and_then(|rank| self.reaching(rank as f64 / turns - ROUNDING));
        Some(Bounded { step, low: low.map(|step| step.low), high: high.map(|step| step.high) })
    }

    /// The first step at which this share of the weight is reached.
    fn reaching(&self, share: f64) -> Option<Step> {
        let wanted = share * self.weights.last()?.so_far;
        Some(self.weights.get(self.weights.partition_point(|one| one.so_far < wanted))?.step)
    }

    fn likeness_of(&self, is_below: impl Fn(f64) -> bool) -> f64 {
        let mut hits = [0.0; FOLDS];
        for weight in self.weights.iter().take_while(|weight| is_below(weight.step.low)) {
            hits[weight.fold] += weight.own;
        }
        let mut folds = self.measured;
        folds.hits = hits;
        folds.likeness()
    }
}
