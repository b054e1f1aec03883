//! Which samples a request is about.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use ttft_sample::{Filter, Sample};

/// Never reused, so a new site with an old name starts empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[cfg_attr(feature = "sqlx", derive(sqlx::Type), sqlx(transparent))]
pub struct SiteId(pub i32);

#[derive(Clone, Debug)]
pub struct Selection {
    pub site: SiteId,
    /// Inclusive.
    pub from: Option<Timestamp>,
    /// Exclusive.
    pub to: Option<Timestamp>,
    pub filters: Vec<Filter>,
}

impl Selection {
    pub fn all_of(site: SiteId) -> Self {
        Self { site, from: None, to: None, filters: Vec::new() }
    }

    pub fn and(&self, filters: impl IntoIterator<Item = Filter>) -> Self {
        Self { filters: self.filters.iter().cloned().chain(filters).collect(), ..self.clone() }
    }

    /// Of one of the site's samples.
    pub fn picks(&self, sample: &Sample) -> bool {
        self.from.is_none_or(|from| sample.time >= from)
            && self.to.is_none_or(|to| sample.time < to)
            && self.filters.iter().all(|filter| filter.passes(sample))
    }

    /// Cuts a bounded selection into at most this many equal slices, each at least a minute long.
    pub fn equal_cuts(&self, most_slices: i64) -> Vec<Timestamp> {
        let from = self.from.unwrap_or_default();
        let length = self.to.unwrap_or(from).duration_since(from);
        let slices = length.as_mins().clamp(1, most_slices);
        let slice = SignedDuration::from_millis(length.as_millis() as i64 / slices);
        (1..slices as i32).map(|at| from + slice * at).collect()
    }
}
