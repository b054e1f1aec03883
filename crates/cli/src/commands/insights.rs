use anyhow::Result;

use super::selection::Selection;
use crate::client::Connection;
use crate::output::{Output, Table, items, printable, site_name, text};

/// Say what costs users the most time, with the evidence
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft insights --site shop --since 7d")]
pub struct Insights {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

impl Insights {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let insights =
            client.json(self.selection.apply(client.get(&["sites", &site, "insights"]))).await?;

        let dashboard = client.url.as_str().trim_end_matches('/');
        let paragraphs = Vec::from_iter(items(&insights["findings"]).zip(1..).map(
            |(finding, rank): (_, u32)| {
                let [sentence, evidence, link] =
                    ["sentence", "evidence", "link"].map(|key| printable(&text(&finding[key])));
                format!("{rank}. {sentence}\n   {evidence}\n   {dashboard}{link}")
            },
        ));
        let body = match (insights["too_few"] == true, paragraphs.is_empty()) {
            (true, _) => "Too few samples: findings need about 200 turns in the period.".into(),
            (false, true) => "Nothing stands out.".into(),
            (false, false) => paragraphs.join("\n\n"),
        };

        let table = Table::of(
            items(&insights["findings"]),
            &["kind", "seconds_lost", "sentence", "evidence", "link"],
        );
        self.output.print_as(
            &insights,
            &table.marked(&insights),
            &format!("Findings for {}\n\n{body}", site_name(&site, &insights)),
        )
    }
}
