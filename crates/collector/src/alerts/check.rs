//! Checks each rule once a minute, on whichever collector gets to it first.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::time::timeout;
use ttft_alert::{Condition, Rule, Step, Terms};
use ttft_analysis::{Site, budget, explain_alerts, survey};
use ttft_api::{SelectionParams, Standing, Watched};
use ttft_sample::Filter;
use ttft_store::{Change, Check, Error, Telling};

use super::alerter::{Alerter, log_unless_outage};
use super::flood::{tell_only_some, to_be_told};
use super::send::GIVE_UP_AFTER;
use crate::problem::Problem;
use crate::subject::subject;

const BETWEEN_CHECKS: SignedDuration = SignedDuration::from_mins(1);
/// Less than that, or another collector would claim the rule before this check is saved.
const SURVEY_WITHIN: Duration = Duration::from_secs(40);
const EXPLAIN_WITHIN: Duration = Duration::from_secs(5);

/// Whether a rule was due, so that another may be.
pub async fn check_next(alerter: &Alerter, clock: impl Fn() -> Timestamp) -> bool {
    let checked = timeout(BETWEEN_CHECKS.unsigned_abs(), try_next(alerter, clock())).await;
    checked.unwrap_or_else(|_| Err(Error::timed_out())).unwrap_or_else(|error| {
        alerter.metrics.failed_checks.inc();
        log_unless_outage("alert rules could not be checked", &error);
        false
    })
}

async fn try_next(alerter: &Alerter, now: Timestamp) -> Result<bool, Error> {
    let Some(check) = alerter.store.claim_alert_check(now, BETWEEN_CHECKS).await? else {
        // Here and not with the sending, since no collector may have their destination any more.
        let given_up = alerter.store.give_up_notices(now - GIVE_UP_AFTER).await?;
        if given_up > 0 {
            tracing::error!("{given_up} notices of alerts could not be delivered within a day");
        }
        return Ok(false);
    };
    // A check that fails changes nothing: neither does an alert fire, nor is one resolved.
    let (changes, problem) = changes(alerter, &check, now).await.unwrap_or_else(|problem| {
        alerter.metrics.failed_checks.inc();
        let (rule, site) = (&check.rule, &check.site.name);
        tracing::warn!("the rule {rule} of {site} could not be checked: {}", problem.detail);
        (Vec::new(), Some(problem.detail))
    });
    let destinations = check.notify.clone().unwrap_or_else(|| alerter.config.names());
    alerter
        .store
        .save_alert_check(&check, (&changes, problem.as_deref()), &destinations, now)
        .await?;
    Ok(true)
}

/// With what the survey left out.
async fn changes(
    alerter: &Alerter,
    check: &Check,
    now: Timestamp,
) -> Result<(Vec<Change>, Option<String>), Problem> {
    let rule = Rule::read(&check.definition, Terms::of(&check.site.settings))?;
    let firing = Vec::from_iter(check.firing.iter().map(|(key, ..)| key));
    let site = subject(&alerter.store, &check.site);
    let survey = timeout(SURVEY_WITHIN, survey(site, &rule, &firing, now));
    let too_slow = |_| Problem::unavailable(format!("it took more than {SURVEY_WITHIN:?}"));
    let survey = survey.await.map_err(too_slow)??;
    let watches =
        BTreeMap::from_iter(check.firing.iter().map(|(key, watch, held)| (key, (*watch, *held))));
    let mutes = alerter.store.mutes(check.site.id, now).await?;
    let changes = survey.groups.into_iter().filter_map(|Watched { key, observation }| {
        let (is_muted, standing) =
            (mutes.iter().any(|mute| mute.covers(&check.rule, &key)), observation.reading.standing);
        // One that was held fires anew when its mute is over, if it would fire now.
        let is_released = |held: bool| held && !is_muted && standing == Standing::Breached;
        let watch =
            watches.get(&key).filter(|(_, held)| !is_released(*held)).map(|(watch, _)| *watch);
        let step = Step::after(watch, standing, now)?;
        let telling = if is_muted { Telling::Held } else { Telling::Now };
        (Some(step) != watch.map(Step::GoOn)).then_some(Change { key, step, observation, telling })
    });
    let mut changes = Vec::from_iter(changes);
    tell_only_some(site, &rule, check.fired_lately as usize, &mut changes, now).await;
    add_explanations(site, &rule, &mut changes, now).await;
    if matches!(rule.when, Condition::Burn(_)) {
        let _ = timeout(EXPLAIN_WITHIN, add_budgets(site, &rule, &mut changes, now)).await;
    }
    Ok((changes, survey.problem))
}

/// An alert fires without one sooner than late.
async fn add_explanations(site: Site<'_>, rule: &Rule, changes: &mut [Change], now: Timestamp) {
    let fires = |it: &&mut Change| it.telling != Telling::Never && matches!(it.step, Step::Fire(_));
    let mut firing = Vec::from_iter(changes.iter_mut().filter(fires));
    if firing.is_empty() {
        return;
    }
    let keys = Vec::from_iter(firing.iter().map(|change| &change.key));
    let Ok(Ok(explanations)) =
        timeout(EXPLAIN_WITHIN, explain_alerts(site, rule, &keys, now)).await
    else {
        return;
    };
    for (change, explanation) in firing.iter_mut().zip(explanations) {
        change.observation.explanation = explanation;
    }
}

async fn add_budgets(site: Site<'_>, rule: &Rule, changes: &mut [Change], now: Timestamp) {
    for change in to_be_told(changes) {
        let own = change.key.iter().flat_map(|(dimension, value)| {
            dimension.parse().map(|dimension| Filter::among(dimension, vec![value.clone()]))
        });
        let filters = rule.filters.iter().cloned().chain(own).map(|it| it.to_string()).collect();
        let turns = SelectionParams { filters, to: Some(now.to_string()), ..Default::default() };
        if let Ok(budget) = budget(site, &rule.terms, &turns).await {
            change.observation.reading.summary += &format!(" {}", budget.summary);
        }
    }
}
