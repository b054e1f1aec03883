//! A sweep's findings for a terminal and for a spreadsheet.

use serde_json::{Value, json};
use ttft_alert::Objective;
use ttft_api::percent;
use ttft_lab::sweep::{Findings, METRICS, Tier};
use ttft_sample::Number;

use super::chart::chart;
use crate::output::{Table, printable};

/// A metric, its heading, and which of its percentiles are shown.
type Columns = (Number, &'static str, &'static [&'static str]);

const WAITS: [Columns; 2] = [
    (Number::FirstTokenMs, "first token", &["p50", "p95", "p99"]),
    (Number::FirstAnswerMs, "first answer", &["p50", "p95"]),
];
const PACES: [Columns; 4] = [
    (Number::TpotMs, "TPOT", &["p50", "p95"]),
    (Number::ItlMs, "ITL", &["p50", "p95"]),
    (Number::E2eMs, "end to end", &["p50", "p95"]),
    (Number::TokensPerS, "tokens/s", &["p50", "p5"]),
];

pub fn describe(heading: &str, objectives: &[Objective], findings: &Findings) -> String {
    let (tiers, warnings) = (&findings.tiers, findings.warnings.join("\n"));
    if tiers.is_empty() {
        return format!("{}\n\nNo request was measured. {warnings}", printable(heading));
    }
    let good = Vec::from_iter(objectives.iter().map(Objective::to_string)).join(" and ");
    let counts = |tier: &Tier| {
        let (goodput, replies) = (json!(tier.goodput.map(percent)), json!(tier.replies_per_s));
        vec![tier.requests.into(), tier.errors.into(), goodput, replies]
    };
    let paragraphs = [
        format!("{}\nTimes are in ms. A good request has {good}.", printable(heading)),
        table(tiers, &["requests", "errors", "goodput", "replies/s"], counts, &WAITS),
        table(tiers, &[], |_| Vec::new(), &PACES),
        chart(findings),
        Vec::from_iter(tiers.iter().flat_map(failures)).join("\n"),
        warnings,
    ];
    Vec::from_iter(paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty())).join("\n\n")
}

fn table(
    tiers: &[Tier],
    names: &[&str],
    cells: impl Fn(&Tier) -> Vec<Value>,
    columns: &[Columns],
) -> String {
    let plain = [tiers[0].load.name()].into_iter().chain(names.iter().copied());
    let mut header = Vec::from_iter(plain.map(|name| format!("\n{name}")));
    let first_cells = |tier: &Tier| [vec![amount(tier)], cells(tier)].concat();
    let mut rows = Vec::from_iter(tiers.iter().map(first_cells));
    for &(metric, title, percentiles) in columns {
        for (at, &name) in percentiles.iter().enumerate() {
            let is_short =
                |tier: &Tier| tier.figures[metric.name()].too_few.iter().any(|one| one == name);
            let mark = if tiers.iter().any(is_short) { "?" } else { "" };
            header.push(format!("{}\n{name}{mark}", if at == 0 { title } else { "" }));
            for (row, tier) in rows.iter_mut().zip(tiers) {
                row.push(tier.percentile(metric, name).into());
            }
        }
    }
    Table { header, rows }.for_terminal()
}

fn amount(tier: &Tier) -> Value {
    json!(tier.load)[tier.load.name()].take()
}

fn failures(tier: &Tier) -> impl Iterator<Item = String> {
    tier.failures.iter().map(|one| {
        let line =
            format!("At {}, {} failed with {}: {}", tier.load, one.count, one.cause, one.example);
        printable(line.trim_end_matches([':', ' ']))
    })
}

pub fn in_brief(tier: &Tier) -> String {
    let p95 = tier.percentile(Number::FirstTokenMs, "p95");
    let p95 = p95.map(|p95| format!(", first token p95 {p95:.1} ms")).unwrap_or_default();
    format!("{}: {} of {} failed{p95}", tier.load, tier.errors, tier.requests)
}

/// A row for each step, and a column for each figure.
pub fn flat(findings: &Findings) -> Table {
    let rows = Vec::from_iter(findings.tiers.iter().map(|tier| {
        let mut row = json!(tier);
        row["knee"] = (findings.knee == Some(tier.load)).into();
        for (metric, figures) in &tier.figures {
            for (name, value) in &figures.percentiles {
                row[format!("{metric}_{name}")] = json!(value);
            }
        }
        row
    }));
    let counts = "concurrency rate knee complete requests errors unjudged goodput replies_per_s";
    let percentiles = METRICS.into_iter().flat_map(|metric| {
        ttft_lab::sweep::percentiles_of(metric).iter().map(move |one| format!("{metric}_{one}"))
    });
    let header = Vec::from_iter(counts.split(' ').map(String::from).chain(percentiles));
    let rows = rows.iter().map(|row| header.iter().map(|name| row[name].clone()).collect());
    Table { rows: rows.collect(), header }
}
