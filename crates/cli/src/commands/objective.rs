use anyhow::{Result, bail};
use reqwest::Method;
use ttft_api::Objectives;
use ttft_sample::{Filter, Number};

use crate::client::{Answer, Connection};
use crate::output::{Output, Table, cells, printable};
use crate::usage::Usage;

/// List, set and remove the objectives that goodput is judged by
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft objective set 'ttft_ms <= 800ms' --site shop
  ttft objective set 'tokens_per_s >= 20' --where model:gpt-4o --site shop
  ttft objective remove ttft_ms --site shop")]
pub struct Objective {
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
    /// List the objectives; a good turn meets all of them
    List,
    /// Add an objective, or replace that limit of the one with the same metric and filters
    Set {
        /// In quotes, what a good turn has: 'ttft_ms <= 800ms' or 'tokens_per_s >= 20'
        objective: ttft_alert::Objective,
        #[command(flatten)]
        scope: Scope,
    },
    /// Remove the objective with this metric and these filters
    Remove {
        /// Its metric, such as ttft_ms
        metric: Number,
        #[command(flatten)]
        scope: Scope,
    },
}

#[derive(clap::Args)]
struct Scope {
    /// Only for turns that pass a filter such as model:gpt-4o; repeatable
    #[arg(long = "where", value_name = "FILTER")]
    filters: Vec<Filter>,
}

impl Objective {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let path = ["sites", &client.site(self.site).await?, "objectives"];
        let request = match self.action {
            Action::List => client.get(&path),
            Action::Set { objective, scope } => {
                client.request(Method::POST, &path).json(&objective.only_for(scope.filters))
            }
            Action::Remove { metric, scope } => {
                let old: Answer<Objectives> = client.ask(client.get(&path)).await?;
                let removed = ttft_sample::Objective {
                    metric,
                    at_most: None,
                    at_least: None,
                    filters: scope.filters,
                };
                let objectives = Vec::from_iter(
                    old.objectives.iter().filter(|it| !it.has_the_scope_of(&removed)).cloned(),
                );
                if objectives == old.objectives {
                    bail!(Usage("there is no such objective; see `ttft objective list`".into()));
                }
                client
                    .request(Method::PUT, &path)
                    .json(&Objectives { objectives, problems: Vec::new() })
            }
        };
        let answer: Answer<Objectives> = client.ask(request).await?;
        answer.problems.iter().for_each(|problem| eprintln!("{}", printable(problem)));
        let rows = answer.objectives.iter().map(|one| {
            cells![
                one.metric,
                one.at_most,
                one.at_least,
                Some(&one.filters).filter(|all| !all.is_empty())
            ]
        });
        self.output
            .print(&answer.json, &Table::new(["metric", "at_most", "at_least", "where"], rows))
    }
}
