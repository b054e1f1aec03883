//! Makes sure that a database suits ttft and is its own, and brings its tables up to date.

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection};

use crate::Error;

/// SQLSTATEs for a table, a function or a type that is there already.
const NAME_IS_TAKEN: [&str; 3] = ["42P07", "42723", "42710"];

/// An older collector must still start while a newer one rolls out beside it. The library's own
/// lock is a session's, which a pooler may hand to someone else.
fn migrator() -> Migrator {
    let mut migrator = sqlx::migrate!("../../migrations");
    migrator.set_ignore_missing(true).set_locking(false);
    migrator
}

pub fn latest_version() -> i64 {
    migrator().iter().map(|migration| migration.version).max().unwrap_or_default()
}

pub async fn bring_up_to_date(options: &PgConnectOptions) -> Result<(), Error> {
    let mut connection = PgConnection::connect_with(options).await?;
    let mut lock = connection.begin().await?;
    take_lock(&mut lock).await?;
    let mut second = PgConnection::connect_with(options).await?;
    if version(&mut second).await? == 0 {
        // All or nothing, so that a name that is taken leaves no trace of us.
        let mut transaction = second.begin().await?;
        migrate_to(latest_version(), &mut transaction).await?;
        transaction.commit().await?;
    } else {
        // One at a time, since together their locks could deadlock with a running collector's.
        migrate_to(latest_version(), &mut second).await?;
    }
    lock.commit().await?;
    second.close().await?;
    Ok(connection.close().await?)
}

/// Keeps others from migrating until this transaction ends.
pub async fn take_lock(transaction: &mut PgConnection) -> Result<(), Error> {
    let lock = "SET LOCAL idle_in_transaction_session_timeout = 0;
                SELECT pg_advisory_xact_lock(hashtext('ttft migrations'))";
    sqlx::raw_sql(lock).execute(transaction).await?;
    Ok(())
}

pub async fn migrate_to(version: i64, connection: &mut PgConnection) -> Result<(), Error> {
    migrator().run_direct(Some(version), connection, false).await.map_err(|error| match error {
        MigrateError::ExecuteMigration(sqlx::Error::Database(cause), _)
            if cause.code().is_some_and(|code| NAME_IS_TAKEN.contains(&&*code)) =>
        {
            Error::NotOurs(format!("another program's {}", cause.message()))
        }
        other => other.into(),
    })
}

/// The last migration that was run, or 0 in a database that ttft has not used.
pub async fn version(connection: &mut PgConnection) -> Result<i64, Error> {
    let exists = sqlx::query_scalar::<_, bool>(
        "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = '_sqlx_migrations')",
    );
    if !exists.fetch_one(&mut *connection).await? {
        return Ok(0);
    }
    let ours = sqlx::query_scalar::<_, Option<i64>>(
        "SELECT max(version) FROM _sqlx_migrations WHERE EXISTS (SELECT FROM _sqlx_migrations WHERE checksum = $1)",
    );
    let first = migrator().iter().next().map(|migration| migration.checksum.to_vec());
    let theirs = || Error::NotOurs("the table _sqlx_migrations is another program's".into());
    ours.bind(first).fetch_one(connection).await?.ok_or_else(theirs)
}
