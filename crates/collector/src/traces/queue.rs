//! Turns wait here for the receiver. Ingest never does: what finds no room is counted and dropped.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, mpsc};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use ttft_question::off_the_runtime;
use ttft_sample::Sample;
use ttft_store::Site;

use super::receiver::{Loss, Receiver};
use super::spans::spans_of;
use crate::metrics::TraceCounts;

/// Some 30 MB.
const WAITING_TURNS: usize = 10_000;
/// At 40 spans each, still within the 4 MB that receivers commonly take.
const BATCH_TURNS: usize = 200;
const GATHER_FOR: Duration = Duration::from_millis(250);
const FLUSH_WITHIN: Duration = Duration::from_secs(3);

type Turn = (Arc<Site>, Sample);

pub struct Traces {
    receiver: Receiver,
    queue: mpsc::Sender<Turn>,
    waiting: Mutex<mpsc::Receiver<Turn>>,
    counts: TraceCounts,
}

impl Traces {
    pub fn new(receiver: Receiver, counts: TraceCounts) -> Self {
        let (queue, waiting) = mpsc::channel(WAITING_TURNS);
        Self { receiver, queue, waiting: waiting.into(), counts }
    }

    /// Copies of as many as there is room for now, since the store takes the samples away.
    pub fn copies(&self, samples: &[Sample]) -> Vec<Sample> {
        samples.iter().take(self.queue.capacity()).cloned().collect()
    }

    /// `None` for a stored turn of which there is no copy.
    pub fn add(&self, site: &Arc<Site>, turn: Option<Sample>) {
        if turn.is_none_or(|turn| self.queue.try_send((site.clone(), turn)).is_err()) {
            self.counts.without_room.inc();
        }
    }

    /// Until `stopping`, and then for a moment more.
    pub async fn keep_sending(&self, stopping: &CancellationToken) {
        let mut sending = std::pin::pin!(self.send_all(stopping));
        if stopping.run_until_cancelled(&mut sending).await.is_none()
            && timeout(FLUSH_WITHIN, sending).await.is_err()
        {
            tracing::warn!("the last turns could not be sent as traces within {FLUSH_WITHIN:?}");
        }
    }

    async fn send_all(&self, stopping: &CancellationToken) {
        let (mut waiting, mut is_failing) = (self.waiting.lock().await, false);
        while !(stopping.is_cancelled() && waiting.is_empty()) {
            if waiting.len() < BATCH_TURNS {
                stopping.run_until_cancelled(sleep(GATHER_FOR)).await;
            }
            let turns = std::iter::from_fn(|| waiting.try_recv().ok()).take(BATCH_TURNS);
            let turns = Vec::from_iter(turns);
            if !turns.is_empty() {
                let problem = self.send(turns).await;
                match &problem {
                    Some(cause) if !is_failing => tracing::warn!("traces are being lost: {cause}"),
                    None if is_failing => tracing::info!("traces are being taken again"),
                    _ => {}
                }
                is_failing = problem.is_some();
            }
        }
    }

    /// With what went wrong.
    async fn send(&self, turns: Vec<Turn>) -> Option<String> {
        let count = turns.len() as u64;
        let spans =
            move || turns.iter().flat_map(|(site, turn)| spans_of(&site.name, turn)).collect();
        let (counter, problem) = match self.receiver.send(off_the_runtime(spans).await).await {
            None => (&self.counts.sent, None),
            Some(Loss::All(cause)) => (&self.counts.failed, Some(cause)),
            Some(Loss::Some(spans)) => {
                self.counts.refused_spans.inc_by(spans);
                (&self.counts.sent, Some(format!("the receiver refused {spans} spans")))
            }
        };
        counter.inc_by(count);
        problem
    }
}
