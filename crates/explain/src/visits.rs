//! Turns of one visit are alike, so together they tell less than as many turns of different people.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use ttft_question::Drawn;

use crate::facet::Facet;

const LONGEST_PAUSE_MS: i64 = 30 * 60_000;
/// However unlike its turns are, one visit never counts for more turns than this.
const MOST_WEIGHT: f32 = 6.0;

pub struct Visits {
    /// For each turn.
    pub ids: Vec<u32>,
    /// For each visit.
    lengths: Vec<u32>,
}

impl Visits {
    /// Stores keep no page's id beside its figures. Its fold, its user and its turns' numbers tell it well enough.
    pub fn of(drawn: &Drawn, facets: &[Facet], turn_numbers: &[f32]) -> Self {
        let mut users = Vec::from_iter(drawn.folds.iter().map(|&fold| u64::from(fold)));
        for facet in facets.iter().filter(|facet| facet.is_of_the_user()) {
            for (user, code) in users.iter_mut().zip(&facet.codes) {
                *user = FixedState::with_seed(0).hash_one((*user, code));
            }
        }
        let is_numbered = turn_numbers.iter().any(|&number| number > 1.0);
        let (mut last_turns, mut ids, mut lengths) = (HashMap::default(), Vec::new(), Vec::new());
        for (row, user) in users.into_iter().enumerate() {
            let goes_on = |&last: &usize| {
                let starts_over = is_numbered && turn_numbers[row] <= turn_numbers[last];
                !starts_over && drawn.times[row] - drawn.times[last] <= LONGEST_PAUSE_MS
            };
            let id = last_turns.insert(user, row).filter(goes_on).map(|last| ids[last]);
            let id = id.unwrap_or_else(|| {
                lengths.push(0);
                lengths.len() as u32 - 1
            });
            lengths[id as usize] += 1;
            ids.push(id);
        }
        Self { ids, lengths }
    }

    /// The correlation between two turns of a visit, for deviations that average 0. NaN is no turn.
    pub fn likeness(&self, deviations: impl Iterator<Item = f32>) -> f32 {
        let mut sums = vec![[0.0_f64; 3]; self.lengths.len()];
        for (deviation, &id) in deviations.zip(&self.ids).filter(|(it, _)| !it.is_nan()) {
            let [count, sum, squares] = &mut sums[id as usize];
            let deviation = f64::from(deviation);
            (*count, *sum, *squares) =
                (*count + 1.0, *sum + deviation, *squares + deviation.powi(2));
        }
        let (mut products, mut spread) = (0.0, f64::MIN_POSITIVE);
        for [count, sum, squares] in sums.into_iter().filter(|[count, ..]| *count > 1.0) {
            products += (sum * sum - squares) / (count - 1.0);
            spread += squares;
        }
        (products / spread).clamp(0.0, 1.0) as f32
    }

    /// For each turn, the share of an independent turn that it counts for.
    pub fn weights(&self, likeness: f32) -> Vec<f32> {
        let weight = |&id: &u32| {
            let length = self.lengths[id as usize] as f32;
            (1.0 / (1.0 + (length - 1.0) * likeness)).min(MOST_WEIGHT / length)
        };
        self.ids.iter().map(weight).collect()
    }
}
