//! The newest samples that pass some filters, a page at a time.

use jiff::ToSpan;
use ttft_question::{Question, Selection, Split};
use ttft_sample::{Filter, Number, Sample};

use crate::ranking::cuts_and_edges;
use crate::{Cursor, Error, Order, Store};

impl Store {
    /// A rare value would have every row read, so a summary tells which slices of time hold any.
    pub async fn newest(
        &self,
        selection: &Selection,
        after: Option<Cursor>,
        limit: u32,
    ) -> Result<Vec<Sample>, Error> {
        // Ids are found by their keys. ClickHouse reads only the filters' columns.
        let filters = &selection.filters;
        if filters.is_empty() || filters.iter().any(Filter::is_on_id) || self.shards.is_some() {
            return self.samples(selection, Order::NewestFirst, after, limit).await;
        }
        let unread = after.and_then(|cursor| cursor.time.checked_add(1.millisecond()).ok());
        let to = selection.to.into_iter().chain(unread).min();
        let bounded = self.bounded(&Selection { to, ..selection.clone() }).await?;
        let Some(bounded) = bounded.filter(|it| it.from < it.to) else { return Ok(Vec::new()) };

        let (cuts, edges) = cuts_and_edges(&bounded);
        let read = async |slice: usize, room: u32| {
            let [from, to] = [edges[slice], edges[slice + 1]].map(Some);
            self.samples(
                &Selection { from, to, ..bounded.clone() },
                Order::NewestFirst,
                after,
                room,
            )
            .await
        };
        // A common value fills the page from the last slice, with no summary.
        let last = cuts.len();
        let mut samples = read(last, limit).await?;
        if samples.len() == limit as usize || last == 0 {
            return Ok(samples);
        }
        let question = Question::new(bounded.clone(), Number::Steps);
        let summary = self.summarize(&Question { split: Split::Time(cuts), ..question }).await?;
        for slice in (0..last).rev().filter(|slice| summary.total.parts[*slice].samples > 0) {
            let room @ 1.. = limit - samples.len() as u32 else { break };
            samples.extend(read(slice, room).await?);
        }
        Ok(samples)
    }
}
