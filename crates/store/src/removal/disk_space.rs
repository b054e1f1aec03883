//! Gives the room of deleted rows back to the disk. Postgres would keep it for rows that an old day never gets.

use jiff::civil::Date;
use jiff_sqlx::ToSqlx;
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgExecutor, PgPool};
use ttft_question::{Selection, SiteId};

use crate::Error;
use crate::selection::{Sql, on_day, push_source};

const NAME: &str = "samples_%Y%m%d";
/// Writes queue behind a request for a lock, so it soon gives way and is made again.
const GIVE_WAY: &str = "SET LOCAL lock_timeout = '200ms'";
const TRIES: usize = 5;
const LOCK_NOT_AVAILABLE: &str = "55P03";

pub fn partition_of(day: Date) -> String {
    day.strftime(NAME).to_string()
}

/// In order.
pub async fn partitions(database: impl PgExecutor<'_>) -> Result<Vec<Date>, Error> {
    let names = sqlx::query_scalar::<_, String>(
        "SELECT relname::text FROM pg_inherits JOIN pg_class ON oid = inhrelid
         WHERE inhparent = 'samples'::regclass ORDER BY 1",
    );
    let names = names.fetch_all(database).await?;
    Ok(names.iter().filter_map(|name| Date::strptime(NAME, name).ok()).collect())
}

/// Whether it could be done. If not, the transaction around it goes on.
pub async fn run_between_readers(connection: &mut PgConnection, sql: &str) -> Result<bool, Error> {
    for _ in 0..TRIES {
        let mut attempt = connection.begin().await?;
        let statement = AssertSqlSafe(format!("{GIVE_WAY}; {sql}; SET LOCAL lock_timeout = 0"));
        match sqlx::raw_sql(statement).execute(&mut *attempt).await {
            Ok(_) => return Ok(attempt.commit().await.map(|()| true)?),
            Err(sqlx::Error::Database(it)) if it.code().as_deref() == Some(LOCK_NOT_AVAILABLE) => {}
            Err(error) => return Err(error.into()),
        }
        attempt.rollback().await?;
        tokio::time::sleep(std::time::Duration::from_millis(300)).await;
    }
    Ok(false)
}

/// Only the rows.
pub async fn delete_day(
    connection: &mut PgConnection,
    site: SiteId,
    day: Date,
) -> Result<(), Error> {
    let mut sql = Sql::new("DELETE");
    push_source(&mut sql, &on_day(&Selection::all_of(site), day));
    let deleted = sql.build().persistent(false).execute(&mut *connection).await?.rows_affected();
    note_thinned(connection, day, deleted).await
}

pub async fn note_thinned(
    connection: &mut PgConnection,
    day: Date,
    rows: u64,
) -> Result<(), Error> {
    let insert = sqlx::query("INSERT INTO thinned_days SELECT $1, $2 WHERE $2 > 0");
    insert.bind(day.to_sqlx()).bind(rows as i64).execute(connection).await?;
    Ok(())
}

/// Writes each day before `first_busy` afresh if it has lost a fifth of its rows. That takes a lock
/// on this day's rows alone, which reports do not read.
pub async fn shrink(pool: &PgPool, first_busy: Date) -> Result<(), Error> {
    let due = sqlx::query_as::<_, (jiff_sqlx::Date, Option<String>)>(
        "SELECT day, (SELECT min(indexrelid::regclass::text) FROM pg_index
                      WHERE indrelid = to_regclass('samples_' || to_char(day, 'YYYYMMDD')))
         FROM thinned_days t WHERE day < $1 GROUP BY day
         HAVING 4 * sum(removed) >= (SELECT coalesce(sum(samples), 0) FROM blocks WHERE day = t.day)",
    );
    for (day, index) in due.bind(first_busy.to_sqlx()).fetch_all(pool).await? {
        let mut transaction = pool.begin().await?;
        let forget = sqlx::query("DELETE FROM thinned_days WHERE day = $1");
        forget.bind(day).execute(&mut *transaction).await?;
        // Unlike VACUUM FULL, this runs in a transaction.
        let rewrite = index.map(|it| format!("CLUSTER {} USING {it}", partition_of(day.to_jiff())));
        if run_between_readers(&mut transaction, &rewrite.unwrap_or_default()).await? {
            transaction.commit().await?;
        }
    }
    Ok(())
}
