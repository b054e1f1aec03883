use jiff::Timestamp;
use jiff_sqlx::ToSqlx;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use sqlx::AssertSqlSafe;
use sqlx::types::Json;
use ttft_api::{Role, Session, Token};
use ttft_question::SiteId;

use crate::json_rows::read_all;
use crate::{Error, Store};

/// Tokens are random, so a fast hash is enough, and comparing hashes reveals nothing by its timing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TokenHash(pub(crate) [u8; 32]);

impl TokenHash {
    pub fn of(secret: &str) -> Self {
        Self(Sha256::digest(secret).into())
    }
}

pub fn new_secret() -> String {
    format!("ttft_{}", hex::encode(rand::random::<[u8; 24]>()))
}

impl Store {
    /// Returns the token's id and its secret, which is not kept.
    pub async fn add_token(
        &self,
        role: Role,
        site: Option<SiteId>,
        name: Option<&str>,
        expires_at: Option<Timestamp>,
    ) -> Result<(i32, String), Error> {
        let secret = new_secret();
        let id = sqlx::query_scalar(
            "INSERT INTO tokens (sha256, role, site_id, name, expires_at) VALUES ($1, $2 ->> 0, $3, $4, $5) RETURNING id",
        );
        let id = id
            .bind(TokenHash::of(&secret).0)
            .bind(Json([role]))
            .bind(site)
            .bind(name)
            .bind(expires_at.map(ToSqlx::to_sqlx))
            .fetch_one(&self.pool)
            .await?;
        Ok((id, secret))
    }

    /// An admin token's secret, for only the first caller in the database's life.
    pub async fn add_first_token(&self) -> Result<Option<String>, Error> {
        let secret = new_secret();
        let insert = sqlx::query(
            "WITH first AS (INSERT INTO milestones (name) VALUES ('first token') ON CONFLICT DO NOTHING RETURNING 1)
             INSERT INTO tokens (sha256, role, name) SELECT $1, 'admin', 'first start' FROM first",
        );
        let added =
            insert.bind(TokenHash::of(&secret).0).execute(&self.pool).await?.rows_affected();
        Ok((added == 1).then_some(secret))
    }

    /// Of one that has expired too, so that its holder can be told.
    pub async fn session(&self, token: TokenHash) -> Result<Option<Session>, Error> {
        let session =
            "jsonb_build_object('role', role, 'site', (SELECT name FROM sites WHERE id = site_id),
            'name', name, 'token_id', id, 'expires_at', expires_at)";
        self.use_secret("tokens", session, token).await
    }

    /// Gives `json` of the row that has the secret, and notes its use if the last was over a minute ago.
    pub(crate) async fn use_secret<T: DeserializeOwned + Send + Unpin + 'static>(
        &self,
        table: &'static str,
        json: &'static str,
        secret: TokenHash,
    ) -> Result<Option<T>, Error> {
        #[derive(Deserialize)]
        struct Found<T>(T, bool);
        let select = sqlx::query_scalar(AssertSqlSafe(format!(
            "SELECT jsonb_build_array({json}, coalesce(expires_at > now(), true)
                 AND coalesce(last_used_at < now() - interval '1 minute', true))
             FROM {table} WHERE sha256 = $1"
        )));
        let found =
            tokio::time::timeout(crate::PATIENCE, read_all(&self.pool, select.bind(secret.0)));
        let Some(Found(found, is_news)) = found.await.map_err(|_| Error::timed_out())??.pop()
        else {
            return Ok(None);
        };
        if is_news {
            // A database that takes no writes must still let people in to see why.
            let note =
                AssertSqlSafe(format!("UPDATE {table} SET last_used_at = now() WHERE sha256 = $1"));
            let _ = tokio::time::timeout(
                crate::PATIENCE,
                sqlx::query(note).bind(secret.0).execute(&self.pool),
            )
            .await;
        }
        Ok(Some(found))
    }

    pub async fn tokens(&self) -> Result<Vec<Token>, Error> {
        let select = sqlx::query_scalar(
            "SELECT to_jsonb(tokens) - 'sha256' || jsonb_build_object('site', sites.name)
             FROM tokens LEFT JOIN sites ON sites.id = site_id ORDER BY tokens.id",
        );
        read_all(&self.pool, select).await
    }

    pub async fn remove_token(&self, id: i32) -> Result<(), Error> {
        sqlx::query("DELETE FROM tokens WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }
}
