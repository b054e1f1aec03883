//! Raw samples, a page at a time, so that a slow reader holds no connection and no snapshot.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use sqlx::PgPool;
use sqlx::types::Uuid;
use ttft_question::Selection;
use ttft_sample::{Invalid, Number, Sample, SampleId};

use crate::selection::{Sql, push_source};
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
pub struct Cursor(pub(crate) Timestamp, pub(crate) SampleId);

impl Cursor {
    pub fn after(sample: &Sample) -> Self {
        Self(sample.time, sample.id)
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0.as_microsecond(), self.1)
    }
}

impl FromStr for Cursor {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parts = text.split_once('.').and_then(|(time, id)| {
            let time =
                Timestamp::from_microsecond(time.parse::<u64>().ok()?.try_into().ok()?).ok()?;
            Some(Self(time, id.parse().ok()?))
        });
        parts.ok_or_else(|| Invalid::new("after", "must be the `next` of an earlier page"))
    }
}

pub async fn greatest(
    pool: &PgPool,
    selection: &Selection,
    number: Number,
    limit: usize,
) -> Result<Vec<Sample>, Error> {
    let mut sql = Sql::new(format!("SELECT {}", *columns::SAMPLE_COLUMNS));
    push_source(&mut sql, selection);
    sql.push(format_args!(" AND {number} IS NOT NULL ORDER BY {number} DESC LIMIT {limit}"));
    Ok(sql.build().try_map(|row| columns::read(&row)).fetch_all(pool).await?)
}

pub async fn samples(
    pool: &PgPool,
    selection: &Selection,
    order: Order,
    after: Option<Cursor>,
    limit: u32,
) -> Result<Vec<Sample>, Error> {
    let (beyond, direction) = order.in_sql();
    let mut sql = Sql::new(format!("SELECT {}", *columns::SAMPLE_COLUMNS));
    push_source(&mut sql, selection);
    if let Some(Cursor(time, id)) = after {
        let time = jiff_sqlx::Timestamp::from(time);
        // The first condition follows from the second, but only it rules out partitions.
        sql.push(format_args!(" AND time {beyond}= ")).push_bind(time);
        sql.push(format_args!(" AND (time, id) {beyond} (")).push_bind(time);
        sql.push(", ").push_bind(Uuid::from_u128(id.0)).push(")");
    }
    sql.push(format_args!(" ORDER BY time {direction}, id {direction} LIMIT {limit}"));
    Ok(sql.build().try_map(|row| columns::read(&row)).fetch_all(pool).await?)
}
