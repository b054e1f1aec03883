use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use reqwest::{Body, Method};
use tokio::io::AsyncRead;
use tokio_util::io::ReaderStream;
use ttft_api::{ImportParams, Imported};

use crate::client::{Connection, WithParams};
use crate::output::{Output, Table, byte_progress, cells, printable};
use crate::usage::Usage;

const CHUNK_BYTES: usize = 64 * 1024;

/// Read samples from CSV, JSON Lines or an export of history into a site; safe to repeat
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft import --site shop shop.csv
  ttft export --site shop | ttft import --site shop --url https://ttft.example.com --token …")]
pub struct Import {
    /// The file [default: standard input]
    file: Option<PathBuf>,
    /// The site [default: the only one]
    #[arg(long)]
    site: Option<String>,
    /// How to read 01/02/2026: dmy or mdy
    #[arg(long, value_name = "ORDER")]
    dates: Option<String>,
    /// The decimal mark, for a number such as 1,234: point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

impl Import {
    pub async fn run(self) -> Result<()> {
        let (file, length) = open(self.file).await?;
        let client = self.connection.open()?;
        let site = client.site(self.site).await?;
        let params = ImportParams { dates: self.dates, decimal: self.decimal };
        let request = || client.request(Method::POST, &["sites", &site, "import"]).params(&params);
        // An empty try first: a refusal in the middle of an upload would look like a broken connection.
        client.send(request()).await?;

        let progress = byte_progress(length);
        let body = Body::wrap_stream(ReaderStream::with_capacity(
            progress.wrap_async_read(file),
            CHUNK_BYTES,
        ));
        let result = client.ask::<Imported>(request().body(body)).await;
        progress.finish_and_clear();
        let result = result?;

        let Imported { accepted, duplicates, rejected_count, rejected, unknown_columns } = &*result;
        let table = Table::new(
            ["accepted", "duplicates", "rejected_count"],
            [cells![accepted, duplicates, rejected_count]],
        );
        let prose = format!("Imported {accepted} samples; {duplicates} were there already.");
        self.output.print_as(&result.json, &table, &prose)?;
        if !unknown_columns.is_empty() {
            let names =
                Vec::from_iter(unknown_columns.iter().map(|name| format!("{:?}", printable(name))));
            eprintln!(
                "These columns are no field of a sample, and were left out: {}",
                names.join(", ")
            );
        }
        for rejection in rejected {
            eprintln!("line {}: {}", rejection.line, printable(&rejection.reason));
        }
        if *rejected_count > 0 {
            bail!(
                "{rejected_count} lines were refused; the rest is stored, and the import is safe to repeat"
            );
        }
        Ok(())
    }
}

async fn open(path: Option<PathBuf>) -> Result<(Box<dyn AsyncRead + Send + Unpin>, Option<u64>)> {
    let Some(path) = path.filter(|path| path != "-") else {
        if std::io::stdin().is_terminal() {
            bail!(Usage("name a file, or pipe one in".into()));
        }
        return Ok((Box::new(tokio::io::stdin()), None));
    };
    let file = tokio::fs::File::open(&path)
        .await
        .with_context(|| format!("cannot read {}", path.display()))?;
    let metadata = file.metadata().await?;
    if metadata.is_dir() {
        bail!("{} is a folder", path.display());
    }
    Ok((Box::new(file), metadata.is_file().then_some(metadata.len())))
}
