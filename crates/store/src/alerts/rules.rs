use jiff::Timestamp;
use sqlx::PgConnection;
use sqlx::types::Json;
use ttft_api::{Reason, RuleText, StoredRule};
use ttft_question::SiteId;

use super::history;
use crate::json_rows::read_all;
use crate::{Error, Store};

/// For one site.
pub const MOST_RULES: usize = 50;

impl Store {
    pub async fn alert_rules(&self, site: SiteId) -> Result<Vec<StoredRule>, Error> {
        let select = sqlx::query_scalar(
            "SELECT to_jsonb(r) || definition || jsonb_build_object('firing',
                 (SELECT count(*) FROM alerts WHERE site_id = $1 AND rule = r.name AND resolved_at IS NULL))
             FROM alert_rules r WHERE site_id = $1 ORDER BY name",
        );
        read_all(&self.pool, select.bind(site)).await
    }

    /// Adds or replaces a rule, and says whether there was room. Its alerts end if its definition changes.
    pub async fn set_alert_rule(
        &self,
        (site, name): (SiteId, &str),
        definition: &RuleText,
        notify: Option<&[String]>,
        now: Timestamp,
    ) -> Result<bool, Error> {
        let mut transaction = self.pool.begin().await?;
        if take_out(&mut transaction, site, name).await?.is_some_and(|old| old != *definition) {
            history::end(&mut transaction, (site, name), None, Reason::RuleChanged, now).await?;
        }
        let insert = sqlx::query(
            "INSERT INTO alert_rules (site_id, name, definition, notify) SELECT id, $2, $3, $4 FROM sites
             WHERE id = $1 AND (SELECT count(*) FROM alert_rules WHERE site_id = $1) < $5",
        );
        let insert = insert.bind(site).bind(name).bind(Json(definition)).bind(notify);
        let added = insert.bind(MOST_RULES as i64).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(added.rows_affected() > 0)
    }

    /// Whether there was such a rule. Its alerts end, and stay in the history.
    pub async fn remove_alert_rule(
        &self,
        (site, name): (SiteId, &str),
        now: Timestamp,
    ) -> Result<bool, Error> {
        let mut transaction = self.pool.begin().await?;
        let removed = take_out(&mut transaction, site, name).await?;
        history::end(&mut transaction, (site, name), None, Reason::RuleRemoved, now).await?;
        let unmute = sqlx::query("DELETE FROM alert_mutes WHERE site_id = $1 AND rule = $2");
        unmute.bind(site).bind(name).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(removed.is_some())
    }
}

/// Other changes to the site's rules then wait for this commit. Writes of samples do not.
async fn take_out(
    connection: &mut PgConnection,
    site: SiteId,
    name: &str,
) -> Result<Option<RuleText>, Error> {
    let lock = sqlx::query("SELECT FROM sites WHERE id = $1 FOR NO KEY UPDATE");
    lock.bind(site).execute(&mut *connection).await?;
    let delete = sqlx::query_scalar(
        "DELETE FROM alert_rules WHERE site_id = $1 AND name = $2 RETURNING definition",
    );
    Ok(read_all(connection, delete.bind(site).bind(name)).await?.pop())
}
