//! Raw samples, a page at a time, so that a slow reader holds no connection and no snapshot.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use sqlx::types::Uuid;
use sqlx::{PgConnection, PgPool, Postgres, Transaction};
use ttft_question::Selection;
use ttft_sample::{Invalid, Number, Sample, SampleId, read_scaled};

use crate::blocks::{begin_snapshot, lookup};
use crate::ranking::Ranking;
use crate::selection::{Sql, push_source, within};
use crate::{Error, columns};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    OldestFirst,
    NewestFirst,
}

impl Order {
    /// How a later sample compares, and the direction to sort in.
    pub(crate) fn in_sql(self) -> (&'static str, &'static str) {
        if self == Self::OldestFirst { (">", "ASC") } else { ("<", "DESC") }
    }
}

/// The last sample of a page.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    pub(crate) time: Timestamp,
    pub(crate) id: SampleId,
    /// Of the number that the samples are ranked by.
    pub(crate) value: Option<f64>,
}

impl Cursor {
    pub fn after(sample: &Sample, ranked_by: Option<Number>) -> Self {
        let value = ranked_by.and_then(|number| sample[number]);
        Self { time: sample.time, id: sample.id, value }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.time.as_microsecond(), self.id)?;
        self.value.map_or(Ok(()), |value| write!(f, ".{value}"))
    }
}

impl FromStr for Cursor {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut parts = text.splitn(3, '.');
        let mut read = || {
            let microseconds = parts.next()?.parse::<u64>().ok()?.try_into().ok()?;
            let (time, id) = (Timestamp::from_microsecond(microseconds).ok()?, parts.next()?);
            let value = match parts.next() {
                Some(value) => Some(read_scaled(value, 0)?),
                None => None,
            };
            Some(Self { time, id: id.parse().ok()?, value })
        };
        read().ok_or_else(|| Invalid::new("after", "must be the `next` of an earlier page"))
    }
}

/// The selection must leave out the values that rank before the cursor's.
pub async fn first_by(
    pool: &PgPool,
    selection: &Selection,
    ranking: Ranking,
    after: Option<Cursor>,
    limit: usize,
) -> Result<Vec<Sample>, Error> {
    let (number, direction) = (ranking.number, ranking.direction());
    let mut sql = Sql::new(format!("SELECT {}", *columns::SAMPLE_COLUMNS));
    push_source(&mut sql, selection);
    if let Some(Cursor { time, id, value }) = after {
        sql.push(format_args!(" AND ({number} != ")).push_bind(value);
        sql.push(" OR (time, id) < (").push_bind(jiff_sqlx::Timestamp::from(time));
        sql.push(", ").push_bind(Uuid::from_u128(id.0)).push("))");
    }
    sql.push(format_args!(
        " AND {number} IS NOT NULL ORDER BY {number} {direction}, time DESC, id DESC LIMIT {limit}"
    ));
    let mut transaction = begin_reading(pool).await?;
    let samples = fetch(&mut transaction, sql).await?;
    transaction.commit().await?;
    Ok(samples)
}

/// An export of a rare value may read many rows for one page.
async fn begin_reading(pool: &PgPool) -> Result<Transaction<'static, Postgres>, Error> {
    let mut transaction = begin_snapshot(pool).await?;
    sqlx::raw_sql("SET LOCAL statement_timeout = '10min'").execute(&mut *transaction).await?;
    Ok(transaction)
}

async fn fetch(connection: &mut PgConnection, mut sql: Sql) -> Result<Vec<Sample>, Error> {
    Ok(sql.build().try_map(|row| columns::read(&row)).fetch_all(connection).await?)
}

pub async fn samples(
    pool: &PgPool,
    selection: &Selection,
    order: Order,
    after: Option<Cursor>,
    limit: u32,
) -> Result<Vec<Sample>, Error> {
    let mut transaction = begin_reading(pool).await?;
    let mut parts = match lookup::periods(&mut transaction, selection).await? {
        Some(periods) => periods.into_iter().map(|period| within(selection, period)).collect(),
        None => vec![selection.clone()],
    };
    if order == Order::NewestFirst {
        parts.reverse();
    }
    let mut samples = Vec::new();
    for part in parts {
        let room @ 1.. = limit - samples.len() as u32 else { break };
        samples.extend(fetch(&mut transaction, page(&part, order, after, room)).await?);
    }
    transaction.commit().await?;
    Ok(samples)
}

fn page(selection: &Selection, order: Order, after: Option<Cursor>, limit: u32) -> Sql {
    let (beyond, direction) = order.in_sql();
    let mut sql = Sql::new(format!("SELECT {}", *columns::SAMPLE_COLUMNS));
    push_source(&mut sql, selection);
    if let Some(Cursor { time, id, .. }) = after {
        let time = jiff_sqlx::Timestamp::from(time);
        // The first condition follows from the second, but only it rules out partitions.
        sql.push(format_args!(" AND time {beyond}= ")).push_bind(time);
        sql.push(format_args!(" AND (time, id) {beyond} (")).push_bind(time);
        sql.push(", ").push_bind(Uuid::from_u128(id.0)).push(")");
    }
    sql.push(format_args!(" ORDER BY time {direction}, id {direction} LIMIT {limit}"));
    sql
}
