//! What a site asks of each turn.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use sqlx::types::Json;
use ttft_sample::{Filter, Number};
use utoipa::ToSchema;

use crate::{Error, SiteId, Store};

#[serde_as]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    #[serde_as(as = "DisplayFromStr")]
    #[schema(value_type = String)]
    pub metric: Number,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_most: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_least: Option<f64>,
    /// Filters such as `model:gpt-4o`. Other turns are not held to this objective.
    #[serde_as(as = "Vec<DisplayFromStr>")]
    #[serde(default, rename = "where", skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<String>)]
    pub filters: Vec<Filter>,
}

impl Store {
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
