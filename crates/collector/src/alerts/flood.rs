//! Keeps a flood of groups from becoming a flood of notices. All of them fire, but only some are told.

use std::cmp::Reverse;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::timeout;
use ttft_alert::{Rule, Step};
use ttft_analysis::{Site, turns_before};
use ttft_store::{Change, Telling};

const TOLD_IN_AN_HOUR: usize = 20;
/// In each check after those, so that a flood cannot silence what follows it.
const TOLD_ANYWAY: usize = 2;
const COUNT_WITHIN: Duration = Duration::from_secs(5);

pub fn to_be_told(changes: &mut [Change]) -> Vec<&mut Change> {
    let fires = |it: &&mut Change| matches!(it.step, Step::Fire(_)) && it.telling == Telling::Now;
    changes.iter_mut().filter(fires).collect()
}

pub async fn tell_only_some(
    site: Site<'_>,
    rule: &Rule,
    fired_lately: usize,
    changes: &mut [Change],
    now: Timestamp,
) {
    let mut firing = to_be_told(changes);
    let told = TOLD_IN_AN_HOUR.saturating_sub(fired_lately).max(TOLD_ANYWAY);
    let untold @ 1.. = firing.len().saturating_sub(told) else { return };

    // Made-up groups have no past.
    let keys = Vec::from_iter(firing.iter().map(|change| &change.key));
    let before = timeout(COUNT_WITHIN, turns_before(site, rule, &keys, now)).await;
    let before = before.ok().and_then(Result::ok).unwrap_or_default();
    let mut order = Vec::from_iter(0..firing.len());
    order.sort_by_key(|&at| Reverse((before.get(at), firing[at].observation.reading.count)));
    // One place is for the worst, however new and small it is.
    let distance = |at: usize| {
        let reading = &firing[order[at]].observation.reading;
        reading.value.zip(reading.limit).map_or(0.0, |(value, limit)| (value - limit).abs())
    };
    let worst = (0..order.len()).rev().max_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    if let Some(worst) = worst.filter(|&worst| worst >= told) {
        order.swap(told - 1, worst);
    }

    for (rank, at) in order.into_iter().enumerate() {
        match rank < told {
            true => firing[at].observation.untold = Some(untold as u64),
            false => firing[at].telling = Telling::Never,
        }
    }
}
