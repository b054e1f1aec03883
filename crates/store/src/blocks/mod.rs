//! Samples copied into packed columns, which reports scan instead of the rows.
//!
//! The rows are the record, until a day becomes [history](crate::history). At every moment each
//! is either in one block or named by a mark in the table `unsealed`, and every change from one state
//! to the other is one transaction. A report reads blocks and marked rows in one snapshot, and so
//! meets each sample once.

mod builder;
mod cache;
mod column;
mod key;
pub mod lookup;
pub mod marks;
mod mend;
mod packed;
pub mod record;
mod seal;
mod snapshot;
mod source;
pub mod stored;
mod tags;
mod tail;

use std::collections::HashMap;
use std::sync::Arc;

pub use cache::Cache;
pub use column::Column;
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
pub use mend::mend;
pub use packed::{CHUNK, Chunk};
pub use snapshot::Snapshot;
pub use source::Source;
use sqlx::{AssertSqlSafe, PgPool, Postgres, Transaction};
pub use tail::Tail;
use ttft_question::Selection;

use crate::Error;
use crate::selection::start_of;
use crate::units::millisecond;

/// Some samples of one site and one UTC day, with those of their columns that are needed.
#[derive(Clone)]
pub struct Block {
    pub extent: Extent,
    columns: HashMap<Source, Arc<Column>>,
}

#[derive(Clone, Copy, sqlx::FromRow)]
pub struct Extent {
    #[sqlx(try_from = "jiff_sqlx::Date")]
    pub day: Date,
    #[sqlx(try_from = "jiff_sqlx::Timestamp")]
    pub earliest: Timestamp,
    #[sqlx(try_from = "jiff_sqlx::Timestamp")]
    pub latest: Timestamp,
    #[sqlx(try_from = "i32")]
    pub samples: usize,
}

impl Block {
    pub fn column(&self, source: &Source) -> &Column {
        &self.columns[source]
    }

    /// Of each sample, in the block's order.
    fn times(&self) -> Vec<Timestamp> {
        let before_midnight = start_of(self.extent.day) - 1.millisecond();
        let codes = self.column(&Source::Time).unpacked(self.extent.samples);
        codes.into_iter().map(|code| before_midnight + i64::from(code).milliseconds()).collect()
    }

    pub fn with_only_tags(mut self, names: &[String]) -> Self {
        let only = |json| tags::only(json, names);
        let kept = self.column(&Source::Tags).recoded(self.extent.samples, only);
        self.columns.insert(Source::Tags, Arc::new(kept));
        self
    }

    pub fn clear(&mut self, source: &Source) {
        let absent = Column::absent(source.coding(), self.extent.samples);
        self.columns.insert(source.clone(), Arc::new(absent));
    }

    fn bytes(&self) -> usize {
        self.columns.values().map(|column| column.bytes()).sum()
    }
}

impl Extent {
    /// The code in [`Source::Time`] of the first millisecond that is not before `moment`.
    pub fn time_code(&self, moment: Timestamp) -> u32 {
        let milliseconds = millisecond(moment) - start_of(self.day).as_millisecond();
        (milliseconds + 1).clamp(0, u32::MAX.into()) as u32
    }

    /// Of the earliest sample and of the latest.
    pub fn milliseconds_since_midnight(&self) -> (u32, u32) {
        let since = |at: Timestamp| at.duration_since(start_of(self.day)).as_millis() as u32;
        (since(self.earliest), since(self.latest))
    }

    pub fn is_cut_by_period_of(&self, selection: &Selection) -> bool {
        selection.from.into_iter().chain(selection.to).any(|bound| self.is_cut_by(bound))
    }

    pub fn overlaps(&self, selection: &Selection) -> bool {
        selection.from.is_none_or(|from| self.latest >= from)
            && selection.to.is_none_or(|to| self.earliest < to)
    }

    /// Whether some samples may be before `moment` and some not.
    pub fn is_cut_by(&self, moment: Timestamp) -> bool {
        self.earliest < moment && moment <= self.latest
    }
}

/// For a transaction over samples. Its plans are made for the very days asked for.
pub const SETTINGS: &str = "SET LOCAL plan_cache_mode = force_custom_plan;
    SET LOCAL jit = off;
    SET LOCAL idle_in_transaction_session_timeout = '60s'";

/// A transaction in which the database stands still.
pub async fn begin_snapshot(pool: &PgPool) -> Result<Transaction<'static, Postgres>, Error> {
    // A dropped partition vanishes from older snapshots too, which the lock rules out.
    let begin = format!(
        "BEGIN ISOLATION LEVEL REPEATABLE READ; {SETTINGS}; LOCK ONLY samples IN ACCESS SHARE MODE"
    );
    Ok(pool.begin_with(AssertSqlSafe(begin)).await?)
}
