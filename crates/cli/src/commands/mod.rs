//! One file for each command.

mod alert;
mod audit;
mod backup;
mod check;
mod compare;
mod completions;
mod delete;
mod demo;
mod doctor;
mod endpoint;
mod explain;
mod export;
mod import;
mod insights;
mod inspect;
mod objective;
mod report;
mod restore;
mod selection;
mod session;
mod simulate;
mod site;
mod sweep;
mod token;

use std::process::ExitCode;

use axum::Router;

use crate::service::{Serve, Service};

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(Serve),
    Demo(demo::Demo),
    Site(site::Site),
    Token(token::Token),
    Session(session::Session),
    Audit(audit::Audit),
    Report(report::Report),
    Compare(compare::Compare),
    Explain(explain::Explain),
    Check(check::Check),
    Alert(alert::Alert),
    Objective(objective::Objective),
    Simulate(simulate::Simulate),
    Insights(insights::Insights),
    Export(export::Export),
    Import(import::Import),
    Delete(delete::Delete),
    Backup(backup::Backup),
    Restore(restore::Restore),
    Inspect(inspect::Inspect),
    Doctor(doctor::Doctor),
    Sweep(sweep::Sweep),
    Completions(completions::Completions),
}

impl Command {
    /// `whole` describes every command.
    pub async fn run(self, whole: fn() -> clap::Command) -> anyhow::Result<ExitCode> {
        match self {
            Self::Serve(flags) => Service::start(&flags).await?.run(Router::new(), "").await?,
            Self::Demo(command) => command.run().await?,
            Self::Site(command) => command.run().await?,
            Self::Token(command) => command.run().await?,
            Self::Session(command) => command.run().await?,
            Self::Audit(command) => command.run().await?,
            Self::Report(command) => command.run().await?,
            Self::Compare(command) => return command.run().await,
            Self::Explain(command) => command.run().await?,
            Self::Check(command) => return command.run().await,
            Self::Alert(command) => command.run().await?,
            Self::Objective(command) => command.run().await?,
            Self::Simulate(command) => command.run().await?,
            Self::Insights(command) => command.run().await?,
            Self::Export(command) => command.run().await?,
            Self::Import(command) => command.run().await?,
            Self::Delete(command) => command.run().await?,
            Self::Backup(command) => command.run().await?,
            Self::Restore(command) => command.run().await?,
            Self::Inspect(command) => command.run()?,
            Self::Doctor(command) => return command.run().await,
            Self::Sweep(command) => return command.run().await,
            Self::Completions(command) => command.run(whole())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
