//! A summary as a report.

use ttft_api::{Bin, Group, Point, Report, Unattributed};
use ttft_question::Summary;
use ttft_sample::Objective;

use super::figures::figures;
use super::request::Request;

pub fn answer(
    request: &Request,
    simulated: bool,
    objectives: Vec<Objective>,
    summary: Summary,
    unattributed: Option<Unattributed>,
) -> Report {
    let exact = request.exact || !summary.total.whole.values.is_rounded();
    let present = |group| group_of(request, group);
    let total = present(summary.total);
    Report {
        metric: request.metric.to_string(),
        by: request.by.iter().map(ToString::to_string).collect(),
        from: request.from,
        to: request.to,
        exact,
        simulated,
        mixed_sample_rates: total.figures.mixed_sample_rates,
        objectives,
        total,
        groups: summary.groups.into_iter().map(present).collect(),
        other: summary.other.map(present),
        group_count: summary.group_count,
        unattributed,
    }
}

fn group_of(request: &Request, group: ttft_question::Group) -> Group {
    let series = request.intervals.as_ref().map(|edges| {
        let points = edges.windows(2).zip(&group.parts).map(|(edges, tally)| Point {
            time: edges[0],
            partial: edges[0] < request.from || edges[1] > request.to,
            figures: figures(request, tally),
        });
        points.collect()
    });
    let histogram = request.histogram.then(|| {
        let bins = group.whole.values.histogram().into_iter();
        bins.map(|ttft_stats::Step { low, high, count }| Bin { low, high, count }).collect()
    });
    Group {
        key: request.by.iter().map(ToString::to_string).zip(group.key).collect(),
        figures: figures(request, &group.whole),
        series,
        histogram,
    }
}
