//! People who have signed in by OpenID Connect.

use jiff::Timestamp;
use jiff_sqlx::ToSqlx;
use serde::Deserialize;
use ttft_api::PersonsSession;

use crate::json_rows::read_all;
use crate::{Error, Store, TokenHash};

#[derive(Deserialize)]
pub struct StoredSession {
    pub issuer: String,
    #[serde(flatten)]
    pub person: PersonsSession,
}

impl Store {
    pub async fn add_session(
        &self,
        secret: TokenHash,
        (issuer, name, known_as): (&str, &str, &[String]),
        expires_at: Timestamp,
    ) -> Result<(), Error> {
        let insert = sqlx::query(
            "INSERT INTO sessions (sha256, issuer, name, known_as, expires_at) VALUES ($1, $2, $3, $4, $5)",
        );
        let insert = insert.bind(secret.0).bind(issuer).bind(name).bind(known_as);
        insert.bind(expires_at.to_sqlx()).execute(&self.pool).await?;
        Ok(())
    }

    /// It may have expired.
    pub async fn persons_session(&self, secret: TokenHash) -> Result<Option<StoredSession>, Error> {
        self.use_secret("sessions", "to_jsonb(sessions)", secret).await
    }

    /// Those that have not expired, the newest first.
    pub async fn sessions(&self) -> Result<Vec<PersonsSession>, Error> {
        let select =
            "SELECT to_jsonb(sessions) FROM sessions WHERE expires_at > now() ORDER BY id DESC";
        read_all(&self.pool, sqlx::query_scalar(select)).await
    }

    pub async fn end_session(&self, id: i32) -> Result<(), Error> {
        sqlx::query("DELETE FROM sessions WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }
}
