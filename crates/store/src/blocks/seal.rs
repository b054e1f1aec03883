//! Moves marked rows into blocks, one site's day in each transaction.

use std::time::Duration;

use jiff::civil::Date;
use sqlx::PgConnection;
use ttft_question::{Selection, SiteId};

use super::builder::Builder;
use super::stored::{self, Shelf, Stored};
use super::tail::Tail;
use super::{Source, begin_snapshot, marks};
use crate::{Error, Store};

/// Reports read this many rows in a few milliseconds; more are sealed without waiting.
const LONGEST_TAIL: i32 = 4_096;
/// A new block takes in those up to this many times its size, so a day has few blocks and a sample
/// is rewritten only a few times.
const GROWTH: usize = 4;
const SMALLEST_BLOCK: usize = 256;
/// For one site's day. Without a limit, a link that went silent would end all sealing.
const LONGEST_SEALING: Duration = Duration::from_mins(30);

impl Store {
    /// Seals each day that has many rows waiting, or has had any for `patience`. Reports are right
    /// whether or not this is ever called, and any number of collectors may call it at once.
    pub async fn seal(&self, patience: Duration) -> Result<(), Error> {
        let due = sqlx::query_as(
            "SELECT site_id, day FROM unsealed GROUP BY site_id, day
             HAVING bool_or(batch IS NULL) OR sum(samples) > $1
                 OR min(made_at) <= now() - make_interval(secs => $2)
             ORDER BY day DESC",
        );
        let due: Vec<(SiteId, jiff_sqlx::Date)> =
            due.bind(LONGEST_TAIL).bind(patience.as_secs_f64()).fetch_all(&self.pool).await?;
        let mut outcome = Ok(());
        for (site, day) in due {
            let sealing = tokio::time::timeout(LONGEST_SEALING, self.seal_day(site, day.to_jiff()));
            match sealing.await.map_err(|_| Error::timed_out())? {
                Err(error @ Error::Unavailable(_)) => return Err(error),
                // One bad day must not hold up the others.
                sealed => outcome = outcome.and(sealed),
            }
        }
        outcome
    }

    async fn seal_day(&self, site: SiteId, day: Date) -> Result<(), Error> {
        let mut transaction = begin_snapshot(&self.scanner.pool).await?;
        let Some(tail) = take_marks(&mut transaction, site, day).await? else { return Ok(()) };
        let mut old = stored::list(&mut transaction, site, (day, day), &[Shelf::Sealed]).await?;
        if tail.is_whole_day() {
            stored::delete(&mut transaction, &std::mem::take(&mut old)).await?;
        }
        old.sort_by_key(|block| std::cmp::Reverse(block.extent.samples));

        let sources = Source::sealed();
        let mut reading = tail.open(&mut transaction, &Selection::all_of(site), &sources).await?;
        while let Some(mut builder) = reading.next(&mut transaction).await? {
            while let Some(small) = old.pop_if(|small| is_worth_taking_in(small, &builder)) {
                builder.push_block(&stored::load(&mut transaction, small, &sources).await?);
                stored::delete(&mut transaction, &[small]).await?;
            }
            let block = ttft_question::off_the_runtime(|| builder.finish()).await;
            stored::insert(&mut transaction, site, &block, None).await?;
        }
        Ok(transaction.commit().await?)
    }
}

/// `None` if another collector has them. The lock only saves waiting: what rules out sealing a row
/// twice is that a snapshot cannot delete marks that someone else has deleted since.
async fn take_marks(
    connection: &mut PgConnection,
    site: SiteId,
    day: Date,
) -> Result<Option<Tail>, Error> {
    if !marks::try_lock_day(connection, site, day).await? {
        return Ok(None);
    }
    let tail = Tail::list(connection, site, (day, day)).await?.pop();
    marks::delete_from("unsealed", connection, site, day).await?;
    Ok(tail)
}

fn is_worth_taking_in(old: &Stored, new: &Builder) -> bool {
    let old = old.extent.samples;
    new.has_room_for(old) && old <= GROWTH * new.samples().max(SMALLEST_BLOCK)
}
