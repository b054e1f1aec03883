//! Daily counts of what was not stored, by site and reason.

use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Error, SiteId, Store};

pub(crate) const DAYS_KEPT: i32 = 30;

#[derive(Clone)]
pub struct DropCount {
    pub site: Option<SiteId>,
    pub reason: &'static str,
    pub count: i64,
    pub last_detail: String,
}

#[derive(Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct DropTotal {
    pub reason: String,
    /// Samples, or requests where the samples in them could not be counted.
    pub count: i64,
    pub last_detail: String,
    #[schema(value_type = String, format = DateTime)]
    #[sqlx(try_from = "jiff_sqlx::Timestamp")]
    pub last_at: Timestamp,
}

impl Store {
    /// Each pair of site and reason may occur once.
    pub async fn add_drops(&self, drops: &[DropCount]) -> Result<(), Error> {
        let insert = sqlx::query(
            "INSERT INTO drops (site_id, day, reason, count, last_detail, last_at)
             SELECT site_id, (now() AT TIME ZONE 'UTC')::date, reason, count, detail, now()
             FROM unnest($1::int[], $2::text[], $3::bigint[], $4::text[]) AS new (site_id, reason, count, detail)
             WHERE site_id IS NULL OR site_id IN (SELECT id FROM sites)
             ORDER BY site_id, reason
             ON CONFLICT (coalesce(site_id, 0), day, reason) DO UPDATE
             SET count = drops.count + excluded.count, last_detail = excluded.last_detail, last_at = excluded.last_at",
        );
        (insert.bind(Vec::from_iter(drops.iter().map(|drop| drop.site))))
            .bind(Vec::from_iter(drops.iter().map(|drop| drop.reason)))
            .bind(Vec::from_iter(drops.iter().map(|drop| drop.count)))
            .bind(Vec::from_iter(drops.iter().map(|drop| drop.last_detail.as_str())))
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// A site's drops of the last 30 days or, given `None`, those whose site could not be told.
    pub async fn drops(&self, site: Option<SiteId>) -> Result<Vec<DropTotal>, Error> {
        let select = sqlx::query_as(
            "SELECT reason, sum(count)::bigint AS count, max(last_at) AS last_at,
                    (array_agg(last_detail ORDER BY day DESC))[1] AS last_detail
             FROM drops WHERE site_id IS NOT DISTINCT FROM $1 GROUP BY reason ORDER BY count DESC, reason",
        );
        Ok(select.bind(site).fetch_all(&self.pool).await?)
    }
}
