use anyhow::Result;
use ttft_api::SiteSettings;
use url::Url;

use super::endpoint::api_key;
use crate::demo::{self, Upstream};
use crate::service::{Serve, Service};
use crate::urls::read_url;

/// Run the collector with a chat page to try it on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft demo
  ttft demo --upstream http://localhost:11434/v1 --model llama3.2

If the upstream needs an API key, put it in TTFT_API_KEY.")]
pub struct Demo {
    /// An OpenAI-compatible server to chat with, instead of the pretend model
    #[arg(long, value_name = "URL", requires = "model", value_parser = read_url)]
    upstream: Option<Url>,
    /// The model to ask it for
    #[arg(long, value_name = "NAME", requires = "upstream")]
    model: Option<String>,
    #[command(flatten)]
    serve: Serve,
}

impl Demo {
    pub async fn run(self) -> Result<()> {
        let upstream = self
            .upstream
            .zip(self.model)
            .map(|(url, model)| Upstream::new(url, model, api_key()))
            .transpose()?;
        let service = Service::start(&self.serve).await?;
        service.store.add_site(demo::SITE, &SiteSettings::default(), false).await?;
        tokio::spawn(demo::fill_simulated_site(service.store.clone()));
        let greeting = format!(
            "Chat       {}/demo\nSimulated  the site {} has two weeks of made-up traffic to explore\n",
            service.local.url,
            demo::SIMULATED_SITE
        );
        service.run(demo::router(upstream), &greeting).await
    }
}
