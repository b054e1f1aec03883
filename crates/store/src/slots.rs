//! From tallies to a [`Summary`], on either engine.
//!
//! A slot is one part of one group. Groups are numbered from 1, and 0 stands for all the others.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use ttft_question::{EXACT_UP_TO, Group, Key, Question, Split, Sum, Summary, Tally};
use ttft_stats::Bucket;

/// So few values take less room than buckets would, and stay exact in any report.
const FEW_VALUES: usize = 256;

/// How many values of one tally may stay unrounded, when so many samples are selected.
pub fn values_to_keep(samples: u64) -> usize {
    if samples <= EXACT_UP_TO { usize::MAX } else { FEW_VALUES }
}

pub fn empty_tally(question: &Question) -> Tally {
    Tally { sums: vec![Sum::default(); question.sums.len()], ..Tally::default() }
}

/// One page of keys by their number of samples, and how many there are in all.
pub fn largest(counts: HashMap<Key, u64>, offset: usize, limit: usize) -> (Vec<Key>, usize) {
    let mut groups =
        Vec::from_iter(counts.into_iter().map(|(key, samples)| (Reverse(samples), key)));
    groups.sort_unstable();
    let group_count = groups.len();
    (groups.into_iter().skip(offset).take(limit).map(|(_, key)| key).collect(), group_count)
}

/// The tallies of every thread or shard together.
pub struct Slots {
    question: Arc<Question>,
    keep: usize,
    /// The parts of each group. `None` is the key of all the others, and comes first.
    groups: IndexMap<Option<Key>, Vec<Tally>>,
}

impl Slots {
    pub fn new(question: Arc<Question>, keep: usize) -> Self {
        let mut slots = Self { question, keep, groups: IndexMap::new() };
        slots.group_number(None);
        slots
    }

    /// A new key gets the next one.
    pub fn group_number(&mut self, key: Option<Key>) -> usize {
        let entry = self.groups.entry(key);
        let number = entry.index();
        entry.or_insert_with(|| vec![empty_tally(&self.question); self.question.split.parts()]);
        number
    }

    pub fn add(&mut self, slot: usize, tally: &Tally) {
        let parts = self.question.split.parts();
        self.groups[slot / parts][slot % parts].merge(tally, self.keep);
    }

    /// In the order in which they were listed.
    pub fn all(self) -> Summary {
        self.summary(0..usize::MAX)
    }

    pub fn page(mut self, offset: usize, limit: usize) -> Summary {
        self.groups.sort_by_cached_key(|key, parts| {
            let samples: u64 = parts.iter().map(|part| part.samples).sum();
            (key.is_some(), Reverse(samples), key.clone())
        });
        self.summary(offset..offset.saturating_add(limit))
    }

    fn summary(self, shown: std::ops::Range<usize>) -> Summary {
        let Self { question, keep, groups } = self;
        let add = |sums: &mut [Tally], parts: &[Tally]| {
            sums.iter_mut().zip(parts).for_each(|(sum, part)| sum.merge(part, keep));
        };
        let group = |key, parts: Vec<Tally>| {
            let mut whole = empty_tally(&question);
            parts.iter().for_each(|part| whole.merge(part, keep));
            let parts = if matches!(question.split, Split::None) { Vec::new() } else { parts };
            Group { key, whole, parts }
        };
        let mut groups = groups.into_iter();
        let (_, mut other) = groups.next().expect("the others come first");
        let (mut total, mut listed, group_count) = (other.clone(), Vec::new(), groups.len());
        for (at, (key, parts)) in groups.enumerate() {
            add(&mut total, &parts);
            match key.filter(|_| shown.contains(&at)) {
                Some(key) => listed.push(group(key, parts)),
                None => add(&mut other, &parts),
            }
        }
        let total = group(Key::new(), total);
        if question.by.is_empty() {
            return Summary {
                total,
                groups: Vec::new(),
                other: None,
                group_count: 0,
                history: None,
            };
        }
        let other = Some(group(Key::new(), other)).filter(|other| other.whole.samples > 0);
        Summary { total, groups: listed, other, group_count, history: None }
    }
}

/// For each slot, in order, the buckets whose values [`refine`] needs to make the summary exact.
pub fn start_refining(summary: &mut Summary, question: &Question) -> Vec<Vec<Bucket>> {
    let parts = question.split.parts();
    let wanted_by = |group: &mut Group| {
        let mut wanted = vec![group.whole.values.start_refining(&question.exact_at); parts];
        for (wanted, part) in wanted.iter_mut().zip(&mut group.parts) {
            wanted.extend(part.values.start_refining(&question.exact_at));
        }
        wanted
    };
    let for_total = wanted_by(&mut summary.total);
    // With no dimension, all samples are in the slot of the others.
    let for_other = summary.other.as_mut().map_or(vec![Vec::new(); parts], wanted_by);
    let groups = [for_other].into_iter().chain(summary.groups.iter_mut().map(wanted_by));
    let slots = groups.flat_map(|own| own.into_iter().zip(&for_total));
    let with_total = |(mut buckets, for_total): (Vec<Bucket>, &Vec<Bucket>)| {
        buckets.extend(for_total);
        buckets.sort_unstable();
        buckets
    };
    slots.map(with_total).collect()
}

pub fn refine(summary: &mut Summary, slot: usize, value: f64, count: u64) {
    let Summary { total, groups, other, .. } = summary;
    let parts = total.parts.len().max(1);
    let own = (slot / parts).checked_sub(1).map_or(other.as_mut(), |at| groups.get_mut(at));
    for group in own.into_iter().chain([total]) {
        for tally in group.parts.get_mut(slot % parts).into_iter().chain([&mut group.whole]) {
            tally.values.refine(value, count);
        }
    }
}
