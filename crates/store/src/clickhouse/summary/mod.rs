//! Answers a [`Question`] from counts, sums and histograms that each shard makes of its own rows.
//!
//! Light queries first choose the groups, and which slots have so many values that they are rounded.
//! Samples keep arriving, so every figure of the answer comes from the one query after those.

mod slot;
mod tally;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::HashMap;
use ttft_question::{Groups, Key, Question, Summary, off_the_runtime};
use ttft_stats::Bucket;

use self::tally::{Rounding, Tallies};
use super::Shards;
use super::schema::Tables;
use super::sql::{dimension, list, selected};
use crate::Error;
use crate::slots::{self, Slots};

/// An answer is in memory as text, as rows, as parts, and as their totals.
const COPIES_OF_AN_ANSWER: usize = 4;
const MOST_TRIES_TO_BE_EXACT: usize = 5;

struct ShardedScan<'a> {
    shards: &'a Shards,
    question: &'a Question,
    /// For one shard's answer.
    most_bytes: usize,
}

impl Shards {
    pub async fn summarize(&self, question: &Question, memory: usize) -> Result<Summary, Error> {
        let most_bytes = memory / COPIES_OF_AN_ANSWER;
        let scan = ShardedScan { shards: self, question, most_bytes };

        let counts = scan.count_groups().await?;
        let keep = slots::values_to_keep(counts.values().sum());
        let (keys, group_count) = match question.groups {
            _ if question.by.is_empty() => (Vec::new(), 0),
            Groups::Listed(ref keys) => (keys.clone(), keys.len()),
            Groups::Largest { offset, limit } => {
                off_the_runtime(move || slots::largest(counts, offset, limit)).await
            }
        };
        let rounded = scan.slots_with_more_than(keep, &keys).await?;
        let rounding = Rounding { keep, rounded, ..Rounding::default() };
        let (slots, _) = scan.tally(&keys, &rounding).await?;
        let mut summary = off_the_runtime(|| slots.all()).await;
        if summary.total.whole.values.is_rounded() && !question.exact_at.is_empty() {
            summary = scan.make_exact(summary, &keys, rounding).await?;
        }
        if let Groups::Largest { .. } = question.groups {
            summary.groups.sort_by_key(|group| (Reverse(group.whole.samples), group.key.clone()));
        }
        Ok(Summary { group_count, ..summary })
    }
}

impl ShardedScan<'_> {
    async fn count_groups(&self) -> Result<HashMap<Key, u64>, Error> {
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

    async fn slots_with_more_than(
        &self,
        keep: usize,
        keys: &[Key],
    ) -> Result<BTreeSet<usize>, Error> {
        if keep == usize::MAX {
            return Ok(BTreeSet::new());
        }
        let (slot, metric) = (slot::slot(self.question, keys), tally::metric(self.question));
        let selected = selected(&self.question.selection);
        let counts = self.shards.gather(|Tables { samples, .. }| {
            format!("SELECT {slot} AS slot, countIf({metric} > 0) FROM {samples} WHERE {selected} GROUP BY slot")
        });
        let mut values = HashMap::<usize, usize>::default();
        for (slot, count) in counts.await? as Vec<(usize, usize)> {
            *values.entry(slot).or_default() += count;
        }
        Ok(values.into_iter().filter(|(_, count)| *count > keep).map(|(slot, _)| slot).collect())
    }

    /// Also gives each value of the buckets that `rounding` opens, with its slot and count.
    async fn tally(
        &self,
        keys: &[Key],
        rounding: &Rounding,
    ) -> Result<(Slots, Vec<(usize, f64, u64)>), Error> {
        let tallies = Tallies::new(self.question, keys, rounding);
        let sql = |tables: &Tables| tally::query(tables, self.question, keys, rounding);
        Ok(self.shards.fold(sql, self.most_bytes, tallies, Tallies::add).await?.finish())
    }

    /// Tallies all again, with the buckets that hold the percentiles opened. If samples have come or
    /// gone and moved one into another bucket, that is opened too.
    async fn make_exact(
        &self,
        mut summary: Summary,
        keys: &[Key],
        mut rounding: Rounding,
    ) -> Result<Summary, Error> {
        let clocks = self.shards.gather(|_| "SELECT toUInt32(now())".into()).await?;
        rounding.written_by = clocks.into_iter().map(|(now,): (u32,)| now).max();
        rounding.opened.extend(self.start_refining(&mut summary));
        for _ in 0..MOST_TRIES_TO_BE_EXACT {
            let (slots, values) = self.tally(keys, &rounding).await?;
            summary = off_the_runtime(|| slots.all()).await;
            let opened = rounding.opened.len();
            rounding.opened.extend(self.start_refining(&mut summary));
            if rounding.opened.len() == opened {
                for (slot, value, count) in values {
                    slots::refine(&mut summary, slot, value, count);
                }
                return Ok(summary);
            }
            // Until `written_by` has passed, new samples still count.
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        Err(Error::Unavailable("the samples kept changing during an exact report".into()))
    }

    fn start_refining(&self, summary: &mut Summary) -> Vec<(usize, Bucket)> {
        let wanted = slots::start_refining(summary, self.question).into_iter().enumerate();
        wanted.flat_map(|(slot, buckets)| buckets.into_iter().map(move |it| (slot, it))).collect()
    }
}
