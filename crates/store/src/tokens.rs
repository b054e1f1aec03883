use sha2::{Digest, Sha256};
use sqlx::types::Json;
use ttft_api::{Role, Session, Token};
use ttft_question::SiteId;

use crate::json_rows::read_all;
use crate::{Error, Store};

/// Tokens are random, so a fast hash is enough, and comparing hashes reveals nothing by its timing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TokenHash([u8; 32]);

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
    ) -> Result<(i32, String), Error> {
        let secret = new_secret();
        let id = sqlx::query_scalar(
            "INSERT INTO tokens (sha256, role, site_id, name) VALUES ($1, $2 ->> 0, $3, $4) RETURNING id",
        );
        let id = id
            .bind(TokenHash::of(&secret).0)
            .bind(Json([role]))
            .bind(site)
            .bind(name)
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

    pub async fn session(&self, token: TokenHash) -> Result<Option<Session>, Error> {
        let select = sqlx::query_scalar(
            "SELECT jsonb_build_object('role', role, 'site', sites.name, 'name', tokens.name, 'token_id', tokens.id)
             FROM tokens LEFT JOIN sites ON sites.id = site_id WHERE sha256 = $1",
        );
        let found =
            tokio::time::timeout(crate::PATIENCE, read_all(&self.pool, select.bind(token.0)));
        Ok(found.await.map_err(|_| Error::timed_out())??.pop())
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
