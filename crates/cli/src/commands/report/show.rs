//! A report for a terminal.

use serde_json::{Value, json};
use ttft_api::{Bin, Excess, Figures, Group, Report, percent, range};

use crate::output::{Table, cells, printable, site_title};

const COUNTS: [&str; 7] =
    ["goodput", "samples", "measured", "errors", "abandoned", "stopped", "hidden"];
const BAR_WIDTH: u64 = 50;

pub fn paragraphs(site: &str, report: &Report) -> Vec<String> {
    let Report { metric, from, to, total: Group { figures: total, histogram, .. }, .. } = report;
    let heading = format!("{metric} of {}, {from} to {to}", site_title(site, report.simulated));
    let unattributed = report.unattributed.as_ref().map(|it| printable(&it.summary));
    let history = Some(printable(&report.history_problems.join(" "))).filter(|it| !it.is_empty());
    if total.samples == 0 {
        let hint = format!("No samples. `ttft site show {site}` tells whether any were refused.");
        return vec![heading, unattributed.or(history).unwrap_or(hint)];
    }
    let notes = [
        unattributed,
        history,
        Some(printable(&report.objective_problems.join(" "))).filter(|it| !it.is_empty()),
        (total.bands.is_some() && total.gave_up > 0).then(|| {
            let share = percent(total.gave_up as f64 / total.samples as f64);
            format!("{share} gave up before this wait ended, and are in no percentile.")
        }),
        (total.bands.is_some() && total.unanswered > total.gave_up).then(|| {
            let share = percent(total.unanswered as f64 / total.samples as f64);
            format!("{share} gave up before the final answer; see --metric final_answer_ms.")
        }),
        total.bands.as_ref().map(|bands| {
            let shares = bands.iter().map(|(band, share)| format!("{} {band}", percent(*share)));
            format!("How it feels: {}.", Vec::from_iter(shares).join(", "))
        }),
        Some(format!("95% intervals of all: {}.", intervals(total))),
        (!report.exact).then(|| "Percentiles are within 1%; --exact removes that.".into()),
        total
            .mixed_sample_rates
            .then(|| "Sample rates differ, and nothing here is weighted by them.".into()),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten()).join("\n");
    let chart = histogram.as_deref().and_then(chart);
    [Some(heading), Some(table_of(report).for_terminal()), chart, Some(notes)]
        .into_iter()
        .flatten()
        .collect()
}

fn intervals(figures: &Figures) -> String {
    let intervals = figures.percentiles.iter().map(|(name, one)| match (one.low, one.high) {
        (None, None) => format!("{name} unknown"),
        (None, Some(high)) => format!("{name} up to {high:?}"),
        (Some(low), None) => format!("{name} from {low:?}"),
        (Some(low), Some(high)) => {
            format!("{name} {}", range(&format!("{low:?}"), &format!("{high:?}")))
        }
    });
    Vec::from_iter(intervals).join(", ")
}

fn table_of(report: &Report) -> Table {
    let has_series = report.total.series.is_some();
    let groups = (report.groups.iter().map(|group| (group, "")))
        .chain(report.other.iter().map(|other| (other, "(other)")))
        .chain([(&report.total, "all")]);

    let named =
        report.groups.first().map_or(Vec::from_iter(&report.by), |it| it.key.keys().collect());
    let has_excess = report.groups.iter().any(|group| group.excess.is_some());
    let mut rows = Vec::new();
    for (group, name) in groups {
        let key = |dimension| group.key.get(dimension).map_or(json!(name), |value| json!(value));
        let points = group.series.iter().flatten().map(|point| (json!(point.time), &point.figures));
        for (time, figures) in points.chain([(json!("all"), &group.figures)]) {
            let values = figures.percentiles.values().map(|estimate| json!(estimate.value));
            let cells =
                named.iter().copied().map(key).chain(has_series.then_some(time)).chain(values);
            let excess = excess(group.excess.as_ref()).into_iter().filter(|_| has_excess);
            rows.push(cells.chain(counts(figures)).chain(excess).collect());
        }
    }
    let header = (named.iter().map(|name| name.as_str()))
        .chain(has_series.then_some("time"))
        .chain(report.total.figures.percentiles.keys().map(String::as_str))
        .chain(COUNTS)
        .chain(["excess_ms", "mostly in", "total_seconds"].into_iter().filter(|_| has_excess));
    Table { header: header.map(String::from).collect(), rows }
}

fn counts(figures: &Figures) -> [Value; COUNTS.len()] {
    let Figures { goodput, samples, measured, errors, abandoned, stopped, hidden, .. } = figures;
    cells![goodput.map(percent), samples, measured, errors, abandoned, stopped, hidden]
}

fn excess(excess: Option<&Excess>) -> [Value; 3] {
    let mostly_in = excess.and_then(|it| it.mostly_in.as_deref());
    cells![excess.and_then(|it| it.ms.value), mostly_in, excess.map(|it| it.total_seconds)]
}

fn chart(bins: &[Bin]) -> Option<String> {
    let tallest = bins.iter().map(|bin| bin.count).max()?;
    let rows = bins.iter().map(|Bin { low, high, count }| {
        cells![low, high, count, "█".repeat((count * BAR_WIDTH).div_ceil(tallest) as usize)]
    });
    Some(Table::new(["low", "high", "count", ""], rows).for_terminal())
}
