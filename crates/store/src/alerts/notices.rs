//! The queue of notices. One stays in it until its destination has taken it, or it is given up.

use jiff::{SignedDuration, Timestamp};
use jiff_sqlx::ToSqlx;
use serde::Deserialize;
use ttft_api::{Alert, Event};

use crate::json_rows::read_all;
use crate::{Error, Store};

#[derive(Debug, Deserialize)]
pub struct DueNotice {
    id: i64,
    /// The same for every attempt, and for no other notice of any database.
    pub message_id: String,
    pub event: Event,
    /// This one included.
    pub attempts: u32,
    pub site: String,
    pub simulated: bool,
    pub alert: Alert,
}

impl Store {
    /// The oldest notice that is due, which nobody else then gets for `lease`. A notice waits for
    /// earlier ones about the same group, so that a resolution never overtakes its firing.
    pub async fn claim_notice(
        &self,
        destination: &str,
        now: Timestamp,
        lease: SignedDuration,
    ) -> Result<Option<DueNotice>, Error> {
        let claim = sqlx::query_scalar(
            "WITH next_of_each_group AS (
                 SELECT min(n.id) FROM alert_notices n JOIN alerts ON alerts.id = alert_id
                 WHERE destination = $1 AND state = 'pending' GROUP BY site_id, rule, key)
             UPDATE alert_notices n SET due_at = $3, attempts = attempts + 1
             FROM alerts a JOIN sites ON sites.id = site_id
             WHERE a.id = alert_id AND n.id = (
                 SELECT id FROM alert_notices WHERE id IN (TABLE next_of_each_group) AND state = 'pending' AND due_at <= $2
                 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
             RETURNING to_jsonb(n) || jsonb_build_object('site', name, 'simulated', simulated, 'alert', to_jsonb(a))",
        );
        let claim = claim.bind(destination).bind(now.to_sqlx()).bind((now + lease).to_sqlx());
        Ok(read_all(&self.pool, claim).await?.pop())
    }

    pub async fn mark_delivered(&self, notice: &DueNotice) -> Result<(), Error> {
        let update = sqlx::query(
            "UPDATE alert_notices SET state = 'delivered', problem = NULL WHERE id = $1",
        );
        update.bind(notice.id).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn retry_notice(
        &self,
        notice: &DueNotice,
        problem: &str,
        at: Timestamp,
    ) -> Result<(), Error> {
        let update = sqlx::query(
            "UPDATE alert_notices SET problem = $2, due_at = $3 WHERE id = $1 AND state = 'pending'",
        );
        update.bind(notice.id).bind(problem).bind(at.to_sqlx()).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn give_up_notice(&self, notice: &DueNotice, problem: &str) -> Result<(), Error> {
        let update = sqlx::query(
            "UPDATE alert_notices SET state = 'failed', problem = $2 WHERE id = $1 AND state = 'pending'",
        );
        update.bind(notice.id).bind(problem).execute(&self.pool).await?;
        Ok(())
    }

    /// Returns how many there were.
    pub async fn give_up_notices(&self, made_before: Timestamp) -> Result<u64, Error> {
        let update = sqlx::query(
            "UPDATE alert_notices SET state = 'failed', problem = coalesce(problem, 'no collector with this destination took it')
             WHERE state = 'pending' AND created_at < $1",
        );
        Ok(update.bind(made_before.to_sqlx()).execute(&self.pool).await?.rows_affected())
    }
}
