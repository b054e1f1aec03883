//! Counts whatever ingest does not store, for the site's owner to see.

use std::collections::HashMap;
use std::sync::Mutex;

use ttft_question::SiteId;
use ttft_store::{DropCount, Store};

use crate::params::BodyError;
use crate::problem::Problem;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    TooLarge,
    TooSlow,
    Malformed,
    RateLimited,
    OverDailyCap,
    UnknownSite,
    WrongOrigin,
    SimulatedSite,
    Crawler,
    InvalidSample,
    Unavailable,
    LostInOutage,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Self::TooLarge => "too_large",
            Self::TooSlow => "too_slow",
            Self::Malformed => "malformed",
            Self::RateLimited => "rate_limited",
            Self::OverDailyCap => "over_daily_cap",
            Self::UnknownSite => "unknown_site",
            Self::WrongOrigin => "wrong_origin",
            Self::SimulatedSite => "simulated_site",
            Self::Crawler => "crawler",
            Self::InvalidSample => "invalid_sample",
            Self::Unavailable => "unavailable",
            Self::LostInOutage => "lost_in_outage",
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

/// Counts not yet saved. There is one entry for each site and reason, however large a flood is.
#[derive(Default)]
pub struct UnsavedDrops(Mutex<HashMap<(Option<SiteId>, &'static str), DropCount>>);

impl UnsavedDrops {
    pub fn add(&self, mut drop: DropCount) {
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
