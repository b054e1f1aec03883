use anyhow::Result;
use ttft_api::{AuditLog, AuditParams};

use crate::client::{Answer, Connection, WithParams};
use crate::output::{Output, Table, cells};

/// Show who changed or deleted what, the newest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft audit
  ttft audit --site shop --limit 1000 --format csv")]
pub struct Audit {
    /// Only one site's entries, even if it has been removed [default: all]
    #[arg(long)]
    site: Option<String>,
    /// How many [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Only those before the entry with this id
    #[arg(long, value_name = "ID")]
    before: Option<i64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

impl Audit {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let params = AuditParams { site: self.site, limit: self.limit, before: self.before };
        let log: Answer<AuditLog> = client.ask(client.get(&["audit"]).params(&params)).await?;
        let rows = (log.entries.iter()).map(|it| {
            cells![it.id, format!("{:.0}", it.at), it.who, it.via, it.site, it.samples, it.what]
        });
        self.output.print(
            &log.json,
            &Table::new(["id", "at", "who", "via", "site", "samples", "what"], rows),
        )
    }
}
