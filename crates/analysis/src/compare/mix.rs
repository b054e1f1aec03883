//! Weights two slices so that both have the same mix of some dimensions.
//!
//! A stratum is one combination of their values. With a and b samples in it, it weighs ab ÷ (a + b)
//! in both slices: the most where both have many, and nothing where either has none.

use std::collections::HashMap;

use ttft_question::{Group, Groups, Key, Question, Selection, Summary, Tally};
use ttft_stats::{FOLDS, Part, Rates, Share};

use super::request::Request;
use crate::error::Error;
use crate::site::Site;

/// Of each slice's largest, among which the shared ones are looked for.
const STRATA_COUNTED: usize = 2_000;
const STRATA_COMPARED: usize = 16_000 / FOLDS;

/// The weightiest strata that both slices have samples in.
pub async fn shared_strata(site: Site<'_>, request: &Request) -> Result<Vec<Key>, Error> {
    if request.hold.is_empty() {
        return Ok(Vec::new());
    }
    let question = |selection: &Selection| Question {
        by: request.hold.clone(),
        groups: Groups::Largest { offset: 0, limit: STRATA_COUNTED },
        ..Question::new(selection.clone(), request.metric)
    };
    let (a, b) = (question(&request.a), question(&request.b));
    let (a, b) = tokio::try_join!(site.ask(&a), site.ask(&b))?;
    let in_b: HashMap<_, _> = b.groups.iter().map(|group| (&group.key, group)).collect();
    let mut shared = Vec::from_iter(
        a.groups.iter().filter_map(|a| Some((stratum_weight(a, in_b.get(&a.key)?), &a.key))),
    );
    shared.sort_by(|one, other| other.0.total_cmp(&one.0));
    Ok(shared.into_iter().take(STRATA_COMPARED).map(|(_, key)| key.clone()).collect())
}

fn stratum_weight(a: &Group, b: &Group) -> f64 {
    let (a, b) = (a.whole.samples as f64, b.whole.samples as f64);
    if a * b == 0.0 { 0.0 } else { a * b / (a + b) }
}

/// One slice's strata, each with the weight of one of its turns.
pub struct Mix<'a> {
    strata: Vec<(f64, &'a Group)>,
    /// With the samples that are in none of the strata.
    pub all: &'a Tally,
}

impl<'a> Mix<'a> {
    pub fn equal(a: &'a Summary, b: &'a Summary, request: &Request) -> [Self; 2] {
        [(a, b), (b, a)].map(|(own, other)| {
            let weighted = own.groups.iter().zip(&other.groups).filter_map(|(own, other)| {
                let weight = stratum_weight(own, other);
                (weight > 0.0).then(|| (weight / own.whole.samples as f64, own))
            });
            let strata =
                if request.hold.is_empty() { vec![(1.0, &own.total)] } else { weighted.collect() };
            Self { strata, all: &own.total.whole }
        })
    }

    pub fn parts(&self) -> Vec<Part<'a>> {
        let is_judged = !self.all.lacks_what_is_judged();
        let parts = self.strata.iter().flat_map(|&(weight, stratum)| {
            stratum.parts.iter().enumerate().map(move |(fold, tally)| {
                let of_all = |hits| Share { hits, of: tally.samples };
                let rates = Rates {
                    errors: of_all(tally.errors),
                    abandoned: of_all(tally.abandoned),
                    unanswered: of_all(tally.unanswered),
                    goodput: Share {
                        hits: tally.good,
                        of: if is_judged { tally.judged() } else { 0 },
                    },
                };
                Part { fold, weight, values: &tally.values, rates }
            })
        });
        parts.collect()
    }

    /// Unweighted.
    pub fn count(&self, of: impl Fn(&Tally) -> u64) -> u64 {
        self.strata.iter().map(|(_, stratum)| of(&stratum.whole)).sum()
    }

    /// Of the sum at this index, over the measured turns. `None` if none has the number.
    pub fn mean(&self, at: usize) -> Option<f64> {
        let weighted = |of: &dyn Fn(&Tally) -> f64| -> f64 {
            self.strata.iter().map(|(weight, stratum)| weight * of(&stratum.whole)).sum()
        };
        (self.count(|tally| tally.sums[at].measured) > 0).then(|| {
            weighted(&|tally| tally.sums[at].total) / weighted(&|tally| tally.values.count() as f64)
        })
    }
}
