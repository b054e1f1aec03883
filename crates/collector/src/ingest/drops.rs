//! Counts whatever ingest does not store, for the site's owner to see.

use std::collections::HashMap;
use std::sync::Mutex;

use ttft_store::{DropCount, Site, SiteId, Store};

use crate::App;
use crate::params::BodyError;
use crate::problem::Problem;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    TooLarge,
    TooSlow,
    Malformed,
    RateLimited,
    UnknownSite,
    WrongOrigin,
    SimulatedSite,
    Crawler,
    InvalidSample,
    Unavailable,
}

impl Reason {
    fn name(self) -> &'static str {
        match self {
            Self::TooLarge => "too_large",
            Self::TooSlow => "too_slow",
            Self::Malformed => "malformed",
            Self::RateLimited => "rate_limited",
            Self::UnknownSite => "unknown_site",
            Self::WrongOrigin => "wrong_origin",
            Self::SimulatedSite => "simulated_site",
            Self::Crawler => "crawler",
            Self::InvalidSample => "invalid_sample",
            Self::Unavailable => "unavailable",
        }
    }
}

/// A whole request turned away.
pub struct Refusal(pub Reason, pub Problem);

impl From<BodyError> for Refusal {
    fn from(error: BodyError) -> Self {
        Self(
            if matches!(error, BodyError::TooLarge) { Reason::TooLarge } else { Reason::TooSlow },
            error.into(),
        )
    }
}

impl From<ttft_store::Error> for Refusal {
    fn from(error: ttft_store::Error) -> Self {
        Self(Reason::Unavailable, error.into())
    }
}

pub fn count(app: &App, site: Option<&Site>, reason: Reason, samples: usize, detail: &str) {
    let count = samples.max(1);
    let site_name = site.map_or("", |site| &site.name);
    app.metrics.dropped.with_label_values(&[site_name, reason.name()]).inc_by(count as u64);
    let site = site.map(|site| site.id);
    app.intake.drops.add(DropCount {
        site,
        reason: reason.name(),
        count: count as i64,
        last_detail: detail.to_owned(),
    });
}

/// Counts not yet saved. There is one entry for each site and reason, however large a flood is.
#[derive(Default)]
pub struct Tally(Mutex<HashMap<(Option<SiteId>, &'static str), DropCount>>);

impl Tally {
    fn add(&self, mut drop: DropCount) {
        let mut unsaved = self.0.lock().expect("no holder panics");
        let key = (drop.site, drop.reason);
        drop.count += unsaved.get(&key).map_or(0, |earlier| earlier.count);
        unsaved.insert(key, drop);
    }

    /// What cannot be saved now is kept for the next time.
    pub async fn save(&self, store: &Store) {
        let drops = Vec::from_iter(self.0.lock().expect("no holder panics").values().cloned());
        if drops.is_empty() || store.add_drops(&drops).await.is_err() {
            return;
        }
        let mut unsaved = self.0.lock().expect("no holder panics");
        for saved in drops {
            unsaved.entry((saved.site, saved.reason)).and_modify(|drop| drop.count -= saved.count);
        }
        unsaved.retain(|_, drop| drop.count > 0);
    }
}
