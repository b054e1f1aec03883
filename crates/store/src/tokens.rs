use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::{Error, SiteId, Store};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, sqlx::Type,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Role {
    Read,
    Admin,
}

/// What the holder of a token may do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema, sqlx::FromRow)]
pub struct Grant {
    pub role: Role,
    /// The only site that it reaches; `null` for all.
    pub site: Option<String>,
}

impl Grant {
    pub const EVERYTHING: Self = Self { role: Role::Admin, site: None };

    /// Whether `role` may be used on one site or, given `None`, on all of them.
    pub fn allows(&self, role: Role, site: Option<&str>) -> bool {
        self.role >= role && (self.site.is_none() || self.site.as_deref() == site)
    }
}

#[derive(Clone, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct Token {
    pub id: i32,
    pub name: Option<String>,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub grant: Grant,
    #[schema(value_type = String, format = DateTime)]
    #[sqlx(try_from = "jiff_sqlx::Timestamp")]
    pub created_at: Timestamp,
}

/// Tokens are random, so a fast hash is enough, and comparing hashes reveals nothing by its timing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TokenHash([u8; 32]);

impl TokenHash {
    pub fn of(secret: &str) -> Self {
        Self(Sha256::digest(secret).into())
    }
}

impl Token {
    pub fn new_secret() -> String {
        format!("ttft_{}", hex::encode(rand::random::<[u8; 24]>()))
    }
}

impl Store {
    /// Returns the token's id and its secret, which is not kept.
    pub async fn add_token(
        &self,
        role: Role,
        site: Option<SiteId>,
        name: Option<&str>,
    ) -> Result<(i32, String), Error> {
        let secret = Token::new_secret();
        let id = sqlx::query_scalar(
            "INSERT INTO tokens (sha256, role, site_id, name) VALUES ($1, $2, $3, $4) RETURNING id",
        );
        let id = id
            .bind(TokenHash::of(&secret).0)
            .bind(role)
            .bind(site)
            .bind(name)
            .fetch_one(&self.pool)
            .await?;
        Ok((id, secret))
    }

    /// An admin token's secret, for only the first caller in the database's life.
    pub async fn add_first_token(&self) -> Result<Option<String>, Error> {
        let secret = Token::new_secret();
        let insert = sqlx::query(
            "WITH first AS (INSERT INTO milestones (name) VALUES ('first token') ON CONFLICT DO NOTHING RETURNING 1)
             INSERT INTO tokens (sha256, role, name) SELECT $1, 'admin', 'first start' FROM first",
        );
        let added =
            insert.bind(TokenHash::of(&secret).0).execute(&self.pool).await?.rows_affected();
        Ok((added == 1).then_some(secret))
    }

    pub async fn grant(&self, token: TokenHash) -> Result<Option<Grant>, Error> {
        let select = sqlx::query_as(
            "SELECT role, sites.name AS site FROM tokens LEFT JOIN sites ON sites.id = site_id WHERE sha256 = $1",
        );
        let select = select.bind(token.0).fetch_optional(&self.pool);
        Ok(tokio::time::timeout(crate::PATIENCE, select)
            .await
            .map_err(|_| Error::timed_out())??)
    }

    pub async fn tokens(&self) -> Result<Vec<Token>, Error> {
        let select = sqlx::query_as(
            "SELECT tokens.id, tokens.name, role, sites.name AS site, tokens.created_at
             FROM tokens LEFT JOIN sites ON sites.id = site_id ORDER BY tokens.id",
        );
        Ok(select.fetch_all(&self.pool).await?)
    }

    pub async fn remove_token(&self, id: i32) -> Result<(), Error> {
        sqlx::query("DELETE FROM tokens WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }
}
