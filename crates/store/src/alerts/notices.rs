//! The queue of notices. One stays in it until its destination has taken it, or it is given up.

use jiff::{SignedDuration, Timestamp};
use jiff_sqlx::ToSqlx;
use serde::Deserialize;
use sqlx::types::Json;
use ttft_api::{Alert, Delivery, Event};

use crate::json_rows::read_all;
use crate::{Error, Store};

#[derive(Debug, Deserialize)]
pub struct DueNotice {
    id: i64,
    /// The same for every attempt, and for no other notice of any database.
    pub message_id: String,
    pub event: Event,
    state: Delivery,
    /// This one included.
    pub attempts: u32,
    pub site: String,
    pub simulated: bool,
    pub alert: Alert,
    /// The same for the groups that fired together.
    pub incident: String,
    /// The destination has been told of another of them, and not yet of its end.
    #[serde(default)]
    pub incident_goes_on: bool,
}

impl DueNotice {
    /// By its destination.
    pub fn is_known_to_have_ended(&self) -> bool {
        matches!((self.event, self.state), (Event::Resolved, Delivery::Delivered))
    }
}

impl Store {
    /// The oldest notice that is due, which nobody else then gets for `lease`, and if `together` the others
    /// of its check and incident. A notice waits for earlier ones about the same group, or if `together` the
    /// same rule, so that a resolution never overtakes its firing.
    pub async fn claim_notices(
        &self,
        (destination, together): (&str, bool),
        now: Timestamp,
        lease: SignedDuration,
    ) -> Result<Vec<DueNotice>, Error> {
        let claim = sqlx::query_scalar(
            "WITH next_of_each AS (
                 SELECT min(n.id) FROM alert_notices n JOIN alerts ON alerts.id = alert_id
                 WHERE destination = $1 AND state = 'pending' GROUP BY site_id, rule, CASE WHEN NOT $4 THEN key END),
             oldest AS (
                 SELECT id, event, created_at, (SELECT incident FROM alerts WHERE id = alert_id) FROM alert_notices
                 WHERE id IN (TABLE next_of_each) AND state = 'pending' AND due_at <= $2
                 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
             UPDATE alert_notices n SET due_at = $3, attempts = attempts + 1
             FROM oldest, alerts a JOIN sites ON sites.id = site_id
             WHERE a.id = alert_id AND destination = $1 AND state = 'pending' AND ($4 OR n.id = oldest.id)
                 AND (n.event, n.created_at, a.incident) = (oldest.event, oldest.created_at, oldest.incident)
             RETURNING to_jsonb(n) || jsonb_build_object(
                 'site', name, 'simulated', simulated, 'alert', to_jsonb(a), 'incident', a.incident,
                 'incident_goes_on', EXISTS (
                     SELECT FROM alert_notices other JOIN alerts ON alerts.id = other.alert_id
                     WHERE alerts.incident = a.incident AND other.destination = $1 GROUP BY other.alert_id
                     HAVING NOT bool_or(other.event = 'resolved' AND other.created_at <= n.created_at)))",
        );
        let claim = claim.bind(destination).bind(now.to_sqlx()).bind((now + lease).to_sqlx());
        let mut notices: Vec<DueNotice> = read_all(&self.pool, claim.bind(together)).await?;
        notices.sort_by_key(|notice| notice.id);
        Ok(notices)
    }

    /// `retry_at` counts only if they are still pending.
    pub async fn settle_notices(
        &self,
        notices: &[DueNotice],
        (state, problem): (Delivery, Option<&str>),
        retry_at: Timestamp,
    ) -> Result<(), Error> {
        let update = sqlx::query(
            "UPDATE alert_notices SET state = $2 ->> 0, problem = $3, due_at = $4
             WHERE id = ANY($1) AND (state = 'pending' OR $2 ->> 0 = 'delivered')",
        );
        let update = update.bind(Vec::from_iter(notices.iter().map(|notice| notice.id)));
        update
            .bind(Json([state]))
            .bind(problem)
            .bind(retry_at.to_sqlx())
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// The latest notice to a destination about each group that is firing, or has ended since `ended_since`.
    pub async fn latest_notices(
        &self,
        destination: &str,
        ended_since: Timestamp,
    ) -> Result<Vec<DueNotice>, Error> {
        let select = sqlx::query_scalar(
            "SELECT DISTINCT ON (site_id, rule, key) to_jsonb(n) || jsonb_build_object(
                 'site', name, 'simulated', simulated, 'alert', to_jsonb(a), 'incident', incident)
             FROM alert_notices n JOIN alerts a ON a.id = alert_id JOIN sites ON sites.id = site_id
             WHERE destination = $1 AND coalesce(resolved_at > $2, true) ORDER BY site_id, rule, key, n.id DESC",
        );
        read_all(&self.pool, select.bind(destination).bind(ended_since.to_sqlx())).await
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
