//! Counts each site's samples of the day. Collectors share their counts every second, and so may
//! together pass a cap by what they take in that time.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use jiff::Timestamp;
use jiff::civil::Date;
use ttft_question::SiteId;
use ttft_store::{Error, Site, Store, day_of};

#[derive(Default)]
pub struct DailyCounts(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    day: Date,
    by_site: HashMap<SiteId, Count>,
}

#[derive(Default)]
struct Count {
    /// Of all collectors, as last read.
    saved: Option<i64>,
    unsaved: i64,
    /// Being written, which may yet fail or find duplicates.
    reserved: i64,
}

/// Room under a site's cap. It is given back when this is dropped, by when what was stored has been added.
pub struct Room<'a> {
    counts: &'a DailyCounts,
    site: SiteId,
    pub samples: usize,
}

impl Counts {
    fn of(&mut self, site: SiteId) -> &mut Count {
        self.by_site.entry(site).or_default()
    }
}

impl DailyCounts {
    fn lock(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().expect("no holder panics")
    }

    fn on(&self, now: Timestamp) -> MutexGuard<'_, Counts> {
        let (mut counts, day) = (self.lock(), day_of(now));
        if day > counts.day {
            counts.day = day;
            counts.by_site.values_mut().for_each(|it| (it.saved, it.unsaved) = (Some(0), 0));
        }
        counts
    }

    /// After a start, a capped site's total must be read before its first beacon is let in.
    pub async fn learn(&self, store: &Store, site: &Site, now: Timestamp) -> Result<(), Error> {
        if site.settings.daily_cap.is_none() {
            return Ok(());
        }
        let (day, saved) = {
            let counts = self.on(now);
            (counts.day, counts.by_site.get(&site.id).and_then(|count| count.saved))
        };
        if saved.is_none() {
            let total = store.add_to_daily_counts(day, &[(site.id, 0)]).await?.pop();
            let mut counts = self.lock();
            counts.of(site.id).saved.get_or_insert(total.map_or(0, |it| it.1));
        }
        Ok(())
    }

    /// For as many of `wanted` samples as fit.
    pub fn reserve(&self, site: &Site, wanted: usize, now: Timestamp) -> Room<'_> {
        let mut counts = self.on(now);
        let count = counts.of(site.id);
        let left = |cap| {
            (i64::from(cap) - count.saved.unwrap_or_default() - count.unsaved - count.reserved)
                .max(0)
        };
        let samples = site.settings.daily_cap.map_or(wanted, |cap| wanted.min(left(cap) as usize));
        count.reserved += samples as i64;
        Room { counts: self, site: site.id, samples }
    }

    pub fn add(&self, site: SiteId, stored: u64) {
        self.lock().of(site).unsaved += stored as i64;
    }

    /// It also learns the totals of the `capped` sites. What cannot be saved now is kept for the next time.
    pub async fn save(&self, store: &Store, capped: &[SiteId]) {
        let (day, added) = {
            let mut counts = self.on(Timestamp::now());
            capped.iter().for_each(|site| _ = counts.of(*site));
            let due =
                counts.by_site.iter().filter(|(id, it)| it.unsaved > 0 || capped.contains(id));
            (counts.day, Vec::from_iter(due.map(|(site, count)| (*site, count.unsaved))))
        };
        if added.is_empty() {
            return;
        }
        let Ok(totals) = store.add_to_daily_counts(day, &added).await else { return };
        let (totals, mut counts) = (HashMap::<_, _>::from_iter(totals), self.lock());
        if counts.day == day {
            for (site, saved) in added {
                let count = counts.of(site);
                count.unsaved -= saved;
                count.saved = totals.get(&site).copied();
            }
        }
    }
}

impl Drop for Room<'_> {
    fn drop(&mut self) {
        self.counts.lock().of(self.site).reserved -= self.samples as i64;
    }
}
