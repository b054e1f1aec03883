use std::io::Write;

use anyhow::Result;
use serde_json::Value;

use super::selection::Selection;
use crate::client::Connection;
use crate::output::{Format, Output, Table, items, percent, text, title};

const COUNTS: [&str; 6] = ["samples", "measured", "errors", "abandoned", "stopped", "hidden"];
const BAR_WIDTH: u64 = 50;

/// Show percentiles, by country or by anything else
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft report --site shop
  ttft report --site shop --metric answer_ms --by model --where country:de --since 7d
  ttft report --site shop --by none --interval 1d --since 30d --format csv")]
pub struct Report {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    params: Params,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Args, serde::Serialize)]
struct Params {
    /// Any numeric field
    #[arg(long, default_value = "ttft_ms")]
    metric: String,
    /// Up to three dimensions, with commas; none for only the total
    #[arg(long, default_value = "country", value_name = "DIMENSIONS")]
    by: String,
    /// With commas [default: 50,75,90,95,99, and 5 for tokens_per_s]
    #[arg(long, value_name = "LIST")]
    percentiles: Option<String>,
    /// Makes a time series, with a point for each 5m, 1h, 1d or the like
    #[arg(long, value_name = "LENGTH")]
    interval: Option<String>,
    /// Whose midnight the intervals start at, such as Europe/Berlin [default: UTC]
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
    /// Shows how the values are spread
    #[arg(long)]
    histogram: bool,
    /// Exact percentiles, even of more than 100,000 samples
    #[arg(long)]
    exact: bool,
    /// How many groups to show, the largest first; the rest are summed as other [default: 300]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// How many groups to skip
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
}

impl Report {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let request =
            self.selection.apply(client.get(&["sites", &site, "report"])).query(&self.params);
        let printed = match self.output.format {
            Format::Csv => client.send(request.query(&[("format", "csv")])).await?.text().await?,
            Format::Json => format!("{:#}\n", client.json(request).await?),
            Format::Table => describe(&site, &client.json(request).await?).join("\n\n") + "\n",
        };
        Ok(std::io::stdout().write_all(printed.as_bytes())?)
    }
}

/// Paragraphs.
fn describe(site: &str, report: &Value) -> Vec<String> {
    let total = &report["total"];
    let heading =
        format!("{}, {} to {}", title(site, report), text(&report["from"]), text(&report["to"]));
    if total["samples"] == 0 {
        let hint = format!("No samples. `ttft site show {site}` tells whether any were refused.");
        return vec![heading, hint];
    }
    let notes = [
        total["bands"].as_object().map(|bands| {
            let share = |(band, share)| format!("{} {band}", text(&percent(share)));
            format!("How it feels: {}.", Vec::from_iter(bands.iter().map(share)).join(", "))
        }),
        Some(format!("95% intervals of all: {}.", intervals(total))),
        (report["exact"] == false)
            .then(|| "Percentiles are within 1%; --exact removes that.".into()),
        (total["mixed_sample_rates"] == true)
            .then(|| "Sample rates differ, and nothing here is weighted by them.".into()),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten()).join("\n");
    let paragraphs =
        [Some(heading), Some(table_of(report).for_terminal()), chart(total), Some(notes)];
    paragraphs.into_iter().flatten().collect()
}

fn names(object: &Value) -> Vec<String> {
    object.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect()
}

fn intervals(group: &Value) -> String {
    let interval = |name: &String| {
        let [low, high] = ["low", "high"].map(|side| &group["percentiles"][name][side]);
        match (low.is_null(), high.is_null()) {
            (true, true) => format!("{name} unknown"),
            (true, false) => format!("{name} up to {high}"),
            (false, true) => format!("{name} from {low}"),
            (false, false) => format!("{name} {low} to {high}"),
        }
    };
    Vec::from_iter(names(&group["percentiles"]).iter().map(interval)).join(", ")
}

fn table_of(report: &Value) -> Table {
    let dimensions = Vec::from_iter(items(&report["by"]).map(text));
    let percentiles = names(&report["total"]["percentiles"]);
    let time = Vec::from_iter(report["total"].get("series").map(|_| "time".to_owned()));
    let groups = items(&report["groups"]).map(|group| (group, ""));
    let sums = [(&report["other"], "(other)"), (&report["total"], "all")];

    let mut rows = Vec::new();
    for (group, name) in groups.chain(sums).filter(|(group, _)| !group.is_null()) {
        let key = |dimension| group.get("key").map_or(name.into(), |key| key[dimension].clone());
        for point in items(&group["series"]).chain([group]) {
            let time = time.iter().map(|time| point.get(time).cloned().unwrap_or("all".into()));
            let values = percentiles.iter().map(|name| point["percentiles"][name]["value"].clone());
            let cells = dimensions.iter().map(key).chain(time).chain(values);
            let counts = COUNTS.map(|name| point[name].clone());
            rows.push(cells.chain([percent(&point["goodput"])]).chain(counts).collect());
        }
    }
    let rest = ["goodput"].into_iter().chain(COUNTS).map(String::from).collect();
    Table { header: [dimensions, time, percentiles, rest].concat(), rows }
}

fn chart(group: &Value) -> Option<String> {
    let count = |bin: &Value| bin["count"].as_u64().unwrap_or_default();
    let tallest = items(&group["histogram"]).map(count).max()?;
    let mut table = Table::of(items(&group["histogram"]), &["low", "high", "count", ""]);
    for (row, bin) in table.rows.iter_mut().zip(items(&group["histogram"])) {
        row[3] = "█".repeat((count(bin) * BAR_WIDTH).div_ceil(tallest) as usize).into();
    }
    Some(table.for_terminal())
}
