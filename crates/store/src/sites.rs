use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Objective, Store};

/// Never reused, so a new site with an old name starts empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, sqlx::Type)]
#[sqlx(transparent)]
pub struct SiteId(pub(crate) i32);

#[derive(Clone, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct Site {
    #[serde(skip)]
    pub id: SiteId,
    pub name: String,
    /// Its samples were made up by a simulation.
    pub simulated: bool,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub settings: SiteSettings,
    #[serde(skip)]
    #[sqlx(json)]
    pub objectives: Vec<Objective>,
    #[schema(value_type = String, format = DateTime)]
    #[sqlx(try_from = "jiff_sqlx::Timestamp")]
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct SiteSettings {
    /// The pages that may send samples.
    pub origins: Vec<String>,
    pub retention_days: i32,
    pub location_precision: LocationPrecision,
    /// Fields that are discarded before a sample is stored.
    pub dropped_fields: Vec<String>,
    /// The metric that the dashboard opens on.
    pub headline_metric: String,
    /// Where a turn's trace is, with `{trace_id}` in place of its id.
    pub trace_url: Option<String>,
}

impl Default for SiteSettings {
    fn default() -> Self {
        Self {
            origins: vec!["*".into()],
            retention_days: 90,
            location_precision: LocationPrecision::City,
            dropped_fields: Vec::new(),
            headline_metric: ttft_sample::Number::TtftMs.name().into(),
            trace_url: None,
        }
    }
}

/// The finest location that a site stores.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, sqlx::Type,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum LocationPrecision {
    None,
    Continent,
    Country,
    Subdivision,
    City,
}

impl Site {
    /// Samples from before this moment are past the site's retention.
    pub fn oldest_kept(&self, now: Timestamp) -> Timestamp {
        now - jiff::SignedDuration::from_hours(24 * i64::from(self.settings.retention_days))
    }
}

impl Store {
    /// `None` if the name is taken.
    pub async fn add_site(
        &self,
        name: &str,
        settings: &SiteSettings,
        simulated: bool,
    ) -> Result<Option<Site>, Error> {
        let insert = sqlx::query_as(
            "INSERT INTO sites (name, origins, retention_days, location_precision, dropped_fields, simulated,
                                headline_metric, trace_url)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (name) DO NOTHING RETURNING *",
        );
        let insert = insert.bind(name).bind(&settings.origins).bind(settings.retention_days);
        let insert =
            insert.bind(settings.location_precision).bind(&settings.dropped_fields).bind(simulated);
        let insert = insert.bind(&settings.headline_metric).bind(&settings.trace_url);
        Ok(insert.fetch_optional(&self.pool).await?)
    }

    pub async fn site(&self, name: &str) -> Result<Option<Site>, Error> {
        // Postgres would refuse the text, and no name has it.
        if name.contains('\0') {
            return Ok(None);
        }
        let select = sqlx::query_as("SELECT * FROM sites WHERE name = $1").bind(name);
        Ok(select.fetch_optional(&self.pool).await?)
    }

    pub async fn sites(&self) -> Result<Vec<Site>, Error> {
        Ok(sqlx::query_as("SELECT * FROM sites ORDER BY name").fetch_all(&self.pool).await?)
    }

    /// `None` if the site is gone.
    pub async fn change_site(
        &self,
        id: SiteId,
        settings: &SiteSettings,
    ) -> Result<Option<Site>, Error> {
        let update = sqlx::query_as(
            "UPDATE sites SET origins = $2, retention_days = $3, location_precision = $4, dropped_fields = $5,
                              headline_metric = $6, trace_url = $7
             WHERE id = $1 RETURNING *",
        );
        let update = update.bind(id).bind(&settings.origins).bind(settings.retention_days);
        Ok(update
            .bind(settings.location_precision)
            .bind(&settings.dropped_fields)
            .bind(&settings.headline_metric)
            .bind(&settings.trace_url)
            .fetch_optional(&self.pool)
            .await?)
    }
}
