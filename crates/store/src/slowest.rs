//! The turns that took longest.

use ttft_question::{Question, Selection, Split};
use ttft_sample::{Dimension, Filter, Label, Number, Sample};

use crate::{Error, Store};

const SLICES: i64 = 500;

impl Store {
    /// The `limit` samples of a bounded selection with the greatest value, the greatest first.
    pub async fn slowest(
        &self,
        mut selection: Selection,
        metric: Number,
        limit: usize,
    ) -> Result<Vec<Sample>, Error> {
        if metric.needs_a_whole_reply() {
            // A filter on the outcome that all pass, so that the summary takes in the turns cut short.
            selection.filters.push(Filter {
                dimension: Dimension::Label(Label::Outcome),
                values: vec![None],
                negated: true,
            });
        }
        // Reading rows is slow, so a summary first tells which slices of time can hold these turns.
        let (cuts, _) = selection.equal_cuts(SLICES);
        let edges =
            Vec::from_iter(selection.from.into_iter().chain(cuts.clone()).chain(selection.to));
        let summary = self
            .summarize(&Question {
                split: Split::Time(cuts),
                ..Question::new(selection.clone(), metric)
            })
            .await?;
        let slices = summary.total.parts.iter().zip(edges.windows(2));
        let mut slices: Vec<_> = slices
            .filter_map(|(tally, edges)| Some((tally.values.steps().last()?.high, edges)))
            .collect();
        slices.sort_by(|a, b| b.0.total_cmp(&a.0));

        let value = |sample: &Sample| sample[metric].unwrap_or_default();
        let mut samples: Vec<Sample> = Vec::new();
        for (at_most, edges) in slices {
            if samples.get(limit - 1).is_some_and(|last| value(last) >= at_most) {
                break;
            }
            let slice = Selection { from: Some(edges[0]), to: Some(edges[1]), ..selection.clone() };
            samples.extend(self.greatest(&slice, metric, limit).await?);
            samples.sort_by(|a, b| value(b).total_cmp(&value(a)));
            samples.truncate(limit);
        }
        Ok(samples)
    }
}
