//! Blocks in Postgres, and the columns of them that are kept in memory.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::TryStreamExt;
use jiff::civil::Date;
use quick_cache::Weighter;
use sqlx::PgConnection;
use sqlx::types::Uuid;
use ttft_question::SiteId;
use ttft_sample::Dimension;

use super::packed::Packed;
use super::{Block, Column, Extent, Source, tags};
use crate::Error;

/// Raised when a stored code or its packing changes meaning. A new column needs no new format,
/// since a block without it reads as if no sample had a value there.
const FORMAT: i16 = 1;

#[derive(Clone, Copy, sqlx::FromRow)]
pub struct Stored {
    pub id: Uuid,
    format: i16,
    #[sqlx(flatten)]
    pub extent: Extent,
}

/// In order of time.
pub async fn list(
    connection: &mut PgConnection,
    site: SiteId,
    (first, last): (Date, Date),
) -> Result<Vec<Stored>, Error> {
    let select = sqlx::query_as(
        "SELECT id, format, day, earliest, latest, samples FROM blocks
         WHERE site_id = $1 AND day BETWEEN $2 AND $3 ORDER BY earliest",
    );
    let select = select.bind(site).bind(jiff_sqlx::Date::from(first));
    Ok(select.bind(jiff_sqlx::Date::from(last)).fetch_all(connection).await?)
}

pub async fn insert(
    connection: &mut PgConnection,
    site: SiteId,
    block: &Block,
) -> Result<(), Error> {
    let Extent { day, earliest, latest, samples } = block.extent;
    let mut sql = crate::selection::Sql::new(
        "WITH block AS (INSERT INTO blocks (format, site_id, day, earliest, latest, samples) VALUES (",
    );
    (sql.separated(", ").push_bind(FORMAT).push_bind(site).push_bind(jiff_sqlx::Date::from(day)))
        .push_bind(jiff_sqlx::Timestamp::from(earliest))
        .push_bind(jiff_sqlx::Timestamp::from(latest))
        .push_bind(samples as i32);
    sql.push(") RETURNING id) INSERT INTO block_columns SELECT * FROM block, (");
    let filled = block.columns.iter().filter(|(_, column)| !column.codes.is_all_zero());
    sql.push_values(filled, |mut row, (source, column)| {
        row.push_bind(source.stored_name()).push_bind(column.codes.as_bytes());
        row.push_bind(&column.texts).push_bind(&column.reals);
    });
    sql.push(") AS columns").build().execute(connection).await?;
    Ok(())
}

pub async fn delete(connection: &mut PgConnection, blocks: &[Stored]) -> Result<(), Error> {
    let ids = Vec::from_iter(blocks.iter().map(|block| block.id));
    sqlx::query("DELETE FROM blocks WHERE id = ANY($1)").bind(ids).execute(connection).await?;
    Ok(())
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<(Uuid, Source), Arc<Column>> for ByBytes {
    fn weight(&self, _: &(Uuid, Source), column: &Arc<Column>) -> u64 {
        column.bytes() as u64
    }
}

/// A block never changes and its id is never used again, so nothing here goes stale.
pub struct Cache(quick_cache::sync::Cache<(Uuid, Source), Arc<Column>, ByBytes>);

impl Cache {
    pub fn new(bytes: usize) -> Self {
        const USUAL_COLUMN_BYTES: usize = 32 * 1024;
        let columns = bytes / USUAL_COLUMN_BYTES + 1;
        Self(quick_cache::sync::Cache::with_weighter(columns, bytes as u64, ByBytes))
    }

    pub fn bytes(&self) -> usize {
        self.0.weight() as usize
    }

    pub fn has(&self, stored: Stored, sources: &[Source]) -> bool {
        sources.iter().all(|source| self.0.contains_key(&(stored.id, source.clone())))
    }

    /// The block with these columns, from memory as far as they are there.
    pub async fn load(
        &self,
        connection: &mut PgConnection,
        stored: Stored,
        sources: &[Source],
    ) -> Result<Block, Error> {
        let (mut columns, mut missing) = (HashMap::new(), Vec::new());
        for source in sources {
            match self.0.get(&(stored.id, source.clone())) {
                Some(column) => drop(columns.insert(source.clone(), column)),
                None => missing.push(source.clone()),
            }
        }
        if !missing.is_empty() {
            for (source, column) in load(connection, stored, &missing).await?.columns {
                self.0.insert((stored.id, source.clone()), column.clone());
                columns.insert(source, column);
            }
        }
        Ok(Block { extent: stored.extent, columns })
    }
}

/// The block with these columns, from Postgres.
pub async fn load(
    connection: &mut PgConnection,
    Stored { id, format, extent }: Stored,
    sources: &[Source],
) -> Result<Block, Error> {
    if format > FORMAT {
        return Err(Error::LaterBlockFormat(format));
    }
    let parts = Vec::from_iter(sources.iter().flat_map(Source::parts));
    let names = Vec::from_iter(parts.iter().map(Source::stored_name));
    let select = sqlx::query_as::<_, (String, Vec<u8>, Vec<String>, Vec<f64>)>(
        "SELECT name, codes, texts, reals FROM block_columns WHERE block_id = $1 AND name = ANY($2)",
    );
    let mut rows = select.bind(id).bind(&names).fetch(connection);
    let mut found = HashMap::new();
    while let Some((name, codes, texts, reals)) = rows.try_next().await? {
        let codes = Packed::from_bytes(codes, extent.samples).ok_or(Error::DamagedBlock)?;
        let at = names.iter().position(|wanted| *wanted == name).ok_or(Error::DamagedBlock)?;
        found.insert(name, Arc::new(Column { codes, coding: parts[at].coding(), texts, reals }));
    }
    let stored = |source: &Source| {
        let absent = || Arc::new(Column::absent(source.coding(), extent.samples));
        found.get(&source.stored_name()).cloned().unwrap_or_else(absent)
    };
    let columns = sources.iter().map(|source| {
        let column = match source {
            Source::Dimension(Dimension::Tag(tag)) => {
                Arc::new(stored(source).recoded(extent.samples, |json| tags::value_in(json, tag)))
            }
            Source::Dimension(Dimension::TagNames) => {
                Arc::new(stored(source).recoded(extent.samples, tags::names_in))
            }
            Source::Dimension(Dimension::Path(_)) => {
                let parts = Vec::from_iter(source.parts().iter().map(stored));
                Arc::new(Column::joined(&parts, extent.samples))
            }
            _ => stored(source),
        };
        (source.clone(), column)
    });
    Ok(Block { extent, columns: columns.collect() })
}
