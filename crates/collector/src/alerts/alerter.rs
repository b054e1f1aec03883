//! What checking rules and sending notices work with.

use std::collections::BTreeSet;
use std::sync::Arc;

use ttft_api::{StoredRule, read_name};
use ttft_sample::{Invalid, plain_name};
use ttft_store::Store;

use super::destination::Destination;
use crate::metrics::Metrics;

pub struct Alerter {
    pub config: AlertConfig,
    pub store: Store,
    pub metrics: Arc<Metrics>,
}

#[derive(Default)]
pub struct AlertConfig {
    pub destinations: Vec<Destination>,
    /// What the links in notices start with, without a closing slash.
    pub dashboard_url: String,
    /// Nothing is checked, sent or ended but by the [`crate::Collector`]'s methods that are told the time.
    pub by_hand: bool,
}

impl AlertConfig {
    pub(crate) fn destination(&self, typed: &str) -> Result<&Destination, Invalid> {
        let name = read_name("a destination", typed)?;
        self.destinations.iter().find(|known| known.name == name).ok_or_else(|| {
            let hint = match self.names().join(", ") {
                none if none.is_empty() => {
                    "add one with a flag of `ttft serve`, such as --alert-slack".into()
                }
                known => format!("known: {known}"),
            };
            Invalid(format!("there is no destination {name:?}; {hint}"))
        })
    }

    /// The names of those that are to get a site's weekly summary, in one spelling.
    pub(crate) fn summary_destinations(&self, typed: &[String]) -> Result<Vec<String>, Invalid> {
        let named = typed.iter().filter(|name| !matches!(plain_name(name).as_str(), "" | "none"));
        let names = named.map(|name| match self.destination(name)? {
            to if to.is_pager() => Err(Invalid(format!(
                "{} takes only alerts; summary_to needs Slack or a webhook",
                to.name
            ))),
            to => Ok(to.name.clone()),
        });
        names.collect::<Result<BTreeSet<_>, _>>().map(Vec::from_iter)
    }

    /// Adds to a rule's problem that a destination which it names has been taken away.
    pub(crate) fn note_lost_destinations(&self, rule: &mut StoredRule) {
        let lost = rule.notify.iter().flatten().filter(|name| self.destination(name).is_err());
        let lost = lost.map(|name| format!("this collector has no destination {name:?} to tell"));
        let problems = Vec::from_iter(rule.problem.take().into_iter().chain(lost));
        rule.problem = (!problems.is_empty()).then(|| problems.join("; "));
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.destinations.iter().map(|destination| destination.name.clone()).collect()
    }
}

/// An outage is the writer's to report, once.
pub fn log_unless_outage(what: &str, error: &ttft_store::Error) {
    if !matches!(error, ttft_store::Error::Unavailable(_)) {
        tracing::warn!("{what}: {error}");
    }
}
