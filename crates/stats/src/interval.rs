//! Confidence intervals that assume nothing about the shape of a distribution.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use utoipa::ToSchema;

use crate::Percentile;

/// Past this variance, the corrected normal curve is within a twentieth of a rank of the binomial.
const SUMMED_UP_TO_VARIANCE: f64 = 100.0;
const RANK_MARGIN: f64 = 0.05;
/// Counts further than this from the mean have no chance worth adding, at the variances summed.
const SUMMED_REACH: u64 = 80;

/// A value with its 95% interval. What the number of samples cannot support is null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Estimate {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    /// The chance of missing on one side.
    tail: f64,
    /// How many standard deviations that is.
    z: f64,
}

impl Confidence {
    /// 95%.
    pub const USUAL: Self = Self { tail: 0.025, z: 1.959_963_984_540_054 };

    /// For one of several intervals that must all hold together 95% of the time, when the variance
    /// is itself estimated from `folds` independent sums. `None` if those are too few.
    pub fn shared(intervals: usize, folds: usize) -> Option<Self> {
        let student = StudentsT::new(0.0, 1.0, folds.checked_sub(1)? as f64).ok()?;
        let z = -student.inverse_cdf(Self::USUAL.tail / intervals as f64);
        Some(Self { tail: Normal::standard().cdf(-z), z })
    }

    /// The ranks, from 1, of the values that bound a percentile among `count` independent ones.
    /// The number of values below the true percentile is binomial, whatever their distribution.
    pub fn ranks(self, percentile: Percentile, count: u64) -> (Option<u64>, Option<u64>) {
        let from_top = self.low_rank(percentile.mirrored().share(), count);
        (self.low_rank(percentile.share(), count), from_top.map(|rank| count + 1 - rank))
    }

    /// The highest rank such that fewer values than it are below the percentile only by rare chance.
    fn low_rank(self, share: f64, count: u64) -> Option<u64> {
        let mean = count as f64 * share;
        let variance = mean * (1.0 - share);
        let rank = if variance == 0.0 {
            mean as u64
        } else if variance > SUMMED_UP_TO_VARIANCE {
            let skew = (self.z * self.z - 1.0) * (1.0 - 2.0 * share) / 6.0;
            (mean - self.z * variance.sqrt() + skew + 0.5 - RANK_MARGIN) as u64
        } else {
            self.low_rank_by_summing(share, count, mean as u64)
        };
        (rank > 0).then_some(rank)
    }

    fn low_rank_by_summing(self, share: f64, count: u64, middle: u64) -> u64 {
        let (first, last) = (middle.saturating_sub(SUMMED_REACH), count.min(middle + SUMMED_REACH));
        let odds = share / (1.0 - share);
        let growth = |below: u64| odds * (count - below) as f64 / (below + 1) as f64;
        // Relative to the likeliest count, so that nothing overflows.
        let mut chances = [1.0; 2 * SUMMED_REACH as usize + 1];
        let at = |below: u64| (below - first) as usize;
        (first..middle).rev().for_each(|k| chances[at(k)] = chances[at(k + 1)] / growth(k));
        (middle..last).for_each(|k| chances[at(k + 1)] = chances[at(k)] * growth(k));
        let chances = &chances[..=at(last)];
        let mut allowed = self.tail * chances.iter().sum::<f64>();
        let rare = chances.iter().take_while(|&chance| {
            allowed -= chance;
            allowed > 0.0
        });
        match rare.count() as u64 {
            0 => 0,
            rare => first + rare,
        }
    }

    /// For a normal estimate with this standard error.
    pub fn around(self, value: f64, error: f64) -> Estimate {
        let [value, low, high] = [0.0, -self.z, self.z].map(|z| Some(value + z * error));
        Estimate { value, low, high }
    }

    /// Wilson's interval for a share seen in `count` independent trials.
    pub fn around_share(self, share: f64, count: f64) -> (f64, f64) {
        let pull = self.z * self.z / count;
        let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        let bound = |reach: f64| ((share + pull / 2.0 + reach) / (1.0 + pull)).clamp(0.0, 1.0);
        (bound(-reach), bound(reach))
    }
}

/// As in `3 to 5`, or one figure if both are spelled alike.
pub fn range(low: &str, high: &str) -> String {
    if low == high && low != "?" { low.into() } else { format!("{low} to {high}") }
}

/// A share that is not 0 never reads as 0.
pub fn percent(share: f64) -> String {
    match (1_000.0 * share).round() {
        0.0 if share > 0.0 => "<0.1%".into(),
        tenths => format!("{:.1}%", tenths / 10.0),
    }
}
