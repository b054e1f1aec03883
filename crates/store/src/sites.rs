use jiff::Timestamp;
use serde::Deserialize;
use sqlx::AssertSqlSafe;
use sqlx::types::Json;
use ttft_api::SiteSettings;
use ttft_question::SiteId;
use ttft_sample::Objective;

use crate::json_rows::read_all;
use crate::{Error, Store};

/// The columns that are the fields of [`SiteSettings`].
const SETTINGS: &str =
    "origins, retention_days, location_precision, dropped_fields, headline_metric,
    trace_url, history_days, history_tags, allowed_tags, daily_cap, timezone, goodput_target, summary_to";

#[derive(Clone, Debug, Deserialize)]
pub struct Site {
    pub id: SiteId,
    pub name: String,
    pub simulated: bool,
    #[serde(flatten)]
    pub settings: SiteSettings,
    pub objectives: Vec<Objective>,
    pub created_at: Timestamp,
}

impl Site {
    /// Samples from before this moment are past the site's retention.
    pub fn oldest_kept(&self, now: Timestamp) -> Timestamp {
        days_before(now, self.settings.retention_days)
    }

    /// Those from before this one are past its history too.
    pub fn oldest_reported(&self, now: Timestamp) -> Timestamp {
        days_before(now, self.settings.retention_days.max(self.settings.history_days.unwrap_or(0)))
    }
}

fn days_before(now: Timestamp, days: i32) -> Timestamp {
    now - jiff::SignedDuration::from_hours(24 * i64::from(days))
}

impl Store {
    /// `None` if the name is taken.
    pub async fn add_site(
        &self,
        name: &str,
        settings: &SiteSettings,
        simulated: bool,
    ) -> Result<Option<Site>, Error> {
        let insert = sqlx::query_scalar(AssertSqlSafe(format!(
            "INSERT INTO sites (name, simulated, {SETTINGS})
             SELECT $1, $2, {SETTINGS} FROM jsonb_populate_record(NULL::sites, $3)
             ON CONFLICT (name) DO NOTHING RETURNING to_jsonb(sites)"
        )));
        Ok(read_all(&self.pool, insert.bind(name).bind(simulated).bind(Json(settings)))
            .await?
            .pop())
    }

    pub async fn site(&self, name: &str) -> Result<Option<Site>, Error> {
        // Postgres would refuse the text, and no name has it.
        if name.contains('\0') {
            return Ok(None);
        }
        let select = sqlx::query_scalar("SELECT to_jsonb(sites) FROM sites WHERE name = $1");
        Ok(read_all(&self.pool, select.bind(name)).await?.pop())
    }

    pub async fn sites(&self) -> Result<Vec<Site>, Error> {
        let select = sqlx::query_scalar("SELECT to_jsonb(sites) FROM sites ORDER BY name");
        read_all(&self.pool, select).await
    }

    /// Writes only what differs from `read`, so that another's change since then stays. `None` if the site is gone.
    pub async fn change_site(
        &self,
        read: &Site,
        settings: &SiteSettings,
    ) -> Result<Option<Site>, Error> {
        let update = sqlx::query_scalar(AssertSqlSafe(format!(
            "UPDATE sites SET ({SETTINGS}) = (SELECT {SETTINGS} FROM jsonb_populate_record(sites,
                 (SELECT coalesce(jsonb_object_agg(key, value), '{{}}') FROM jsonb_each($2) WHERE value <> $3 -> key)))
             WHERE id = $1 RETURNING to_jsonb(sites)"
        )));
        let update = update.bind(read.id).bind(Json(settings)).bind(Json(&read.settings));
        Ok(read_all(&self.pool, update).await?.pop())
    }

    /// Whether the site still exists.
    pub async fn set_objectives(
        &self,
        site: SiteId,
        objectives: &[Objective],
    ) -> Result<bool, Error> {
        let update = sqlx::query("UPDATE sites SET objectives = $2 WHERE id = $1");
        Ok(update.bind(site).bind(Json(objectives)).execute(&self.pool).await?.rows_affected() > 0)
    }
}
