//! All that ttft keeps in Postgres as one stream, which any version of Postgres can take back.
//!
//! It is a line of JSON, and then for each table another, its rows as `COPY` writes them, and `\.`.
//! It names no role and no schema, and its tables are made by the migrations and not by the file.

mod restore;
mod save;

use std::io;

use jiff::Timestamp;
use jiff::civil::Date;
pub use restore::restore;
pub use save::back_up;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use crate::Error;

const FORMAT: u32 = 1;
/// Each after those that it refers to.
const TABLES: [&str; 24] = [
    "sites",
    "tokens",
    "sessions",
    "audit_log",
    "milestones",
    "removed_sites",
    "clickhouse_shards",
    "drops",
    "daily_counts",
    "alert_rules",
    "alerts",
    "alert_notices",
    "alert_mutes",
    "weekly_summaries",
    "open_turns",
    "last_listened",
    "recent_ids",
    "unsealed",
    "thinned_days",
    "blocks",
    "block_columns",
    "history_blocks",
    "history_columns",
    "samples",
];
const END_OF_ROWS: &[u8] = b"\\.\n";
const SETTINGS: &str = "SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = 0;
    SET LOCAL idle_in_transaction_session_timeout = 0";

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("ttft has never used this database, so there is nothing to back up")]
    Unused,
    #[error("{0} is of a later ttft; upgrade this one")]
    Later(&'static str),
    #[error("this is not a file that `ttft backup` wrote")]
    NotABackup,
    #[error("the backup is cut short or damaged, so nothing was restored")]
    Damaged,
    #[error("this database has sites already, so nothing was restored; name a new one")]
    InUse,
    #[error(
        "this database's tables are newer than the backup; name one that no collector has run on"
    )]
    Newer,
    #[error(transparent)]
    Store(#[from] Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<sqlx::Error> for BackupError {
    fn from(error: sqlx::Error) -> Self {
        Self::Store(error.into())
    }
}

/// What a backup holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct BackedUp {
    ttft_backup: u32,
    migration: i64,
    pub made_at: Timestamp,
    pub sites: Vec<String>,
    /// If so, the samples are not in it.
    pub has_shards: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Section {
    /// For `samples`, one day's.
    Rows { table: String, day: Option<Date>, columns: Vec<String> },
    /// The last id that each table has given out.
    End { last_ids: Vec<(String, i64)> },
}

/// None for a table of a later migration.
async fn columns_of(connection: &mut PgConnection, table: &str) -> Result<Vec<String>, Error> {
    let select = sqlx::query_scalar(
        "SELECT column_name::text FROM information_schema.columns
         WHERE table_schema = current_schema() AND table_name = $1 ORDER BY ordinal_position",
    );
    Ok(select.bind(table).fetch_all(connection).await?)
}

fn quoted(columns: &[String]) -> String {
    Vec::from_iter(columns.iter().map(|name| format!("\"{}\"", name.replace('"', "\"\""))))
        .join(", ")
}
