use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;
use ttft_alert::{DEFAULT_MIN_COUNT, Measure, Outcome, Target, Turns};
use ttft_api::{Comparison, Figures, Report, ReportParams, SelectionParams, Slice, Verdict};
use ttft_sample::{Objective, plain_name};

use super::compare::{Slices, TOO_FEW_SAMPLES, describe_slices};
use super::selection::Selection;
use crate::client::{Answer, Connection, WithParams};
use crate::output::{Output, Table, cells, printable, site_title};
use crate::usage::Usage;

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

        let judged = comparison.as_ref().map_or(self.selection.params(), |it| selection_of(&it.b));
        let mut lines = Vec::new();
        let mut scope =
            comparison.as_ref().map(|it| (it.simulated, format!("\n{}", describe_slices(it))));
        for target in targets {
            let (percentile, _) = target.measure().percentile().unzip();
            let params = ReportParams {
                by: vec!["none".into()],
                metric: target.measure().metric().map(|metric| metric.to_string()),
                percentiles: percentile.map(|percentile| percentile.to_string()),
                ..ReportParams::default()
            };
            let request = client.get(&["sites", &site, "report"]).params(&judged).params(&params);
            let report: Answer<Report> = client.ask(request).await?;
            let (outcome, mut summary) = judge_report(&target, &report, self.min_count);
            if target.measure() == Measure::Goodput {
                summary += &what_is_good(&report.objectives);
                summary
                    .extend(report.objective_problems.iter().map(|problem| format!(" {problem}")));
            }
            summary.extend(report.history_problems.iter().map(|problem| format!(" {problem}")));
            lines.push(Line { check: target.to_string(), outcome, summary });
            if comparison.is_none() {
                scope = Some((report.simulated, format!(", {} to {}", report.from, report.to)));
            }
        }
        lines.extend(comparison.map(|comparison| judge(&comparison, self.min_count)));
        let (simulated, scope) = scope.expect("there is something to check");
        let heading = printable(&site_title(&site, simulated)) + &scope;
        print(&self.output, &heading, simulated, &lines)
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

fn selection_of(slice: &Slice) -> SelectionParams {
    let [from, to] = [slice.from, slice.to].map(|bound| bound.map(|at| at.to_string()));
    SelectionParams { filters: slice.filters.clone(), since: None, from, to }
}

/// A target is met only if it would be with the failures that may belong to the selection.
fn judge_report(target: &Target, report: &Report, min_count: u64) -> (Outcome, String) {
    let found = turns(&report.total.figures);
    let (outcome, summary) = target.judge(&found, min_count);
    let Some(unseen) = &report.unattributed else { return (outcome, summary) };
    let at_worst = Turns {
        samples: found.samples + unseen.failures(),
        errors: found.errors + unseen.errors,
        abandoned: found.abandoned + unseen.abandoned,
        judged: found.judged + unseen.failures(),
        gave_up: found.gave_up + unseen.abandoned,
        unserved: found.unserved + unseen.failures(),
        ..found
    };
    let (worst, _) = target.judge(&at_worst, min_count);
    (outcome.max(worst.min(Outcome::TooFew)), format!("{summary} {}", unseen.summary))
}

/// With the first percentile.
fn turns(figures: &Figures) -> Turns {
    let judged = figures.goodput.map_or(0, |_| figures.samples - figures.unjudged);
    Turns {
        samples: figures.samples,
        errors: figures.errors,
        abandoned: figures.abandoned,
        judged,
        good: (figures.goodput.unwrap_or_default() * judged as f64).round() as u64,
        measured: figures.measured,
        percentile: figures.percentiles.values().next().copied().unwrap_or_default(),
        gave_up: figures.gave_up,
        unserved: figures.unserved,
    }
}

/// Such as ` A good turn has no failure, ttft_ms <= 1000.`
fn what_is_good(objectives: &[Objective]) -> String {
    let limits = objectives.iter().flat_map(|Objective { metric, at_most, at_least, filters }| {
        let only = match Vec::from_iter(filters.iter().map(ToString::to_string)).join(" ") {
            none if none.is_empty() => none,
            filters => format!(" if {filters}"),
        };
        [(at_least, ">="), (at_most, "<=")]
            .map(|(limit, sign)| limit.map(|limit| format!(", {metric} {sign} {limit}{only}")))
    });
    format!(" A good turn has no failure{}.", String::from_iter(limits.flatten()))
}

fn judge(comparison: &Comparison, min_count: u64) -> Line {
    let Comparison { a, b, regressed, summary, .. } = comparison;
    // A release whose every turn fails has none that are measured.
    let (counted, a, b) = match regressed {
        true => ("samples", a.samples, b.samples),
        false => ("measured", a.measured, b.measured),
    };
    let (outcome, summary) = if comparison.too_few {
        (Outcome::TooFew, summary.clone())
    } else if a.min(b) < min_count {
        (Outcome::TooFew, format!("{a} {counted} in A and {b} in B, of {min_count} needed."))
    } else if *regressed {
        (Outcome::Failed, summary.clone())
    } else if comparison.b.may_hide_failures() {
        (Outcome::TooFew, summary.clone())
    } else if comparison.verdict == Verdict::Faster || comparison.b.unattributed.is_some() {
        (Outcome::Passed, summary.clone())
    } else {
        (Outcome::Passed, "Nothing is worse by more than chance could make it.".into())
    };
    Line { check: "B is no worse than A".into(), outcome, summary }
}

fn print(output: &Output, heading: &str, simulated: bool, lines: &[Line]) -> Result<ExitCode> {
    let outcome = lines.iter().map(|line| line.outcome).max().unwrap_or(Outcome::TooFew);
    let checks = Vec::from_iter(lines.iter().map(|Line { check, outcome, summary }| {
        json!({"outcome": outcome, "check": check, "summary": summary, "simulated": simulated})
    }));
    let (verdict, code) = match outcome {
        Outcome::Passed => ("Passed.", 0),
        Outcome::Failed => ("Failed.", 1),
        Outcome::TooFew => ("Too few samples to tell.", TOO_FEW_SAMPLES),
    };
    let rows = lines.iter().map(|line| cells![line.outcome, line.check, line.summary]);
    let table = Table::new(["outcome", "check", "summary"], rows);
    let prose = format!("{heading}\n\n{}\n\n{verdict}", table.for_terminal());
    let json = json!({"outcome": outcome, "checks": checks});
    output.print_as(&json, &table.marked(simulated), &prose)?;
    Ok(code.into())
}
