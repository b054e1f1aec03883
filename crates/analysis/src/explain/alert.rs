//! The explanation that goes with an alert.

use jiff::{SignedDuration, Timestamp};
use ttft_alert::Rule;
use ttft_api::{AlertKey, Explanation};
use ttft_question::Selection;
use ttft_sample::{Filter, MoreIs};

use super::{Event, Events};
use crate::error::Error;
use crate::site::Site;

/// Longer than most windows, so that the start is in it.
const LOOKED_BACK: SignedDuration = SignedDuration::from_hours(6);

/// One for each of the groups that fire, from one search among all the rule's turns: a backend
/// that is slow in many countries is one cause. `None` for a group of which nothing was found.
pub async fn explain_alerts(
    site: Site<'_>,
    rule: &Rule,
    groups: &[&AlertKey],
    now: Timestamp,
) -> Result<Vec<Option<Explanation>>, Error> {
    let metric = rule.when.measure().map(|_| rule.metric());
    let Some(metric) = metric.filter(|metric| metric.more_is() != MoreIs::Neither) else {
        return Ok(vec![None; groups.len()]);
    };
    let (from, to) = (Some(now - LOOKED_BACK.max(rule.window)), Some(now));
    let period = Selection { site: site.id, from, to, filters: rule.filters.clone() };
    let mut found = Events::within(site, &period, metric).await?;
    found.events.retain(|event| event.to.is_none_or(|to| to > now - rule.window));
    let of_group = |key: &&AlertKey| {
        let events = Vec::from_iter(found.events.iter().filter(|it| may_concern(it, key)).cloned());
        (!events.is_empty()).then(|| Events { events, ..found }.explanation(site))
    };
    Ok(groups.iter().map(of_group).collect())
}

fn may_concern(event: &Event, key: &AlertKey) -> bool {
    event.cause.filters.iter().all(|filter| match (filter, key.get(&filter.subject())) {
        (Filter::Text(filter), Some(value)) => filter.accepts(value.as_deref()),
        _ => true,
    })
}
