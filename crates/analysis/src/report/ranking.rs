//! All the groups of a report in the order of one figure, so that a page of them can be cut.

use std::sync::Arc;

use ttft_api::Group;
use ttft_question::{Groups, Key, Question, Split, off_the_runtime};
use ttft_sample::Invalid;

use super::answer::group_of;
use super::csv::{cells_of, excess_cells};
use super::excess::Excesses;
use super::figures::figures;
use super::order::Order;
use super::request::Request;
use crate::error::Error;
use crate::site::Site;

const GROUPS_AT_ONCE: usize = 10_000;
const MOST_GROUPS: usize = 100_000;

impl Order {
    /// Groups without the figure come last, and of equal ones the largest comes first.
    pub async fn all_keys(
        &self,
        site: Site<'_>,
        request: &Request,
        question: &Question,
        excesses: &Arc<Excesses>,
    ) -> Result<Vec<Key>, Error> {
        let percentiles =
            Vec::from_iter(self.figure.split('_').next().and_then(|name| name.parse().ok()));
        let request =
            Arc::new(Request { percentiles, intervals: None, histogram: false, ..request.clone() });
        self.check(&request, question)?;
        let mut ranked = Vec::new();
        for offset in (0..).step_by(GROUPS_AT_ONCE) {
            let groups = Groups::Largest { offset, limit: GROUPS_AT_ONCE };
            let exact_at = if request.exact { request.percentiles.clone() } else { Vec::new() };
            let summary = site
                .ask(&Question { groups, split: Split::None, exact_at, ..question.clone() })
                .await?;
            if summary.group_count > MOST_GROUPS {
                return Err(Invalid(format!(
                    "up to {MOST_GROUPS} groups can be ordered; add a filter"
                ))
                .into());
            }
            let (order, request, excesses) = (self.clone(), request.clone(), excesses.clone());
            let rank = move |group: ttft_question::Group| {
                (group.key.clone(), order.rank(&group_of(&request, group, &excesses, true)))
            };
            ranked.extend(
                off_the_runtime(|| Vec::from_iter(summary.groups.into_iter().map(rank))).await,
            );
            if offset + GROUPS_AT_ONCE >= summary.group_count {
                break;
            }
        }
        ranked.sort_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        // A group that grew between two pages may be on both.
        Ok(indexmap::IndexSet::<Key>::from_iter(ranked.into_iter().map(|(key, _)| key))
            .into_iter()
            .collect())
    }

    fn check(&self, request: &Request, question: &Question) -> Result<(), Invalid> {
        let sums = vec![Default::default(); question.sums.len()];
        let empty = figures(request, &ttft_question::Tally { sums, ..Default::default() }, true);
        let known =
            Vec::from_iter(cells_of(&empty).into_iter().chain(excess_cells(None)).map(|it| it.0));
        match known.contains(&self.figure) {
            true => Ok(()),
            false => Err(Invalid(format!(
                "order must be a percentile such as p95 or one of {}, not {:?}",
                known.join(", "),
                self.figure
            ))),
        }
    }

    /// The least comes first.
    fn rank(&self, group: &Group) -> (u8, f64) {
        let mut cells =
            cells_of(&group.figures).into_iter().chain(excess_cells(group.excess.as_ref()));
        let value = cells
            .find(|(name, _)| *name == self.figure)
            .and_then(|(_, value)| value.parse::<f64>().ok());
        let Some(value) = value else { return (2, 0.0) };
        let value = if self.is_share { value / group.figures.samples as f64 } else { value };
        // A turn that fails has no wait, but it counts towards a share.
        let count = if self.is_share { group.figures.samples } else { group.figures.measured };
        ((count < self.min_count).into(), if self.is_ascending { value } else { -value })
    }
}
