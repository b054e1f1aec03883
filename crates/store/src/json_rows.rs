//! Rows that a query has made into JSON, which suits nested records and the types of the API.

use serde::de::DeserializeOwned;
use sqlx::postgres::PgArguments;
use sqlx::query::QueryScalar;
use sqlx::types::Json;
use sqlx::{PgExecutor, Postgres};

use crate::Error;

pub async fn read_all<T: DeserializeOwned + Send + Unpin + 'static>(
    database: impl PgExecutor<'_>,
    query: QueryScalar<'_, Postgres, Json<T>, PgArguments>,
) -> Result<Vec<T>, Error> {
    Ok(query.fetch_all(database).await?.into_iter().map(|Json(row)| row).collect())
}
