//! A report as JSON.

use jiff::Timestamp;
use serde::Serialize;
use ttft_store::{Objective, Site, Summary};
use utoipa::ToSchema;

use super::Request;
use super::figures::{Figures, Named};

#[derive(Serialize, ToSchema)]
pub struct Report {
    pub metric: &'static str,
    pub by: Vec<String>,
    #[schema(value_type = String, format = DateTime)]
    pub from: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    pub to: Timestamp,
    /// If not, percentiles are within 1%. All else is always exact.
    pub exact: bool,
    pub simulated: bool,
    pub mixed_sample_rates: bool,
    /// What `goodput` is judged by.
    pub objectives: Vec<Objective>,
    pub total: Group,
    /// The largest first.
    pub groups: Vec<Group>,
    /// All the groups that are not on this page, summed.
    pub other: Option<Group>,
    /// On all pages together.
    pub group_count: usize,
}

#[derive(Serialize, ToSchema)]
pub struct Group {
    /// Its value of each dimension. The total and `other` have none.
    #[serde(skip_serializing_if = "Named::is_empty")]
    #[schema(value_type = Option<Object>)]
    pub key: Named<Option<String>>,
    #[serde(flatten)]
    pub figures: Figures,
    /// With `interval`: a point for each, empty ones included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<Vec<Point>>,
    /// With `histogram`: eight bins to a doubling, from the lowest value to the highest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub histogram: Option<Vec<Bin>>,
}

#[derive(Serialize, ToSchema)]
pub struct Point {
    /// When its interval starts.
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    /// Some of the interval is outside the period, and not counted.
    pub partial: bool,
    #[serde(flatten)]
    pub figures: Figures,
}

/// The values from `low` up to, but not including, `high`.
#[derive(Default, Serialize, ToSchema)]
pub struct Bin {
    pub low: f64,
    pub high: f64,
    pub count: u64,
}

impl Report {
    pub(super) fn new(site: Site, request: &Request, summary: Summary) -> Self {
        let exact = request.exact || !summary.total.whole.values.is_rounded();
        let present = |group| Group::new(request, group);
        let total = present(summary.total);
        Self {
            metric: request.metric.name(),
            by: request.by.iter().map(ToString::to_string).collect(),
            from: request.from,
            to: request.to,
            exact,
            simulated: site.simulated,
            mixed_sample_rates: total.figures.mixed_sample_rates,
            objectives: site.objectives,
            total,
            groups: summary.groups.into_iter().map(present).collect(),
            other: summary.other.map(present),
            group_count: summary.group_count,
        }
    }
}

impl Group {
    fn new(request: &Request, group: ttft_store::Group) -> Self {
        let series = request.intervals.as_ref().map(|edges| {
            let points = edges.windows(2).zip(&group.parts).map(|(edges, tally)| Point {
                time: edges[0],
                partial: edges[0] < request.from || edges[1] > request.to,
                figures: Figures::new(request, tally),
            });
            points.collect()
        });
        let histogram = request.histogram.then(|| {
            let bins = group.whole.values.histogram().into_iter();
            bins.map(|ttft_stats::Step { low, high, count }| Bin { low, high, count }).collect()
        });
        Self {
            key: request.by.iter().map(ToString::to_string).zip(group.key).collect(),
            figures: Figures::new(request, &group.whole),
            series,
            histogram,
        }
    }
}
