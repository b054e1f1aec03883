//! Everything that ttft keeps: in Postgres, and the samples on ClickHouse if it is given one.

mod alerts;
mod blocks;
mod classes;
mod clickhouse;
mod cluster;
mod columns;
mod drops;
mod error;
mod json_rows;
mod newest;
mod open_turns;
mod ranking;
mod removal;
mod rows;
mod samples;
mod scan;
mod selection;
mod sites;
mod slots;
#[cfg(feature = "testing")]
pub mod testing;
mod tokens;
mod units;
mod write;

use std::sync::Arc;
use std::time::Duration;

pub use alerts::{Change, Check, DueNotice, MOST_RULES};
pub use clickhouse::ShardAddress;
pub use cluster::{Cluster, ClusterError};
pub use drops::DropCount;
pub use error::Error;
pub use open_turns::SilentTurn;
pub use ranking::Ranking;
pub use rows::{Cursor, Order};
pub use samples::DEFAULT_REPORT_MEMORY;
pub use sites::Site;
pub use sqlx::postgres::PgConnectOptions;
use sqlx::postgres::PgPoolOptions;
use sqlx::{Connection, PgConnection, PgPool};
pub use tokens::{TokenHash, new_secret};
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
}

impl Store {
    /// Whether a database can be signed in to. It changes nothing.
    pub async fn reach(options: &PgConnectOptions) -> Result<(), Error> {
        let reach = async { PgConnection::connect_with(options).await?.close().await };
        Ok(tokio::time::timeout(2 * PATIENCE, reach).await.map_err(|_| Error::timed_out())??)
    }

    /// Connects, and brings the schema up to date.
    pub async fn open(options: PgConnectOptions) -> Result<Self, Error> {
        let options = options.application_name("ttft");
        let mut connection = PgConnection::connect_with(&options).await?;
        check_settings(&mut connection).await?;
        // An older collector must still start while a newer one rolls out beside it.
        sqlx::migrate!("../../migrations").set_ignore_missing(true).run(&mut connection).await?;
        connection.close().await?;
        let pool = PgPoolOptions::new()
            .max_connections(8)
            .acquire_timeout(PATIENCE)
            .connect_lazy_with(options.clone());
        let scanner = Arc::new(scan::Scanner::new(options.clone(), DEFAULT_REPORT_MEMORY));
        let writer = write::Writer::start(write::Copier::pair(&options));
        Ok(Self { pool, writer, scanner, shards: None, report_memory: DEFAULT_REPORT_MEMORY })
    }

    /// Whether the database answers and takes writes.
    pub async fn is_ready(&self) -> bool {
        self.writer.is_ready().await
    }

    pub async fn close(&self) {
        // Connections to a database that hangs never close.
        let close = async { tokio::join!(self.pool.close(), self.scanner.pool.close()) };
        let _ = tokio::time::timeout(PATIENCE, close).await;
    }
}

async fn check_settings(connection: &mut PgConnection) -> Result<(), Error> {
    let (encoding, durable): (String, bool) = sqlx::query_as(
        "SELECT current_setting('server_encoding'),
                current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'",
    )
    .fetch_one(connection)
    .await?;
    if !durable {
        tracing::warn!(
            "Postgres has fsync or synchronous_commit off, so a crash can lose acknowledged samples"
        );
    }
    if encoding == "UTF8" { Ok(()) } else { Err(Error::Encoding(encoding)) }
}
