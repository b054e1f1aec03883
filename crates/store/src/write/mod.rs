//! Writes samples. Callers wait in a bounded queue, and all who wait share the next commit.

mod postgres;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::{Instant, timeout};
use ttft_question::SiteId;
use ttft_sample::{Sample, SampleId};

use crate::disk::Disk;
use crate::{Error, PATIENCE, Store};

pub(crate) use postgres::{Copier, recall_ids};

/// About 16 MB of samples.
const QUEUE_SAMPLES: usize = 20_000;
/// The longest that a caller waits, even for a database that hangs.
pub(crate) const ANSWER_WITHIN: Duration = Duration::from_secs(10);

/// What became of one sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Written {
    Stored,
    Duplicate,
    /// With the reason.
    Refused(String),
}

impl Written {
    pub(crate) fn of(is_stored: bool, site_exists: bool) -> Self {
        match (is_stored, site_exists) {
            (true, _) => Self::Stored,
            (false, true) => Self::Duplicate,
            (false, false) => Self::Refused("the site has been removed".into()),
        }
    }
}

/// A sample that is ready to be sent. It is made by whoever made the sample, while that is still
/// in the processor's cache, and takes less memory.
pub(crate) struct Encoded {
    pub site: SiteId,
    pub id: SampleId,
    pub time: Timestamp,
    pub columns: Vec<u8>,
}

/// What a worker writes through.
pub(crate) trait Committer: Send + 'static {
    /// The least time from the start of a commit of few samples to the next.
    const PAUSE_AFTER_FEW: Duration;

    fn encode(site: SiteId, sample: &Sample) -> Vec<u8>;

    /// It may be cancelled at any point, and called again with the same rows.
    fn commit(
        &mut self,
        rows: &[&Encoded],
    ) -> impl Future<Output = Result<Vec<Written>, Error>> + Send;
}

struct Job {
    samples: Vec<Encoded>,
    give_up_at: Instant,
    answer: oneshot::Sender<Result<Vec<Written>, Error>>,
    _room: OwnedSemaphorePermit,
}

#[derive(Clone)]
pub(crate) struct Writer {
    jobs: mpsc::UnboundedSender<Job>,
    /// What bounds the queue, since jobs differ in size.
    room: Arc<Semaphore>,
    encode: fn(SiteId, &Sample) -> Vec<u8>,
}

impl Writer {
    pub fn start<C: Committer>(committers: impl IntoIterator<Item = C>, disk: &Arc<Disk>) -> Self {
        let (jobs, queue) = mpsc::unbounded_channel();
        let queue = Arc::new(Mutex::new(queue));
        for committer in committers {
            tokio::spawn(worker::run(committer, queue.clone(), disk.clone()));
        }
        Self { jobs, room: Arc::new(Semaphore::new(QUEUE_SAMPLES)), encode: C::encode }
    }

    async fn write(
        &self,
        site: SiteId,
        samples: Vec<Sample>,
        patience: Duration,
    ) -> Result<Vec<Written>, Error> {
        let room = self
            .room
            .clone()
            .try_acquire_many_owned(samples.len().max(1) as u32)
            .map_err(|_| Error::Busy)?;
        self.submit(site, samples, patience, room).await
    }

    async fn submit(
        &self,
        site: SiteId,
        samples: Vec<Sample>,
        patience: Duration,
        room: OwnedSemaphorePermit,
    ) -> Result<Vec<Written>, Error> {
        let (answer, answered) = oneshot::channel();
        let encode = |sample: &Sample| Encoded {
            site,
            id: sample.id,
            time: sample.time,
            columns: (self.encode)(site, sample),
        };
        let encoded = samples.iter().map(encode).collect();
        drop(samples);
        let job =
            Job { samples: encoded, give_up_at: Instant::now() + patience, answer, _room: room };
        let stopped = || Error::Unavailable("the writer has stopped".into());
        self.jobs.send(job).map_err(|_| stopped())?;
        timeout(ANSWER_WITHIN, answered)
            .await
            .map_err(|_| Error::timed_out())?
            .map_err(|_| stopped())?
    }

    /// Sends an empty write down the real path.
    pub async fn write_nothing(&self) -> Result<(), Error> {
        let write = self.write(SiteId(0), Vec::new(), Duration::ZERO);
        match timeout(PATIENCE, write).await.map_err(|_| Error::timed_out())? {
            Ok(_) | Err(Error::Busy) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

impl Store {
    /// Returns once the samples are committed, with a result for each. After an error some may be
    /// stored all the same, and it is safe to write them again.
    pub async fn write(&self, site: SiteId, samples: Vec<Sample>) -> Result<Vec<Written>, Error> {
        self.writer.write(site, samples, PATIENCE).await
    }

    /// Like [`Self::write`], but it waits for room in the queue. For bulk work, a few thousand at a time.
    pub async fn write_patiently(
        &self,
        site: SiteId,
        samples: Vec<Sample>,
    ) -> Result<Vec<Written>, Error> {
        let room = self
            .writer
            .room
            .clone()
            .acquire_many_owned(samples.len().min(QUEUE_SAMPLES) as u32)
            .await;
        self.writer.submit(site, samples, PATIENCE, room.map_err(|_| Error::Busy)?).await
    }

    pub fn samples_waiting(&self) -> usize {
        QUEUE_SAMPLES - self.writer.room.available_permits()
    }
}
