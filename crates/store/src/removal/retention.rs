//! Retention works by whole UTC days: one goes, or becomes history, once all of it is past.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use jiff_sqlx::ToSqlx;
use sqlx::AssertSqlSafe;
use ttft_question::SiteId;

use super::disk_space::{self, delete_day, partition_of, run_between_readers};
use super::site::clear_away;
use crate::blocks::{SETTINGS, marks};
use crate::selection::day_of;
use crate::{Error, Site, Store, audit, drops, history};

/// Ids are kept by the day, so two whole days after their own make the promised 48 hours.
pub const DAYS_IDS_ARE_KEPT: i32 = 2;

impl Store {
    /// Applies every site's retention, unless another collector is doing so.
    pub async fn expire(&self, now: Timestamp) -> Result<(), Error> {
        let begin = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0";
        let mut lock = self.pool.begin_with(begin).await?;
        let take =
            sqlx::query_scalar("SELECT pg_try_advisory_xact_lock(hashtext('ttft retention'))");
        if !take.fetch_one(&mut *lock).await? {
            return Ok(());
        }
        let (pool, sites) = (&self.scanner.pool, self.sites().await?);
        let removed: Vec<SiteId> =
            sqlx::query_scalar("TABLE removed_sites").fetch_all(pool).await?;
        // One fault must not keep the rest from being deleted.
        let mut outcome = Ok(());
        for &site in &removed {
            outcome = outcome.and(clear_away(pool, site).await);
        }
        for day in disk_space::partitions(pool).await? {
            if sites.iter().any(|site| is_past(site, day, now)) || sites.is_empty() {
                outcome = outcome.and(self.expire_day(day, now).await);
            }
        }
        for site in &sites {
            outcome = outcome.and(history::expire(pool, site, now).await);
            let delete = sqlx::query("DELETE FROM alerts WHERE site_id = $1 AND resolved_at < $2");
            delete.bind(site.id).bind(site.oldest_kept(now).to_sqlx()).execute(pool).await?;
        }
        for (sql, days) in [
            ("DELETE FROM recent_ids WHERE seen_on < $1 - $2", DAYS_IDS_ARE_KEPT),
            ("DELETE FROM drops WHERE day <= $1 - $2", drops::DAYS_KEPT),
            ("DELETE FROM audit_log WHERE at < $1 - $2", audit::DAYS_KEPT),
        ] {
            sqlx::query(sql).bind(day_of(now).to_sqlx()).bind(days).execute(pool).await?;
        }
        let end = sqlx::query("DELETE FROM sessions WHERE expires_at < $1");
        end.bind(now.to_sqlx()).execute(pool).await?;
        if let Some(shards) = &self.shards {
            outcome = outcome.and(shards.expire(&sites, &removed, now).await);
        }
        // Beacons reach a day back.
        outcome.and(disk_space::shrink(pool, day_of(now - 24.hours())).await)?;
        Ok(lock.commit().await?)
    }

    /// One transaction, so a report meets each sample either as a row or as history.
    async fn expire_day(&self, day: Date, now: Timestamp) -> Result<(), Error> {
        // Read again, since a long run must not act on a setting that has been changed.
        let sites = self.sites().await?;
        let (past, others): (Vec<_>, Vec<_>) = sites.iter().partition(|it| is_past(it, day, now));
        let can_drop = others.is_empty() && day < day_of(now - 24.hours());
        let table = partition_of(day);
        // With this lock before the snapshot, the table has no row that the snapshot lacks.
        let lock = if can_drop { format!("LOCK {table} IN SHARE MODE") } else { String::new() };
        let begin = format!("BEGIN ISOLATION LEVEL REPEATABLE READ; {SETTINGS}; {lock}");
        let mut transaction = self.scanner.pool.begin_with(AssertSqlSafe(begin)).await?;

        let holders = sqlx::query_scalar::<_, SiteId>(AssertSqlSafe(format!(
            "SELECT site_id FROM blocks WHERE day = $1 UNION SELECT site_id FROM unsealed WHERE day = $1 UNION
             SELECT id FROM sites, LATERAL (SELECT FROM {table} WHERE site_id = sites.id ORDER BY time LIMIT 1) one"
        )));
        let holders =
            holders.bind(day.to_sqlx()).persistent(false).fetch_all(&mut *transaction).await?;
        let can_drop = can_drop && holders.iter().all(|id| past.iter().any(|site| site.id == *id));
        let past = Vec::from_iter(past.into_iter().filter(|site| holders.contains(&site.id)));
        for site in &past {
            if !marks::try_lock_day(&mut transaction, site.id, day).await? {
                return Err(Error::Unavailable(format!("{day} is being sealed or deleted from")));
            }
            marks::forget_day(&mut transaction, site.id, day).await?;
            if day >= day_of(site.oldest_reported(now)) {
                history::keep_day(&mut transaction, site, day).await?;
            }
        }
        let drop = format!("DROP TABLE {table}");
        if !(can_drop && run_between_readers(&mut transaction, &drop).await?) {
            for site in past {
                delete_day(&mut transaction, site.id, day).await?;
            }
        }
        Ok(transaction.commit().await?)
    }
}

fn is_past(site: &Site, day: Date, now: Timestamp) -> bool {
    day < day_of(site.oldest_kept(now))
}
