mod show;

use anyhow::Result;
use reqwest::Method;
use ttft_api::{
    Alerts, Backtest, Budget, Destinations, HistoryParams, Mute, Mutes, NewMute, NewRule, RuleText,
    Rules, StoredRule, Survey, WeeklySummary,
};
use ttft_sample::{Invalid, plain_name};

use crate::client::{Answer, Connection, WithParams};
use crate::output::{Output, Table, cells, printable, site_title};

/// Set alert rules, see what they say, and test where their notices go
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft alert preview 'p95 ttft_ms > 2s' --by country --site shop
  ttft alert backtest 'p95 ttft_ms > 2s' --by country --site shop
  ttft alert set slow 'p95 ttft_ms > 2s' --by country --site shop
  ttft alert set failing 'errors > 2x usual' --window 30m --notify oncall --site shop
  ttft alert set quiet silence --site shop
  ttft alert set burning 'burn rate > 6x' --window 6h --site shop
  ttft alert mute slow --where country:DE --until 2h --site shop
  ttft alert history --site shop

Destinations are set with `ttft serve --alert-slack`, --alert-webhook, --alert-pagerduty and --alert-alertmanager.")]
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
    /// Show when a rule would have fired in the last 30 days
    Backtest(Rule),
    /// Tell nobody of a rule's or a group's new alerts for a while
    Mute {
        /// The rule [default: every one that has the group]
        #[arg(required_unless_present = "filters")]
        rule: Option<String>,
        /// The group, such as country:DE [default: all]
        #[arg(long = "where", value_name = "FILTER")]
        filters: Vec<String>,
        /// A time, or how long from now, such as 2h
        #[arg(long, visible_alias = "for", value_name = "TIME")]
        until: String,
        /// Why
        #[arg(long)]
        note: Option<String>,
    },
    /// List what is muted
    Mutes,
    /// End a mute
    Unmute {
        /// Its number, from `ttft alert mutes`
        id: u32,
    },
    /// Show what is left of the error budget of the last 30 days
    Budget,
    /// Show the latest weekly summary; `ttft site set --summary-to` has it sent
    Summary,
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

#[derive(clap::Args)]
struct Rule {
    /// In quotes: 'p95 ttft_ms > 2s', 'goodput < 90%', 'errors > 2x usual', 'abandoned > 5%',
    /// 'gave up > 5%', 'burn rate > 6x', 'waiting > 20', 'silence' or 'unusual silence'
    when: String,
    /// A filter such as model:gpt-4o, country:de,fr or cache!=miss; repeatable
    #[arg(long = "where", value_name = "FILTER")]
    filters: Vec<String>,
    /// A dimension whose values are watched one by one, such as country
    #[arg(long, value_name = "DIMENSION")]
    by: Option<String>,
    /// How far back each check looks, from 1m to 24h; 1h for a burn rate unless given [default: 15m]
    #[arg(long, value_name = "LENGTH")]
    window: Option<String>,
    /// The fewest turns that are judged [default: 30]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
}

impl From<Rule> for RuleText {
    fn from(Rule { when, filters, by, window, min_count }: Rule) -> Self {
        Self { when, filters, by, window, min_count }
    }
}

impl Alert {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let site = client.site(self.site).await?;
        let request = |method, path: &[&str]| {
            client.request(method, &[&["sites", &site, "alerts"], path].concat())
        };
        let destinations = || client.ask::<Destinations>(request(Method::GET, &["destinations"]));
        let (json, table) = match self.action {
            Action::List => {
                let all: Answer<Rules> = client.ask(request(Method::GET, &["rules"])).await?;
                (all.json.clone(), show::rules(&all.rules))
            }
            Action::Set { name, rule, mut notify } => {
                notify.iter_mut().for_each(|names| names.retain(|name| plain_name(name) != "none"));
                let new = NewRule { definition: rule.into(), notify, unknown: Default::default() };
                let saved: Answer<StoredRule> =
                    client.ask(request(Method::PUT, &["rules", &name]).json(&new)).await?;
                if new.notify.is_none() && destinations().await?.destinations.is_empty() {
                    eprintln!(
                        "Nobody will be told: `ttft serve` has no destination, such as --alert-slack."
                    );
                }
                (saved.json.clone(), show::rules([&*saved]))
            }
            Action::Preview(rule) => {
                let preview = request(Method::GET, &["preview"]).params(&RuleText::from(rule));
                let survey: Answer<Survey> = client.ask(preview).await?;
                if let Some(problem) = &survey.problem {
                    eprintln!("Note: {problem}.");
                }
                (survey.json.clone(), show::preview(&survey))
            }
            Action::Backtest(rule) => {
                let replay = request(Method::GET, &["backtest"]).params(&RuleText::from(rule));
                let past: Answer<Backtest> = client.ask(replay).await?;
                let (table, title) = (show::backtest(&past), site_title(&site, past.simulated));
                let listed = if table.rows.is_empty() {
                    String::new()
                } else {
                    format!("\n\n{}", table.for_terminal())
                };
                return self.output.print_as(
                    &past.json,
                    &table,
                    &format!("{title}: {}{listed}", printable(&past.summary)),
                );
            }
            Action::Mute { rule, filters, until, note } => {
                let new = NewMute { rule, filters, until, note };
                let added: Answer<Mute> =
                    client.ask(request(Method::POST, &["mutes"]).json(&new)).await?;
                (added.json.clone(), show::mutes([&*added]))
            }
            Action::Mutes => {
                let all: Answer<Mutes> = client.ask(request(Method::GET, &["mutes"])).await?;
                (all.json.clone(), show::mutes(&all.mutes))
            }
            Action::Unmute { id } => {
                client.send(request(Method::DELETE, &["mutes", &id.to_string()])).await?;
                eprintln!("Ended mute {id}.");
                return Ok(());
            }
            Action::Budget => {
                let budget: Answer<Budget> =
                    client.ask(client.get(&["sites", &site, "budget"])).await?;
                let prose = format!(
                    "{}: {}",
                    site_title(&site, budget.simulated),
                    printable(&budget.summary)
                );
                return self.output.print_as(&budget.json, &show::budget(&budget), &prose);
            }
            Action::Summary => {
                let week: Answer<WeeklySummary> =
                    client.ask(client.get(&["sites", &site, "summary"])).await?;
                let (table, prose) = show::summary(&week);
                return self.output.print_as(&week.json, &table, &prose);
            }
            Action::History { limit } => {
                let history =
                    request(Method::GET, &[]).params(&HistoryParams { limit, offset: None });
                let history: Answer<Alerts> = client.ask(history).await?;
                (history.json.clone(), show::history(&history))
            }
            Action::Destinations => {
                let all = destinations().await?;
                let rows = all.destinations.iter().map(|one| cells![one.name, one.kind]);
                (all.json.clone(), Table::new(["name", "kind"], rows))
            }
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
            true => self.output.print_as(&json, &table, "There are none."),
            false => self.output.print(&json, &table),
        }
    }
}

/// Checked here, since a name such as `..` would not reach the collector in a path.
fn read_name(typed: &str) -> Result<String, Invalid> {
    ttft_api::read_name("a rule or destination", typed)
}
