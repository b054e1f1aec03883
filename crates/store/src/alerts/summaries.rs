//! Which week's summary each destination has had. One row decides it for all collectors.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use jiff_sqlx::ToSqlx;
use sqlx::types::Json;
use ttft_api::{Delivery, SummaryDelivery};
use ttft_question::SiteId;

use crate::json_rows::read_all;
use crate::{Error, Store};

pub struct DueSummary<'a> {
    pub site: SiteId,
    pub destination: &'a str,
    pub week: Date,
}

impl Store {
    /// The number of this attempt, if one is to be made now. Nobody else then gets it for `lease`.
    pub async fn claim_summary(
        &self,
        due: &DueSummary<'_>,
        now: Timestamp,
        lease: SignedDuration,
    ) -> Result<Option<u32>, Error> {
        let claim = sqlx::query_scalar::<_, i32>(
            "INSERT INTO weekly_summaries AS s (site_id, destination, week, due_at)
             SELECT id, $2, $3, $5 FROM sites WHERE id = $1 AND ($6 OR NOT EXISTS (TABLE clickhouse_shards))
             ON CONFLICT (site_id, destination) DO UPDATE SET week = $3, due_at = $5, state = 'pending',
                 attempts = CASE WHEN s.week = $3 THEN s.attempts + 1 ELSE 1 END,
                 problem = CASE WHEN s.week = $3 THEN s.problem END
             WHERE s.week < $3 OR (s.week = $3 AND s.state = 'pending' AND s.due_at <= $4)
             RETURNING attempts",
        );
        let claim = claim.bind(due.site).bind(due.destination).bind(due.week.to_sqlx());
        let claim =
            claim.bind(now.to_sqlx()).bind((now + lease).to_sqlx()).bind(self.shards.is_some());
        Ok(claim.fetch_optional(&self.pool).await?.map(i32::unsigned_abs))
    }

    /// `retry_at` counts only if it is still pending.
    pub async fn settle_summary(
        &self,
        due: &DueSummary<'_>,
        (state, problem): (Delivery, Option<&str>),
        retry_at: Timestamp,
    ) -> Result<(), Error> {
        let update = sqlx::query(
            "UPDATE weekly_summaries SET state = $4 ->> 0, problem = $5, due_at = $6
             WHERE (site_id, destination, week) = ($1, $2, $3) AND state = 'pending'",
        );
        let update = update.bind(due.site).bind(due.destination).bind(due.week.to_sqlx());
        update
            .bind(Json([state]))
            .bind(problem)
            .bind(retry_at.to_sqlx())
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// By destination.
    pub async fn summaries_sent(
        &self,
        site: SiteId,
    ) -> Result<BTreeMap<String, SummaryDelivery>, Error> {
        let select = sqlx::query_scalar(
            "SELECT jsonb_build_array(destination, to_jsonb(s)) FROM weekly_summaries s WHERE site_id = $1",
        );
        Ok(read_all::<(_, _)>(&self.pool, select.bind(site)).await?.into_iter().collect())
    }
}
