use std::io::Write;

use anyhow::{Context, Result};
use ttft_api::{ListParams, SiteWithSnippet};

use super::selection::Selection;
use crate::client::{Connection, WithParams};
use crate::output::byte_progress;

/// Write a site's samples to standard output, oldest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft export --site shop > shop.jsonl
  ttft export --site shop --since 7d --where country:de --format csv > germany.csv
  ttft export --site shop --format history > shop.history.jsonl")]
pub struct Export {
    #[command(flatten)]
    selection: Selection,
    /// The file's format
    #[arg(long, value_enum, default_value_t = Format::Jsonl)]
    format: Format,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "json")]
    Jsonl,
    Csv,
    /// The days that are past retention, as blocks for `ttft import`
    History,
}

impl Export {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let format = match self.format {
            Format::Jsonl => "jsonl",
            Format::Csv => "csv",
            Format::History => "history",
        };
        let params = ListParams { format: Some(format.into()), ..ListParams::default() };
        let request = client
            .get(&["sites", &site, "samples"])
            .params(&self.selection.params())
            .params(&params);
        let mut response = client.send(request).await?;

        let (progress, mut lines) = (byte_progress(None), 0_usize);
        let is_history = matches!(self.format, Format::History);
        let unit = if is_history { "blocks of history" } else { "samples" };
        let samples_in =
            |lines: usize| lines.saturating_sub(usize::from(matches!(self.format, Format::Csv)));
        while let Some(chunk) =
            response.chunk().await.context("the export broke off, and the output is incomplete")?
        {
            std::io::stdout().write_all(&chunk)?;
            lines += chunk.iter().filter(|&&byte| byte == b'\n').count();
            progress.set_message(format!("({} {unit})", samples_in(lines)));
            progress.inc(chunk.len() as u64);
        }
        progress.finish_and_clear();
        eprintln!("Exported {} {unit}.", samples_in(lines));
        let about = client.ask::<SiteWithSnippet>(client.get(&["sites", &site]));
        if !is_history && about.await.is_ok_and(|it| it.site.settings.history_days.is_some()) {
            eprintln!("The site's history is not among them; --format history exports that.");
        }
        Ok(())
    }
}
