use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;
use ttft_api::{CompareParams, Comparison, Difference, range};

use super::selection::Selection;
use crate::client::{Answer, Client, Connection, WithParams};
use crate::output::{Output, Table, cells, printable, site_title, text};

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

#[derive(Clone, Default, PartialEq, clap::Args)]
pub struct Slices {
    /// A filter for the slice to compare against; repeatable
    #[arg(long, value_name = "FILTER")]
    a: Vec<String>,
    /// A filter for the slice to judge; repeatable
    #[arg(long, value_name = "FILTER")]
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
    pub async fn compare(
        &self,
        client: &Client,
        site: &str,
        both: &Selection,
    ) -> Result<Answer<Comparison>> {
        let Self { a, b, a_from, a_to, b_from, b_to, hold, metric, percentiles } = self.clone();
        let params = CompareParams { a, b, a_from, a_to, b_from, b_to, hold, metric, percentiles };
        client
            .ask(client.get(&["sites", site, "compare"]).params(&both.params()).params(&params))
            .await
    }
}

impl Compare {
    pub async fn run(self) -> Result<ExitCode> {
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let answer = self.slices.compare(&client, &site, &self.selection).await?;

        let prose = [
            format!("{} of {}", answer.metric, site_title(&site, answer.simulated)),
            describe_slices(&answer),
            readable(&answer).for_terminal(),
            answer.summary.clone(),
        ];
        self.output.print_as(&answer.json, &plain(&answer), &prose.join("\n\n"))?;
        Ok(if answer.too_few { TOO_FEW_SAMPLES.into() } else { ExitCode::SUCCESS })
    }
}

pub fn describe_slices(comparison: &Comparison) -> String {
    let lines = [("A", &comparison.a), ("B", &comparison.b)].map(|(name, slice)| {
        let filters = String::from_iter(slice.filters.iter().map(|filter| format!("{filter}, ")));
        let left_out = match slice.left_out {
            0 => String::new(),
            some => format!(", and {some} left out for lack of a match"),
        };
        let [from, to, samples] = cells![slice.from, slice.to, slice.samples].each_ref().map(text);
        printable(&format!("{name}: {filters}{from} to {to}, {samples} samples{left_out}"))
    });
    lines.join("\n")
}

/// Each with its name, and whether it is a rate.
fn differences(answer: &Comparison) -> impl Iterator<Item = (&str, &Difference, bool)> {
    (answer.percentiles.iter().map(|(name, one)| (name.as_str(), one, false)))
        .chain(answer.rates.named().map(|(name, one)| (name, one, true)))
}

fn plain(answer: &Comparison) -> Table {
    let rows = differences(answer).map(|(name, one, _)| {
        cells![name, one.a, one.b, one.difference, one.low, one.high, one.change, answer.verdict]
    });
    Table::new(["measure", "a", "b", "difference", "low", "high", "change", "verdict"], rows)
        .marked(answer.simulated)
}

fn readable(answer: &Comparison) -> Table {
    let rows = differences(answer).map(|(name, one, is_rate)| {
        let show = |value: Option<f64>, signed: bool| {
            let (value, decimals, unit) = match value {
                Some(share) if is_rate => (100.0 * share, 2, "%"),
                Some(value) => (value, 1, ""),
                None => return "?".to_owned(),
            };
            let sign = if signed && value > 0.0 { "+" } else { "" };
            format!("{sign}{value:.decimals$}{unit}")
        };
        let interval = range(&show(one.low, true), &show(one.high, true));
        let change = text(&json!(one.change)).replace('_', " ");
        let (a, b) = (show(one.a, false), show(one.b, false));
        cells![name, a, b, show(one.difference, true), interval, change]
    });
    Table::new(["", "A", "B", "B - A", "interval", ""], rows)
}
