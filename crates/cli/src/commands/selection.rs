//! The flags that pick a site's samples. The collector reads their values, so both spell alike.

#[derive(clap::Args, serde::Serialize)]
pub struct Selection {
    /// The site [default: the only one]
    #[arg(long)]
    #[serde(skip)]
    pub site: Option<String>,
    /// A filter such as model:gpt-4o, country:de,fr or cache!=miss; repeatable
    #[arg(long = "where", value_name = "FILTER")]
    #[serde(skip)]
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
    pub fn apply(&self, request: reqwest::RequestBuilder) -> reqwest::RequestBuilder {
        request
            .query(self)
            .query(&Vec::from_iter(self.filters.iter().map(|filter| ("where", filter))))
    }
}
