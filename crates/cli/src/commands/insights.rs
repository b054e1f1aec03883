use anyhow::Result;

use super::selection::Selection;
use crate::client::{Answer, Connection, WithParams};
use crate::output::{Output, Table, cells, printable, site_title};

/// Say what costs users the most time, with the evidence
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft insights --site shop --since 7d")]
pub struct Insights {
    #[command(flatten)]
    selection: Selection,
    /// The wait, such as answer_ms or final_answer_ms [default: ttft_ms]
    #[arg(long)]
    metric: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

impl Insights {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let request = client.get(&["sites", &site, "insights"]).params(&self.selection.params());
        let request =
            request.params(&ttft_api::InsightParams { metric: self.metric, timezone: None });
        let insights: Answer<ttft_api::Insights> = client.ask(request).await?;

        let dashboard = client.url.as_str().trim_end_matches('/');
        let paragraphs =
            Vec::from_iter((1..).zip(&insights.findings).map(|(rank, one): (u32, _)| {
                let [sentence, evidence, link] =
                    [&one.sentence, &one.evidence, &one.link].map(|text| printable(text));
                format!("{rank}. {sentence}\n   {evidence}\n   {dashboard}{link}")
            }));
        let body = match (insights.too_few, paragraphs.is_empty()) {
            (true, _) => "Too few samples: findings need about 200 turns in the period.".into(),
            (false, true) => "Nothing stands out.".into(),
            (false, false) => paragraphs.join("\n\n"),
        };

        let notes = insights.history_problems.iter().map(|it| format!("\n\n{}", printable(it)));
        let body = body + &String::from_iter(notes);

        let rows = insights
            .findings
            .iter()
            .map(|one| cells![one.kind, one.seconds_lost, one.sentence, one.evidence, one.link]);
        let table = Table::new(["kind", "seconds_lost", "sentence", "evidence", "link"], rows);
        self.output.print_as(
            &insights.json,
            &table.marked(insights.simulated),
            &format!("Findings for {}\n\n{body}", site_title(&site, insights.simulated)),
        )
    }
}
