//! What a site asks of each turn.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Attainment, Filter, Invalid, Sample};
use crate::Number;

const FILTERS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    #[schema(value_type = String)]
    pub metric: Number,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_most: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_least: Option<f64>,
    /// Filters such as `model:gpt-4o`. Other turns are not held to this objective.
    #[serde(default, rename = "where", skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<String>)]
    pub filters: Vec<Filter>,
}

impl Objective {
    /// How a turn stands against all of them.
    pub fn attainment(objectives: &[Self], turn: &Sample) -> Attainment {
        let own = objectives.iter().filter(|it| it.filters.iter().all(|it| it.passes(turn)));
        let attainments = own.map(|objective| match turn[objective.metric] {
            None => Attainment::lacking(objective.metric),
            Some(value) if objective.at_least.is_some_and(|least| value < least) => {
                Attainment::PastALimit
            }
            Some(value) if objective.at_most.is_some_and(|most| value > most) => {
                Attainment::PastALimit
            }
            Some(_) => Attainment::Met,
        });
        attainments.max().unwrap_or_default()
    }

    /// Whether both are of one metric and of the same turns, however their filters are spelled.
    pub fn has_the_scope_of(&self, other: &Self) -> bool {
        let within = |some: &[Filter], all: &[Filter]| {
            some.iter().all(|one| all.iter().any(|it| it.means_the_same(one)))
        };
        self.metric == other.metric
            && within(&self.filters, &other.filters)
            && within(&other.filters, &self.filters)
    }

    /// Its limits replace those on the same side of an objective with its scope, whose other limit stays.
    pub fn set_in(self, objectives: Vec<Self>) -> Vec<Self> {
        let mut objectives = Self::merged(objectives);
        match objectives.iter_mut().find(|old| old.has_the_scope_of(&self)) {
            Some(old) => {
                (old.at_most, old.at_least) =
                    (self.at_most.or(old.at_most), self.at_least.or(old.at_least))
            }
            None => objectives.push(self),
        }
        objectives
    }

    /// One for each scope, which the same turns meet as met them all.
    pub fn merged(objectives: Vec<Self>) -> Vec<Self> {
        let mut merged = Vec::<Self>::new();
        for next in objectives {
            let Some(old) = merged.iter_mut().find(|old| old.has_the_scope_of(&next)) else {
                merged.push(next);
                continue;
            };
            old.at_most = old.at_most.into_iter().chain(next.at_most).reduce(f64::min);
            old.at_least = old.at_least.into_iter().chain(next.at_least).reduce(f64::max);
        }
        merged
    }

    pub fn check(&self) -> Result<(), Invalid> {
        let Self { metric, at_most, at_least, filters } = self;
        let problem = if at_most.or(*at_least).is_none() {
            "needs at_most or at_least".to_owned()
        } else if at_most.iter().chain(at_least).any(|&limit| limit < 0.0) {
            "has a limit below 0".to_owned()
        } else if at_least.zip(*at_most).is_some_and(|(least, most)| least > most) {
            "has at_least above at_most, which no turn can meet".to_owned()
        } else if filters.len() > FILTERS {
            format!("has more than {FILTERS} filters")
        } else if let Some(filter) = filters.iter().find(|filter| filter.is_on_id()) {
            format!("cannot be filtered by {}, which is an id", filter.subject())
        } else {
            return Ok(());
        };
        Err(Invalid(format!("the objective for {metric} {problem}")))
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [(">=", self.at_least), ("<=", self.at_most)];
        let limits =
            limits.iter().filter_map(|(sign, limit)| Some(format!("{sign} {}", (*limit)?)));
        write!(f, "{} {}", self.metric, Vec::from_iter(limits).join(" and "))?;
        let words = std::iter::once("where").chain(std::iter::repeat("and"));
        words.zip(&self.filters).try_for_each(|(word, filter)| write!(f, " {word} {filter}"))
    }
}
