use std::io::{self, BufRead};

use jiff_sqlx::ToSqlx;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::{
    BackedUp, BackupError, END_OF_ROWS, FORMAT, SETTINGS, Section, TABLES, columns_of, quoted,
};
use crate::{connection, schema};

const SEND_BYTES: usize = 1 << 20;

/// Into a database without sites, all or nothing. A collector's next start migrates it further.
pub async fn restore(
    options: PgConnectOptions,
    mut file: impl BufRead,
) -> Result<BackedUp, BackupError> {
    let head: BackedUp = read_line(&mut file).map_err(|_| BackupError::NotABackup)?;
    if head.ttft_backup > FORMAT || head.migration > schema::latest_version() {
        return Err(BackupError::Later("this backup"));
    }
    let options = connection::as_ttft(options);
    connection::check(&options).await?;
    let mut connection = PgConnection::connect_with(&options).await?;
    let mut transaction =
        connection.begin_with(AssertSqlSafe(format!("BEGIN; {SETTINGS}"))).await?;
    make_empty_tables(&mut transaction, head.migration).await?;

    let last_ids = loop {
        match read_line(&mut file)? {
            Section::End { last_ids } => break last_ids,
            Section::Rows { table, .. } if !TABLES.contains(&&*table) => {
                return Err(BackupError::Damaged);
            }
            Section::Rows { table, day, columns } => {
                if let Some(day) = day {
                    let ensure = sqlx::query("SELECT ensure_samples_partition($1)");
                    ensure.bind(day.to_sqlx()).execute(&mut *transaction).await?;
                }
                let copy = format!("COPY {table} ({}) FROM STDIN", quoted(&columns));
                copy_rows(&mut transaction, &copy, &mut file).await?;
            }
        }
    };
    // Only its end shows whether a packed stream was whole.
    if !file.fill_buf().is_ok_and(<[u8]>::is_empty) {
        return Err(BackupError::Damaged);
    }
    for (table, id) in last_ids {
        let set = sqlx::query("SELECT setval(pg_get_serial_sequence($1, 'id'), $2)");
        set.bind(table).bind(id).execute(&mut *transaction).await?;
    }
    transaction.commit().await?;
    connection.close().await?;
    Ok(head)
}

async fn make_empty_tables(
    connection: &mut PgConnection,
    migration: i64,
) -> Result<(), BackupError> {
    schema::take_lock(connection).await?;
    let version = schema::version(connection).await?;
    let has_sites = sqlx::query_scalar("SELECT EXISTS (TABLE sites)");
    if version > 0 {
        sqlx::raw_sql("LOCK sites IN EXCLUSIVE MODE").execute(&mut *connection).await?;
        if has_sites.fetch_one(&mut *connection).await? {
            return Err(BackupError::InUse);
        }
    }
    if version > migration {
        return Err(BackupError::Newer);
    }
    schema::migrate_to(migration, connection).await?;
    for table in TABLES {
        if !columns_of(connection, table).await?.is_empty() {
            let empty = AssertSqlSafe(format!("DELETE FROM {table}"));
            sqlx::raw_sql(empty).execute(&mut *connection).await?;
        }
    }
    Ok(())
}

async fn copy_rows(
    connection: &mut PgConnection,
    statement: &str,
    file: &mut impl BufRead,
) -> Result<(), BackupError> {
    let (mut copy, mut rows) = (connection.copy_in_raw(statement).await?, Vec::new());
    loop {
        let start = rows.len();
        if !file.read_until(b'\n', &mut rows).is_ok_and(|_| rows[start..].ends_with(b"\n")) {
            return Err(BackupError::Damaged);
        }
        if rows[start..] == *END_OF_ROWS {
            copy.send(&rows[..start]).await?;
            return Ok(copy.finish().await.map(drop)?);
        }
        if rows.len() > SEND_BYTES {
            copy.send(std::mem::take(&mut rows)).await?;
        }
    }
}

fn read_line<T: serde::de::DeserializeOwned>(file: &mut impl BufRead) -> Result<T, BackupError> {
    let mut line = Vec::new();
    let read = io::Read::take(file, SEND_BYTES as u64).read_until(b'\n', &mut line);
    read.ok().and_then(|_| serde_json::from_slice(&line).ok()).ok_or(BackupError::Damaged)
}
