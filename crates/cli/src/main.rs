//! The `ttft` binary.

mod client;
mod commands;
mod demo;
mod examples;
mod local;
mod open_files;
mod output;
mod role;
mod service;
mod urls;
mod usage;

use std::io::{ErrorKind, IsTerminal};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use tracing_subscriber::EnvFilter;

use crate::usage::Usage;

/// Real-user monitoring for LLM chat: how long people wait for the first painted token, and where.
#[derive(Parser)]
#[command(
    name = "ttft",
    version,
    after_help = "Examples:
  ttft demo                # new here? A chat to try it on, with a dashboard
  ttft serve
  ttft site add shop --origin https://shop.example
  ttft report --site shop --by country --since 7d
  ttft help report         # a command's flags and examples"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Gives each flag its variable: `--data-dir` is `TTFT_DATA_DIR`.
fn with_variables(command: clap::Command) -> clap::Command {
    command.mut_subcommands(with_variables).mut_args(|flag| match flag.get_long() {
        Some(long) => {
            let variable = format!("TTFT_{}", long.to_uppercase().replace('-', "_"));
            let takes_value = flag.get_action().takes_values();
            flag.env(variable).hide_env_values(true).ignore_case(takes_value)
        }
        None => flag,
    })
}

/// With it, single beacons are taken in about a tenth faster than with glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() -> ExitCode {
    let matches = with_variables(Cli::command().mut_subcommands(examples::hand_down)).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let filter = EnvFilter::try_from_env("TTFT_LOG").unwrap_or_else(|_| "info,sqlx=error".into());
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_target(false);
    log.with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal()).init();

    match cli.command.run(Cli::command).await {
        Ok(code) => code,
        // The reader, such as `head`, has all it wants.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|io| io.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("ttft: {}", explain(&error));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

/// The error and its causes, less those that it has already quoted.
fn explain(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |text, cause| {
        if text.contains(&cause) { text } else { format!("{text}: {cause}") }
    })
}
