//! The flags that pick a site's samples. The collector reads their values, so both spell alike.

use ttft_api::SelectionParams;

#[derive(Clone, clap::Args)]
pub struct Selection {
    /// The site [default: the only one]
    #[arg(long)]
    pub site: Option<String>,
    /// A filter such as model:gpt-4o, country:de,fr, cache!=miss or 'ttft_ms>2s'; repeatable
    #[arg(long = "where", value_name = "FILTER")]
    filters: Vec<String>,
    /// How far back, such as 24h or 7d
    #[arg(long, value_name = "LENGTH")]
    since: Option<String>,
    /// The start, such as 2026-12-01; in UTC unless it names a zone
    #[arg(long, value_name = "TIME")]
    from: Option<String>,
    /// The end, which is not included
    #[arg(long, value_name = "TIME")]
    to: Option<String>,
}

impl Selection {
    pub fn params(&self) -> SelectionParams {
        let Self { site: _, filters, since, from, to } = self.clone();
        SelectionParams { filters, since, from, to }
    }
}
