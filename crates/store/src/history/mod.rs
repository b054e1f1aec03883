//! Days past a site's retention, kept as blocks without ids. Nothing can make these again.
//!
//! Whoever changes a day of it holds that day's lock.

mod export;
mod import;
mod line;

pub use import::{HistoryImport, ImportedDay};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff_sqlx::ToSqlx;
pub use line::HISTORY_STARTS_WITH;
use sqlx::{PgConnection, PgPool};
use ttft_question::{Selection, SiteId, off_the_runtime};

use crate::blocks::stored::{self, Shelf, usable_history};
use crate::blocks::{Source, Tail, marks};
use crate::scan::{sources_to_pick, unpicked};
use crate::selection::day_of;
use crate::{Error, Site, Store};

impl Store {
    pub async fn has_history_of(&self, site: SiteId, day: Date) -> Result<bool, Error> {
        let exists = sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM history_blocks WHERE site_id = $1 AND day = $2)",
        );
        let exists = exists.bind(site).bind(day.to_sqlx()).fetch_one(&self.pool);
        Ok(self.shards.is_none() && exists.await?)
    }
}

/// From the rows, which are the record until this commits, and not from blocks that may be behind them.
pub async fn keep_day(connection: &mut PgConnection, site: &Site, day: Date) -> Result<(), Error> {
    let (sources, tags) = (Source::of_history(), &site.settings.history_tags);
    let all = Selection::all_of(site.id);
    let mut reading = Tail::whole(day).open(connection, &all, &sources).await?;
    while let Some(builder) = reading.next(connection).await? {
        let kept = tags.clone();
        let block = off_the_runtime(move || builder.finish().with_only_tags(&kept)).await;
        stored::insert(connection, site.id, &block, Some(tags)).await?;
    }
    Ok(())
}

pub async fn forget_day(
    connection: &mut PgConnection,
    site: SiteId,
    day: Date,
) -> Result<(), Error> {
    marks::delete_from("history_blocks", connection, site, day).await
}

/// Drops the days that are too old, and the tags that the site no longer lists.
pub async fn expire(pool: &PgPool, site: &Site, now: Timestamp) -> Result<(), Error> {
    let (first, listed) = (day_of(site.oldest_reported(now)), &site.settings.history_tags);
    let due = sqlx::query_scalar::<_, jiff_sqlx::Date>(
        "SELECT DISTINCT day FROM history_blocks WHERE site_id = $1 AND (day < $2 OR NOT tags <@ $3)",
    );
    let mut outcome = Ok(());
    for day in due.bind(site.id).bind(first.to_sqlx()).bind(listed).fetch_all(pool).await? {
        let (mut transaction, day) = (pool.begin().await?, day.to_jiff());
        marks::lock_day(&mut transaction, site.id, day).await?;
        let changed = match day < first {
            true => forget_day(&mut transaction, site.id, day).await,
            false => drop_tags(&mut transaction, site, day).await,
        };
        match changed {
            Ok(()) => transaction.commit().await?,
            Err(error) => outcome = Err(error),
        }
    }
    outcome
}

async fn drop_tags(connection: &mut PgConnection, site: &Site, day: Date) -> Result<(), Error> {
    let blocks = stored::list(connection, site.id, (day, day), &[Shelf::History]).await?;
    for (old, mut tags) in blocks.iter().zip(stored::tags_of(connection, &blocks).await?) {
        tags.retain(|tag| site.settings.history_tags.contains(tag));
        let block = stored::load(connection, *old, &Source::of_history()).await?;
        stored::insert(connection, site.id, &block.with_only_tags(&tags), Some(&tags)).await?;
    }
    stored::delete(connection, &blocks).await
}

/// Of one day. A filter on what history lacks picks nothing there.
pub async fn delete(pool: &PgPool, selection: &Selection, day: Date) -> Result<u64, Error> {
    let mut transaction = pool.begin().await?;
    marks::lock_day(&mut transaction, selection.site, day).await?;
    let mut blocks =
        stored::list(&mut transaction, selection.site, (day, day), &[Shelf::History]).await?;
    blocks.retain(|block| block.extent.overlaps(selection));
    let mut deleted = 0;
    for (old, tags) in usable_history(&mut transaction, blocks, selection).await?.0 {
        // A whole block goes unread, so that a damaged one can.
        let kept = if old.extent.is_cut_by_period_of(selection) || !selection.filters.is_empty() {
            let block = stored::load(&mut transaction, old, &sources_to_pick(selection)).await?;
            unpicked(&block, selection)
        } else {
            Vec::new()
        };
        deleted += (old.extent.samples - kept.len()) as u64;
        stored::keep_only(&mut transaction, selection.site, old, kept, Some(&tags)).await?;
    }
    transaction.commit().await?;
    Ok(deleted)
}
