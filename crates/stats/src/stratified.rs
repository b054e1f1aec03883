//! How a chance differs between ordered levels, comparing only trials of the same stratum.
//!
//! Both figures are least-squares fits in which each stratum has a chance of its own.

use crate::{Confidence, Estimate};

/// Fewer trials than this give no estimate.
const FEWEST_TRIALS: f64 = 30.0;
/// The normal curve is too rough below this variance of the count that is tested.
const LEAST_VARIANCE: f64 = 10.0;

/// The trials of one level of one stratum.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trials {
    pub count: f64,
    pub hits: f64,
}

#[derive(Debug)]
pub struct Stratified<const LEVELS: usize> {
    /// As if each level had the mix of strata that all have together.
    pub chances: [Estimate; LEVELS],
    /// The change in chance from one level to the next, by Mantel's test for a trend.
    pub slope: Estimate,
}

struct Stratum<'a, const LEVELS: usize> {
    levels: &'a [Trials; LEVELS],
    count: f64,
    chance: f64,
}

impl<const LEVELS: usize> Stratum<'_, LEVELS> {
    /// The hits beyond those that the stratum's own chance gives.
    fn excess(&self, level: usize) -> f64 {
        self.levels[level].hits - self.chance * self.levels[level].count
    }

    /// How far its trials tell two levels from the rest.
    fn contrast(&self, one: usize, other: usize) -> f64 {
        let same = if one == other { 1.0 } else { 0.0 };
        self.levels[one].count * (same - self.levels[other].count / self.count)
    }

    fn variance(&self) -> f64 {
        // Hits are counted apart from trials, so at a period's edge they can outnumber them.
        let chance = self.chance.min(1.0);
        chance * (1.0 - chance) * self.count / (self.count - 1.0).max(1.0)
    }
}

pub fn stratified<const LEVELS: usize>(strata: &[[Trials; LEVELS]]) -> Stratified<LEVELS> {
    let strata = Vec::from_iter(strata.iter().filter_map(|levels| {
        let count: f64 = levels.iter().map(|level| level.count).sum();
        let hits: f64 = levels.iter().map(|level| level.hits).sum();
        (count > 0.0).then(|| Stratum { levels, count, chance: hits / count })
    }));
    Stratified { chances: chances(&strata), slope: slope(&strata).unwrap_or_default() }
}

fn slope<const LEVELS: usize>(strata: &[Stratum<LEVELS>]) -> Option<Estimate> {
    let (mut excess, mut spread, mut variance) = (0.0, 0.0, 0.0);
    for stratum in strata {
        let pairs = (0..LEVELS).flat_map(|one| (0..LEVELS).map(move |other| (one, other)));
        let own: f64 = pairs.map(|(a, b)| (a * b) as f64 * stratum.contrast(a, b)).sum();
        excess += (0..LEVELS).map(|level| level as f64 * stratum.excess(level)).sum::<f64>();
        (spread, variance) = (spread + own, variance + own * stratum.variance());
    }
    (variance >= LEAST_VARIANCE)
        .then(|| Confidence::USUAL.around(excess / spread, variance.sqrt() / spread))
}

fn chances<const LEVELS: usize>(strata: &[Stratum<LEVELS>]) -> [Estimate; LEVELS] {
    let sum = |term: &dyn Fn(&Stratum<LEVELS>) -> f64| strata.iter().map(term).sum::<f64>();
    let total = sum(&|stratum| stratum.count);
    let overall = sum(&|stratum| stratum.count * stratum.chance) / total;
    let counts: [f64; LEVELS] = std::array::from_fn(|at| sum(&|it| it.levels[at].count));
    let excess: [f64; LEVELS] = std::array::from_fn(|at| sum(&|it| it.excess(at)));
    // Only differences between levels can be told. The second term has the effects average to 0.
    let inverse = invert::<LEVELS>(std::array::from_fn(|a| {
        std::array::from_fn(|b| sum(&|it| it.contrast(a, b)) + counts[a] * counts[b] / total)
    }));
    std::array::from_fn(|level| {
        let effect: f64 = inverse[level].iter().zip(excess).map(|(a, b)| a * b).sum();
        // As many plain trials would be as exact. With one stratum, it is the level's own count.
        let trials = 1.0 / inverse[level][level];
        if trials.is_nan() || trials < FEWEST_TRIALS {
            return Estimate::default();
        }
        let chance = (overall + effect).clamp(0.0, 1.0);
        let (low, high) = Confidence::USUAL.around_share(chance, trials);
        Estimate { value: Some(chance), low: Some(low), high: Some(high) }
    })
}

/// Of a symmetric matrix with no negative eigenvalue. What cannot be told comes out huge.
fn invert<const SIZE: usize>(mut matrix: [[f64; SIZE]; SIZE]) -> [[f64; SIZE]; SIZE] {
    (0..SIZE).for_each(|at| matrix[at][at] += 1e-9 * matrix[at][at] + 1e-6);
    for pivot in 0..SIZE {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        let scaled = matrix[pivot].map(|entry| entry / divisor);
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(scaled).for_each(|(entry, scaled)| *entry -= factor * scaled);
        }
        matrix[pivot] = scaled;
    }
    matrix
}
