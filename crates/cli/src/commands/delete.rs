use anyhow::Result;
use reqwest::Method;
use ttft_api::{DeleteParams, Deleted};

use super::selection::Selection;
use crate::client::{Answer, Connection, WithParams};
use crate::output::{Output, Table, cells};

/// Delete the samples that `export` with the same flags would write
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft delete --site shop --where release:load-test
  ttft delete --site shop --to 2026-11-01")]
#[command(mut_arg("site", |site| site.required(true).help("The site")))]
pub struct Delete {
    #[command(flatten)]
    selection: Selection,
    /// Needed to delete with no filter and no period
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

impl Delete {
    pub async fn run(self) -> Result<()> {
        let site = self.selection.site.as_deref().expect("clap requires it");
        let client = self.connection.open()?;
        let request = (client.request(Method::DELETE, &["sites", site, "samples"]))
            .params(&self.selection.params())
            .params(&DeleteParams { all: Some(self.all) });
        let result: Answer<Deleted> = client.ask(request).await?;
        self.output.print_as(
            &result.json,
            &Table::new(["deleted"], [cells![result.deleted]]),
            &format!("Deleted {} samples.", result.deleted),
        )
    }
}
