//! Samples in the order of a number, a page at a time.

use std::cmp::Ordering;

use jiff::{Timestamp, ToSpan};
use ttft_question::{Question, Selection, Split};
use ttft_sample::{Comparison, Filter, Number, NumberFilter, Sample};

use crate::{Cursor, Error, Order, Store};

const SLICES: i64 = 500;

/// Of a bounded selection's slices. The edges are the cuts with both bounds.
pub(crate) fn cuts_and_edges(bounded: &Selection) -> (Vec<Timestamp>, Vec<Timestamp>) {
    let cuts = bounded.equal_cuts(SLICES);
    let edges = bounded.from.into_iter().chain(cuts.clone()).chain(bounded.to).collect();
    (cuts, edges)
}

/// Of equal values the newest comes first, and samples without the number come last.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    pub number: Number,
    pub is_greatest_first: bool,
}

impl Ranking {
    /// What sorts first has the least.
    fn key(self, value: f64) -> f64 {
        if self.is_greatest_first { -value } else { value }
    }

    /// Sorts samples that have the number, and keeps the first `limit`.
    pub(crate) fn keep_first(self, samples: &mut Vec<Sample>, limit: usize) {
        let key = |sample: &Sample| self.key(sample[self.number].unwrap_or_default());
        samples.sort_by(|a, b| key(a).total_cmp(&key(b)).then((b.time, b.id).cmp(&(a.time, a.id))));
        samples.truncate(limit);
    }

    pub(crate) fn direction(self) -> &'static str {
        if self.is_greatest_first { "DESC" } else { "ASC" }
    }
}

impl Store {
    pub async fn ranked(
        &self,
        selection: &Selection,
        ranking: Ranking,
        after: Option<Cursor>,
        limit: u32,
    ) -> Result<Vec<Sample>, Error> {
        let after_those_without = after.filter(|cursor| cursor.value.is_none());
        let mut samples = match after_those_without {
            None => self.ranked_with_number(selection, ranking, after, limit as usize).await?,
            Some(_) => Vec::new(),
        };
        if let room @ 1.. = limit - samples.len() as u32 {
            let without = selection.and([Filter::lacking(ranking.number)]);
            let rest = self.newest(&without, after_those_without, room);
            samples.extend(rest.await?);
        }
        Ok(samples)
    }

    /// Reading rows is slow, so a summary first tells which slices of time can hold these samples.
    pub async fn ranked_with_number(
        &self,
        selection: &Selection,
        ranking: Ranking,
        after: Option<Cursor>,
        limit: usize,
    ) -> Result<Vec<Sample>, Error> {
        let Some(bounded) = self.bounded(selection).await? else { return Ok(Vec::new()) };
        let onwards =
            if ranking.is_greatest_first { Comparison::AtMost } else { Comparison::AtLeast };
        let unread = after.map(|Cursor { value, .. }| {
            Filter::Number(NumberFilter { number: ranking.number, comparison: onwards, value })
        });
        // A filter on the outcome that all pass, so that the summary takes in the turns cut short.
        let any_outcome = "outcome!=".parse().ok().filter(|_| ranking.number.needs_a_whole_reply());
        let selection = bounded.and(unread.into_iter().chain(any_outcome));

        let (cuts, edges) = cuts_and_edges(&selection);
        let question = Question::new(selection.clone(), ranking.number);
        let summary = self.summarize(&Question { split: Split::Time(cuts), ..question }).await?;
        let slices =
            summary.total.parts.iter().zip(edges.windows(2)).filter_map(|(tally, edges)| {
                let steps = tally.values.steps();
                let best =
                    if ranking.is_greatest_first { steps.last()?.high } else { steps.first()?.low };
                Some((ranking.key(best), edges[0], edges[1]))
            });
        let mut slices = Vec::from_iter(slices.rev());
        slices.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut samples: Vec<Sample> = Vec::new();
        for (best, from, to) in slices {
            let is_before_slice = |last: &Sample| {
                let key = ranking.key(last[ranking.number].unwrap_or_default());
                key.total_cmp(&best).then(to.cmp(&last.time)) != Ordering::Greater
            };
            if samples.get(limit - 1).is_some_and(is_before_slice) {
                break;
            }
            let slice = Selection { from: Some(from), to: Some(to), ..selection.clone() };
            samples.extend(self.first_by(&slice, ranking, after, limit).await?);
            ranking.keep_first(&mut samples, limit);
        }
        Ok(samples)
    }

    /// With open bounds closed around the site's samples. `None` if there are none.
    pub(crate) async fn bounded(&self, selection: &Selection) -> Result<Option<Selection>, Error> {
        let period = Selection { filters: Vec::new(), ..selection.clone() };
        let outermost = async |bound: Option<_>, order, margin: i64| match bound {
            Some(_) => Ok::<_, Error>(bound),
            None => {
                let first = self.samples(&period, order, None, 1).await?.pop();
                Ok(first.map(|sample| sample.time + margin.milliseconds()))
            }
        };
        let from = outermost(selection.from, Order::OldestFirst, 0).await?;
        let to = outermost(selection.to, Order::NewestFirst, 1).await?;
        Ok(from.and(to).map(|_| Selection { from, to, ..selection.clone() }))
    }
}
