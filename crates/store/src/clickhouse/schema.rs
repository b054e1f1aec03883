//! A shard's three tables. Each is split by the day, so that old rows leave by the partition.

use super::columns::{COLUMNS, Kind};
use super::server::Server;
use super::sql::text;
use crate::Error;

pub const DAY_MS: i64 = 86_400_000;
/// Older servers have no codecs, dictionaries or fsync.
const FIRST_MODERN_VERSION: u32 = 21;
const DURABLE: &str = ", fsync_after_insert = 1, fsync_part_directory = 1, \
                       min_rows_to_fsync_after_merge = 1";

/// Their names end in the shard's, so a query that reaches the wrong server or an emptied one fails.
pub struct Tables {
    pub shard_name: String,
    pub samples: String,
    /// The times at which a recent id may be found in `samples`. Merges drop what imports repeat.
    pub id_times: String,
    /// Recent ids whose samples are past their retention.
    pub expired_ids: String,
}

/// The days since 1970 of a `DateTime`, in UTC.
pub fn day_of(moment: &str) -> String {
    format!("intDiv(toUInt32({moment}), 86400)")
}

impl Tables {
    pub fn of(server: &Server, shard_name: &str) -> Self {
        let name = |table| format!("`{}`.{table}_{shard_name}", server.address.database);
        Self {
            shard_name: shard_name.to_owned(),
            samples: name("samples"),
            id_times: name("id_times"),
            expired_ids: name("expired_ids"),
        }
    }

    /// The names of the shards that are in a server's database.
    pub async fn shards_on(server: &Server) -> Result<Vec<String>, Error> {
        let database = text(&server.address.database);
        let tables: Vec<(String,)> = server
            .rows(format!("SELECT name FROM system.tables WHERE database = {database}"))
            .await?;
        Ok(tables
            .iter()
            .filter_map(|(name,)| Some(name.strip_prefix("samples_")?.into()))
            .collect())
    }

    /// Creates what is missing, down to the column of a new field.
    pub async fn update(&self, server: &Server) -> Result<(), Error> {
        let is_modern = is_modern(server).await?;
        let database = &server.address.database;
        // Asked first, since the user may have no right to make one.
        if server.count(format!("FROM system.databases WHERE name = {}", text(database))).await?
            == 0
        {
            server.run(format!("CREATE DATABASE IF NOT EXISTS `{database}`")).await?;
        }
        for table in self.definitions(is_modern) {
            let durable = if is_modern { DURABLE } else { "" };
            server.run(format!("CREATE TABLE IF NOT EXISTS {table}{durable}")).await?;
        }
        let columns = format!("SELECT name FROM system.columns WHERE {}", is_table(&self.samples));
        let present: Vec<(String,)> = server.rows(columns).await?;
        for column in COLUMNS.iter().filter(|(name, _)| present.iter().all(|it| it.0 != *name)) {
            let column = declare(*column, is_modern);
            server.run(format!("ALTER TABLE {} ADD COLUMN {column}", self.samples)).await?;
        }
        Ok(())
    }

    fn definitions(&self, is_modern: bool) -> [String; 3] {
        let Self { samples, id_times, expired_ids, .. } = self;
        let written = [("batch", Kind::Always("UInt64")), ("written_at", Kind::Always("DateTime"))];
        let columns = COLUMNS.iter().chain(&written).map(|column| declare(*column, is_modern));
        let columns = Vec::from_iter(columns).join(", ");
        // Each id that is looked up costs one granule and one compressed block of every part.
        let small_blocks = if is_modern { ", min_compress_block_size = 2048" } else { "" };
        [
            format!(
                "{id_times} (day UInt32, digest UInt64, time Int64) ENGINE = ReplacingMergeTree()
                 PARTITION BY day ORDER BY (digest, time)
                 SETTINGS index_granularity = 256{small_blocks}"
            ),
            format!(
                "{expired_ids} (day UInt32, site_id Int32, id_high UInt64, id_low UInt64)
                 ENGINE = MergeTree() PARTITION BY day ORDER BY (id_high, id_low)
                 SETTINGS index_granularity = 256{small_blocks}"
            ),
            format!(
                "{samples} ({columns}) ENGINE = MergeTree() PARTITION BY intDiv(time, {DAY_MS})
                 ORDER BY (site_id, time) SETTINGS index_granularity = 8192"
            ),
        ]
    }
}

/// Picks one of [`Tables`] from a table of `system`.
pub fn is_table(table: &str) -> String {
    let (database, name) = table.split_once('.').expect("it is named with its database");
    format!("database = {} AND table = {}", text(database.trim_matches('`')), text(name))
}

fn declare((name, kind): (&str, Kind), is_modern: bool) -> String {
    let stored = match kind {
        Kind::Label if is_modern => "LowCardinality(String)",
        Kind::List if is_modern => "Array(LowCardinality(String))",
        kind => kind.wire_type(),
    };
    let absent = if let Kind::Number(_) = kind { " DEFAULT -1" } else { "" };
    let codec = match name {
        _ if !is_modern => "",
        "time" => " CODEC(Delta, ZSTD)",
        _ => " CODEC(ZSTD)",
    };
    format!("{name} {stored}{absent}{codec}")
}

async fn is_modern(server: &Server) -> Result<bool, Error> {
    let major = "toUInt32(splitByChar('.', version())[1])";
    let is_modern =
        server.count(format!("FROM system.one WHERE {major} >= {FIRST_MODERN_VERSION}"));
    let is_modern = is_modern.await? > 0;
    if !is_modern {
        tracing::warn!(
            "ClickHouse at {} is too old to fsync, so a power cut can lose acknowledged samples",
            server.address
        );
    }
    Ok(is_modern)
}
