//! Work that repeats in the background.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::alerts::{check_next, log_unless_outage, remind, send_next, send_summaries};
use crate::app::App;

const SECOND: Duration = Duration::from_secs(1);
/// The longest that a quiet site's samples stay out of a block. Reports see them meanwhile.
const SEALED_WITHIN: Duration = Duration::from_mins(1);

const BETWEEN_EXPIRIES: Duration = Duration::from_hours(1);
const BETWEEN_REMINDERS: Duration = Duration::from_secs(20);

pub fn start(app: &Arc<App>, stopping: &CancellationToken) -> TaskTracker {
    let tasks = Tasks { tracker: TaskTracker::new(), app, stopping };
    // An outage is the writer's to report; ingest goes on with the sites it knows.
    tasks.every(SECOND, |app| async move { drop(app.intake.sites.reload(&app.store).await) });
    tasks.every(SECOND, |app| async move { app.intake.save_counts().await });
    tasks.every(2 * SECOND, |app| async move { app.store.look_for_room().await });
    tasks.every(2 * SECOND, |app| async move {
        let _ = tokio::task::spawn_blocking(move || app.locator.reload_changed_files()).await;
    });
    tasks.every(SECOND, |app| async move {
        match app.store.seal(SEALED_WITHIN).await {
            Ok(()) | Err(ttft_store::Error::Unavailable(_)) => {}
            Err(error) => {
                tracing::warn!("samples could not be sealed, which slows reports: {error}");
                tokio::time::sleep(SEALED_WITHIN).await;
            }
        }
    });
    tasks.every(
        Duration::from_hours(1),
        |app| async move { app.locator.download_due_files().await },
    );
    tasks.every(BETWEEN_EXPIRIES, expire);
    tasks.every(Duration::from_hours(24), |app| async move {
        if let Some(oidc) = &app.gate.oidc {
            oidc.check().await;
        }
    });
    if !app.alerter.config.by_hand {
        tasks.every(5 * SECOND, |app| async move {
            if let Err(error) = app.intake.end_silent_turns(Timestamp::now()).await {
                log_unless_outage("turns that fell silent could not be ended", &error);
            }
        });
        tasks.every(SECOND, |app| async move {
            while check_next(&app.alerter, Timestamp::now).await {}
        });
        tasks.every(15 * SECOND, |app| async move {
            send_summaries(&app.alerter, Timestamp::now).await
        });
        (0..app.alerter.config.destinations.len()).for_each(|index| tasks.keep_sending(index));
    }
    tasks.keep_tracing();
    tasks.tracker.close();
    tasks.tracker
}

async fn expire(app: Arc<App>) {
    let mut pause = 2 * SECOND;
    while let Err(error) = app.store.expire(Timestamp::now()).await {
        // Such as a day that is still being sealed.
        if matches!(error, ttft_store::Error::Unavailable(_)) && pause < BETWEEN_EXPIRIES / 8 {
            tokio::time::sleep(pause).await;
            pause *= 2;
        } else {
            return tracing::warn!(
                "old samples could not be removed; trying again in an hour: {error}"
            );
        }
    }
}

struct Tasks<'a> {
    tracker: TaskTracker,
    app: &'a Arc<App>,
    stopping: &'a CancellationToken,
}

impl Tasks<'_> {
    /// Each destination has a task of its own, so that a slow one delays no other.
    fn keep_sending(&self, index: usize) {
        let (app, stopping) = (self.app.clone(), self.stopping.clone());
        self.tracker.spawn(async move {
            let destination = &app.alerter.config.destinations[index];
            let mut reminder_due = Instant::now();
            // An attempt is not cancelled: its notice might have arrived, and would be sent again.
            while !stopping.is_cancelled() {
                if Instant::now() >= reminder_due {
                    stopping
                        .run_until_cancelled(remind(&app.alerter, destination, Timestamp::now()))
                        .await;
                    reminder_due = Instant::now() + BETWEEN_REMINDERS;
                }
                if !send_next(&app.alerter, destination, Timestamp::now).await {
                    stopping.run_until_cancelled(tokio::time::sleep(SECOND)).await;
                }
            }
        });
    }

    fn keep_tracing(&self) {
        let (app, stopping) = (self.app.clone(), self.stopping.clone());
        self.tracker.spawn(async move {
            if let Some(traces) = &app.intake.traces {
                traces.keep_sending(&stopping).await;
            }
        });
    }

    fn every<F: Future<Output = ()> + Send>(
        &self,
        pause: Duration,
        work: impl Fn(Arc<App>) -> F + Send + 'static,
    ) {
        let app = self.app.clone();
        self.tracker.spawn(self.stopping.clone().run_until_cancelled_owned(async move {
            loop {
                work(app.clone()).await;
                tokio::time::sleep(pause).await;
            }
        }));
    }
}
