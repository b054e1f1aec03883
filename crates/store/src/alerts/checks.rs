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
    /// How many of its groups have fired in the last hour.
    pub fired_lately: i64,
    #[sqlx(skip)]
    pub firing: Vec<(AlertKey, Watch)>,
}

pub struct Change {
    pub key: AlertKey,
    pub step: Step,
    pub observation: Observation,
    /// If not, it fires without a notice, and so it ends without one.
    pub is_told: bool,
}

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
                  WHERE site_id = sites.id AND rule = r.name AND fired_at > $1 - interval '1 hour') AS fired_lately",
        );
        let claim =
            claim.bind(now.to_sqlx()).bind((now + pause).to_sqlx()).bind(self.shards.is_some());
        let Some(check): Option<Check> = claim.fetch_optional(&self.pool).await? else {
            return Ok(None);
        };
        let select = sqlx::query_scalar(
            "SELECT jsonb_build_array(key, watch) FROM alerts WHERE site_id = $1 AND rule = $2 AND resolved_at IS NULL",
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
            for change in changes {
                apply(&mut transaction, check, change, destinations, now).await?;
            }
        }
        transaction.commit().await?;
        Ok(is_latest)
    }
}

async fn apply(
    connection: &mut PgConnection,
    check: &Check,
    Change { key, step, observation, is_told }: &Change,
    destinations: &[String],
    now: Timestamp,
) -> Result<(), Error> {
    let about = |sql: &'static str, watch: &Watch| {
        sqlx::query(sql).bind(check.site.id).bind(&check.rule).bind(Json(key)).bind(Json(*watch))
    };
    let query = match step {
        Step::Fire(watch) => {
            let insert = "WITH alert AS (
                    INSERT INTO alerts (site_id, rule, key, watch, definition, fired_at, fired)
                    VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id)
                INSERT INTO alert_notices (alert_id, event, destination, created_at, due_at)
                SELECT id, 'fired', unnest($8::text[]), $6, $6 FROM alert";
            let insert = about(insert, watch).bind(Json(&check.definition)).bind(now.to_sqlx());
            insert.bind(Json(observation)).bind(if *is_told { destinations } else { &[] })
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
