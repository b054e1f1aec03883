//! A few places for the commonest of many keys. Whoever came first has no claim to keep one.

use std::borrow::Borrow;
use std::collections::BTreeMap;

/// Keys without a place whose turns are counted, for each place.
const RIVALS: usize = 10;
/// After this many turns all counts are halved, so that what was once common gives way.
const HALF_LIFE: u64 = 10_000;

pub struct Podium<K> {
    places: usize,
    holders: BTreeMap<K, u64>,
    rivals: BTreeMap<K, u64>,
    turns: u64,
}

impl<K: Ord + Clone> Podium<K> {
    pub fn new(places: usize) -> Self {
        Self { places, holders: BTreeMap::new(), rivals: BTreeMap::new(), turns: 0 }
    }

    pub fn holds<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.holders.contains_key(key)
    }

    pub fn retain(&mut self, stays: impl Fn(&K) -> bool) {
        self.holders.retain(|key, _| stays(key));
    }

    /// Returns the key that lost its place to this one, if any did.
    pub fn count(&mut self, key: K, turns: u64) -> Option<K> {
        self.turns += turns;
        if self.turns > HALF_LIFE {
            self.turns = 0;
            self.holders.values_mut().chain(self.rivals.values_mut()).for_each(|it| *it /= 2);
        }
        if let Some(count) = self.holders.get_mut(&key) {
            *count += turns;
            return None;
        }
        let count = self.rivals.remove(&key).unwrap_or_default() + turns;
        if self.holders.len() < self.places {
            self.holders.insert(key, count);
            return None;
        }
        // Twice as many, since each change of place makes new series in Prometheus.
        let weakest = self.holders.iter().min_by_key(|(_, count)| **count);
        if let Some((loser, _)) = weakest.filter(|(_, own)| count > 2 * (**own).max(1)) {
            let loser = loser.clone();
            self.holders.remove(&loser);
            self.holders.insert(key, count);
            return Some(loser);
        }
        if self.rivals.len() >= RIVALS * self.places {
            self.rivals.retain(|_, count| {
                *count /= 2;
                *count > 0
            });
        }
        if self.rivals.len() < RIVALS * self.places {
            self.rivals.insert(key, count);
        }
        None
    }
}
