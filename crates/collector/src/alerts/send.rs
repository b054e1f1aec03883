//! Takes notices from the queue to their destination, at least once.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::time::timeout;
use ttft_store::Error;

use super::alerter::{Alerter, log_unless_outage};
use super::destination::{ANSWER_WITHIN, Destination};
use super::message::Message;

/// If a collector dies in an attempt, another takes the notice after this.
const LEASE: SignedDuration = SignedDuration::from_mins(1);
const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_mins(15);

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
    let Some(notice) = alerter.store.claim_notice(&to.name, clock(), LEASE).await? else {
        return Ok(false);
    };
    match to.send(&Message::of(&notice, &alerter.config.dashboard_url), clock()).await {
        Ok(()) => alerter.store.mark_delivered(&notice).await?,
        Err(failure) if failure.is_final => {
            alerter.metrics.failed_attempts.inc();
            tracing::error!("{} wants no notices: {}; give it a new URL", to.name, failure.cause);
            alerter.store.give_up_notice(&notice, &failure.cause).await?;
        }
        Err(failure) => {
            alerter.metrics.failed_attempts.inc();
            let pause = pause_after(notice.attempts, failure.retry_after);
            tracing::warn!(
                "{} did not take a notice: {}; next try in {pause:?}",
                to.name,
                failure.cause
            );
            alerter.store.retry_notice(&notice, &failure.cause, clock() + pause).await?;
        }
    }
    Ok(true)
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
