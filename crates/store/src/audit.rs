//! Who changed or deleted what.

use sqlx::types::Json;
use ttft_api::{AuditEntry, AuditParams, Via};
use ttft_question::SiteId;

use crate::json_rows::read_all;
use crate::{Error, Store};

pub const DAYS_KEPT: i32 = 400;

pub struct NewEntry<'a> {
    pub who: &'a str,
    pub via: Via,
    /// One that is being added has no id yet.
    pub site: Option<(Option<SiteId>, &'a str)>,
    pub what: &'a str,
    /// It is a further step, which shares the entry of the same in the last hour.
    pub continues: bool,
}

impl Store {
    /// Returns its id.
    pub async fn add_audit_entry(&self, entry: NewEntry<'_>) -> Result<i64, Error> {
        let insert = sqlx::query_scalar(
            "WITH earlier AS (
                 SELECT id FROM (SELECT * FROM audit_log WHERE $6 ORDER BY id DESC LIMIT 1000) AS latest
                 WHERE (who, via, site_id, what) = ($1, $2 ->> 0, $3, $5) AND at > now() - interval '1 hour'
                 ORDER BY id DESC LIMIT 1),
             added AS (
                 INSERT INTO audit_log (who, via, site_id, site, what)
                 SELECT $1, $2 ->> 0, $3, $4, $5 WHERE NOT EXISTS (TABLE earlier) RETURNING id)
             TABLE earlier UNION ALL TABLE added",
        );
        let (id, name) = entry.site.unzip();
        let insert = insert.bind(entry.who).bind(Json([entry.via])).bind(id.flatten()).bind(name);
        Ok(insert.bind(entry.what).bind(entry.continues).fetch_one(&self.pool).await?)
    }

    /// Adds what was known only afterwards.
    pub async fn amend_audit_entry(
        &self,
        id: i64,
        words: &str,
        samples: Option<u64>,
    ) -> Result<(), Error> {
        let update = sqlx::query(
            "UPDATE audit_log SET what = what || $2, samples = coalesce(samples + $3, samples, $3) WHERE id = $1",
        );
        update.bind(id).bind(words).bind(samples.map(|it| it as i64)).execute(&self.pool).await?;
        Ok(())
    }

    /// For a change that was refused.
    pub async fn withdraw_audit_entry(&self, id: i64) -> Result<(), Error> {
        sqlx::query("DELETE FROM audit_log WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// `within` limits them to the sites that have these names now.
    pub async fn audit_log(
        &self,
        asked: &AuditParams,
        within: Option<Vec<&str>>,
    ) -> Result<Vec<AuditEntry>, Error> {
        let select = sqlx::query_scalar(
            "SELECT to_jsonb(audit_log) FROM audit_log
             WHERE ($1::text IS NULL OR site = $1) AND coalesce(id < $2, true)
                 AND ($4::text[] IS NULL OR site_id IN (SELECT id FROM sites WHERE name = ANY($4)))
             ORDER BY id DESC LIMIT $3",
        );
        let select = select.bind(&asked.site).bind(asked.before).bind(asked.limit.map(i64::from));
        read_all(&self.pool, select.bind(within)).await
    }
}
