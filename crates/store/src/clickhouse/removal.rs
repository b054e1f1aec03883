//! Deletion and retention. Whole days are dropped; anything finer has the server rewrite their files.

use std::time::Duration;

use futures_util::future::try_join_all;
use jiff::Timestamp;
use ttft_question::{Selection, SiteId};

use super::schema::{DAY_MS, Tables, day_of, is_table};
use super::sql::{any, selected};
use super::{Shard, Shards};
use crate::removal::DAYS_IDS_ARE_KEPT;
use crate::units::millisecond;
use crate::{Error, Site};

const LONGEST_REWRITE: Duration = Duration::from_mins(30);

impl Shards {
    pub async fn delete_samples(&self, selection: &Selection) -> Result<u64, Error> {
        let selected = selected(selection);
        // Counted on all shards first, so that nothing is deleted while one is away.
        let counts = self.on_each(|shard| shard.count_samples(&selected)).await?;
        let holders = self.shards.iter().zip(&counts).filter(|(_, count)| **count > 0);
        try_join_all(holders.map(|(shard, _)| shard.delete_samples(&selected))).await?;
        Ok(counts.iter().sum())
    }

    /// A write that was under way when its site was removed may have come after the deletion, so the
    /// samples of `removed` sites go too.
    pub async fn expire(
        &self,
        sites: &[Site],
        removed: &[SiteId],
        now: Timestamp,
    ) -> Result<(), Error> {
        let old = |site: &Site| Selection {
            to: Some(site.oldest_kept(now)),
            ..Selection::all_of(site.id)
        };
        let expired = any(sites.iter().map(|site| selected(&old(site))));
        let orphaned = any(removed.iter().map(|site| selected(&Selection::all_of(*site))));
        let day = |moment| millisecond(moment).div_euclid(DAY_MS);
        let first_day_of_samples = sites.iter().map(|site| day(site.oldest_kept(now))).min();
        let first_day_of_ids = day(now) - i64::from(DAYS_IDS_ARE_KEPT);

        let expire = async |shard: &Shard| {
            let Tables { samples, id_times, expired_ids, .. } = &shard.tables;
            let written = day_of("written_at");
            let remember = format!(
                "INSERT INTO {expired_ids} (day, site_id, id_high, id_low)
                 SELECT {written}, site_id, id_high, id_low FROM {samples}
                 WHERE {expired} AND {written} >= {first_day_of_ids}"
            );
            shard.server.run(remember).await?;
            shard.drop_days_before(id_times, first_day_of_ids).await?;
            shard.drop_days_before(expired_ids, first_day_of_ids).await?;
            if let Some(first_day) = first_day_of_samples {
                shard.drop_days_before(samples, first_day).await?;
            }
            let unwanted = format!("{expired} OR {orphaned}");
            if shard.count_samples(&unwanted).await? > 0 {
                shard.delete_samples(&unwanted).await?;
            }
            Ok(())
        };
        self.on_each(expire).await.map(drop)
    }
}

impl Shard {
    async fn count_samples(&self, condition: &str) -> Result<u64, Error> {
        self.server.count(format!("FROM {} WHERE {condition}", self.tables.samples)).await
    }

    /// Returns once the rows are gone. The server goes over every part even if there are none.
    async fn delete_samples(&self, condition: &str) -> Result<(), Error> {
        let table = &self.tables.samples;
        self.server.run(format!("ALTER TABLE {table} DELETE WHERE {condition}")).await?;
        let unfinished = format!("FROM system.mutations WHERE {} AND is_done = 0", is_table(table));
        let wait = async {
            while self.server.count(unfinished.clone()).await? > 0 {
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
            Ok(())
        };
        let still_running =
            |_| Error::Unavailable("ClickHouse is still deleting the samples".into());
        tokio::time::timeout(LONGEST_REWRITE, wait).await.map_err(still_running)?
    }

    async fn drop_days_before(&self, table: &str, first_kept: i64) -> Result<(), Error> {
        let days = format!(
            "SELECT DISTINCT toInt64(partition) FROM system.parts WHERE {} AND active",
            is_table(table)
        );
        for (day,) in self.server.rows::<(i64,)>(days).await? {
            if day < first_kept {
                self.server.run(format!("ALTER TABLE {table} DROP PARTITION {day}")).await?;
            }
        }
        Ok(())
    }
}
