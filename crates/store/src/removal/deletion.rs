//! Deletion by filter, in steps. Each leaves rows, blocks and ids in agreement, so it can stop after any.

use jiff::Timestamp;
use jiff::civil::Date;
use sqlx::AssertSqlSafe;
use sqlx::types::Uuid;
use tokio::sync::Semaphore;
use ttft_question::Selection;

use super::{days_with_samples, disk_space};
use crate::blocks::{self, SETTINGS, begin_snapshot, lookup, marks};
use crate::selection::{Sql, days_of, end_of, on_day, push_source, start_of, touches, within};
use crate::{Error, Store, history};

/// A beacon that repeats one of their ids holds up all writes until they are gone.
const STEP_ROWS: usize = 20_000;
/// Steps take turns, so that deletions need one connection however many there are.
static STEPPING: Semaphore = Semaphore::const_new(1);

pub struct DeletionStep {
    pub deleted: u64,
    /// What the selection's `from` is for the next step, if there is one.
    pub next: Option<Timestamp>,
}

impl Store {
    /// Returns how many were deleted. Their ids go too, so that they can be imported again.
    pub async fn delete_samples(&self, selection: &Selection) -> Result<u64, Error> {
        let (mut rest, mut deleted) = (selection.clone(), 0);
        loop {
            let step = self.delete_some(&rest).await?;
            deleted += step.deleted;
            rest.from = step.next;
            if step.next.is_none() {
                return Ok(deleted);
            }
        }
    }

    /// Deletes the oldest of the samples, from no more than one day.
    pub async fn delete_some(&self, selection: &Selection) -> Result<DeletionStep, Error> {
        self.forget_open_turns_of(selection).await?;
        if let Some(shards) = &self.shards {
            return Ok(DeletionStep {
                deleted: shards.delete_samples(selection).await?,
                next: None,
            });
        }
        let _turn = STEPPING.acquire().await;
        let Some((day, next_day)) = self.first_day(selection).await? else {
            return Ok(DeletionStep { deleted: 0, next: None });
        };
        let part = on_day(selection, day);
        let (rows, stopped_at) = self.delete_rows(&part, day).await?;
        // After the rows, which may have become history meanwhile.
        let done = within(&part, start_of(day)..stopped_at.unwrap_or(end_of(day)));
        let deleted = rows + history::delete(&self.scanner.pool, &done, day).await?;
        Ok(DeletionStep { deleted, next: stopped_at.or(next_day.map(start_of)) })
    }

    /// And the one after it.
    async fn first_day(
        &self,
        selection: &Selection,
    ) -> Result<Option<(Date, Option<Date>)>, Error> {
        let pool = &self.scanner.pool;
        let mut days = days_with_samples(pool, selection.site, days_of(selection)).await?;
        // A damaged block must not stand in the way of a deletion.
        if let Ok(Some(periods)) =
            lookup::periods(&mut *begin_snapshot(pool).await?, selection).await
        {
            days.retain(|&day| periods.iter().any(|it| touches(it, day)));
        }
        Ok(days.first().map(|first| (*first, days.get(1).copied())))
    }

    /// How many went, and the time from which more may be left.
    async fn delete_rows(
        &self,
        selection: &Selection,
        day: Date,
    ) -> Result<(u64, Option<Timestamp>), Error> {
        let begin = AssertSqlSafe(format!("BEGIN ISOLATION LEVEL READ COMMITTED; {SETTINGS}"));
        let mut transaction = self.scanner.pool.begin_with(begin).await?;
        marks::lock_day(&mut transaction, selection.site, day).await?;
        // The day is one partition, in which a row's place names it.
        let mut sql = Sql::new("DELETE");
        push_source(&mut sql, &on_day(&Selection::all_of(selection.site), day));
        push_source(sql.push(" AND ctid = ANY(ARRAY(SELECT ctid"), selection);
        sql.push(format_args!(" ORDER BY time LIMIT {STEP_ROWS})) RETURNING id, time"));
        let gone = sql.build_query_as::<(Uuid, jiff_sqlx::Timestamp)>();
        let gone = gone.fetch_all(&mut *transaction).await?;

        let (ids, mut moments): (Vec<_>, Vec<_>) =
            gone.iter().map(|(id, time)| (*id, time.to_jiff())).unzip();
        moments.sort_unstable();
        moments.dedup();
        if !gone.is_empty() {
            blocks::mend(&mut transaction, selection.site, day, &moments).await?;
            disk_space::note_thinned(&mut transaction, day, gone.len() as u64).await?;
            // Last, so that writers wait for as little as can be.
            let forget = sqlx::query("DELETE FROM recent_ids WHERE id = ANY($1) AND site_id = $2");
            forget.bind(ids).bind(selection.site).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok((gone.len() as u64, moments.pop().filter(|_| gone.len() == STEP_ROWS)))
    }
}
