use anyhow::Result;
use reqwest::Method;
use serde_json::{Value, json};

use crate::client::Connection;
use crate::output::{Output, Table, items, text};

const COLUMNS: [&str; 8] = [
    "name",
    "origins",
    "retention_days",
    "location_precision",
    "dropped_fields",
    "headline_metric",
    "trace_url",
    "simulated",
];

/// Add, list, change and remove sites
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft site add shop --origin https://shop.example
  ttft site set shop --retention-days 30 --location-precision country --drop trace_id,tags")]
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

#[derive(clap::Args, serde::Serialize)]
struct Settings {
    /// A page origin that may send samples, such as https://*.shop.example; repeatable [at first: any]
    #[arg(long = "origin", value_name = "ORIGIN", value_delimiter = ',')]
    origins: Option<Vec<String>>,
    /// How long samples are kept [at first: 90]
    #[arg(long, value_name = "DAYS")]
    retention_days: Option<i32>,
    /// The finest location to store: none, continent, country, subdivision or city [at first: city]
    #[arg(long, value_name = "LEVEL", value_parser = |typed: &str| Ok::<_, String>(typed.to_lowercase()))]
    location_precision: Option<String>,
    /// Fields to discard at ingest, such as trace_id,tags; an empty value for none
    #[arg(long = "drop", value_name = "FIELDS", value_delimiter = ',')]
    dropped_fields: Option<Vec<String>>,
    /// The metric that the dashboard opens on [at first: ttft_ms]
    #[arg(long, value_name = "METRIC")]
    headline_metric: Option<String>,
    /// Where a turn's trace is, with {trace_id} in place of its id
    #[arg(long, value_name = "URL")]
    trace_url: Option<String>,
}

impl Site {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        match self.action {
            Action::Add(Named { name, settings }) => {
                let mut body = json!(settings);
                body["name"] = name.into();
                let site =
                    client.json(client.request(Method::POST, &["sites"]).json(&body)).await?;
                let name = text(&site["name"]);
                let advice = match site["origins"] == json!(["*"]) {
                    true => format!(
                        "\n\nAny page may send it samples. To limit that: ttft site set {name} --origin https://…"
                    ),
                    false => String::new(),
                };
                let prose = format!("Added {name}. {}{advice}", how_to_install(&site));
                self.output.print_as(&site, &Table::of([&site], &["name", "snippet"]), &prose)
            }
            Action::List => {
                let sites = client.json(client.get(&["sites"])).await?;
                self.output.print(&sites, &Table::of(items(&sites["sites"]), &COLUMNS))
            }
            Action::Show { name } => {
                let mut site = client.json(client.get(&["sites", &name])).await?;
                site["drops"] =
                    client.json(client.get(&["sites", &name, "drops"])).await?["drops"].take();
                let settings = Table::of([&site], &COLUMNS);
                let prose = [
                    settings.for_terminal(),
                    how_to_install(&site),
                    what_was_refused(&site["drops"]),
                ]
                .join("\n\n");
                self.output.print_as(&site, &settings, &prose)
            }
            Action::Set(Named { name, settings }) => {
                let site = client
                    .json(client.request(Method::PATCH, &["sites", &name]).json(&settings))
                    .await?;
                self.output.print(&site, &Table::of([&site], &COLUMNS))
            }
            Action::Remove { name } => {
                client.send(client.request(Method::DELETE, &["sites", &name])).await?;
                eprintln!("Removed {name}, with its samples and tokens.");
                Ok(())
            }
        }
    }
}

fn how_to_install(site: &Value) -> String {
    if site["simulated"] == true {
        return "It is simulated, so it has no tag and takes no real samples.".into();
    }
    format!(
        "Paste this into the page's <head>, before its other scripts:\n\n{}",
        text(&site["snippet"])
    )
}

fn what_was_refused(drops: &Value) -> String {
    match Table::of(items(drops), &["reason", "count", "last_at", "last_detail"]) {
        table if table.rows.is_empty() => "Nothing was refused in the last 30 days.".into(),
        table => format!("Refused in the last 30 days:\n\n{}", table.for_terminal()),
    }
}
