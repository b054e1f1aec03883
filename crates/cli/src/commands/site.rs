use anyhow::Result;
use reqwest::Method;
use ttft_api::{Drops, LocationPrecision, NewSite, SettingsChange, SiteWithSnippet, Sites};
use ttft_sample::{plain_name, read_scaled};

use super::simulate::read_count;
use crate::client::{Answer, Connection};
use crate::output::{Output, Table, cells, merge};

/// Add, list, change and remove sites
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft site add shop --origin https://shop.example
  ttft site set shop --retention-days 30 --location-precision country --drop trace_id,tags
  ttft site set shop --history-days 400 --history-tags plan
  ttft site set shop --timezone Europe/Berlin --goodput-target 99% --summary-to team")]
pub struct Site {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add a site, and print the tag to paste into its pages
    Add(Named),
    /// List the sites
    List,
    /// Show a site's settings, its tag, and what ingest has refused
    Show {
        /// The site
        name: String,
    },
    /// Change a site's settings
    Set(Named),
    /// Remove a site, with all its samples and tokens
    Remove {
        /// The site
        name: String,
    },
}

#[derive(clap::Args)]
struct Named {
    /// The site, such as shop
    name: String,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args)]
struct Settings {
    /// A page origin that may send samples, such as https://*.shop.example; repeatable [at first: any]
    #[arg(long = "origin", value_name = "ORIGIN", value_delimiter = ',')]
    origins: Option<Vec<String>>,
    /// How long samples are kept [at first: 90]
    #[arg(long, value_name = "DAYS", value_parser = read_days)]
    retention_days: Option<i32>,
    /// The finest location to store: none, continent, country, subdivision or city [at first: city]
    #[arg(long, value_name = "LEVEL", value_parser = read_precision)]
    location_precision: Option<LocationPrecision>,
    /// Fields to discard at ingest, such as trace_id,tags; an empty value for none
    #[arg(long = "drop", value_name = "FIELDS", value_delimiter = ',')]
    dropped_fields: Option<Vec<String>>,
    /// The metric that the dashboard opens on [at first: ttft_ms]
    #[arg(long, value_name = "METRIC")]
    headline_metric: Option<String>,
    /// Where a turn's trace is, with {trace_id} in place of its id
    #[arg(long, value_name = "URL")]
    trace_url: Option<String>,
    /// How far reports reach back, from samples without ids; 0 for no further than retention [at first: 0]
    #[arg(long, value_name = "DAYS", value_parser = read_days)]
    history_days: Option<i32>,
    /// The tags that history keeps, such as plan,env; an empty value for none [at first: none]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    history_tags: Option<Vec<String>>,
    /// The tags to store, such as plan,customer, or '*' for any [at first: any]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    allowed_tags: Option<Vec<String>>,
    /// The most samples that beacons may add in one UTC day; 0 for no cap [at first: 0]
    #[arg(long, value_name = "SAMPLES", value_parser = read_cap)]
    daily_cap: Option<i32>,
    /// Whose clock the usual of alerts and the weekly summary follow, such as Europe/Berlin [at first: UTC]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    timezone: Option<String>,
    /// The share of turns that should be good; the rest is the error budget [at first: 95%]
    #[arg(long, value_name = "SHARE", value_parser = read_share)]
    goodput_target: Option<f64>,
    /// The Slack and webhook destinations of the weekly summary, or none [at first: none]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    summary_to: Option<Vec<String>>,
}

/// No target is 1% or less, so a number above 1 is a percentage.
fn read_share(typed: &str) -> Result<f64, &'static str> {
    let number = typed.trim().trim_end_matches(['%', ' ']);
    let share = read_scaled(number, 0).filter(|share| *share <= 1.0 && !typed.contains('%'));
    share.or_else(|| read_scaled(number, -2)).ok_or("give a share, such as 99.5%")
}

fn is_none(typed: &str) -> bool {
    matches!(plain_name(typed).as_str(), "0" | "none" | "off")
}

fn read_days(typed: &str) -> Result<i32, &'static str> {
    let days = typed.trim().trim_end_matches(['d', 'D']).parse().ok();
    days.or(is_none(typed).then_some(0)).ok_or("give a whole number of days, such as 400")
}

fn read_cap(typed: &str) -> Result<i32, &'static str> {
    let cap = if is_none(typed) {
        Some(0)
    } else {
        read_count(typed).ok().and_then(|it| it.try_into().ok())
    };
    cap.ok_or("give a whole number of samples, such as 500000 or 2M, or 0 for no cap")
}

fn read_precision(typed: &str) -> serde_json::Result<LocationPrecision> {
    serde_json::from_value(typed.to_lowercase().into())
}

impl From<Settings> for SettingsChange {
    fn from(flags: Settings) -> Self {
        Self {
            origins: flags.origins,
            retention_days: flags.retention_days,
            location_precision: flags.location_precision,
            dropped_fields: flags.dropped_fields,
            headline_metric: flags.headline_metric,
            trace_url: flags.trace_url,
            history_days: flags.history_days,
            history_tags: flags.history_tags,
            allowed_tags: flags.allowed_tags,
            daily_cap: flags.daily_cap,
            timezone: flags.timezone,
            goodput_target: flags.goodput_target,
            summary_to: flags.summary_to,
            unknown: Default::default(),
        }
    }
}

impl Site {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        match self.action {
            Action::Add(Named { name, settings }) => {
                let new = NewSite { name, simulated: false, settings: settings.into() };
                let added: Answer<SiteWithSnippet> =
                    client.ask(client.request(Method::POST, &["sites"]).json(&new)).await?;
                let name = &added.site.name;
                let advice = match added.site.settings.origins == ["*"] {
                    true => format!(
                        "\n\nAny page may send it samples. To limit that: ttft site set {name} --origin https://…"
                    ),
                    false => String::new(),
                };
                let prose = format!("Added {name}. {}{advice}", how_to_install(&added));
                let table = Table::new(["name", "snippet"], [cells![name, added.snippet]]);
                self.output.print_as(&added.json, &table, &prose)
            }
            Action::List => {
                let all: Answer<Sites> = client.ask(client.get(&["sites"])).await?;
                self.output.print(&all.json, &table_of(&all.sites))
            }
            Action::Show { name } => {
                let mut site: Answer<SiteWithSnippet> =
                    client.ask(client.get(&["sites", &name])).await?;
                let refused: Answer<Drops> =
                    client.ask(client.get(&["sites", &name, "drops"])).await?;
                merge(&mut site.json, refused.json.clone());
                let table = table_of([&*site]);
                let prose =
                    [table.down_the_page(), how_to_install(&site), what_was_refused(&refused)];
                self.output.print_as(&site.json, &table, &prose.join("\n\n"))
            }
            Action::Set(Named { name, settings }) => {
                let request = client.request(Method::PATCH, &["sites", &name]);
                let site: Answer<SiteWithSnippet> =
                    client.ask(request.json(&SettingsChange::from(settings))).await?;
                let kept = &site.site.settings;
                if kept.history_days.is_some_and(|days| days <= kept.retention_days) {
                    eprintln!(
                        "history_days counts from today, so it adds nothing unless it is above retention_days."
                    );
                }
                let table = table_of([&*site]);
                self.output.print_as(&site.json, &table, &table.down_the_page())
            }
            Action::Remove { name } => {
                client.send(client.request(Method::DELETE, &["sites", &name])).await?;
                eprintln!("Removed {name}, with its samples and tokens.");
                Ok(())
            }
        }
    }
}

const COLUMNS: [&str; 15] = [
    "name",
    "origins",
    "retention_days",
    "location_precision",
    "dropped_fields",
    "headline_metric",
    "trace_url",
    "simulated",
    "history_days",
    "history_tags",
    "allowed_tags",
    "daily_cap",
    "timezone",
    "goodput_target",
    "summary_to",
];

fn table_of<'a>(sites: impl IntoIterator<Item = &'a SiteWithSnippet>) -> Table {
    let rows = sites.into_iter().map(|SiteWithSnippet { site, .. }| {
        let settings = &site.settings;
        cells![
            site.name,
            settings.origins,
            settings.retention_days,
            settings.location_precision,
            settings.dropped_fields,
            settings.headline_metric,
            settings.trace_url,
            site.simulated,
            settings.history_days,
            settings.history_tags,
            settings.allowed_tags,
            settings.daily_cap,
            settings.timezone,
            settings.goodput_target,
            settings.summary_to
        ]
    });
    Table::new(COLUMNS, rows)
}

fn how_to_install(SiteWithSnippet { site, snippet, package_url }: &SiteWithSnippet) -> String {
    if site.simulated {
        return "It is simulated, so it has no tag and takes no real samples.".into();
    }
    format!(
        "Paste this into the page's <head>, before its other scripts:\n\n{snippet}\n\n\
         For a bundled app or a server's route: npm install {package_url}"
    )
}

fn what_was_refused(Drops { drops }: &Drops) -> String {
    if drops.is_empty() {
        return "Nothing was refused in the last 30 days.".into();
    }
    let rows = drops.iter().map(|one| cells![one.reason, one.count, one.last_at, one.last_detail]);
    let table = Table::new(["reason", "count", "last_at", "last_detail"], rows);
    format!("Refused in the last 30 days:\n\n{}", table.for_terminal())
}
