//! One transaction: claim the ids, then copy the rows whose ids were new.

use std::collections::{BTreeSet, HashSet};

use jiff::civil::Date;
use jiff::tz::Offset;
use sqlx::postgres::PgConnectOptions;
use sqlx::types::Uuid;
use sqlx::{Connection, PgConnection};
use ttft_sample::Sample;

use super::Written;
use crate::blocks::marks;
use crate::{Error, SiteId, columns};

pub type Row<'a> = (SiteId, &'a Sample);

pub struct Session {
    connection: PgConnection,
    days_with_partitions: HashSet<Date>,
}

impl Session {
    pub async fn open(options: &PgConnectOptions) -> Result<Self, Error> {
        let mut connection = PgConnection::connect_with(options).await?;
        // If the link is cut mid-transaction, Postgres must let go of the ids so that a retry can have them.
        sqlx::raw_sql("SET idle_in_transaction_session_timeout = '10s'")
            .execute(&mut connection)
            .await?;
        Ok(Self { connection, days_with_partitions: HashSet::new() })
    }

    pub async fn commit(&mut self, rows: &[Row<'_>]) -> Result<Vec<Written>, Error> {
        self.ensure_partitions(rows).await?;
        let mut transaction = self.connection.begin().await?;
        let sites = lock_sites(&mut transaction, rows).await?;
        let mut new_ids =
            claim_ids(&mut transaction, rows.iter().filter(|(site, _)| sites.contains(site)))
                .await?;
        let written: Vec<_> = (rows.iter())
            .map(|(site, sample)| match new_ids.remove(&(Uuid::from_u128(sample.id.0), *site)) {
                true => Written::Stored,
                false if sites.contains(site) => Written::Duplicate,
                false => Written::Refused("the site has been removed".into()),
            })
            .collect();
        if written.contains(&Written::Stored) {
            let new_rows =
                rows.iter().zip(&written).filter(|(_, written)| **written == Written::Stored);
            let (batch, new_rows) = (rand::random(), new_rows.map(|(row, _)| *row));
            let times = new_rows.clone().map(|(site, sample)| (site, sample.time));
            marks::mark_written(&mut transaction, batch, Vec::from_iter(times)).await?;
            let data = columns::copy_data(batch, new_rows);
            let mut copy = transaction.copy_in_raw(&columns::copy_statement()).await?;
            copy.send(data).await?;
            copy.finish().await?;
        }
        transaction.commit().await?;
        Ok(written)
    }

    async fn ensure_partitions(&mut self, rows: &[Row<'_>]) -> Result<(), Error> {
        let days: BTreeSet<_> =
            rows.iter().map(|(_, sample)| Offset::UTC.to_datetime(sample.time).date()).collect();
        for day in days {
            if self.days_with_partitions.insert(day) {
                let ensure = sqlx::query("SELECT ensure_samples_partition($1)")
                    .bind(jiff_sqlx::Date::from(day));
                ensure.execute(&mut self.connection).await?;
            }
        }
        Ok(())
    }
}

/// The sites that still exist. Removing one now waits for this commit, and so finds its rows.
async fn lock_sites(connection: &mut PgConnection, rows: &[Row<'_>]) -> Result<Vec<SiteId>, Error> {
    let sites = Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|(site, _)| *site)));
    let select = sqlx::query_scalar("SELECT id FROM sites WHERE id = ANY($1) FOR KEY SHARE");
    Ok(select.bind(sites).fetch_all(connection).await?)
}

/// The ids that no one had claimed. A claim that is not yet committed elsewhere is waited for.
async fn claim_ids<'a>(
    connection: &mut PgConnection,
    rows: impl Iterator<Item = &'a Row<'a>>,
) -> Result<HashSet<(Uuid, SiteId)>, Error> {
    let mut keys: Vec<_> =
        rows.map(|(site, sample)| (Uuid::from_u128(sample.id.0), *site)).collect();
    // All writers claim in one order, so none can deadlock.
    keys.sort_unstable();
    let (ids, sites): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
    let insert = sqlx::query_as(
        "INSERT INTO recent_ids (id, site_id) SELECT * FROM unnest($1::uuid[], $2::int[])
         ON CONFLICT DO NOTHING RETURNING id, site_id",
    );
    Ok(insert.bind(ids).bind(sites).fetch_all(connection).await?.into_iter().collect())
}
