//! Reaches Postgres: its URL, TLS, poolers, and the settings that ttft relies on.

use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{Connection, PgConnection, Row};
use url::Url;

use crate::Error;

/// Reads `sslrootcert` as libpq does: `system` asks for a full check, and a file makes `require` check the CA.
pub fn read_database_url(typed: &str) -> Option<PgConnectOptions> {
    let mut url = Url::parse(typed.trim()).ok().filter(|it| it.scheme().starts_with("postgres"))?;
    let (roots, others): (Vec<_>, Vec<_>) =
        url.query_pairs().into_owned().partition(|(name, _)| name == "sslrootcert");
    url.query_pairs_mut().clear().extend_pairs(others);
    let options: PgConnectOptions = url.as_str().parse().ok()?;
    Some(match (roots.last().map(|(_, root)| root.as_str()), options.get_ssl_mode()) {
        (None, _) => options,
        (Some("system"), _) => options.ssl_mode(PgSslMode::VerifyFull),
        (Some(file), PgSslMode::Require) => {
            options.ssl_root_cert(file).ssl_mode(PgSslMode::VerifyCa)
        }
        (Some(file), _) => options.ssl_root_cert(file),
    })
}

/// PgBouncer refuses `extra_float_digits`, whose default has been exact since Postgres 12.
pub fn as_ttft(options: PgConnectOptions) -> PgConnectOptions {
    options.application_name("ttft").extra_float_digits(None)
}

/// Changes nothing.
pub async fn check(options: &PgConnectOptions) -> Result<(), Error> {
    let mut connection = PgConnection::connect_with(options).await?;
    if is_shared(&mut connection, options).await? && !keeps_statements(&mut connection).await? {
        return Err(Error::SharedSession);
    }
    let (encoding, durable): (String, bool) = sqlx::query_as(
        "SELECT current_setting('server_encoding'),
                current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'",
    )
    .fetch_one(&mut connection)
    .await?;
    connection.close().await?;
    if !durable {
        tracing::warn!(
            "Postgres has fsync or synchronous_commit off, so a crash can lose acknowledged samples"
        );
    }
    if encoding == "UTF8" { Ok(()) } else { Err(Error::Encoding(encoding)) }
}

/// A pooler in transaction mode gives an idle client's process to the next, and the first then gets another.
async fn is_shared(first: &mut PgConnection, options: &PgConnectOptions) -> Result<bool, Error> {
    let before = process_of(first).await?;
    let mut second = PgConnection::connect_with(options).await?;
    let mut transaction = second.begin().await?;
    let is_shared =
        process_of(&mut transaction).await? == before || process_of(first).await? != before;
    transaction.rollback().await?;
    second.close().await?;
    Ok(is_shared)
}

async fn process_of(connection: &mut PgConnection) -> Result<i32, Error> {
    Ok(sqlx::raw_sql("SELECT pg_backend_pid()").fetch_one(connection).await?.try_get(0)?)
}

/// A pooler that carries prepared statements from process to process gives them names of its own.
async fn keeps_statements(connection: &mut PgConnection) -> Result<bool, Error> {
    let mut transaction = connection.begin().await?;
    let renamed = sqlx::query_scalar(
        "SELECT NOT EXISTS (SELECT FROM pg_prepared_statements WHERE name LIKE 'sqlx%')",
    );
    let is_renamed = renamed.fetch_one(&mut *transaction).await.unwrap_or(false);
    // Otherwise the name would be taken for the process's next client.
    transaction.clear_cached_statements().await?;
    transaction.rollback().await?;
    Ok(is_renamed)
}
