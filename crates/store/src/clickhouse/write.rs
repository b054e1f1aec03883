//! Stores each id once, on servers that have neither unique keys nor transactions.
//!
//! An id always goes to the same shard. There, its time is noted in `id_times` first, so every stored
//! sample can be found from its id. One statement then inserts the rows that cannot be found, and the
//! server runs one such statement at a time. A write that is cut off anywhere, or arrives long after
//! its sender gave up, leaves at most a note that leads to nothing.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use foldhash::HashSet;
use futures_util::future::join_all;
use jiff::civil::Date;
use sqlx::PgPool;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use ttft_question::SiteId;
use ttft_sample::{Sample, SampleId};

use super::columns::{self, COLUMNS, KEY_BYTES, KEY_COLUMNS, halves};
use super::schema::{DAY_MS, Tables, day_of};
use super::server::{Given, SAME_QUERY_ID_IS_RUNNING};
use super::sql::{list, text};
use super::{Shard, Shards};
use crate::selection::start_of;
use crate::units::millisecond;
use crate::write::{Committer, Encoded};
use crate::{Error, PATIENCE, Written};

/// Ids that share one only cost a look at each other's rows.
const DIGEST: &str = "bitXor(id_high, id_low)";
const KEY: &str = "site_id, id_high, id_low";

static ROW_STRUCTURE: LazyLock<String> = LazyLock::new(|| structure(COLUMNS.len()));
static KEY_STRUCTURE: LazyLock<String> = LazyLock::new(|| structure(KEY_COLUMNS));

type Key = (i32, u64, u64);

pub struct Inserter {
    shards: Arc<Shards>,
    /// Its own connection, so that nothing can keep it waiting for one.
    postgres: PgPool,
    /// Kept until a commit works, so that the rows of a failed attempt do not count as duplicates.
    batch: u64,
}

impl Inserter {
    pub fn new(shards: Arc<Shards>, postgres: PgConnectOptions) -> Self {
        let pool = PgPoolOptions::new().max_connections(1).acquire_timeout(PATIENCE);
        Self { shards, postgres: pool.connect_lazy_with(postgres), batch: rand::random() }
    }
}

impl Committer for Inserter {
    /// Each commit makes files that the server must merge.
    const PAUSE_AFTER_FEW: Duration = Duration::from_millis(200);

    fn encode(site: SiteId, sample: &Sample) -> Vec<u8> {
        columns::encode(site, sample)
    }

    async fn commit(&mut self, rows: &[&Encoded]) -> Result<Vec<Written>, Error> {
        let sites = Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|row| row.site)));
        let living = sqlx::query_scalar("SELECT id FROM sites WHERE id = ANY($1)").bind(sites);
        let living: Vec<SiteId> = living.fetch_all(&self.postgres).await?;

        let shards = &self.shards.shards;
        let (mut shares, mut seen) = (vec![Vec::new(); shards.len()], HashSet::default());
        for &row in rows.iter().filter(|row| living.contains(&row.site) && seen.insert(key_of(row)))
        {
            shares[position_of(row.id, shards.len())].push(row);
        }
        // A write of nothing asks whether all could be written to.
        let needed = shards.iter().zip(&shares).filter(|(_, it)| !it.is_empty() || rows.is_empty());
        let mut stored = HashSet::default();
        for keys in join_all(needed.map(|(shard, share)| shard.insert(share, self.batch))).await {
            stored.extend(keys?);
        }
        self.batch = rand::random();
        let written =
            |row: &&Encoded| Written::of(stored.remove(&key_of(row)), living.contains(&row.site));
        Ok(rows.iter().map(written).collect())
    }
}

fn key_of(row: &Encoded) -> Key {
    let (high, low) = halves(row.id);
    (row.site.0, high, low)
}

/// Stored samples depend on this, so it never changes. The multiplier spreads ids that are not random.
fn position_of(id: SampleId, shards: usize) -> usize {
    let (high, low) = halves(id);
    let spread = (high ^ low).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(spread) * shards as u128) >> 64) as usize
}

fn structure(columns: usize) -> String {
    list(COLUMNS[..columns].iter().map(|(name, kind)| format!("{name} {}", kind.wire_type())))
}

impl Shard {
    /// Returns the keys of the rows that are stored as part of this batch.
    async fn insert(&self, rows: &[&Encoded], batch: u64) -> Result<Vec<Key>, Error> {
        let Tables { samples, id_times, expired_ids, .. } = &self.tables;
        let given = |structure, part: fn(&Encoded) -> &[u8]| Given {
            structure,
            row_binary: Vec::from_iter(rows.iter().map(|row| part(row))).concat().into(),
        };
        let keys = given(&KEY_STRUCTURE, |row| &row.columns[..KEY_BYTES]);
        self.server.ask_about(&keys, &self.note_times("given"), None).await?.finish().await?;
        if rows.is_empty() {
            return Ok(Vec::new());
        }

        let columns = list(COLUMNS.iter().map(|(name, _)| name));
        let sites = list(BTreeSet::from_iter(rows.iter().map(|row| row.site.0)));
        let insert_new = format!(
            "INSERT INTO {samples} ({columns}, batch, written_at) SELECT {columns}, {batch}, now() FROM given
             WHERE ({KEY}) NOT IN (SELECT {KEY} FROM {samples} WHERE site_id IN ({sites}) AND time IN
                     (SELECT time FROM {id_times} WHERE digest IN (SELECT {DIGEST} FROM given)))
                 AND ({KEY}) NOT IN
                     (SELECT {KEY} FROM {expired_ids} WHERE id_high IN (SELECT id_high FROM given))"
        );
        self.run_alone(&given(&ROW_STRUCTURE, |row| &row.columns), &insert_new).await?;

        let stored = format!(
            "SELECT {KEY} FROM {samples}
             WHERE site_id IN ({sites}) AND time IN (SELECT time FROM given) AND batch = {batch}"
        );
        self.server.ask_about(&keys, &stored, None).await?.rows().await
    }

    fn note_times(&self, source: &str) -> String {
        let (id_times, today) = (&self.tables.id_times, day_of("now()"));
        format!(
            "INSERT INTO {id_times} (day, digest, time) SELECT {today}, {DIGEST}, time FROM {source}"
        )
    }

    /// Waits while another collector's statement, or an abandoned one, runs on this shard.
    async fn run_alone(&self, given: &Given<'_>, sql: &str) -> Result<(), Error> {
        let query_id = format!("ttft-write-{}", self.tables.shard_name);
        let running = format!("FROM system.processes WHERE query_id = {}", text(&query_id));
        loop {
            match self.server.ask_about(given, sql, Some(&query_id)).await {
                Err(Error::Shard { code: Some(SAME_QUERY_ID_IS_RUNNING), .. }) => {}
                answer => return answer?.finish().await,
            }
            // Asking costs far less than sending the rows again.
            while {
                tokio::time::sleep(Duration::from_millis(rand::random_range(5..30))).await;
                self.server.count(running.clone()).await? > 0
            } {}
        }
    }
}

impl Shards {
    pub async fn recall_ids(&self, site: SiteId, day: Date) -> Result<(), Error> {
        let from = millisecond(start_of(day));
        let of_day =
            format!("site_id = {} AND time >= {from} AND time < {}", site.0, from + DAY_MS);
        let note =
            |shard: &Shard| shard.note_times(&format!("{} WHERE {of_day}", shard.tables.samples));
        self.on_each(|shard| shard.server.run(note(shard))).await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::{SampleId, position_of};

    #[test]
    fn an_id_belongs_to_the_same_shard_in_every_release() {
        let ids = [0, 1, 2, 3, 0x0f8f_ad5b_d9cb_469f_a165_7086_7728_950e];
        assert_eq!(ids.map(|id| position_of(SampleId(id), 8)), [0, 4, 1, 6, 1]);
    }
}
