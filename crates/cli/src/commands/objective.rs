use anyhow::{Result, bail};
use reqwest::Method;
use serde_json::json;
use ttft_sample::{Filter, Number};

use crate::Usage;
use crate::client::Connection;
use crate::output::{Output, Table, items};

/// List, set and remove the objectives that goodput is judged by
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft objective set ttft_ms --at-most 800 --site shop
  ttft objective set tokens_per_s --at-least 20 --where model:gpt-4o --site shop")]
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
        #[command(flatten)]
        subject: Subject,
        /// The highest value that is good
        #[arg(long, value_name = "N", required_unless_present = "at_least", value_parser = read_limit)]
        at_most: Option<f64>,
        /// The lowest value that is good
        #[arg(long, value_name = "N", value_parser = read_limit)]
        at_least: Option<f64>,
    },
    /// Remove the objective with this metric and these filters
    Remove(Subject),
}

#[derive(clap::Args)]
struct Subject {
    /// Any numeric field
    metric: Number,
    /// Only for turns that pass a filter such as model:gpt-4o; repeatable
    #[arg(long = "where", value_name = "FILTER")]
    filters: Vec<Filter>,
}

impl Subject {
    fn is_of(&self, objective: &ttft_store::Objective) -> bool {
        let within = |some: &[Filter], all: &[Filter]| some.iter().all(|one| all.contains(one));
        objective.metric == self.metric
            && within(&objective.filters, &self.filters)
            && within(&self.filters, &objective.filters)
    }
}

impl Objective {
    pub async fn run(self) -> Result<()> {
        let client = self.connection.open()?;
        let path = ["sites", &client.site(self.site).await?, "objectives"];
        let mut answer = client.json(client.get(&path)).await?;
        let mut objectives: Vec<ttft_store::Objective> =
            serde_json::from_value(answer["objectives"].clone())?;
        let old = objectives.clone();
        match self.action {
            Action::List => {}
            Action::Set { subject, at_most, at_least } => {
                objectives.retain(|objective| !subject.is_of(objective));
                let Subject { metric, filters } = subject;
                objectives.push(ttft_store::Objective { metric, at_most, at_least, filters });
            }
            Action::Remove(subject) => {
                objectives.retain(|objective| !subject.is_of(objective));
                if objectives == old {
                    bail!(Usage("there is no such objective; see `ttft objective list`".into()));
                }
            }
        }
        if objectives != old {
            let body = json!({ "objectives": objectives });
            answer = client.json(client.request(Method::PUT, &path).json(&body)).await?;
        }
        let columns = ["metric", "at_most", "at_least", "where"];
        self.output.print(&answer, &Table::of(items(&answer["objectives"]), &columns))
    }
}

fn read_limit(typed: &str) -> Result<f64, &'static str> {
    let limit = typed.trim().trim_end_matches("ms").trim_end().parse::<f64>().ok();
    limit.filter(|limit| limit.is_finite()).ok_or("give a number in the metric's unit, such as 800")
}
