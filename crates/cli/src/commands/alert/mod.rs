mod show;

use anyhow::Result;
use reqwest::Method;
use serde_json::{Value, json};
use ttft_sample::{Invalid, plain_name};

use crate::client::Connection;
use crate::output::{Output, Table, items, text};

/// Set alert rules, see what they say, and test where their notices go
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft alert preview 'p95 ttft_ms > 2s' --by country --site shop
  ttft alert set slow 'p95 ttft_ms > 2s' --by country --site shop
  ttft alert set failing 'errors > 2x usual' --window 30m --notify oncall --site shop
  ttft alert set quiet silence --site shop
  ttft alert history --site shop

Destinations are set with `ttft serve --alert-slack` and --alert-webhook.")]
pub struct Alert {
    #[command(subcommand)]
    action: Action,
    /// The site [default: the only one]
    #[arg(long, global = true)]
    site: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the rules, and for how many groups each is firing
    List,
    /// Add a rule, or replace the one with this name
    #[command(alias = "add")]
    Set {
        /// What notices call it
        #[arg(value_parser = read_name)]
        name: String,
        #[command(flatten)]
        rule: Rule,
        /// The destinations to tell, with commas, or none [default: all]
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        notify: Option<Vec<String>>,
    },
    /// Remove a rule; its history stays
    Remove {
        /// The rule
        #[arg(value_parser = read_name)]
        name: String,
    },
    /// Show what a rule would say now, without saving or sending anything
    Preview(Rule),
    /// List the alerts that are firing, and then those that have ended
    History {
        /// How many [default: 100]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// List the destinations
    Destinations,
    /// Send a test notice to a destination
    Test {
        /// Its name, from `ttft alert destinations`
        #[arg(value_parser = read_name)]
        destination: String,
    },
}

#[derive(clap::Args, serde::Serialize)]
struct Rule {
    /// In quotes: 'p95 ttft_ms > 2s', 'goodput < 90%', 'errors > 2x usual', 'abandoned > 5%',
    /// 'silence' or 'unusual silence'
    when: String,
    /// A filter such as model:gpt-4o, country:de,fr or cache!=miss; repeatable
    #[arg(long = "where", value_name = "FILTER")]
    #[serde(skip)]
    filters: Vec<String>,
    /// A dimension whose values are watched one by one, such as country
    #[arg(long, value_name = "DIMENSION")]
    by: Option<String>,
    /// How far back each check looks, from 1m to 24h [default: 15m]
    #[arg(long, value_name = "LENGTH")]
    window: Option<String>,
    /// The fewest turns that are judged [default: 30]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
}

impl Alert {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let site = client.site(self.site).await?;
        let request = |method, path: &[&str]| {
            client.request(method, &[&["sites", &site, "alerts"], path].concat())
        };
        let get = async |name: &str| client.json(request(Method::GET, &[name])).await;
        let (answer, table) = match self.action {
            Action::List => with_table(get("rules").await?, "rules", show::rules),
            Action::Set { name, rule, mut notify } => {
                notify.iter_mut().for_each(|names| names.retain(|name| plain_name(name) != "none"));
                let mut body = json!(rule);
                (body["where"], body["notify"]) = (json!(rule.filters), json!(notify));
                let saved =
                    client.json(request(Method::PUT, &["rules", &name]).json(&body)).await?;
                if notify.is_none() && get("destinations").await?["destinations"] == json!([]) {
                    eprintln!(
                        "Nobody will be told: `ttft serve` has no --alert-slack or --alert-webhook."
                    );
                }
                let table = show::rules(&json!([saved]));
                (saved, table)
            }
            Action::Preview(rule) => {
                let filters = Vec::from_iter(rule.filters.iter().map(|filter| ("where", filter)));
                let preview = request(Method::GET, &["preview"]).query(&rule).query(&filters);
                let survey = client.json(preview).await?;
                if !survey["problem"].is_null() {
                    eprintln!("Note: {}.", text(&survey["problem"]));
                }
                with_table(survey, "groups", show::preview)
            }
            Action::History { limit } => {
                let history = request(Method::GET, &[]).query(&[("limit", limit)]);
                with_table(client.json(history).await?, "alerts", show::history)
            }
            Action::Destinations => with_table(get("destinations").await?, "destinations", |all| {
                Table::of(items(all), &["name", "kind"])
            }),
            Action::Remove { name } => {
                client.send(request(Method::DELETE, &["rules", &name])).await?;
                eprintln!("Removed the rule {name}.");
                return Ok(());
            }
            Action::Test { destination } => {
                client.send(request(Method::POST, &["destinations", &destination, "test"])).await?;
                eprintln!("{destination} took the test notice.");
                return Ok(());
            }
        };
        match table.rows.is_empty() {
            true => self.output.print_as(&answer, &table, "There are none."),
            false => self.output.print(&answer, &table),
        }
    }
}

/// Checked here, since a name such as `..` would not reach the collector in a path.
fn read_name(typed: &str) -> Result<String, Invalid> {
    ttft_collector::read_name("a rule or destination", typed)
}

fn with_table(answer: Value, list: &str, show: fn(&Value) -> Table) -> (Value, Table) {
    let table = show(&answer[list]);
    let table = if answer["simulated"] == true { table.marked(&answer) } else { table };
    (answer, table)
}
