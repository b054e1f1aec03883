//! Which samples a request is about.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use ttft_sample::Filter;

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

    /// Cuts a bounded selection into at most this many equal slices, each at least a minute long.
    /// Returns the cuts and the slices' length.
    pub fn equal_cuts(&self, most_slices: i64) -> (Vec<Timestamp>, SignedDuration) {
        let from = self.from.unwrap_or_default();
        let length = self.to.unwrap_or(from).duration_since(from);
        let slices = length.as_mins().clamp(1, most_slices);
        let slice = SignedDuration::from_millis(length.as_millis() as i64 / slices);
        ((1..slices as i32).map(|at| from + slice * at).collect(), slice)
    }
}
