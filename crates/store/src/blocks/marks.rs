//! What writing and removing samples must leave behind, in the same transaction, for blocks to follow.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff_sqlx::ToSqlx;
use sqlx::{AssertSqlSafe, PgConnection};
use ttft_question::SiteId;

use crate::Error;

/// Whoever changes a site's day holds this lock until they commit.
const DAY: &str = "hashtext('ttft day ' || $1), $2 - date '2000-01-01'";

pub async fn lock_day(connection: &mut PgConnection, site: SiteId, day: Date) -> Result<(), Error> {
    let lock = sqlx::query(AssertSqlSafe(format!("SELECT pg_advisory_xact_lock({DAY})")));
    lock.bind(site).bind(day.to_sqlx()).execute(connection).await?;
    Ok(())
}

/// For a snapshot, which would be stale after a wait.
pub async fn try_lock_day(
    connection: &mut PgConnection,
    site: SiteId,
    day: Date,
) -> Result<bool, Error> {
    let lock = AssertSqlSafe(format!("SELECT pg_try_advisory_xact_lock({DAY})"));
    Ok(sqlx::query_scalar(lock).bind(site).bind(day.to_sqlx()).fetch_one(connection).await?)
}

/// Has the day's blocks made again, and its rows read meanwhile.
pub async fn void_day(connection: &mut PgConnection, site: SiteId, day: Date) -> Result<(), Error> {
    let insert = sqlx::query("INSERT INTO unsealed (site_id, day) VALUES ($1, $2)");
    insert.bind(site).bind(day.to_sqlx()).execute(connection).await?;
    Ok(())
}

/// The marks go first: that waits for whoever is sealing them, whose blocks can then be seen.
pub async fn forget_day(
    connection: &mut PgConnection,
    site: SiteId,
    day: Date,
) -> Result<(), Error> {
    delete_from("unsealed", connection, site, day).await?;
    delete_from("blocks", connection, site, day).await
}

/// For any table that has a `site_id` and a `day`.
pub async fn delete_from(
    table: &'static str,
    connection: &mut PgConnection,
    site: SiteId,
    day: Date,
) -> Result<(), Error> {
    let delete = AssertSqlSafe(format!("DELETE FROM {table} WHERE site_id = $1 AND day = $2"));
    sqlx::query(delete).bind(site).bind(day.to_sqlx()).execute(connection).await?;
    Ok(())
}

/// The columns of `unsealed` for the rows of one batch. They are marked by the hour, so that a late
/// sample does not have reports search all the rows between it and the others. A mark may also stand
/// for rows that turn out to be duplicates.
pub struct Marks {
    pub sites: Vec<SiteId>,
    pub earliest: Vec<jiff_sqlx::Timestamp>,
    pub latest: Vec<jiff_sqlx::Timestamp>,
    pub samples: Vec<i32>,
}

impl Marks {
    pub fn of(rows: impl Iterator<Item = (SiteId, Timestamp)>) -> Self {
        let mut marks = BTreeMap::new();
        for (site, time) in rows {
            let (earliest, latest, samples) =
                marks.entry((site, time.as_second().div_euclid(3_600))).or_insert((time, time, 0));
            (*earliest, *latest, *samples) = (time.min(*earliest), time.max(*latest), *samples + 1);
        }
        Self {
            sites: marks.keys().map(|(site, _)| *site).collect(),
            earliest: marks.values().map(|mark| mark.0.into()).collect(),
            latest: marks.values().map(|mark| mark.1.into()).collect(),
            samples: marks.values().map(|mark| mark.2).collect(),
        }
    }
}
