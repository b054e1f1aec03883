//! Everything that ttft keeps: in Postgres, and the samples on ClickHouse if it is given one.

mod alerts;
mod audit;
mod backup;
mod blocks;
mod classes;
mod clickhouse;
mod cluster;
mod columns;
mod connection;
mod daily_counts;
mod disk;
mod drops;
mod error;
mod history;
mod json_rows;
mod newest;
mod open_turns;
mod queue;
mod ranking;
mod removal;
mod rows;
mod samples;
mod scan;
mod schema;
mod selection;
mod sessions;
mod sites;
mod slots;
#[cfg(feature = "testing")]
pub mod testing;
mod tokens;
mod units;
mod write;

use std::sync::Arc;
use std::time::Duration;

pub use alerts::{Change, Check, DueNotice, DueSummary, MOST_MUTES, MOST_RULES, Telling};
pub use audit::NewEntry;
pub use backup::{BackedUp, BackupError, back_up, restore};
pub use clickhouse::ShardAddress;
pub use cluster::{Cluster, ClusterError};
pub use connection::read_database_url;
pub use drops::DropCount;
pub use error::Error;
pub use history::{HISTORY_STARTS_WITH, HistoryImport, ImportedDay};
pub use open_turns::SilentTurn;
pub use queue::Asker;
pub use ranking::Ranking;
pub use removal::DeletionStep;
pub use rows::{Cursor, Order};
pub use samples::DEFAULT_REPORT_MEMORY;
pub use selection::day_of;
pub use sessions::StoredSession;
pub use sites::Site;
pub use sqlx::postgres::PgConnectOptions;
use sqlx::postgres::PgPoolOptions;
use sqlx::{Connection, PgConnection, PgPool};
pub use tokens::{TokenHash, new_secret};
use ttft_question::SiteId;
pub use write::Written;

/// How long a call waits for a database that is away before it gives up.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Store {
    pool: PgPool,
    writer: write::Writer,
    scanner: Arc<scan::Scanner>,
    shards: Option<Arc<clickhouse::Shards>>,
    report_memory: usize,
    queues: Arc<queue::Queues>,
    asker: Asker,
    disk: Arc<disk::Disk>,
}

impl Store {
    /// Whether a database can be signed in to. It changes nothing.
    pub async fn reach(options: &PgConnectOptions) -> Result<(), Error> {
        let options = connection::as_ttft(options.clone());
        let reach = async { PgConnection::connect_with(&options).await?.close().await };
        Ok(tokio::time::timeout(2 * PATIENCE, reach).await.map_err(|_| Error::timed_out())??)
    }

    /// Connects, and brings the schema up to date.
    pub async fn open(options: PgConnectOptions) -> Result<Self, Error> {
        let options = connection::as_ttft(options);
        connection::check(&options).await?;
        schema::bring_up_to_date(&options).await?;
        let disk = Arc::<disk::Disk>::default();
        Ok(Self {
            // With the others, that makes the 20 which PgBouncer allows by default.
            pool: (PgPoolOptions::new().max_connections(7))
                .acquire_timeout(PATIENCE)
                .connect_lazy_with(options.clone()),
            writer: write::Writer::start(write::Copier::pair(&options), &disk),
            scanner: Arc::new(scan::Scanner::new(options, DEFAULT_REPORT_MEMORY)),
            shards: None,
            report_memory: DEFAULT_REPORT_MEMORY,
            queues: Arc::new(queue::Queues::new()),
            asker: Asker::Reader(SiteId(0), String::new()),
            disk,
        })
    }

    /// Fails unless the database answers and takes writes.
    pub async fn readiness(&self) -> Result<(), Error> {
        let written = self.writer.write_nothing().await;
        if self.disk.is_full() { Err(Error::DiskFull) } else { written }
    }

    pub async fn close(&self) {
        // Connections to a database that hangs never close.
        let close = async { tokio::join!(self.pool.close(), self.scanner.pool.close()) };
        let _ = tokio::time::timeout(PATIENCE, close).await;
    }
}
