use anyhow::{Context, Result, bail};
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::{ProgressBar, ProgressStyle};
use reqwest::Method;
use serde_json::json;
use ttft_api::{Imported, NewSite, SettingsChange, SiteSettings, SiteWithSnippet};
use ttft_simulate::Scenario;
use ttft_transfer::Format;

use crate::client::{Answer, Client, Connection};
use crate::output::{Output, Table, cells};

const REQUEST_SAMPLES: usize = 10_000;
const MOST_SAMPLES: u64 = 10_000_000_000;

/// Fill a new site with made-up traffic; it is shown everywhere as simulated
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft simulate --site trial
  ttft simulate --site large --samples 10M --days 30 --seed 7")]
pub struct Simulate {
    /// A name that no site has yet
    #[arg(long)]
    site: String,
    /// How many, such as 50000, 200k or 10M
    #[arg(long, default_value = "100k", value_name = "N", value_parser = read_count)]
    samples: u64,
    /// How many days, up to now, they are spread over
    #[arg(long, default_value_t = 14, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=3649))]
    days: u32,
    /// The same seed gives the same traffic at the same time of the week
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

impl Simulate {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let retention_days = SiteSettings::default().retention_days.max(self.days as i32 + 1);
        let settings = SettingsChange {
            origins: Some(Vec::new()),
            retention_days: Some(retention_days),
            ..SettingsChange::default()
        };
        let new = NewSite { name: self.site, simulated: true, settings };
        let added =
            client.ask::<SiteWithSnippet>(client.request(Method::POST, &["sites"]).json(&new));
        let site =
            added.await.context("made-up samples go only into a new site")?.site.name.clone();

        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len}, {eta} left");
        let progress = ProgressBar::new(self.samples).with_style(style?);
        let scenario = Scenario { seed: self.seed, ..Scenario::new(self.samples, self.days) };
        let sent = send(&client, &site, &scenario, &progress).await;
        progress.finish_and_clear();
        sent.with_context(|| {
            format!("{site} is incomplete; `ttft site remove {site}` removes it")
        })?;

        let Self { samples, days, seed, .. } = self;
        let result = json!({"site": site, "simulated": true, "samples": samples, "days": days, "seed": seed});
        let prose = format!(
            "Filled {site} with {samples} simulated samples. Try:

  ttft report --site {site} --since {days}d
  ttft compare --site {site} --since {days}d --a release:2.4.0 --b release:2.5.0"
        );
        let table = Table::new(
            ["site", "simulated", "samples", "days", "seed"],
            [cells![site, true, samples, days, seed]],
        );
        self.output.print_as(&result, &table, &prose)
    }
}

async fn send(
    client: &Client,
    site: &str,
    scenario: &Scenario,
    progress: &ProgressBar,
) -> Result<()> {
    let mut samples = scenario.samples();
    let batches = std::iter::from_fn(|| {
        Some(Vec::from_iter(samples.by_ref().take(REQUEST_SAMPLES)))
            .filter(|batch| !batch.is_empty())
    });
    let imports = stream::iter(batches).map(|batch| async move {
        let body = [Format::Csv.header(true), Format::Csv.rows(&batch, true)].concat();
        let import = client.request(Method::POST, &["sites", site, "import"]).body(body);
        let result: Answer<Imported> = client.ask(import).await?;
        if result.accepted != batch.len() as u64 {
            let reason =
                result.rejected.first().map_or("they were there already", |one| &one.reason);
            bail!("the collector refused samples: {reason}");
        }
        progress.inc(batch.len() as u64);
        Ok(())
    });
    // The next batch is made while the collector stores the last.
    imports.buffer_unordered(2).try_collect().await
}

pub fn read_count(typed: &str) -> Result<u64, &'static str> {
    let plain = typed.trim().to_lowercase().replace(['_', ' '], "");
    let in_threes =
        plain.split(',').skip(1).all(|group| group.len() == 3 && group.parse::<u16>().is_ok());
    let digits = plain.replace(',', "").replace('k', "e3").replace('m', "e6");
    // 100.000 could be a hundred or a hundred thousand.
    let is_clear = in_threes && (digits.contains('e') || !digits.contains('.'));
    (digits.parse::<f64>().ok())
        .filter(|count| {
            is_clear && count.fract() == 0.0 && (1.0..=MOST_SAMPLES as f64).contains(count)
        })
        .map(|count| count as u64)
        .ok_or("give a whole number from 1 to ten billion, such as 50000, 200k or 10M")
}

#[cfg(test)]
mod tests {
    use super::read_count;

    #[test]
    fn a_count_is_read_as_people_type_it() {
        for typed in ["1500000", "1,500,000", "1_500_000", "1 500 000", "1.5M", "1500k", "1.5e6"] {
            assert_eq!(read_count(typed), Ok(1_500_000), "{typed}");
        }
        for typed in ["", "0", "-5", "1,5M", "100.000", "2.5", "inf", "lots"] {
            assert!(read_count(typed).is_err(), "{typed}");
        }
    }
}
