//! The set of patterns that rules ask for. Every value of every event is looked up in it.

use crate::formats::common;
use crate::hash::Hash;
use crate::rule::{Format, Rule};
use alloc::vec;
use alloc::vec::Vec;

/// More than twice as many as all formats have patterns, which keeps a search short.
const SLOTS: usize = 1024;

/// A hash table with linear probing. The standard library's maps are too big for the probe.
pub struct Wanted(Vec<Option<Hash>>);

impl Wanted {
    pub fn by(formats: &[Format]) -> Self {
        let mut wanted = Self(vec![None; SLOTS]);
        formats.iter().for_each(|format| wanted.add(format.rules));
        wanted.add(common::ENDINGS);
        wanted.add(common::TOLD);
        wanted
    }

    pub fn contains(&self, pattern: Hash) -> bool {
        self.0[self.slot(pattern)].is_some()
    }

    fn add(&mut self, rules: &[Rule]) {
        for rule in rules {
            self.insert(Some(rule.pattern));
            rule.conditions.iter().for_each(|condition| self.insert(*condition));
        }
    }

    fn insert(&mut self, pattern: Option<Hash>) {
        if let Some(slot) = pattern.map(|pattern| self.slot(pattern)) {
            self.0[slot] = pattern;
        }
    }

    /// Where the pattern is, or else would go.
    fn slot(&self, pattern: Hash) -> usize {
        let mut slot = pattern.get() as usize % SLOTS;
        while self.0[slot].is_some_and(|other| other != pattern) {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_formats_together_leave_half_the_slots_free() {
        let taken = Wanted::by(crate::formats::FORMATS).0.iter().flatten().count();
        assert!(taken < SLOTS / 2, "{taken}");
    }
}
