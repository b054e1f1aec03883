use jiff::Timestamp;
use jiff_sqlx::ToSqlx;
use ttft_api::Mute;
use ttft_question::SiteId;

use crate::json_rows::read_all;
use crate::{Error, Store};

/// For one site.
pub const MOST_MUTES: usize = 100;

impl Store {
    /// Those that have not run out by `now`.
    pub async fn mutes(&self, site: SiteId, now: Timestamp) -> Result<Vec<Mute>, Error> {
        let select = sqlx::query_scalar(
            "SELECT to_jsonb(m) || jsonb_build_object('where', filters) FROM alert_mutes m
             WHERE site_id = $1 AND until > $2 ORDER BY until, id",
        );
        read_all(&self.pool, select.bind(site).bind(now.to_sqlx())).await
    }

    /// In place of one for the same rule and groups. Returns its id, or `None` if there is no room.
    pub async fn add_mute(
        &self,
        site: SiteId,
        mute: &Mute,
        now: Timestamp,
    ) -> Result<Option<i32>, Error> {
        let insert = sqlx::query_scalar(
            "WITH gone AS (
                 DELETE FROM alert_mutes
                 WHERE site_id = $1 AND (until <= $6 OR (rule, filters) IS NOT DISTINCT FROM ($2, $3)) RETURNING id)
             INSERT INTO alert_mutes (site_id, rule, filters, until, note) SELECT $1, $2, $3, $4, $5
             WHERE (SELECT count(*) FROM alert_mutes WHERE site_id = $1 AND id NOT IN (TABLE gone)) < $7
             RETURNING id",
        );
        let filters = Vec::from_iter(mute.filters.iter().map(ToString::to_string));
        let insert = insert.bind(site).bind(&mute.rule).bind(filters).bind(mute.until.to_sqlx());
        let insert = insert.bind(&mute.note).bind(now.to_sqlx()).bind(MOST_MUTES as i64);
        Ok(insert.fetch_optional(&self.pool).await?)
    }

    pub async fn remove_mute(&self, site: SiteId, id: i32) -> Result<(), Error> {
        let delete = sqlx::query("DELETE FROM alert_mutes WHERE site_id = $1 AND id = $2");
        delete.bind(site).bind(id).execute(&self.pool).await?;
        Ok(())
    }
}
