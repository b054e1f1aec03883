//! Every way that data leaves: a site's removal, deletion by filter, and retention.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use ttft_question::{Selection, SiteId};

use crate::blocks::marks;
use crate::selection::{Sql, push_source, start_of};
use crate::{Error, Store, drops};

/// Ids are kept by the day, so two whole days after their own make the promised 48 hours.
pub const DAYS_IDS_ARE_KEPT: i32 = 2;

impl Store {
    /// Takes the site's samples, tokens, alerts and drop counts with it.
    pub async fn remove_site(&self, site: SiteId) -> Result<(), Error> {
        if let Some(shards) = &self.shards {
            shards.delete_samples(&Selection::all_of(site)).await?;
        }
        // The samples go first and alone: writers of all sites would queue behind the lock on this one.
        delete(&mut *self.pool.acquire().await?, &Selection::all_of(site)).await?;
        forget_ids(&mut *self.pool.acquire().await?, site).await?;
        marks::drop_void_blocks(&mut *self.pool.acquire().await?, site).await?;

        let mut transaction = self.pool.begin().await?;
        sqlx::query("WITH gone AS (DELETE FROM sites WHERE id = $1 RETURNING id) INSERT INTO removed_sites TABLE gone")
            .bind(site)
            .execute(&mut *transaction)
            .await?;
        delete(&mut transaction, &Selection::all_of(site)).await?;
        forget_ids(&mut transaction, site).await?;
        marks::forget_site(&mut transaction, site).await?;
        Ok(transaction.commit().await?)
    }

    /// Applies every site's retention, unless another collector is doing so.
    pub async fn expire(&self, now: Timestamp) -> Result<(), Error> {
        // Detached, so that the lock ends with the connection however this call ends.
        let mut connection = self.pool.acquire().await?.detach();
        let lock = sqlx::query_scalar("SELECT pg_try_advisory_lock(hashtext('ttft retention'))");
        if lock.fetch_one(&mut connection).await? {
            let sites = self.sites().await?;
            if let Some(oldest_kept) = sites.iter().map(|site| site.oldest_kept(now)).min() {
                drop_partitions_before(&mut connection, oldest_kept).await?;
            }
            for site in &sites {
                let mut sql = Sql::new("WITH gone AS (DELETE");
                push_source(
                    &mut sql,
                    &Selection { to: Some(site.oldest_kept(now)), ..Selection::all_of(site.id) },
                );
                sql.push(" RETURNING site_id, time) ").push(marks::VOID_DAYS_OF_GONE);
                sql.build().execute(&mut connection).await?;
                sqlx::query("DELETE FROM alerts WHERE site_id = $1 AND resolved_at < $2")
                    .bind(site.id)
                    .bind(jiff_sqlx::Timestamp::from(site.oldest_kept(now)))
                    .execute(&mut connection)
                    .await?;
            }
            for (sql, days) in [
                (
                    "DELETE FROM recent_ids WHERE seen_on < ($1 AT TIME ZONE 'UTC')::date - $2",
                    DAYS_IDS_ARE_KEPT,
                ),
                (
                    "DELETE FROM drops WHERE day <= ($1 AT TIME ZONE 'UTC')::date - $2",
                    drops::DAYS_KEPT,
                ),
            ] {
                sqlx::query(sql)
                    .bind(jiff_sqlx::Timestamp::from(now))
                    .bind(days)
                    .execute(&mut connection)
                    .await?;
            }
            if let Some(shards) = &self.shards {
                let removed = sqlx::query_scalar("TABLE removed_sites").fetch_all(&mut connection);
                shards.expire(&sites, &removed.await?, now).await?;
            }
        }
        Ok(connection.close().await?)
    }
}

pub async fn delete(connection: &mut PgConnection, selection: &Selection) -> Result<u64, Error> {
    let mut sql = Sql::new("WITH gone AS (DELETE");
    push_source(&mut sql, selection);
    sql.push(" RETURNING id, site_id, time), voided AS (").push(marks::VOID_DAYS_OF_GONE).push(
        "),
         forgotten AS (DELETE FROM recent_ids WHERE (id, site_id) IN (SELECT id, site_id FROM gone))
         SELECT count(*) FROM gone",
    );
    Ok(sql.build_query_scalar::<i64>().fetch_one(connection).await? as u64)
}

async fn forget_ids(connection: &mut PgConnection, site: SiteId) -> Result<(), Error> {
    sqlx::query("DELETE FROM recent_ids WHERE site_id = $1").bind(site).execute(connection).await?;
    Ok(())
}

async fn drop_partitions_before(
    connection: &mut PgConnection,
    oldest_kept: Timestamp,
) -> Result<(), Error> {
    let names = sqlx::query_scalar(
        "SELECT relname::text FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = 'samples'::regclass",
    );
    let names: Vec<String> = names.fetch_all(&mut *connection).await?;
    let days = names.iter().filter_map(|name| Date::strptime("samples_%Y%m%d", name).ok());
    for day in days.filter(|day| start_of(day.saturating_add(1.day())) <= oldest_kept) {
        // Writes queue behind a waiting DROP, so it gives way at once; the rows are then deleted one by one.
        let drop = format!(
            "SET LOCAL lock_timeout = '200ms'; DROP TABLE {}; {}",
            day.strftime("samples_%Y%m%d"),
            marks::void_day(day)
        );
        match sqlx::raw_sql(AssertSqlSafe(drop))
            .execute(&mut *connection)
            .await
            .map_err(Error::from)
        {
            Ok(_) => {}
            Err(Error::Unavailable(_)) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
