//! Takes all the waiting jobs, commits them together, and answers each.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, mpsc};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{ANSWER_WITHIN, Committer, Encoded, Job, Written};
use crate::Error;
use crate::disk::Disk;

const COMMIT_SAMPLES: usize = 5_000;
const FEW_SAMPLES: usize = 1_000;
const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub(super) async fn run<C: Committer>(
    committer: C,
    queue: Arc<Mutex<mpsc::UnboundedReceiver<Job>>>,
    disk: Arc<Disk>,
) {
    let mut worker = Worker { committer, disk, failing: false };
    while let Some(jobs) = take_waiting(&queue).await {
        let (began, samples) = (Instant::now(), jobs.iter().map(|job| job.samples.len()).sum());
        worker.finish(jobs).await;
        if (1..FEW_SAMPLES).contains(&samples) && began.elapsed() < C::PAUSE_AFTER_FEW {
            sleep_until(began + C::PAUSE_AFTER_FEW).await;
        }
    }
}

async fn take_waiting(queue: &Mutex<mpsc::UnboundedReceiver<Job>>) -> Option<Vec<Job>> {
    let mut queue = queue.lock().await;
    let mut jobs = vec![queue.recv().await?];
    let mut samples = jobs[0].samples.len();
    while samples < COMMIT_SAMPLES
        && let Ok(job) = queue.try_recv()
    {
        samples += job.samples.len();
        jobs.push(job);
    }
    Some(jobs)
}

struct Worker<C> {
    committer: C,
    disk: Arc<Disk>,
    failing: bool,
}

impl<C: Committer> Worker<C> {
    async fn finish(&mut self, mut jobs: Vec<Job>) {
        loop {
            let rows = Vec::from_iter(jobs.iter().flat_map(|job| &job.samples));
            let cause = match self.commit_sound_rows(&rows).await {
                Ok(results) => return self.answer(jobs, results),
                Err(error) if self.disk.explains(&error) => None,
                Err(Error::Unavailable(cause)) => Some(cause),
                Err(error) => Some(error.to_string()),
            };
            if let Some(cause) = &cause
                && !std::mem::replace(&mut self.failing, true)
            {
                tracing::error!("samples cannot be written: {cause}");
            }
            for job in jobs.extract_if(.., |job| job.give_up_at <= Instant::now()) {
                let error = cause.clone().map_or(Error::DiskFull, Error::Unavailable);
                let _ = job.answer.send(Err(error));
            }
            if jobs.is_empty() {
                return;
            }
            sleep(RETRY_PAUSE).await;
        }
    }

    fn answer(&mut self, jobs: Vec<Job>, results: Vec<Written>) {
        if results.contains(&Written::Stored)
            && !self.disk.is_full()
            && std::mem::take(&mut self.failing)
        {
            tracing::info!("samples are being written again");
        }
        let mut results = results.into_iter();
        for job in jobs {
            let _ = job.answer.send(Ok(results.by_ref().take(job.samples.len()).collect()));
        }
    }

    /// If Postgres refuses some row's data, halves the rows until that one stands alone.
    async fn commit_sound_rows(&mut self, rows: &[&Encoded]) -> Result<Vec<Written>, Error> {
        let mut results = Vec::with_capacity(rows.len());
        let mut parts = Vec::from([Range { start: 0, end: rows.len() }]);
        while let Some(part) = parts.pop() {
            let commit = timeout(ANSWER_WITHIN, self.committer.commit(&rows[part.clone()]));
            match commit.await.map_err(|_| Error::timed_out())? {
                Ok(written) => results.extend(written),
                Err(error) if !blames_data(&error) => return Err(error),
                Err(error) if part.len() <= 1 => {
                    let state = error.sql_state().unwrap_or_default();
                    results.push(Written::Refused(format!(
                        "the database refused it (SQLSTATE {state})"
                    )));
                }
                Err(_) => {
                    let middle = part.start + part.len() / 2;
                    parts.extend([middle..part.end, part.start..middle]);
                }
            }
        }
        Ok(results)
    }
}

/// SQLSTATE classes 22 and 23 are bad data and broken constraints.
fn blames_data(error: &Error) -> bool {
    error.sql_state().is_some_and(|state| state.starts_with("22") || state.starts_with("23"))
}
