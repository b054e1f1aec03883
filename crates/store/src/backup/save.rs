use std::io::{self, Write};

use futures_util::TryStreamExt;
use jiff::Timestamp;
use serde::Serialize;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::{
    BackedUp, BackupError, END_OF_ROWS, FORMAT, SETTINGS, Section, TABLES, columns_of, quoted,
};
use crate::removal::{partition_of, partitions};
use crate::{connection, schema};

/// As of one moment, whatever collectors do meanwhile.
pub async fn back_up(
    options: PgConnectOptions,
    mut file: impl Write,
) -> Result<BackedUp, BackupError> {
    let mut connection = PgConnection::connect_with(&connection::as_ttft(options)).await?;
    if schema::version(&mut connection).await? == 0 {
        return Err(BackupError::Unused);
    }
    let begin = format!(
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {SETTINGS}; LOCK ONLY samples IN ACCESS SHARE MODE"
    );
    let mut snapshot = connection.begin_with(AssertSqlSafe(begin)).await?;
    let migration = schema::version(&mut snapshot).await?;
    if migration > schema::latest_version() {
        return Err(BackupError::Later("this database"));
    }
    let facts = sqlx::query_as(
        "SELECT ARRAY(SELECT name FROM sites ORDER BY name), EXISTS (TABLE clickhouse_shards)",
    );
    let (sites, has_shards) = facts.fetch_one(&mut *snapshot).await?;
    let head =
        BackedUp { ttft_backup: FORMAT, migration, made_at: Timestamp::now(), sites, has_shards };
    write_line(&mut file, &head)?;

    for table in TABLES {
        let columns = columns_of(&mut snapshot, table).await?;
        let days = match table {
            _ if columns.is_empty() => Vec::new(),
            "samples" => partitions(&mut *snapshot).await?.into_iter().map(Some).collect(),
            _ => vec![None],
        };
        for day in days {
            let source = day.map_or(table.into(), partition_of);
            let copy = format!("COPY {source} ({}) TO STDOUT", quoted(&columns));
            write_line(
                &mut file,
                &Section::Rows { table: table.into(), day, columns: columns.clone() },
            )?;
            let mut rows = snapshot.copy_out_raw(&copy).await?;
            while let Some(row) = rows.try_next().await? {
                file.write_all(&row)?;
            }
            file.write_all(END_OF_ROWS)?;
        }
    }
    let last_ids = sqlx::query_as(
        "SELECT * FROM (
             SELECT table_name::text, pg_sequence_last_value(pg_get_serial_sequence(table_name, 'id')) AS id
             FROM information_schema.columns
             WHERE table_schema = current_schema() AND table_name = ANY($1) AND is_identity = 'YES' OFFSET 0
         ) AS given WHERE id IS NOT NULL",
    );
    let last_ids = last_ids.bind(TABLES).fetch_all(&mut *snapshot).await?;
    write_line(&mut file, &Section::End { last_ids })?;
    file.flush()?;
    Ok(head)
}

fn write_line(file: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *file, value)?;
    file.write_all(b"\n")
}
