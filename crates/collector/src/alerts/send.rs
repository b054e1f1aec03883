//! Takes notices from the queue to their destination, at least once.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::time::timeout;
use ttft_api::{Delivery, DestinationKind};
use ttft_store::Error;

use super::alerter::{Alerter, log_unless_outage};
use super::destination::{ANSWER_WITHIN, Destination, Failure};
use super::forms::alertmanager;
use super::message::Message;

/// If a collector dies in an attempt, another takes the notice after this.
const LEASE: SignedDuration = SignedDuration::from_mins(1);
pub(super) const GIVE_UP_AFTER: SignedDuration = SignedDuration::from_hours(24);
const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_mins(15);
/// A reminder from another collector may have overtaken an alert's end.
const ENDS_ARE_REPEATED_FOR: SignedDuration = SignedDuration::from_mins(5);

/// Whether a notice was due, so that another may be.
pub async fn send_next(alerter: &Alerter, to: &Destination, clock: impl Fn() -> Timestamp) -> bool {
    let sent = timeout(2 * ANSWER_WITHIN, try_next(alerter, to, clock)).await;
    sent.unwrap_or_else(|_| Err(Error::timed_out())).unwrap_or_else(|error| {
        log_unless_outage("notices could not be sent", &error);
        false
    })
}

async fn try_next(
    alerter: &Alerter,
    to: &Destination,
    clock: impl Fn() -> Timestamp,
) -> Result<bool, Error> {
    let together = to.kind() != DestinationKind::Webhook;
    let notices = alerter.store.claim_notices((&to.name, together), clock(), LEASE).await?;
    let Some(first) = notices.first() else { return Ok(false) };
    let sent = to.send(&Message::of(&notices, &alerter.config.dashboard_url), clock()).await;
    let (outcome, pause) = outcome_of(alerter, (to, "a notice"), &sent, first.attempts);
    alerter.store.settle_notices(&notices, outcome, clock() + pause).await?;
    Ok(true)
}

/// Counts and logs a failure. With the pause before any next attempt.
pub(super) fn outcome_of<'a>(
    alerter: &Alerter,
    (to, what): (&Destination, &str),
    sent: &'a Result<(), Failure>,
    attempts: u32,
) -> ((Delivery, Option<&'a str>), Duration) {
    let Err(Failure { cause, retry_after, is_final }) = sent else {
        return ((Delivery::Delivered, None), Duration::ZERO);
    };
    alerter.metrics.failed_attempts.inc();
    let pause = pause_after(attempts, *retry_after);
    if *is_final {
        tracing::error!("{} did not take {what}, which is given up: {cause}", to.name);
    } else {
        tracing::warn!("{} did not take {what}: {cause}; next try in {pause:?}", to.name);
    }
    ((if *is_final { Delivery::Failed } else { Delivery::Pending }, Some(cause)), pause)
}

/// Alertmanager forgets what it is not told again. Repeats do no harm, so every collector sends them.
pub async fn remind(alerter: &Alerter, to: &Destination, now: Timestamp) {
    if to.kind() != DestinationKind::Alertmanager {
        return;
    }
    let latest =
        timeout(ANSWER_WITHIN, alerter.store.latest_notices(&to.name, now - ENDS_ARE_REPEATED_FOR));
    let notices = match latest.await.unwrap_or_else(|_| Err(Error::timed_out())) {
        Ok(none) if none.is_empty() => return,
        Ok(notices) => notices,
        Err(error) => return log_unless_outage("Alertmanager could not be reminded", &error),
    };
    let messages = Vec::from_iter(
        notices.chunks(1).map(|one| Message::of(one, &alerter.config.dashboard_url)),
    );
    let alerts = messages.iter().flat_map(|message| alertmanager::alerts(message, now)).collect();
    if let Err(failure) = to.post("", &alerts, now).await {
        alerter.metrics.failed_attempts.inc();
        tracing::warn!("{} did not take a reminder of what is firing: {}", to.name, failure.cause);
    }
}

/// For a site that is about to be removed, with its queue. It is one attempt.
pub async fn resolve_incidents(alerter: &Alerter, site: &str, now: Timestamp) -> Result<(), Error> {
    for to in
        alerter.config.destinations.iter().filter(|to| to.kind() == DestinationKind::Pagerduty)
    {
        let notices = alerter.store.latest_notices(&to.name, now - GIVE_UP_AFTER).await?;
        let own = notices.iter().filter(|it| it.site == site && !it.is_known_to_have_ended());
        for incident in BTreeSet::from_iter(own.map(|notice| &notice.incident)) {
            if let Err(Failure { cause, .. }) = to.resolve(incident, now).await {
                tracing::error!("resolve the incidents of {site} at {} by hand: {cause}", to.name);
                break;
            }
        }
    }
    Ok(())
}

fn pause_after(attempts: u32, asked_for: Option<Duration>) -> Duration {
    let doubled = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(attempts.saturating_sub(1)));
    doubled.max(asked_for.unwrap_or_default()).min(LONGEST_PAUSE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_a_quarter_of_an_hour_whatever_the_destination_asks() {
        let seconds =
            |attempts, asked| pause_after(attempts, Some(Duration::from_secs(asked))).as_secs();
        assert_eq!(
            [1, 2, 3, 8, 9, 500].map(|attempts| seconds(attempts, 0)),
            [5, 10, 20, 640, 900, 900]
        );
        assert_eq!([1, 30, u64::MAX].map(|asked| seconds(1, asked)), [5, 30, 900]);
    }
}
