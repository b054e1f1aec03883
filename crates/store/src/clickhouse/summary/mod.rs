//! Answers a [`Question`] from counts, sums and histograms that each shard makes of its own rows.
//!
//! Light queries first choose the groups, and which places have so many values that they are rounded.
//! Samples keep arriving, so every figure of the answer comes from the one query after those.

mod place;
mod tally;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::HashMap;
use ttft_stats::Bucket;

use self::tally::{Fineness, Tallies};
use super::schema::Tables;
use super::sql::{dimension, list, selected};
use super::{AT_ONCE, Shards};
use crate::places::{self, Places};
use crate::{Error, Groups, Key, Question, Summary, off_the_runtime};

/// An answer is in memory as text, as rows, as parts, and as their totals.
const COPIES_OF_AN_ANSWER: usize = 4;
const MOST_TRIES_TO_BE_EXACT: usize = 5;

struct Inquiry<'a> {
    shards: &'a Shards,
    question: &'a Question,
    /// For one shard's answer.
    most_bytes: usize,
}

impl Shards {
    pub async fn summarize(&self, question: &Question, memory: usize) -> Result<Summary, Error> {
        let _turn = self.turns.acquire().await;
        let most_bytes = memory / AT_ONCE / COPIES_OF_AN_ANSWER;
        let inquiry = Inquiry { shards: self, question, most_bytes };

        let counts = inquiry.census().await?;
        let keep = places::values_to_keep(counts.values().sum());
        let (keys, group_count) = match question.groups {
            _ if question.by.is_empty() => (Vec::new(), 0),
            Groups::Listed(ref keys) => (keys.clone(), keys.len()),
            Groups::Largest { offset, limit } => {
                off_the_runtime(move || places::largest(counts, offset, limit)).await
            }
        };
        let rounded = inquiry.places_with_more_than(keep, &keys).await?;
        let fineness = Fineness { keep, rounded, ..Fineness::default() };
        let (places, _) = inquiry.tally(&keys, &fineness).await?;
        let mut summary = off_the_runtime(|| places.all()).await;
        if summary.total.whole.values.is_rounded() && !question.exact_at.is_empty() {
            summary = inquiry.make_exact(summary, &keys, fineness).await?;
        }
        if let Groups::Largest { .. } = question.groups {
            summary.groups.sort_by_key(|group| (Reverse(group.whole.samples), group.key.clone()));
        }
        Ok(Summary { group_count, ..summary })
    }
}

impl Inquiry<'_> {
    async fn census(&self) -> Result<HashMap<Key, u64>, Error> {
        let Question { by, groups, selection, .. } = self.question;
        let (by, selected) = (list(by.iter().map(dimension)), selected(selection));
        let sql = |Tables { samples, .. }: &Tables| match groups {
            Groups::Largest { .. } if !by.is_empty() => {
                format!("SELECT [{by}], count() FROM {samples} WHERE {selected} GROUP BY {by}")
            }
            _ => format!("SELECT emptyArrayString(), count() FROM {samples} WHERE {selected}"),
        };
        let add = |counts: &mut HashMap<Key, u64>, (values, samples): (Vec<String>, u64)| {
            let key = values.into_iter().map(|value| Some(value).filter(|it| !it.is_empty()));
            *counts.entry(key.collect()).or_default() += samples;
        };
        self.shards.fold(sql, self.most_bytes, HashMap::default(), add).await
    }

    async fn places_with_more_than(
        &self,
        keep: usize,
        keys: &[Key],
    ) -> Result<BTreeSet<usize>, Error> {
        if keep == usize::MAX {
            return Ok(BTreeSet::new());
        }
        let (place, metric) = (place::place(self.question, keys), tally::metric(self.question));
        let selected = selected(&self.question.selection);
        let counts = self.shards.gather(|Tables { samples, .. }| {
            format!("SELECT {place} AS place, countIf({metric} > 0) FROM {samples} WHERE {selected} GROUP BY place")
        });
        let mut values = HashMap::<usize, usize>::default();
        for (place, count) in counts.await? as Vec<(usize, usize)> {
            *values.entry(place).or_default() += count;
        }
        Ok(values.into_iter().filter(|(_, count)| *count > keep).map(|(place, _)| place).collect())
    }

    /// Also gives each value of the buckets that `fineness` opens, with its place and count.
    async fn tally(
        &self,
        keys: &[Key],
        fineness: &Fineness,
    ) -> Result<(Places, Vec<(usize, f64, u64)>), Error> {
        let tallies = Tallies::new(self.question, keys, fineness);
        let sql = |tables: &Tables| tally::query(tables, self.question, keys, fineness);
        Ok(self.shards.fold(sql, self.most_bytes, tallies, Tallies::add).await?.finish())
    }

    /// Tallies all again, with the buckets that hold the percentiles opened. If samples have come or
    /// gone and moved one into another bucket, that is opened too.
    async fn make_exact(
        &self,
        mut summary: Summary,
        keys: &[Key],
        mut fineness: Fineness,
    ) -> Result<Summary, Error> {
        let clocks = self.shards.gather(|_| "SELECT toUInt32(now())".into()).await?;
        fineness.written_by = clocks.into_iter().map(|(now,): (u32,)| now).max();
        fineness.opened.extend(self.start_pinning(&mut summary));
        for _ in 0..MOST_TRIES_TO_BE_EXACT {
            let (places, values) = self.tally(keys, &fineness).await?;
            summary = off_the_runtime(|| places.all()).await;
            let opened = fineness.opened.len();
            fineness.opened.extend(self.start_pinning(&mut summary));
            if fineness.opened.len() == opened {
                for (place, value, count) in values {
                    places::pin(&mut summary, place, value, count);
                }
                return Ok(summary);
            }
            // Until `written_by` has passed, new samples still count.
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        Err(Error::Unavailable("the samples kept changing during an exact report".into()))
    }

    fn start_pinning(&self, summary: &mut Summary) -> Vec<(usize, Bucket)> {
        let wanted = places::start_pinning(summary, self.question).into_iter().enumerate();
        wanted.flat_map(|(place, buckets)| buckets.into_iter().map(move |it| (place, it))).collect()
    }
}
