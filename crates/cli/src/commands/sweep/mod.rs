mod chart;
mod flags;
mod tables;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};
use tokio::signal::unix::{SignalKind, signal};
use ttft_alert::Objective;
use ttft_api::{ListParams, SamplePage};
use ttft_lab::prompts::Prompts;
use ttft_lab::sweep::{self, Findings, Progress, Stop};

use self::flags::Loads;
use super::compare::TOO_FEW_SAMPLES;
use super::endpoint::{Endpoint, read_length};
use crate::client::{Answer, Connection, WithParams};
use crate::open_files::raise_open_file_limit;
use crate::output::{Format, Output, merge, printable, site_title};
use crate::usage::Usage;

const MOST_REQUESTS: i64 = 100_000;

/// Load an OpenAI-compatible server in steps, to find where it stops coping
#[derive(clap::Args)]
#[command(
    after_help = r#"If the server needs an API key, put it in TTFT_API_KEY. Ctrl-C prints what there is.

Examples:
  ttft sweep http://localhost:8000/v1/chat/completions --model llama3.2 --concurrency 1,4,8,16,32
  ttft sweep localhost:8000/v1 --model llama3.2 --rate 2,4,8 --requests 400 --prompts-like shop \
    --objective 'first_token_ms <= 800ms' --objective 'tokens_per_s >= 20'"#
)]
#[command(group = clap::ArgGroup::new("load").required(true))]
pub struct Sweep {
    #[command(flatten)]
    endpoint: Endpoint,
    /// The model to ask for
    #[arg(long, value_name = "NAME")]
    model: String,
    /// Closed-loop steps: how many requests are in flight, such as 1,4,8
    #[arg(long, group = "load", value_name = "LIST", value_parser = flags::read_concurrencies)]
    concurrency: Option<Loads>,
    /// Open-loop steps: Poisson arrivals a second, such as 0.5,2,8
    #[arg(long, group = "load", value_name = "LIST", value_parser = flags::read_rates)]
    rate: Option<Loads>,
    /// How many requests to measure in each step
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_REQUESTS))]
    requests: u32,
    /// How many to send before those [default: the step's concurrency or rate]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=MOST_REQUESTS))]
    warmup: Option<u32>,
    /// Prompts, one to a line, or as JSON or CSV
    #[arg(long, value_name = "FILE")]
    prompts: Option<PathBuf>,
    /// Made-up prompts, as long as this site's latest real ones
    #[arg(long, value_name = "SITE", conflicts_with = "prompts")]
    prompts_like: Option<String>,
    /// The longest reply to ask for
    #[arg(long, default_value_t = 128, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: u32,
    /// More fields for each request, such as '{"ignore_eos": true}'; null removes one
    #[arg(long, value_name = "JSON", value_parser = flags::read_fields)]
    extra: Option<Map<String, Value>>,
    /// What a request must meet to count towards goodput; repeatable
    #[arg(long = "objective", default_value = "first_token_ms <= 1s", value_name = "OBJECTIVE", value_delimiter = ',', value_parser = flags::read_objective)]
    objectives: Vec<Objective>,
    /// When to stop and print what there is
    #[arg(long, default_value = "30m", value_name = "LENGTH", value_parser = read_length)]
    max_time: Duration,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

impl Sweep {
    pub async fn run(mut self) -> Result<ExitCode> {
        let Loads(loads) = self.concurrency.or(self.rate).expect("clap requires one");
        let (prompts, source) = prompts(self.prompts, self.prompts_like, self.connection).await?;
        flags::complete(&mut self.endpoint.address);
        let sweep = sweep::Sweep {
            target: self.endpoint.open()?,
            fields: flags::fields(&self.model, self.max_tokens, self.extra),
            prompts,
            loads,
            requests: self.requests as usize,
            warmup: self.warmup.map(|count| count as usize),
            objectives: self.objectives.iter().map(|one| one.only_for(Vec::new())).collect(),
        };
        if sweep.shortest_run() > self.max_time {
            let seconds = sweep.shortest_run().as_secs();
            bail!(Usage(format!(
                "these rates take over {seconds} s; raise --max-time, or lower --requests"
            )));
        }
        let heading = format!("{} at {}, with {source}", self.model, sweep.target.name());
        let objectives = sweep.objectives.clone();
        let mut result = json!({
            "url": sweep.target.name(), "model": self.model, "prompts": source, "objectives": objectives,
        });

        let findings = watch(sweep, self.max_time).await?;

        merge(&mut result, json!(findings));
        let prose = tables::describe(&heading, &self.objectives, &findings);
        self.output.print_as(&result, &tables::flat(&findings), &prose)?;
        if self.output.format != Format::Table {
            findings.warnings.iter().for_each(|warning| eprintln!("{warning}"));
        }
        Ok(match findings.stopped {
            Some(Stop::Interrupted | Stop::MaxTime) => TOO_FEW_SAMPLES.into(),
            _ if findings.tiers.iter().all(|tier| tier.errors == tier.requests) => {
                ExitCode::FAILURE
            }
            _ => ExitCode::SUCCESS,
        })
    }
}

/// With where they come from, in words.
async fn prompts(
    file: Option<PathBuf>,
    site: Option<String>,
    connection: Connection,
) -> Result<(Prompts, String)> {
    if let Some(file) = file {
        let unreadable = |problem| Usage(format!("cannot read {}: {problem}", file.display()));
        let prompts = Prompts::from_file(&file).map_err(unreadable)?;
        let source = format!("prompts drawn from the {} in {}", prompts.count(), file.display());
        return Ok((prompts, source));
    }
    let Some(site) = site else { return Ok((Prompts::default(), "a short prompt".into())) };
    let client = connection.open()?;
    let latest = ListParams { limit: Some(1_000), ..ListParams::default() };
    let page: Answer<SamplePage> =
        client.ask(client.get(&["sites", &site, "samples"]).params(&latest)).await?;
    let prompts = Prompts::sized_like(&page.samples)
        .with_context(|| format!("no recent sample of {site} tells the size of its prompt"))?;

    let source =
        format!("prompts sized like {} of {}", prompts.count(), site_title(&site, page.simulated));
    Ok((prompts, source))
}

/// Runs it with progress on standard error, until it ends, a signal comes or time is up.
async fn watch(sweep: sweep::Sweep, max_time: Duration) -> Result<Findings> {
    raise_open_file_limit();
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let stop = async {
        tokio::select! {
            _ = interrupt.recv() => Stop::Interrupted,
            _ = terminate.recv() => Stop::Interrupted,
            () = tokio::time::sleep(max_time) => Stop::MaxTime,
        }
    };
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos} of {len}")?;
    let bar = ProgressBar::new(1).with_style(style).with_message("first request");
    bar.tick();
    let name = sweep.target.name().to_owned();
    let findings = sweep.run(stop, |progress| match progress {
        Progress::Running { load, ended, total } => {
            bar.set_message(load.to_string());
            bar.set_length(total as u64);
            bar.set_position(ended as u64);
        }
        Progress::Finished(tier) => bar.suspend(|| eprintln!("{}", tables::in_brief(tier))),
    });
    let findings = findings.await;
    bar.finish_and_clear();
    findings.map_err(|failure| {
        let (problem, advice) = (printable(&failure.to_string()), failure.cause.advice());
        anyhow!("a request to {name} failed with {problem}\n{advice}")
    })
}
