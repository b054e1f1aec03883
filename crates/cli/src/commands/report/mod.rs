mod show;

use std::io::Write;

use anyhow::Result;
use ttft_api::ReportParams;

use super::selection::Selection;
use crate::client::{Connection, WithParams};
use crate::output::{Format, Output};

/// Show percentiles, by country or by anything else
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft report --site shop
  ttft report --site shop --metric answer_ms --by model --where country:de --since 7d
  ttft report --site shop --by city --order excess --min-count 30 --limit 10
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

#[derive(clap::Args)]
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
    /// Adds how much longer each group's turns take than like turns elsewhere
    #[arg(long)]
    excess: bool,
    /// Adds the mean and the parts of the wait, to JSON and CSV
    #[arg(long)]
    parts: bool,
    /// The figure whose greatest values come first, such as p95, errors_share, excess or goodput:asc [default: samples]
    #[arg(long, value_name = "FIGURE")]
    order: Option<String>,
    /// With --order: groups with fewer measured turns come last
    #[arg(long, value_name = "N")]
    min_count: Option<u32>,
    /// How many groups to show; the rest are summed as other [default: 300]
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
        let params = ReportParams {
            format: (self.output.format == Format::Csv).then(|| "csv".into()),
            ..self.params.into()
        };
        let request = client.get(&["sites", &site, "report"]);
        let request = request.params(&self.selection.params()).params(&params);
        let printed = match self.output.format {
            Format::Csv => client.send(request).await?.text().await?,
            Format::Json => format!("{:#}\n", client.ask::<ttft_api::Report>(request).await?.json),
            Format::Table => {
                show::paragraphs(&site, &*client.ask(request).await?).join("\n\n") + "\n"
            }
        };
        Ok(std::io::stdout().write_all(printed.as_bytes())?)
    }
}

impl From<Params> for ReportParams {
    fn from(flags: Params) -> Self {
        Self {
            metric: Some(flags.metric),
            by: vec![flags.by],
            percentiles: flags.percentiles,
            interval: flags.interval,
            timezone: flags.timezone,
            histogram: Some(flags.histogram.to_string()),
            heatmap: None,
            exact: Some(flags.exact.to_string()),
            excess: flags.excess.then(|| "true".into()),
            parts: flags.parts.then(|| "true".into()),
            order: flags.order,
            min_count: flags.min_count.map(|count| count.to_string()),
            limit: flags.limit.map(|limit| limit.to_string()),
            offset: flags.offset.map(|offset| offset.to_string()),
            format: None,
        }
    }
}
