//! A report as CSV: a row for each group, or for each of its points or bins if it has those.

use ttft_api::{Bin, Estimate, Excess, Figures, Group, Report};
use ttft_sample::{BAND_NAMES, Number};
use ttft_transfer::spreadsheet_safe;

/// A column's name and a row's value in it.
pub type Cell = (String, String);

/// These follow the other columns, so that programs which count columns go on working.
const APPENDED: [&str; 3] = ["unanswered", "gave_up", "unserved"];

pub fn report_as_csv(report: &Report) -> Vec<u8> {
    let wider_places =
        report.groups.first().into_iter().flat_map(|it| it.key.keys().skip(report.by.len()));
    let has_excess = report.groups.iter().any(|group| group.excess.is_some());
    let cells = |kind: &str, group: &Group, own: Vec<Cell>| {
        let value_of = |dimension: &String| {
            let value = group.key.get(dimension).and_then(Option::as_deref);
            cell(dimension, value.map(spreadsheet_safe))
        };
        let key = report.by.iter().map(value_of);
        let about = [
            cell("row", Some(kind)),
            cell("metric", Some(&report.metric)),
            cell("simulated", Some(report.simulated)),
        ];
        let (appended, own): (Vec<_>, _) =
            own.into_iter().partition(|it| APPENDED.contains(&&*it.0));
        let failures =
            report.unattributed.as_ref().map(|it| it.failures()).filter(|_| kind == "total");
        let appended = appended.into_iter().chain([cell("unattributed_failures", failures)]);
        let excess = excess_cells(group.excess.as_ref()).filter(|_| has_excess);
        let appended = appended.chain(wider_places.clone().map(value_of)).chain(excess);
        Vec::from_iter(key.chain(own).chain(about).chain(appended))
    };
    // Only a histogram can have no rows.
    let any_row = rows_of(&report.total).pop().unwrap_or_else(|| cells_of_bin(&Bin::default()));
    let header = cells("", &report.total, any_row).into_iter().map(|(name, _)| name);
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(header).expect("memory is writable");

    let groups = (report.groups.iter().map(|group| ("group", group)))
        .chain(report.other.iter().map(|other| ("other", other)))
        .chain([("total", &report.total)]);
    for (kind, group) in groups {
        for own in rows_of(group) {
            let values = cells(kind, group, own).into_iter().map(|(_, value)| value);
            csv.write_record(values).expect("rows are equally long");
        }
    }
    csv.into_inner().expect("memory is writable")
}

fn cell(name: impl ToString, value: Option<impl ToString>) -> Cell {
    (name.to_string(), value.map(|value| value.to_string()).unwrap_or_default())
}

fn rows_of(group: &Group) -> Vec<Vec<Cell>> {
    if let Some(series) = &group.series {
        let rows = series.iter().map(|point| {
            let when = vec![cell("time", Some(point.time)), cell("partial", Some(point.partial))];
            [when, cells_of(&point.figures)].concat()
        });
        rows.collect()
    } else if let Some(bins) = &group.histogram {
        bins.iter().map(cells_of_bin).collect()
    } else {
        vec![cells_of(&group.figures)]
    }
}

fn cells_of_bin(bin: &Bin) -> Vec<Cell> {
    vec![cell("low", Some(bin.low)), cell("high", Some(bin.high)), cell("count", Some(bin.count))]
}

pub fn excess_cells(excess: Option<&Excess>) -> impl Iterator<Item = Cell> {
    let Estimate { value, low, high } = excess.map(|it| it.ms).unwrap_or_default();
    let own = [
        ("ms", value),
        ("low", low),
        ("high", high),
        ("total_seconds", excess.map(|it| it.total_seconds)),
    ];
    let phases = Number::PHASES.into_iter().chain(Number::WAIT_PARTS).map(Number::name);
    let phases = phases.map(move |name| {
        (name, excess.and_then(|it| it.phases.get(name).or(it.parts.get(name)).copied()))
    });
    own.into_iter().chain(phases).map(|(name, value)| cell(format!("excess_{name}"), value))
}

pub fn cells_of(figures: &Figures) -> Vec<Cell> {
    let percentiles = figures.percentiles.iter().flat_map(|(name, estimate)| {
        [("", estimate.value), ("_low", estimate.low), ("_high", estimate.high)]
            .map(|(suffix, value)| cell(format!("{name}{suffix}"), value))
    });
    let counts = [
        ("samples", figures.samples),
        ("measured", figures.measured),
        ("errors", figures.errors),
        ("abandoned", figures.abandoned),
        ("stopped", figures.stopped),
        ("hidden_turns", figures.hidden),
        ("unjudged", figures.unjudged),
        ("estimated_turns", figures.estimated_turns),
        ("unanswered", figures.unanswered),
        ("gave_up", figures.gave_up),
        ("unserved", figures.unserved),
    ];
    (percentiles.chain(counts.map(|(name, count)| cell(name, Some(count)))))
        .chain([cell("goodput", figures.goodput)])
        .chain(BAND_NAMES.map(|band| cell(band, figures.bands.as_ref().map(|shares| shares[band]))))
        .chain(
            figures
                .phases
                .iter()
                .chain(&figures.parts)
                .map(|(name, phase)| cell(format!("mean_{name}"), phase.mean)),
        )
        .collect()
}
