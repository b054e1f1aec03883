//! A summary as a report.

use ttft_api::{Bin, Group, Point, Report};
use ttft_question::{Summary, Tally};

use super::excess::Excesses;
use super::figures::figures;
use super::request::Request;
use crate::parameters::spell_key;

/// What is known of the site and the objectives is left for the caller to fill in.
pub fn answer(request: &Request, summary: Summary, excesses: &Excesses) -> Report {
    let exact = request.exact || !summary.total.whole.values.is_rounded();
    let is_judged = !summary.total.whole.lacks_what_is_judged();
    let present = |group| group_of(request, group, excesses, is_judged);
    let heatmap = Vec::from_iter(summary.total.parts.iter().filter(|_| request.heatmap).map(bins));
    let mut total = present(summary.total);
    for (point, bins) in total.series.iter_mut().flatten().zip(heatmap) {
        point.histogram = Some(bins);
    }
    Report {
        metric: request.metric.to_string(),
        by: request.by.iter().map(ToString::to_string).collect(),
        from: request.from,
        to: request.to,
        exact,
        simulated: false,
        mixed_sample_rates: total.figures.mixed_sample_rates,
        objectives: Vec::new(),
        objective_problems: Vec::new(),
        history_problems: Vec::new(),
        total,
        groups: summary.groups.into_iter().map(present).collect(),
        other: summary.other.map(present),
        group_count: summary.group_count,
        unattributed: None,
    }
}

pub fn group_of(
    request: &Request,
    group: ttft_question::Group,
    excesses: &Excesses,
    is_judged: bool,
) -> Group {
    let series = request.intervals.as_ref().map(|edges| {
        let points = edges.windows(2).zip(&group.parts).map(|(edges, tally)| Point {
            time: edges[0],
            partial: edges[0] < request.from || edges[1] > request.to,
            figures: figures(request, tally, is_judged),
            histogram: None,
        });
        points.collect()
    });
    let histogram = request.histogram.then(|| bins(&group.whole));
    Group {
        key: spell_key(&request.by, &group.key),
        excess: excesses.of(&group),
        figures: figures(request, &group.whole, is_judged),
        series,
        histogram,
    }
}

fn bins(tally: &Tally) -> Vec<Bin> {
    let steps = tally.values.histogram().into_iter();
    steps.map(|ttft_stats::Step { low, high, count }| Bin { low, high, count }).collect()
}
