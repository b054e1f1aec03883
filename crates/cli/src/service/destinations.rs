//! The flags that say where notices of alerts go.

use ttft_collector::{AlertConfig, Destination, SigningKey};
use ttft_sample::Invalid;
use url::Url;

use crate::urls::{read_public_url, read_url};
use crate::usage::Usage;

// The secrets are read after parsing, since clap quotes a value that it refuses.
#[derive(clap::Args)]
#[command(next_help_heading = "Alerts")]
pub struct Destinations {
    /// A Slack-style incoming webhook for notices; repeatable
    #[arg(long, value_name = "NAME=URL", value_delimiter = ',')]
    alert_slack: Vec<String>,
    /// A URL for notices as signed JSON; repeatable
    #[arg(long, value_name = "NAME=URL", value_delimiter = ',')]
    alert_webhook: Vec<String>,
    /// What those are signed with: whsec_ and 32 random bytes in base64; repeatable, to replace one
    #[arg(long, value_name = "SECRET", value_delimiter = ',')]
    alert_secret: Vec<String>,
    /// A PagerDuty service, by its Events API v2 integration key; repeatable
    #[arg(long, value_name = "NAME=KEY", value_delimiter = ',')]
    alert_pagerduty: Vec<String>,
    /// Where PagerDuty takes events; its EU region has events.eu.pagerduty.com
    #[arg(long, default_value = "https://events.pagerduty.com/v2/enqueue", value_name = "URL", value_parser = read_url)]
    alert_pagerduty_url: Url,
    /// An Alertmanager, which gets alerts at URL/api/v2/alerts; repeatable
    #[arg(long, value_name = "NAME=URL", value_delimiter = ',')]
    alert_alertmanager: Vec<String>,
    /// Where your team opens the dashboard, for the links in notices and for sign-in; needed if the public URL has a path [default: --public-url]
    #[arg(long, value_name = "URL", value_parser = read_public_url)]
    dashboard_url: Option<String>,
}

impl Destinations {
    pub fn config(
        &self,
        public_url: Option<String>,
        own_url: String,
    ) -> Result<AlertConfig, Usage> {
        let keys = read_all("--alert-secret", &self.alert_secret, SigningKey::read)?;
        let webhook = |typed: &str| match keys.is_empty() {
            true => Err(Invalid("it needs an --alert-secret to sign with".into())),
            false => Destination::webhook(typed, &keys),
        };
        let mut destinations = read_all("--alert-slack", &self.alert_slack, Destination::slack)?;
        destinations.extend(read_all("--alert-webhook", &self.alert_webhook, webhook)?);
        let mut events = self.alert_pagerduty_url.clone();
        if events.path() == "/" {
            events.set_path("/v2/enqueue");
        }
        let pagerduty = |typed: &str| Destination::pagerduty(typed, &events);
        destinations.extend(read_all("--alert-pagerduty", &self.alert_pagerduty, pagerduty)?);
        destinations.extend(read_all(
            "--alert-alertmanager",
            &self.alert_alertmanager,
            Destination::alertmanager,
        )?);
        destinations.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some(pair) = destinations.windows(2).find(|pair| pair[0].name == pair[1].name) {
            let name = &pair[0].name;
            return Err(Usage(format!(
                "two destinations are called {name}; give each its own NAME=URL"
            )));
        }
        let dashboard_url = self.dashboard_url.clone().or(public_url).unwrap_or_else(|| {
            if !destinations.is_empty() {
                tracing::info!("notices link to {own_url}; if your team opens the dashboard elsewhere, pass --dashboard-url");
            }
            own_url
        });
        Ok(AlertConfig { destinations, dashboard_url, by_hand: false })
    }
}

/// A variable that is set but empty gives nothing.
fn read_all<T>(
    flag: &str,
    values: &[String],
    read: impl Fn(&str) -> Result<T, Invalid>,
) -> Result<Vec<T>, Usage> {
    (values.iter().filter(|typed| !typed.trim().is_empty()))
        .map(|typed| read(typed).map_err(|invalid| Usage(format!("{flag}: {invalid}"))))
        .collect()
}
