use anyhow::Result;
use ttft_api::{ExplainParams, Explanation, percent};

use super::selection::Selection;
use crate::client::{Answer, Connection, WithParams};
use crate::output::{Output, Table, cells, printable, site_title};

/// Say when it got slow or began to fail, for whom, and in which part of the wait
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft explain --site shop
  ttft explain --site shop --since 7d --metric final_answer_ms --where tag.plan:pro
  ttft explain --site shop --at-from 2026-12-01T14:00 --at-to 2026-12-01T15:30")]
pub struct Explain {
    #[command(flatten)]
    selection: Selection,
    /// A duration, or tokens_per_s [default: ttft_ms]
    #[arg(long)]
    metric: Option<String>,
    /// The start of a stretch to explain, in place of looking for one
    #[arg(long, value_name = "TIME")]
    at_from: Option<String>,
    /// The end of that stretch [default: the period's]
    #[arg(long, value_name = "TIME")]
    at_to: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

impl Explain {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let params =
            ExplainParams { metric: self.metric, at_from: self.at_from, at_to: self.at_to };
        let request = client.get(&["sites", &site, "explain"]).params(&self.selection.params());
        let answer: Answer<Explanation> = client.ask(request.params(&params)).await?;

        let dashboard = client.url.as_str().trim_end_matches('/');
        let paragraphs = Vec::from_iter(answer.causes.iter().map(|cause| {
            let share = (answer.causes.len() > 1)
                .then(|| format!("{} of the change: ", percent(cause.share)));
            let [summary, link] = [&cause.summary, &cause.link].map(|text| printable(text));
            format!("{}{summary}\n{dashboard}{link}", share.unwrap_or_default())
        }));
        let body = if answer.changed { paragraphs.join("\n\n") } else { answer.summary.clone() };
        let rows = answer.causes.iter().map(|it| {
            cells![it.kind, it.filters, it.phase, it.share, it.from, it.to, it.turns, it.summary]
        });
        let table =
            Table::new(["kind", "where", "phase", "share", "from", "to", "turns", "summary"], rows);
        let prose =
            format!("{} of {}\n\n{body}", answer.metric, site_title(&site, answer.simulated));
        self.output.print_as(&answer.json, &table.marked(answer.simulated), &prose)
    }
}
