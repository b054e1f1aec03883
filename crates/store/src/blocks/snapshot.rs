//! All the samples that a selection may pick, as they were at one moment, to be gone over as often as needed.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexSet;
use jiff::Timestamp;
use jiff::civil::Date;
use sqlx::{AssertSqlSafe, PgConnection, PgPool, Postgres, Transaction};
use tokio::sync::mpsc::Sender;
use ttft_question::{History, Selection};

use super::stored::{self, Shelf, Stored, usable_history};
use super::tail::{Batches, Tail};
use super::{Block, Cache, Source, begin_snapshot, lookup};
use crate::Error;
use crate::selection::{days_of, touches};

/// Rows are slow to read, so up to this much of them is kept for the next pass.
const KEPT_TAIL_BYTES: usize = 4 << 20;
/// Fetching this many takes about as long as opening a second connection.
const BLOCKS_FOR_ONE_CONNECTION: usize = 8;

pub struct Snapshot<'a> {
    pool: &'a PgPool,
    transaction: Transaction<'static, Postgres>,
    cache: &'a Cache,
    selection: &'a Selection,
    /// The time comes first.
    sources: Vec<Source>,
    /// A stored block's time is loaded only if it was asked for, or if a cut falls inside it.
    wants_time: bool,
    cuts: Vec<Timestamp>,
    stored: Vec<Stored>,
    unread: Vec<Tail>,
    kept: Vec<Block>,
    pub history: Option<History>,
}

impl<'a> Snapshot<'a> {
    pub async fn take(
        pool: &'a PgPool,
        cache: &'a Cache,
        selection: &'a Selection,
        sources: Vec<Source>,
        cuts: &[Timestamp],
    ) -> Result<Self, Error> {
        let Selection { site, from, to, .. } = *selection;
        let days = days_of(selection);
        let mut transaction = begin_snapshot(pool).await?;
        let listed = stored::list(&mut transaction, site, days, &[Shelf::Sealed, Shelf::History]);
        let (mut stored, old): (Vec<_>, Vec<_>) = (listed.await?.into_iter())
            .filter(|block| block.extent.overlaps(selection))
            .partition(|block| block.shelf == Shelf::Sealed);
        let mut unread = Tail::list(&mut transaction, site, days).await?;

        // Blocks hold no ids.
        if selection.filters.iter().any(|filter| filter.is_on_id()) {
            let days = stored.drain(..).map(|block| block.extent.day);
            let days = BTreeSet::from_iter(days.chain(unread.iter().map(|tail| tail.day)));
            let periods = lookup::periods(&mut transaction, selection).await?;
            unread = days.into_iter().filter_map(|day| rows_of(day, periods.as_deref())).collect();
        }
        let is_void = |day| unread.iter().any(|tail| tail.day == day && tail.is_whole_day());
        stored.retain(|block| !is_void(block.extent.day));
        let (usable, history) = usable_history(&mut transaction, old, selection).await?;
        stored.extend(usable.into_iter().map(|(block, _)| block));

        let wants_time = sources.contains(&Source::Time);
        let sources =
            Vec::from_iter(IndexSet::<_>::from_iter([Source::Time].into_iter().chain(sources)));
        let cuts = cuts.iter().copied().chain(from).chain(to).collect();
        Ok(Self {
            pool,
            transaction,
            cache,
            selection,
            sources,
            wants_time,
            cuts,
            stored,
            unread,
            kept: Vec::new(),
            history,
        })
    }

    /// Sends every block, until no one is receiving.
    pub async fn send_all(&mut self, blocks: Sender<Block>) -> Result<(), Error> {
        self.send_stored(&blocks).await?;
        for block in &self.kept {
            let _ = blocks.send(block.clone()).await;
        }
        let mut at = 0;
        while at < self.unread.len() && !blocks.is_closed() {
            match self.send_tail(at, &blocks).await? {
                Some(read) => {
                    self.kept.extend(read);
                    self.unread.remove(at);
                }
                None => at += 1,
            }
        }
        Ok(())
    }

    /// One Postgres process cannot keep up with the scan, so many blocks are fetched through two.
    async fn send_stored(&mut self, blocks: &Sender<Block>) -> Result<(), Error> {
        let wanted = Vec::from_iter(self.stored.iter().map(|&stored| {
            let needs_time =
                self.wants_time || self.cuts.iter().any(|&cut| stored.extent.is_cut_by(cut));
            (stored, &self.sources[usize::from(!needs_time)..])
        }));
        let (cache, taken) = (self.cache, AtomicUsize::new(0));
        let next = || wanted.get(taken.fetch_add(1, Ordering::Relaxed)).copied();
        let mut missing = wanted.iter().filter(|(stored, sources)| !cache.has(*stored, sources));
        if missing.nth(BLOCKS_FOR_ONE_CONNECTION).is_none() {
            return send_each(next, cache, &mut self.transaction, blocks).await;
        }
        let export = sqlx::query_scalar("SELECT pg_export_snapshot()");
        let name: String = export.fetch_one(&mut *self.transaction).await?;
        let beside = async {
            // With no connection to spare, the first does it all.
            let Ok(mut second) = join_snapshot(self.pool, &name).await else { return Ok(()) };
            send_each(next, cache, &mut second, blocks).await
        };
        let (first, second) =
            tokio::join!(send_each(next, cache, &mut self.transaction, blocks), beside);
        first.and(second)
    }

    /// Returns the blocks too, if there is room to keep them all.
    async fn send_tail(
        &mut self,
        at: usize,
        blocks: &Sender<Block>,
    ) -> Result<Option<Vec<Block>>, Error> {
        let mut bytes: usize = self.kept.iter().map(Block::bytes).sum();
        let mut read = Some(Vec::new());
        let mut reading =
            self.unread[at].open(&mut self.transaction, self.selection, &self.sources).await?;
        while let Some(builder) = reading.next(&mut self.transaction).await? {
            let block = ttft_question::off_the_runtime(|| builder.finish()).await;
            bytes += block.bytes();
            read = read.filter(|_| bytes <= KEPT_TAIL_BYTES);
            read.iter_mut().for_each(|read| read.push(block.clone()));
            let _ = blocks.send(block).await;
        }
        Ok(read)
    }
}

fn rows_of(day: Date, periods: Option<&[Range<Timestamp>]>) -> Option<Tail> {
    let Some(periods) = periods else { return Some(Tail::whole(day)) };
    let own = periods.iter().filter(|it| touches(it, day));
    let own = Vec::from_iter(own.cloned());
    (!own.is_empty()).then(|| Tail::of(day, own, Batches::Any))
}

async fn join_snapshot(pool: &PgPool, name: &str) -> Result<Transaction<'static, Postgres>, Error> {
    let mut transaction = begin_snapshot(pool).await?;
    // Postgres has made the name, of hex digits and dashes.
    let join = AssertSqlSafe(format!("SET TRANSACTION SNAPSHOT '{name}'"));
    sqlx::raw_sql(join).execute(&mut *transaction).await?;
    Ok(transaction)
}

async fn send_each<'a>(
    next: impl Fn() -> Option<(Stored, &'a [Source])>,
    cache: &Cache,
    connection: &mut PgConnection,
    blocks: &Sender<Block>,
) -> Result<(), Error> {
    while let Some((stored, sources)) = next()
        && blocks.send(cache.load(connection, stored, sources).await?).await.is_ok()
    {}
    Ok(())
}
