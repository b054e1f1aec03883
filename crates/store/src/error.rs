use ttft_question::Unanswered;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Trying again later can work.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    #[error("too many samples are waiting to be written")]
    Busy,
    #[error("the database's disk is full")]
    DiskFull,
    #[error("too many reports are waiting; try again shortly, with fewer at once")]
    Crowded,
    #[error("the report took more than {0:?}; narrow its period or its groups")]
    TooSlow(std::time::Duration),
    #[error("the report does not fit in memory: {0}; narrow it, or raise --report-memory")]
    TooLarge(&'static str),
    #[error("a block of samples is damaged; run SELECT ttft_rebuild_blocks() in the database")]
    DamagedBlock,
    #[error(
        "the history of {0} is damaged; delete that day, and import it again from an export or a backup"
    )]
    DamagedHistory(jiff::civil::Date),
    #[error("a block of samples has format {0}, which a later ttft wrote; upgrade this collector")]
    LaterBlockFormat(i16),
    #[error("the database's encoding is {0}; create it with ENCODING 'UTF8'")]
    Encoding(String),
    #[error(
        "{0}, so nothing was changed. Give ttft a database or a schema of its own; see \"Your own\" in docs/operations.md"
    )]
    NotOurs(String),
    #[error(
        "a pooler shares this connection's session, and does not keep its prepared statements. In PgBouncer, set \
         pool_mode = session for this database, or from version 1.21 set max_prepared_statements = 200"
    )]
    SharedSession,
    #[error("the schema could not be migrated: {0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("ClickHouse at {address} refused a query: {cause}")]
    Shard { address: String, code: Option<u32>, cause: String },
    #[error(
        "this database's samples are on {listed} ClickHouse shards, so give --clickhouse-url for each; {given} given"
    )]
    ShardCount { listed: usize, given: usize },
    #[error(
        "no --clickhouse-url leads to the table samples_{0}, and reports would be wrong without it; see \"A lost shard\" in docs/scaling.md"
    )]
    ShardMissing(String),
    #[error("{0}")]
    Database(sqlx::Error),
}

impl Error {
    pub fn timed_out() -> Self {
        Self::Unavailable("it did not answer in time".into())
    }

    pub(crate) fn sql_state(&self) -> Option<String> {
        match self {
            Self::Database(error) => sql_state(error),
            _ => None,
        }
    }
}

fn sql_state(error: &sqlx::Error) -> Option<String> {
    Some(error.as_database_error()?.code()?.into_owned())
}

const DISK_FULL: &str = "53100";
/// SQLSTATE prefixes: connection, read-only standby, idle too long, deadlock, resources, lock, shutdown, I/O.
const PASSING_STATES: [&str; 8] = ["08", "25006", "25P03", "40", "53", "55P03", "57", "58"];

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{Io, PoolClosed, PoolTimedOut, Tls};
        if sql_state(&error).as_deref() == Some(DISK_FULL) {
            return Self::DiskFull;
        }
        let passing = matches!(error, Io(_) | Tls(_) | PoolTimedOut | PoolClosed)
            || sql_state(&error)
                .is_some_and(|state| PASSING_STATES.iter().any(|prefix| state.starts_with(prefix)));
        if passing { Self::Unavailable(error.to_string()) } else { Self::Database(error) }
    }
}

impl From<Error> for Unanswered {
    fn from(error: Error) -> Self {
        match error {
            Error::Unavailable(_) | Error::Busy => Self::Unavailable(error.to_string()),
            Error::DiskFull | Error::Crowded | Error::TooSlow(_) => {
                Self::Strained(error.to_string())
            }
            Error::DamagedBlock | Error::DamagedHistory(_) | Error::LaterBlockFormat(_) => {
                Self::Unreadable(error.to_string())
            }
            Error::TooLarge(_) => Self::TooLarge(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}
