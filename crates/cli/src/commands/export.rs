use std::io::Write;

use anyhow::{Context, Result};
use ttft_api::ListParams;

use super::selection::Selection;
use crate::client::{Connection, WithParams};
use crate::output::byte_progress;

/// Write a site's samples to standard output, oldest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft export --site shop > shop.jsonl
  ttft export --site shop --since 7d --where country:de --format csv > germany.csv")]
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
}

impl Export {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let format = match self.format {
            Format::Jsonl => "jsonl",
            Format::Csv => "csv",
        };
        let params = ListParams { format: Some(format.into()), ..ListParams::default() };
        let request = client
            .get(&["sites", &site, "samples"])
            .params(&self.selection.params())
            .params(&params);
        let mut response = client.send(request).await?;

        let (progress, mut lines) = (byte_progress(None), 0_usize);
        let samples_in =
            |lines: usize| lines.saturating_sub(usize::from(matches!(self.format, Format::Csv)));
        while let Some(chunk) =
            response.chunk().await.context("the export broke off, and the output is incomplete")?
        {
            std::io::stdout().write_all(&chunk)?;
            lines += chunk.iter().filter(|&&byte| byte == b'\n').count();
            progress.set_message(format!("({} samples)", samples_in(lines)));
            progress.inc(chunk.len() as u64);
        }
        progress.finish_and_clear();
        eprintln!("Exported {} samples.", samples_in(lines));
        Ok(())
    }
}
