//! A weighted share, kept fold by fold so that its real variance can be told.

use super::Bounded;
use crate::{Confidence, Step};

pub const FOLDS: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Folds {
    pub hits: [f64; FOLDS],
    totals: [f64; FOLDS],
    squared_weights: f64,
}

impl Folds {
    pub fn add_turns(&mut self, fold: usize, weight: f64, turns: u64) {
        self.totals[fold] += weight * turns as f64;
        self.squared_weights += weight * weight * turns as f64;
    }

    pub fn total(&self) -> f64 {
        self.totals.iter().sum()
    }

    fn share(&self) -> f64 {
        (self.hits.iter().sum::<f64>() / self.total()).min(1.0)
    }

    fn filled(&self) -> usize {
        self.totals.iter().filter(|&&total| total > 0.0).count()
    }

    /// How many turns of equal weight would tell as much, if all were independent.
    pub fn effective_turns(&self) -> f64 {
        self.total().powi(2) / self.squared_weights
    }

    pub fn confidence(&self, intervals: usize) -> Option<Confidence> {
        Confidence::shared(intervals, self.filled())
    }

    /// The design effect: the share's variance over what independent turns would give. At least 1.
    pub fn likeness(&self) -> f64 {
        let (share, filled) = (self.share(), self.filled() as f64);
        let independent = share * (1.0 - share) * self.squared_weights;
        if filled < 2.0 || share * (1.0 - share) < 1e-11 {
            return 1.0;
        }
        // Each fold is held against the share of the others, or one large page would hide itself.
        let squared_error = |(hits, total): (&f64, &f64)| {
            (hits - share * total).powi(2) / (1.0 - total / self.total())
        };
        let seen: f64 = self.hits.iter().zip(&self.totals).map(squared_error).sum();
        (seen / independent).max(1.0)
    }

    pub fn bounded_share(&self, likeness: f64, intervals: usize) -> Option<Bounded> {
        let share = (self.total() > 0.0).then(|| self.share())?;
        let (low, high) = (self.confidence(intervals))
            .map(|confidence| confidence.around_share(share, self.effective_turns() / likeness))
            .unzip();
        Some(Bounded { step: Step::exactly(share, 1), low, high })
    }
}
