//! Daily counts of what was not stored, by site and reason.

use ttft_api::DropTotal;
use ttft_question::SiteId;

use crate::json_rows::read_all;
use crate::{Error, Store};

pub(crate) const DAYS_KEPT: i32 = 30;

#[derive(Clone)]
pub struct DropCount {
    pub site: Option<SiteId>,
    pub reason: &'static str,
    pub count: i64,
    pub last_detail: String,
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
        let select = sqlx::query_scalar(
            "SELECT jsonb_build_object('reason', reason, 'count', sum(count), 'last_at', max(last_at),
                 'last_detail', (array_agg(last_detail ORDER BY day DESC))[1])
             FROM drops WHERE site_id IS NOT DISTINCT FROM $1 GROUP BY reason ORDER BY sum(count) DESC, reason",
        );
        read_all(&self.pool, select.bind(site)).await
    }
}
