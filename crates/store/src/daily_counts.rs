//! How many samples each site has taken today, on all collectors together.

use jiff::civil::Date;
use jiff_sqlx::ToSqlx;
use ttft_question::SiteId;

use crate::{Error, Store};

impl Store {
    /// Each site may occur once. Returns the day's totals of the same sites.
    pub async fn add_to_daily_counts(
        &self,
        day: Date,
        added: &[(SiteId, i64)],
    ) -> Result<Vec<(SiteId, i64)>, Error> {
        let (sites, samples): (Vec<_>, Vec<_>) = added.iter().copied().unzip();
        let add = sqlx::query_as(
            "INSERT INTO daily_counts AS old (site_id, day, samples)
             SELECT site_id, $1, samples FROM unnest($2::int[], $3::bigint[]) AS new (site_id, samples)
             WHERE site_id IN (SELECT id FROM sites) ORDER BY site_id
             ON CONFLICT (site_id) DO UPDATE
             SET day = $1, samples = excluded.samples + CASE WHEN old.day = $1 THEN old.samples ELSE 0 END
             WHERE old.day <= $1 RETURNING site_id, samples",
        );
        Ok(add.bind(day.to_sqlx()).bind(sites).bind(samples).fetch_all(&self.pool).await?)
    }
}
