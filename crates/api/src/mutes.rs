//! Rules and groups that nobody is to be told of for a while.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ttft_sample::Filter;
use utoipa::ToSchema;

use crate::AlertKey;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Mute {
    pub id: i32,
    /// Null for every rule.
    pub rule: Option<String>,
    /// Filters that pick the groups. None for all.
    #[serde(rename = "where")]
    #[schema(value_type = Vec<String>)]
    pub filters: Vec<Filter>,
    pub until: Timestamp,
    pub note: Option<String>,
}

impl Mute {
    pub fn covers(&self, rule: &str, group: &AlertKey) -> bool {
        let picks = |filter: &Filter| match (filter, group.get(&filter.subject())) {
            (Filter::Text(filter), Some(value)) => filter.accepts(value.as_deref()),
            _ => false,
        };
        self.rule.as_deref().is_none_or(|own| own == rule) && self.filters.iter().all(picks)
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Mutes {
    /// Those that have not run out.
    pub mutes: Vec<Mute>,
}

/// A misspelled `where` must not mute a whole rule, so unknown fields are refused.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMute {
    /// Every rule by default.
    pub rule: Option<String>,
    /// Filters such as `country:DE`, on what the rule is `by`. Every group by default.
    #[serde(default, rename = "where")]
    pub filters: Vec<String>,
    /// A time, or how long from now, such as `2h`; up to 90 days.
    pub until: String,
    /// Why.
    pub note: Option<String>,
}
