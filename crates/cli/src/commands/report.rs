use anyhow::Result;
use serde_json::Value;

use super::selection::Selection;
use crate::client::Connection;
use crate::output::{Output, Table, items, text};

const COUNTS: [&str; 6] = ["samples", "measured", "errors", "abandoned", "stopped", "hidden"];

/// Show percentiles, by country or by anything else
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft report --site shop
  ttft report --site shop --metric answer_ms --by model --where country:de --since 7d")]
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
    /// Up to three dimensions, with commas
    #[arg(long, default_value = "country", value_name = "DIMENSIONS")]
    by: String,
    /// With commas
    #[arg(long, default_value = "50,75,90,95,99", value_name = "LIST")]
    percentiles: String,
}

impl Report {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let report = client
            .json(self.selection.apply(client.get(&["sites", &site, "report"])).query(&self.params))
            .await?;

        let table = table_of(&report);
        let simulated = if report["simulated"] == true { " (simulated)" } else { "" };
        let [metric, from, to] = ["metric", "from", "to"].map(|key| text(&report[key]));
        let body = if report["total"]["samples"] == 0 {
            "No samples.".to_owned()
        } else {
            table.for_terminal()
        };
        self.output.print_as(
            &report,
            &table,
            &format!("{metric} of {site}{simulated}, {from} to {to}\n\n{body}"),
        )
    }
}

fn table_of(report: &Value) -> Table {
    let names = |object: &Value| {
        Vec::from_iter(object.as_object().into_iter().flat_map(|map| map.keys().cloned()))
    };
    let (dimensions, percentiles) =
        (names(&report["groups"][0]["key"]), names(&report["total"]["percentiles"]));
    let row = |group: &Value| {
        let key = dimensions
            .iter()
            .map(|name| group.get("key").map_or("all".into(), |key| key[name].clone()));
        let values = percentiles.iter().map(|name| group["percentiles"][name]["value"].clone());
        key.chain(values).chain(COUNTS.map(|name| group[name].clone())).collect()
    };
    let rows = items(&report["groups"]).chain([&report["total"]]).map(row).collect();
    Table { header: [dimensions, percentiles, COUNTS.map(String::from).into()].concat(), rows }
}
