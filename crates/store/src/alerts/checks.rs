//! One check of one rule: claimed by a collector, worked out with no lock held, and saved only if
//! nobody has claimed or changed the rule since.

use jiff::{SignedDuration, Timestamp};
use jiff_sqlx::ToSqlx;
use sqlx::PgConnection;
use sqlx::types::Json;
use ttft_alert::{Step, Watch};
use ttft_api::{AlertKey, Observation, RuleText};

use super::history;
use crate::json_rows::read_all;
use crate::{Error, Site, Store};

#[derive(sqlx::FromRow)]
pub struct Check {
    rule_id: i32,
    claims: i64,
    #[sqlx(json)]
    pub site: Site,
    pub rule: String,
    #[sqlx(json)]
    pub definition: RuleText,
    pub notify: Option<Vec<String>>,
    /// How many of its groups have fired unmuted in the last hour.
    pub fired_lately: i64,
    /// With whether it was held.
    #[sqlx(skip)]
    pub firing: Vec<(AlertKey, Watch, bool)>,
}

pub struct Change {
    pub key: AlertKey,
    pub step: Step,
    pub observation: Observation,
    pub telling: Telling,
}

/// Of an alert that fires. Only those who were told of that hear of its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Telling {
    Now,
    /// It is muted, and may fire again, as the same alert, once it is not.
    Held,
    Never,
}

/// Groups that fire so soon after the first join its incident, while that is open.
const TOGETHER_WITHIN: SignedDuration = SignedDuration::from_mins(15);

impl Store {
    /// The rule that has been due the longest, which is then not due again for `pause`. Once
    /// samples are in ClickHouse, a collector that does not see them gets none.
    pub async fn claim_alert_check(
        &self,
        now: Timestamp,
        pause: SignedDuration,
    ) -> Result<Option<Check>, Error> {
        let claim = sqlx::query_as(
            "UPDATE alert_rules r SET due_at = $2, claims = claims + 1 FROM sites
             WHERE sites.id = site_id AND r.id =
                 (SELECT id FROM alert_rules WHERE due_at <= $1 ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
                 AND ($3 OR NOT EXISTS (TABLE clickhouse_shards))
             RETURNING to_jsonb(sites) AS site, r.id AS rule_id, claims, r.name AS rule, definition, notify,
                 (SELECT count(*) FROM alerts
                  WHERE site_id = sites.id AND rule = r.name AND NOT held AND $1 - interval '1 hour' < coalesce(
                      (SELECT min(created_at) FROM alert_notices WHERE alert_id = alerts.id), fired_at)) AS fired_lately",
        );
        let claim =
            claim.bind(now.to_sqlx()).bind((now + pause).to_sqlx()).bind(self.shards.is_some());
        let Some(check): Option<Check> = claim.fetch_optional(&self.pool).await? else {
            return Ok(None);
        };
        let select = sqlx::query_scalar(
            "SELECT jsonb_build_array(key, watch, held) FROM alerts WHERE site_id = $1 AND rule = $2 AND resolved_at IS NULL",
        );
        let firing = read_all(&self.pool, select.bind(check.site.id).bind(&check.rule));
        Ok(Some(Check { firing: firing.await?, ..check }))
    }

    /// Saves the changes with their notices, and says whether the check was still the latest.
    pub async fn save_alert_check(
        &self,
        check: &Check,
        (changes, problem): (&[Change], Option<&str>),
        destinations: &[String],
        now: Timestamp,
    ) -> Result<bool, Error> {
        let mut transaction = self.pool.begin().await?;
        // The site first, as its removal does, so that the two cannot deadlock.
        let lock = sqlx::query("SELECT FROM sites WHERE id = $1 FOR KEY SHARE");
        lock.bind(check.site.id).execute(&mut *transaction).await?;
        let update = sqlx::query(
            "UPDATE alert_rules SET checked_at = $3, problem = $4 WHERE id = $1 AND claims = $2",
        );
        let update = update.bind(check.rule_id).bind(check.claims).bind(now.to_sqlx());
        let is_latest = update.bind(problem).execute(&mut *transaction).await?.rows_affected() > 0;
        if is_latest {
            let incident = incident(&mut transaction, check, now).await?;
            for change in changes {
                apply(&mut transaction, check, change, (destinations, &incident), now).await?;
            }
        }
        transaction.commit().await?;
        Ok(is_latest)
    }
}

async fn incident(
    connection: &mut PgConnection,
    check: &Check,
    now: Timestamp,
) -> Result<String, Error> {
    let select = sqlx::query_scalar(
        "SELECT coalesce((
             SELECT incident FROM alerts JOIN alert_notices ON alert_id = alerts.id
             WHERE incident IN (SELECT incident FROM alerts WHERE site_id = $1 AND rule = $2 AND resolved_at IS NULL)
             GROUP BY incident HAVING min(created_at) > $3 LIMIT 1), gen_random_uuid())::text",
    );
    let select =
        select.bind(check.site.id).bind(&check.rule).bind((now - TOGETHER_WITHIN).to_sqlx());
    Ok(select.fetch_one(connection).await?)
}

async fn apply(
    connection: &mut PgConnection,
    check: &Check,
    Change { key, step, observation, telling }: &Change,
    (destinations, incident): (&[String], &str),
    now: Timestamp,
) -> Result<(), Error> {
    let about = |sql: &'static str, watch: &Watch| {
        sqlx::query(sql).bind(check.site.id).bind(&check.rule).bind(Json(key)).bind(Json(*watch))
    };
    let query = match step {
        Step::Fire(watch) => {
            let insert = "WITH alert AS (
                    INSERT INTO alerts (site_id, rule, key, watch, definition, fired_at, fired, held, incident)
                    VALUES ($1, $2, $3, $4, $5, $6, $7, $9, coalesce($10::uuid, gen_random_uuid()))
                    ON CONFLICT (site_id, rule, key) WHERE resolved_at IS NULL
                    DO UPDATE SET (watch, fired, held, incident) = ($4, $7, $9, excluded.incident)
                    RETURNING id)
                INSERT INTO alert_notices (alert_id, event, destination, created_at, due_at)
                SELECT id, 'fired', unnest($8::text[]), $6, $6 FROM alert";
            let insert = about(insert, watch).bind(Json(&check.definition)).bind(now.to_sqlx());
            let is_told = *telling == Telling::Now;
            let insert =
                insert.bind(Json(observation)).bind(if is_told { destinations } else { &[] });
            insert.bind(*telling == Telling::Held).bind(is_told.then_some(incident))
        }
        Step::GoOn(watch) => about(
            "UPDATE alerts SET watch = $4 WHERE site_id = $1 AND rule = $2 AND key = $3 AND resolved_at IS NULL",
            watch,
        ),
        Step::Resolve(reason) => {
            let rule = (check.site.id, check.rule.as_str());
            return history::end(connection, rule, Some((key, observation)), *reason, now).await;
        }
    };
    query.execute(connection).await?;
    Ok(())
}
