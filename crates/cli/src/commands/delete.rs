use anyhow::{Context, Result, bail};
use futures_util::FutureExt;
use indicatif::{ProgressBar, ProgressStyle};
use reqwest::Method;
use tokio::signal::unix::{SignalKind, signal};
use ttft_api::{DeleteParams, Deleted};

use super::selection::Selection;
use crate::client::{Connection, WithParams};
use crate::output::{Output, Table, cells, printable};

/// Delete the samples that `export` with the same flags would write, and their history
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft delete --site shop --where release:load-test --dry-run
  ttft delete --site shop --where release:load-test
  ttft delete --site shop --to 2026-11-01")]
#[command(mut_arg("site", |site| site.required(true).help("The site")))]
pub struct Delete {
    #[command(flatten)]
    selection: Selection,
    /// Needed to delete with no filter and no period
    #[arg(long)]
    all: bool,
    /// Only say how many there are
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

impl Delete {
    pub async fn run(self) -> Result<()> {
        let site = self.selection.site.as_deref().expect("clap requires it");
        let client = self.connection.open()?;
        let ask = async |params: DeleteParams| {
            let request = (client.request(Method::DELETE, &["sites", site, "samples"]))
                .params(&self.selection.params())
                .params(&DeleteParams { all: Some(self.all), ..params });
            client.ask::<Deleted>(request).await
        };
        let counted = ask(DeleteParams { dry_run: Some(true), ..Default::default() }).await;
        for problem in counted.iter().flat_map(|it| &it.history_problems) {
            eprintln!(
                "{} They stay, unless a period or another filter picks them.",
                printable(problem)
            );
        }
        if self.dry_run {
            let counted = counted?;
            let samples = counted.would_delete.unwrap_or_default();
            let table = Table::new(["would_delete"], [cells![samples]]);
            return self.output.print_as(
                &counted.json,
                &table,
                &format!("Would delete {samples} samples."),
            );
        }

        // What cannot be counted, such as a damaged day, can still be deleted.
        let total = counted.ok().and_then(|it| it.would_delete);
        let style = ProgressStyle::with_template(
            "{wide_bar} {human_pos} of {human_len} samples, {eta} left",
        );
        let progress =
            total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style?);
        let (mut interrupt, mut deleted, mut after) = (signal(SignalKind::interrupt())?, 0, None);
        loop {
            let step = ask(DeleteParams { in_steps: Some(true), after, ..Default::default() });
            tokio::pin!(step);
            // The step that is running is waited for, so that the count is right.
            let (step, is_stopped) = tokio::select! {
                step = &mut step => (step, interrupt.recv().now_or_never().is_some()),
                _ = interrupt.recv() => tokio::select! {
                    step = step => (step, true),
                    _ = interrupt.recv() => bail!("stopped after {deleted} samples or more"),
                },
            };
            let step = match deleted {
                0 => step?,
                _ => step.with_context(|| format!("stopped after {deleted} samples"))?,
            };
            (deleted, after) = (deleted + step.deleted, step.next);
            progress.set_position(deleted);
            if after.is_none() {
                break;
            }
            if is_stopped {
                bail!("stopped after {deleted} samples; the same command deletes the rest");
            }
        }
        progress.finish_and_clear();
        let json = serde_json::to_value(Deleted { deleted, ..Deleted::default() })?;
        let table = Table::new(["deleted"], [cells![deleted]]);
        self.output.print_as(&json, &table, &format!("Deleted {deleted} samples."))
    }
}
