use std::process::ExitCode;

use anyhow::Result;
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use ttft_alert::{DEFAULT_MIN_COUNT, Measure, Outcome, Target, Turns};
use ttft_sample::plain_name;

use super::compare::{Slices, TOO_FEW_SAMPLES, describe_slice};

use super::selection::Selection;
use crate::Usage;
use crate::client::Connection;
use crate::output::{Output, Table, items, printable, site_name, text};

/// Gate a release: exits 1 if a target is missed or b has regressed, and 3 if it cannot tell yet
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft check --site shop --since 1h --where release:1.5
  ttft check --site shop --target 'p95 ttft_ms < 1.5s' --target 'errors < 1%'
  ttft check --site shop --a release:1.4 --b release:1.5 --hold model --target none

With --a and --b, slice b must be no slower and fail no more than slice a, and meet the targets.")]
pub struct Check {
    #[command(flatten)]
    selection: Selection,
    /// What the turns must meet together, or none; repeatable. Goodput is by `ttft objective list`
    #[arg(long, default_value = "goodput >= 95%", value_delimiter = ',')]
    target: Vec<String>,
    /// The fewest turns that are judged
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MIN_COUNT, value_parser = clap::value_parser!(u64).range(1..))]
    min_count: u64,
    #[command(flatten)]
    output: Output,
    #[command(flatten, next_help_heading = "Comparison")]
    slices: Slices,
    #[command(flatten)]
    connection: Connection,
}

struct Line {
    check: String,
    outcome: Outcome,
    summary: String,
}

impl Check {
    pub async fn run(self) -> Result<ExitCode> {
        let targets = self.targets()?;
        let client = self.connection.open()?;
        let site = client.site(self.selection.site.clone()).await?;
        let comparison = match self.slices == Slices::default() {
            true => None,
            false => Some(self.slices.compare(&client, &site, &self.selection).await?),
        };

        let (mut lines, mut report) = (Vec::new(), None);
        for target in targets {
            let request = client.get(&["sites", &site, "report"]).query(&[("by", "none")]);
            let request = match &comparison {
                Some(comparison) => select(request, &comparison["b"]),
                None => self.selection.apply(request),
            };
            let percentile = target.measure().percentile().map(|(percentile, metric)| {
                [("percentiles", percentile.to_string()), ("metric", metric.to_string())]
            });
            let request = request.query(percentile.as_slice().as_flattened());
            let report = report.insert(client.json(request).await?);
            let (outcome, mut summary) = target.judge(&turns(&report["total"]), self.min_count);
            if target.measure() == Measure::Goodput {
                summary += &what_is_good(&report["objectives"]);
            }
            lines.push(Line { check: target.to_string(), outcome, summary });
        }
        lines.extend(comparison.as_ref().map(|comparison| judge(comparison, self.min_count)));
        let answer = comparison.or(report).expect("there is something to check");
        print(&self.output, &site, &answer, &lines)
    }

    fn targets(&self) -> Result<Vec<Target>, Usage> {
        let typed = self.target.iter().filter(|typed| plain_name(typed) != "none");
        let targets: Vec<Target> = (typed.map(|typed| typed.parse()).collect::<Result<_, _>>())
            .map_err(|invalid| Usage(format!("--target: {invalid}")))?;
        match targets.is_empty() && self.slices == Slices::default() {
            true => Err(Usage("there is nothing to check; give a --target, or --a and --b".into())),
            false => Ok(targets),
        }
    }
}

/// Picks the samples of one of a comparison's slices.
fn select(request: RequestBuilder, slice: &Value) -> RequestBuilder {
    let filters = items(&slice["where"]).map(|filter| ("where", text(filter)));
    let period = ["from", "to"].map(|bound| (bound, text(&slice[bound])));
    request.query(&Vec::from_iter(filters.chain(period)))
}

/// Of a report's group, with its first percentile.
fn turns(group: &Value) -> Turns {
    let count = |name: &str| group[name].as_u64().unwrap_or_default();
    let percentile = group["percentiles"].as_object().and_then(|all| all.values().next());
    let [value, low, high] = ["value", "low", "high"].map(|name| percentile?[name].as_f64());
    let judged = count("samples") - count("unjudged");
    Turns {
        samples: count("samples"),
        errors: count("errors"),
        abandoned: count("abandoned"),
        judged,
        good: (group["goodput"].as_f64().unwrap_or_default() * judged as f64).round() as u64,
        measured: count("measured"),
        percentile: ttft_stats::Estimate { value, low, high },
    }
}

/// Such as ` A good turn has no failure, ttft_ms <= 1000.`
fn what_is_good(objectives: &Value) -> String {
    let limits = items(objectives).flat_map(|objective| {
        let only = objective.get("where").map(|filters| format!(" if {}", text(filters)));
        [("at_least", ">="), ("at_most", "<=")].map(|(side, sign)| {
            let (metric, limit) = (text(&objective["metric"]), objective[side].as_f64()?);
            Some(format!(", {metric} {sign} {limit}{}", only.as_deref().unwrap_or_default()))
        })
    });
    format!(" A good turn has no failure{}.", String::from_iter(limits.flatten()))
}

fn judge(comparison: &Value, min_count: u64) -> Line {
    let regressed = comparison["regressed"] == true;
    // A release whose every turn fails has none that are measured.
    let counted = if regressed { "samples" } else { "measured" };
    let [a, b] = ["a", "b"].map(|side| comparison[side][counted].as_u64().unwrap_or_default());
    let summary = text(&comparison["summary"]);
    let (outcome, summary) = if comparison["too_few"] == true {
        (Outcome::TooFew, summary)
    } else if a.min(b) < min_count {
        (Outcome::TooFew, format!("{a} {counted} in A and {b} in B, of {min_count} needed."))
    } else if regressed {
        (Outcome::Failed, summary)
    } else if comparison["verdict"] == "faster" {
        (Outcome::Passed, summary)
    } else {
        (Outcome::Passed, "Nothing is worse by more than chance could make it.".into())
    };
    Line { check: "B is no worse than A".into(), outcome, summary }
}

/// `answer` is the comparison or, without one, a report.
fn print(output: &Output, site: &str, answer: &Value, lines: &[Line]) -> Result<ExitCode> {
    let outcome = lines.iter().map(|line| line.outcome).max().unwrap_or(Outcome::TooFew);
    let checks = Vec::from_iter(lines.iter().map(|Line { check, outcome, summary }| {
        json!({"outcome": outcome, "check": check, "summary": summary, "simulated": answer["simulated"]})
    }));
    let scope = match answer.get("b") {
        Some(_) => String::from_iter(
            ["a", "b"].map(|name| format!("\n{}", describe_slice(name, &answer[name]))),
        ),
        None => format!(", {} to {}", text(&answer["from"]), text(&answer["to"])),
    };
    let (verdict, code) = match outcome {
        Outcome::Passed => ("Passed.", 0),
        Outcome::Failed => ("Failed.", 1),
        Outcome::TooFew => ("Too few samples to tell.", TOO_FEW_SAMPLES),
    };
    let table = Table::of(&checks, &["outcome", "check", "summary"]).for_terminal();
    let prose = format!("{}{scope}\n\n{table}\n\n{verdict}", printable(&site_name(site, answer)));
    let json = json!({"outcome": outcome, "checks": checks});
    output.print_as(
        &json,
        &Table::of(&checks, &["outcome", "check", "summary", "simulated"]),
        &prose,
    )?;
    Ok(code.into())
}
