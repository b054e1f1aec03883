//! What a site asks of each turn.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Filter, Invalid};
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
