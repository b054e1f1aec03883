use anyhow::{Result, bail};
use reqwest::Method;
use ttft_api::Objectives;
use ttft_sample::{Filter, Number};

use crate::client::{Answer, Connection};
use crate::output::{Output, Table, cells};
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
    /// Add an objective, or replace the one with the same metric and filters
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

impl Scope {
    fn remove(&self, metric: Number, objectives: &mut Vec<ttft_sample::Objective>) {
        let within = |some: &[Filter], all: &[Filter]| some.iter().all(|one| all.contains(one));
        let is_same =
            |other: &[Filter]| within(other, &self.filters) && within(&self.filters, other);
        objectives.retain(|one| !(one.metric == metric && is_same(&one.filters)));
    }
}

impl Objective {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let path = ["sites", &client.site(self.site).await?, "objectives"];
        let mut answer: Answer<Objectives> = client.ask(client.get(&path)).await?;
        let mut objectives = answer.objectives.clone();
        match self.action {
            Action::List => {}
            Action::Set { objective, scope } => {
                scope.remove(objective.metric, &mut objectives);
                objectives.push(objective.only_for(scope.filters));
            }
            Action::Remove { metric, scope } => {
                scope.remove(metric, &mut objectives);
                if objectives == answer.objectives {
                    bail!(Usage("there is no such objective; see `ttft objective list`".into()));
                }
            }
        }
        if objectives != answer.objectives {
            let request = client.request(Method::PUT, &path).json(&Objectives { objectives });
            answer = client.ask(request).await?;
        }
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
