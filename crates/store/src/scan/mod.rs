//! Answers a [`Question`] or a [`Draw`] by going over blocks, in bounded memory.
//!
//! One pass is enough for most. With too many groups to tally them all, a first pass only counts
//! them. For exact percentiles of many samples, a last pass looks into the buckets that hold them.

mod classifier;
mod code_filter;
mod drawer;
mod exact;
mod group_counter;
mod kernels;
mod rows;
mod slot_finder;
mod tallier;

use std::num::NonZero;
use std::sync::{Arc, Mutex};

use sqlx::PgPool;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use tokio::sync::mpsc;
use ttft_question::{Draw, Drawn, Groups, Question, Split, Summary, off_the_runtime};
use ttft_sample::Number;

use self::drawer::Drawer;
use self::group_counter::GroupCounter;
pub(crate) use self::rows::{sources_to_pick, unpicked};
use self::slot_finder::Keys;
use self::tallier::Tallier;
use crate::blocks::{Block, Cache, Snapshot, Source};
use crate::queue::ALL_PLACES;
use crate::{Error, PATIENCE, slots};

const MOST_THREADS: usize = 8;
/// What one tally takes, with a distribution that spans eight doublings.
const TALLY_BYTES: usize = 6_000;
/// Blocks that are loaded ahead of the threads.
const BLOCKS_AHEAD: usize = 8;

pub(crate) struct Scanner {
    /// Its own, so that neither beacons nor the rest of the API wait for a report. A question
    /// takes up to two connections; sealing, deletion and retention one each.
    pub pool: PgPool,
    cache: Cache,
    /// The bytes for tallies that come with each place in the queue.
    place_bytes: usize,
    threads: usize,
}

impl Scanner {
    pub fn new(options: PgConnectOptions, memory: usize) -> Self {
        Self {
            pool: (PgPoolOptions::new().max_connections(2 * ALL_PLACES + 3))
                .acquire_timeout(PATIENCE)
                .connect_lazy_with(options),
            cache: Cache::new(memory / 2),
            place_bytes: memory / 2 / ALL_PLACES as usize,
            threads: std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS),
        }
    }

    pub fn cached_bytes(&self) -> usize {
        self.cache.bytes()
    }

    /// How many places a question can make use of.
    pub fn places_for(&self, question: &Question) -> u32 {
        (set_bytes(question) * (self.threads + 1)).div_ceil(self.place_bytes) as u32
    }

    pub async fn summarize(&self, question: &Question, places: u32) -> Result<Summary, Error> {
        let bytes = self.place_bytes * places as usize;
        // Each thread has its own tallies, and they are merged into one more set.
        let threads = (bytes / set_bytes(question)).saturating_sub(1).clamp(1, self.threads);
        self.answer(question, threads, bytes).await
    }

    /// One thread needs each key only once.
    pub async fn summarize_sparingly(
        &self,
        question: &Question,
        places: u32,
    ) -> Result<Summary, Error> {
        self.answer(question, 1, self.place_bytes * places as usize).await
    }

    pub async fn draw(&self, draw: &Draw) -> Result<Drawn, Error> {
        let sources = drawer::sources_of(draw);
        let snapshot = Snapshot::take(&self.pool, &self.cache, &draw.selection, sources, &[]);
        let shared = Arc::new(draw.clone());
        let drawers = pass(&mut snapshot.await?, self.threads, || Drawer::new(&shared)).await?;
        Ok(off_the_runtime(|| Drawer::merge(drawers.expect("a drawer is never full"))).await)
    }

    async fn answer(
        &self,
        question: &Question,
        threads: usize,
        bytes: usize,
    ) -> Result<Summary, Error> {
        let cuts = if let Split::Time(cuts) = &question.split { &cuts[..] } else { &[] };
        let (selection, sources) = (&question.selection, sources_of(question));
        let snapshot = Snapshot::take(&self.pool, &self.cache, selection, sources, cuts);
        let mut scan = Scan {
            question: Arc::new(question.clone()),
            snapshot: snapshot.await?,
            threads,
            bytes,
        };
        let mut summary = scan.tally().await?;
        if summary.total.whole.values.is_rounded() && !question.exact_at.is_empty() {
            exact::make_exact(&mut scan, &mut summary).await?;
        }
        Ok(Summary { history: scan.snapshot.history.take(), ..summary })
    }
}

fn set_bytes(question: &Question) -> usize {
    (question.tallies() + 2 * question.split.parts()) * TALLY_BYTES
}

/// One thread's share of a pass.
trait Visitor: Send + 'static {
    fn visit(&mut self, block: &Block) -> Result<(), Full>;
}

/// A visitor has met more than it has room for.
struct Full;

/// The columns that a question needs, but for the time.
fn sources_of(question: &Question) -> Vec<Source> {
    let objectives = &question.objectives;
    let filters = objectives.iter().flat_map(|objective| &objective.filters);
    let filtered = filters.chain(&question.selection.filters).filter_map(code_filter::source_of);
    let numbers = (objectives.iter().map(|objective| objective.metric))
        .chain(question.sums.iter().copied())
        .chain([question.metric, Number::SampleRate]);
    (filtered.chain(question.by.iter().cloned().map(Source::Dimension)))
        .chain(numbers.map(Source::Number))
        .chain([Source::Ending])
        .chain(matches!(question.split, Split::Pages).then_some(Source::Fold))
        .collect()
}

struct Scan<'a> {
    question: Arc<Question>,
    snapshot: Snapshot<'a>,
    threads: usize,
    /// What all its visitors together may take.
    bytes: usize,
}

impl Scan<'_> {
    async fn tally(&mut self) -> Result<Summary, Error> {
        let question = self.question.clone();
        let (keys, group_count) = match question.groups {
            Groups::Listed(ref keys) => (keys.clone(), keys.len()),
            Groups::Largest { offset, limit } => {
                let room = self.bytes / (self.threads + 1) / TALLY_BYTES / question.split.parts();
                let talliers = self.pass(|| Tallier::new(&question, Keys::up_to(room.max(1))));
                if let Some(talliers) = talliers.await? {
                    let page = move || tallier::merge(talliers).page(offset, limit);
                    return Ok(off_the_runtime(page).await);
                }
                let room = self.bytes / self.threads;
                let counts = self.pass(|| GroupCounter::new(&question, room)).await?;
                let counts = counts.ok_or(Error::TooLarge("it has too many groups"))?;
                off_the_runtime(move || slots::largest(group_counter::merge(counts), offset, limit))
                    .await
            }
        };
        let talliers = self.pass(|| Tallier::new(&question, Keys::only(&keys))).await?;
        let talliers = talliers.expect("there is room for the groups listed");
        Ok(Summary { group_count, ..off_the_runtime(|| tallier::merge(talliers).all()).await })
    }

    async fn pass<V: Visitor>(&mut self, new: impl Fn() -> V) -> Result<Option<Vec<V>>, Error> {
        pass(&mut self.snapshot, self.threads, new).await
    }
}

/// Has each block visited once, by one of several threads. `None` if any of them got full.
async fn pass<V: Visitor>(
    snapshot: &mut Snapshot<'_>,
    threads: usize,
    new: impl Fn() -> V,
) -> Result<Option<Vec<V>>, Error> {
    let (sender, receiver) = mpsc::channel(BLOCKS_AHEAD);
    let receiver = Arc::new(Mutex::new(receiver));
    let threads = Vec::from_iter((0..threads).map(|_| {
        let (mut visitor, receiver) = (new(), receiver.clone());
        off_the_runtime(move || {
            let queue = || receiver.lock().expect("no thread panics while it waits");
            while let Some(block) = { queue().blocking_recv() } {
                visitor.visit(&block).inspect_err(|Full| queue().close()).ok()?;
            }
            Some(visitor)
        })
    }));
    drop(receiver);
    snapshot.send_all(sender).await?;
    Ok(futures_util::future::join_all(threads).await.into_iter().collect())
}
