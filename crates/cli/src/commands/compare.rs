use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};

use super::selection::Selection;
use crate::client::{Client, Connection};
use crate::output::{Output, Table, items, printable, text, title};

pub const TOO_FEW_SAMPLES: u8 = 3;

/// Tell whether slice b is faster or slower than slice a; exits 3 if there are too few samples
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft compare --site shop --a release:1.4 --b release:1.5 --since 7d
  ttft compare --site shop --a country:us --b country:au --hold prompt_size,model
  ttft compare --site shop --since 7d --a-to 7d      # last week, and this one

--where, --since, --from and --to apply to both slices.")]
pub struct Compare {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    slices: Slices,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Default, PartialEq, clap::Args, serde::Serialize)]
pub struct Slices {
    /// A filter for the slice to compare against; repeatable
    #[arg(long, value_name = "FILTER")]
    #[serde(skip)]
    a: Vec<String>,
    /// A filter for the slice to judge; repeatable
    #[arg(long, value_name = "FILTER")]
    #[serde(skip)]
    b: Vec<String>,
    /// Where slice a starts, if not with b
    #[arg(long, value_name = "TIME")]
    a_from: Option<String>,
    /// Where slice a ends, if not with b
    #[arg(long, value_name = "TIME")]
    a_to: Option<String>,
    /// Where slice b starts, if not with a
    #[arg(long, value_name = "TIME")]
    b_from: Option<String>,
    /// Where slice b ends, if not with a
    #[arg(long, value_name = "TIME")]
    b_to: Option<String>,
    /// Up to three dimensions whose mix is made equal, such as prompt_size,model,country
    #[arg(long, value_name = "DIMENSIONS")]
    hold: Option<String>,
    /// Any numeric field [default: ttft_ms]
    #[arg(long)]
    metric: Option<String>,
    /// With commas [default: 50,75,90,95,99, or 50,25,10,5,1 for tokens_per_s]
    #[arg(long, value_name = "LIST")]
    percentiles: Option<String>,
}

impl Slices {
    pub async fn compare(&self, client: &Client, site: &str, both: &Selection) -> Result<Value> {
        let filters = (self.a.iter().map(|filter| ("a", filter)))
            .chain(self.b.iter().map(|filter| ("b", filter)));
        let request = both.apply(client.get(&["sites", site, "compare"]));
        client.json(request.query(self).query(&Vec::from_iter(filters))).await
    }
}

impl Compare {
    pub async fn run(self) -> Result<ExitCode> {
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let answer = self.slices.compare(&client, &site, &self.selection).await?;

        let prose = [
            title(&site, &answer),
            ["a", "b"].map(|name| describe_slice(name, &answer[name])).join("\n"),
            readable(&answer).for_terminal(),
            text(&answer["summary"]),
        ];
        self.output.print_as(&answer, &plain(&answer), &prose.join("\n\n"))?;
        Ok(if answer["too_few"] == true { TOO_FEW_SAMPLES.into() } else { ExitCode::SUCCESS })
    }
}

pub fn describe_slice(name: &str, slice: &Value) -> String {
    let filters = String::from_iter(items(&slice["where"]).map(|filter| text(filter) + ", "));
    let left_out = match &slice["left_out"] {
        none if none == 0 => String::new(),
        some => format!(", and {some} left out for lack of a match"),
    };
    let [from, to, samples] = ["from", "to", "samples"].map(|key| text(&slice[key]));
    printable(&format!(
        "{}: {filters}{from} to {to}, {samples} samples{left_out}",
        name.to_uppercase()
    ))
}

/// Each with its name, and whether it is a rate.
fn differences(answer: &Value) -> impl Iterator<Item = (&String, &Value, bool)> {
    [("percentiles", false), ("rates", true)].into_iter().flat_map(|(kind, is_rate)| {
        answer[kind].as_object().into_iter().flatten().map(move |(name, one)| (name, one, is_rate))
    })
}

fn plain(answer: &Value) -> Table {
    let rows = Vec::from_iter(differences(answer).map(|(name, difference, _)| {
        let mut row = difference.clone();
        row["measure"] = json!(name);
        for key in ["verdict", "simulated"] {
            row[key] = answer[key].clone();
        }
        row
    }));
    let columns =
        ["measure", "a", "b", "difference", "low", "high", "change", "verdict", "simulated"];
    Table::of(&rows, &columns)
}

fn readable(answer: &Value) -> Table {
    let rows = differences(answer).map(|(name, difference, is_rate)| {
        let show = |key: &str, signed: bool| {
            let (value, decimals, unit) = match difference[key].as_f64() {
                Some(share) if is_rate => (100.0 * share, 2, "%"),
                Some(value) => (value, 1, ""),
                None => return "?".to_owned(),
            };
            let sign = if signed && value > 0.0 { "+" } else { "" };
            format!("{sign}{value:.decimals$}{unit}")
        };
        let interval = format!("{} to {}", show("low", true), show("high", true));
        let change = text(&difference["change"]).replace('_', " ");
        let cells = [
            name.clone(),
            show("a", false),
            show("b", false),
            show("difference", true),
            interval,
            change,
        ];
        cells.map(Value::from).into()
    });
    let header = ["", "A", "B", "B - A", "interval", ""].map(String::from).into();
    Table { header, rows: rows.collect() }
}
