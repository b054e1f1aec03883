//! Sends each site's summary of the last week, from whichever collector claims it first.

use jiff::{SignedDuration, Timestamp};
use tokio::time::timeout;
use ttft_alert::Terms;
use ttft_analysis::{Week, weekly_summary};
use ttft_api::WeeklySummary;
use ttft_store::{Asker, DueSummary, Error, Site, Store};

use super::alerter::{Alerter, log_unless_outage};
use super::destination::{Destination, Failure};
use super::send::outcome_of;
use crate::problem::Problem;
use crate::subject::subject;

const WORK_WITHIN: SignedDuration = SignedDuration::from_mins(4);
/// Longer than that and the sending, or another collector would send it too.
const LEASE: SignedDuration = SignedDuration::from_mins(5);
/// About a day's.
const MOST_ATTEMPTS: u32 = 100;

pub async fn summary_of(
    store: &Store,
    site: &Site,
    now: Timestamp,
) -> Result<WeeklySummary, Problem> {
    let terms = &Terms::of(&site.settings);
    let (monday, metric) = (terms.last_week(now), &site.settings.headline_metric);
    let week = Week { monday, terms, metric, kept_since: site.oldest_reported(now) };
    Ok(weekly_summary(subject(store, site), week).await?)
}

pub async fn send_summaries(alerter: &Alerter, clock: impl Fn() -> Timestamp) {
    let all = async {
        for site in alerter.store.sites().await? {
            let known =
                site.settings.summary_to.iter().flat_map(|name| alerter.config.destination(name));
            for to in Vec::from_iter(known.filter(|to| !to.is_pager())) {
                send_if_due(alerter, &site, to, &clock).await?;
            }
        }
        Ok(())
    };
    if let Err(error) = all.await {
        log_unless_outage("weekly summaries could not be sent", &error);
    }
}

async fn send_if_due(
    alerter: &Alerter,
    site: &Site,
    to: &Destination,
    clock: impl Fn() -> Timestamp,
) -> Result<(), Error> {
    let now = clock();
    let week = Terms::of(&site.settings).last_week(now);
    let due = DueSummary { site: site.id, destination: &to.name, week };
    let Some(attempts) = alerter.store.claim_summary(&due, now, LEASE).await? else {
        return Ok(());
    };
    // It waits among the readers, so that it holds up no check of a rule.
    let store = alerter.store.asked_by(Asker::Reader(site.id, "the weekly summary".into()));
    let summary = timeout(WORK_WITHIN.unsigned_abs(), summary_of(&store, site, now)).await;
    let mut sent = match summary.unwrap_or_else(|_| Err(Problem::unavailable("it took too long"))) {
        Ok(mut summary) => {
            let links = summary.causes.iter_mut().map(|it| &mut it.link).chain([&mut summary.link]);
            links.for_each(|link| link.insert_str(0, &alerter.config.dashboard_url));
            let id = format!("msg_{}_{}_{week}", site.id.0, site.created_at.as_microsecond());
            to.send_summary(&id, &summary, clock()).await
        }
        Err(problem) => {
            let cause = format!("it could not be worked out: {}", problem.detail);
            Err(Failure { cause, retry_after: None, is_final: false })
        }
    };
    if let Err(failure) = &mut sent {
        failure.is_final |= attempts >= MOST_ATTEMPTS;
    }
    let (outcome, pause) = outcome_of(alerter, (to, "a weekly summary"), &sent, attempts);
    alerter.store.settle_summary(&due, outcome, clock() + pause).await
}
