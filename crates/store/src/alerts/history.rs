//! Alerts, firing and ended.

use jiff::Timestamp;
use jiff_sqlx::ToSqlx;
use sqlx::PgConnection;
use sqlx::types::Json;
use ttft_api::{Alert, AlertKey, Observation, Reason};
use ttft_question::SiteId;

use crate::json_rows::read_all;
use crate::{Error, Store};

impl Store {
    /// Those that are firing, and then the others; the newest first.
    pub async fn alerts(&self, site: SiteId, offset: u32, limit: u32) -> Result<Vec<Alert>, Error> {
        let select = sqlx::query_scalar(
            "SELECT to_jsonb(a) || jsonb_build_object('notices',
                 ARRAY(SELECT to_jsonb(n) FROM alert_notices n WHERE alert_id = a.id ORDER BY id))
             FROM alerts a WHERE site_id = $1
             ORDER BY resolved_at IS NOT NULL, fired_at DESC, id DESC OFFSET $2 LIMIT $3",
        );
        read_all(&self.pool, select.bind(site).bind(i64::from(offset)).bind(i64::from(limit))).await
    }
}

/// Ends one group's alert, or all of the rule's. Whoever was told that it fired is told this too.
pub(super) async fn end(
    connection: &mut PgConnection,
    (site, rule): (SiteId, &str),
    group: Option<(&AlertKey, &Observation)>,
    reason: Reason,
    now: Timestamp,
) -> Result<(), Error> {
    let update = sqlx::query(
        "WITH ended AS (
             UPDATE alerts SET resolved = $4, reason = $5 ->> 0, resolved_at = $6
             WHERE site_id = $1 AND rule = $2 AND key = coalesce($3, key) AND resolved_at IS NULL RETURNING id)
         INSERT INTO alert_notices (alert_id, event, destination, created_at, due_at)
         SELECT alert_id, 'resolved', destination, $6, $6 FROM alert_notices JOIN ended ON ended.id = alert_id",
    );
    let (key, observation) = group.unzip();
    let update = update.bind(site).bind(rule).bind(key.map(Json)).bind(observation.map(Json));
    update.bind(Json([reason])).bind(now.to_sqlx()).execute(connection).await?;
    Ok(())
}
