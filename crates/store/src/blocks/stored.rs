//! Blocks in Postgres.

use jiff::civil::Date;
use jiff_sqlx::ToSqlx;
use sqlx::PgConnection;
use sqlx::types::Uuid;
use ttft_question::{History, Selection, SiteId, off_the_runtime};

use super::record::Record;
use super::{Block, Extent, Source};
use crate::Error;
use crate::selection::{Sql, end_of};

/// Raised when a stored code or its packing changes meaning. A new column needs no new format,
/// since a block without it reads as if no sample had a value there. History cannot be made again,
/// so each format that was released must stay readable.
pub const FORMAT: i16 = 1;

#[derive(Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[repr(i32)]
pub enum Shelf {
    /// Copied from rows that are still there.
    Sealed = 0,
    History = 1,
}

#[derive(Clone, Copy, sqlx::FromRow)]
pub struct Stored {
    pub id: Uuid,
    pub shelf: Shelf,
    format: i16,
    #[sqlx(flatten)]
    pub extent: Extent,
}

impl Stored {
    pub fn damage(self) -> Error {
        match self.shelf {
            Shelf::Sealed => Error::DamagedBlock,
            Shelf::History => Error::DamagedHistory(self.extent.day),
        }
    }
}

/// In order of time.
pub async fn list(
    connection: &mut PgConnection,
    site: SiteId,
    (first, last): (Date, Date),
    shelves: &[Shelf],
) -> Result<Vec<Stored>, Error> {
    let select = sqlx::query_as(
        "SELECT * FROM (
             SELECT 0 AS shelf, id, format, site_id, day, earliest, latest, samples FROM blocks UNION ALL
             SELECT 1, id, format, site_id, day, earliest, latest, samples FROM history_blocks
         ) AS both_shelves
         WHERE site_id = $1 AND day BETWEEN $2 AND $3 AND shelf = ANY($4) ORDER BY earliest",
    );
    let shelves = Vec::from_iter(shelves.iter().map(|shelf| *shelf as i32));
    let select = select.bind(site).bind(first.to_sqlx()).bind(last.to_sqlx()).bind(shelves);
    Ok(select.fetch_all(connection).await?)
}

/// Given the tags that it was kept with, the block is history.
pub async fn insert(
    connection: &mut PgConnection,
    site: SiteId,
    block: &Block,
    history_tags: Option<&[String]>,
) -> Result<(), Error> {
    let (Extent { day, earliest, latest, samples }, records) = (block.extent, block.records());
    let (blocks, more, columns) = match history_tags {
        Some(_) => ("history_blocks", ", tags, columns", "history_columns"),
        None => ("blocks", "", "block_columns"),
    };
    let mut sql = Sql::new(format!(
        "WITH block AS (INSERT INTO {blocks} (format, site_id, day, earliest, latest, samples{more}) VALUES ("
    ));
    let mut values = sql.separated(", ");
    values.push_bind(FORMAT).push_bind(site).push_bind(day.to_sqlx());
    values.push_bind(earliest.to_sqlx()).push_bind(latest.to_sqlx()).push_bind(samples as i32);
    if let Some(tags) = history_tags {
        values.push_bind(tags).push_bind(Vec::from_iter(records.iter().map(|it| it.name.as_str())));
    }
    sql.push(format_args!(") RETURNING id) INSERT INTO {columns} SELECT * FROM block, ("));
    sql.push_values(&records, |mut row, record| {
        row.push_bind(&record.name).push_bind(&record.codes);
        row.push_bind(&record.texts).push_bind(&record.reals);
        if history_tags.is_some() {
            row.push_bind(record.checksum_in(block.extent));
        }
    });
    sql.push(") AS columns").build().execute(connection).await?;
    Ok(())
}

/// Fails if one is gone already: what was to replace it would count its samples twice.
pub async fn delete(connection: &mut PgConnection, blocks: &[Stored]) -> Result<(), Error> {
    let delete = sqlx::query_scalar::<_, i64>(
        "WITH sealed AS (DELETE FROM blocks WHERE id = ANY($1) RETURNING id),
         history AS (DELETE FROM history_blocks WHERE id = ANY($1) RETURNING id)
         SELECT (SELECT count(*) FROM sealed) + (SELECT count(*) FROM history)",
    );
    let ids = Vec::from_iter(blocks.iter().map(|block| block.id));
    let deleted = delete.bind(ids).fetch_one(connection).await?;
    let replaced = || Error::Unavailable("a block was replaced meanwhile".into());
    (deleted as usize == blocks.len()).then_some(()).ok_or_else(replaced)
}

/// Replaces a block with one of the samples at the places `kept`, or with none if there are none.
pub async fn keep_only(
    connection: &mut PgConnection,
    site: SiteId,
    old: Stored,
    kept: Vec<usize>,
    history_tags: Option<&[String]>,
) -> Result<(), Error> {
    if kept.len() == old.extent.samples {
        return Ok(());
    }
    if !kept.is_empty() {
        let sources = match old.shelf {
            Shelf::Sealed => Source::sealed(),
            Shelf::History => Source::of_history(),
        };
        let block = load(connection, old, &sources).await?;
        let rest = off_the_runtime(move || block.only(&kept)).await;
        insert(connection, site, &rest, history_tags).await?;
    }
    delete(connection, &[old]).await
}

/// The block with these columns.
pub async fn load(
    connection: &mut PgConnection,
    stored: Stored,
    sources: &[Source],
) -> Result<Block, Error> {
    let records = records(connection, stored, sources).await?;
    Block::of_records(stored.extent, records, sources).ok_or(stored.damage())
}

/// A column that history has lost comes with a checksum that cannot be right.
pub async fn records(
    connection: &mut PgConnection,
    Stored { id, shelf, format, .. }: Stored,
    sources: &[Source],
) -> Result<Vec<Record>, Error> {
    if format > FORMAT {
        return Err(Error::LaterBlockFormat(format));
    }
    let select = sqlx::query_as(match shelf {
        Shelf::Sealed => {
            "SELECT name, codes, texts, reals, NULL::bigint AS checksum FROM block_columns
             WHERE block_id = $1 AND name = ANY($2)"
        }
        Shelf::History => {
            "SELECT name, codes, texts, reals, checksum FROM history_columns
             WHERE block_id = $1 AND name = ANY($2)
             UNION ALL
             SELECT listed, '', '{}', '{}', -1 FROM history_blocks, unnest($2) AS listed
             WHERE id = $1 AND listed = ANY(columns)
                 AND (SELECT true FROM history_columns WHERE block_id = $1 AND name = listed) IS NULL"
        }
    });
    let parts = sources.iter().flat_map(Source::parts);
    let names = Vec::from_iter(parts.map(|part| part.stored_name()));
    Ok(select.bind(id).bind(names).fetch_all(connection).await?)
}

/// The tags that each block of history was kept with, in the same order.
pub async fn tags_of(
    connection: &mut PgConnection,
    blocks: &[Stored],
) -> Result<Vec<Vec<String>>, Error> {
    let select = sqlx::query_scalar(
        "SELECT coalesce(tags, '{}') FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted (id, at)
         LEFT JOIN history_blocks USING (id) ORDER BY at",
    );
    let ids = Vec::from_iter(blocks.iter().map(|block| block.id));
    Ok(select.bind(ids).fetch_all(connection).await?)
}

/// Those of history's `blocks` in which it can be told which samples the selection picks, each with
/// its tags. And what all of them have.
pub async fn usable_history(
    connection: &mut PgConnection,
    blocks: Vec<Stored>,
    selection: &Selection,
) -> Result<(Vec<(Stored, Vec<String>)>, Option<History>), Error> {
    let Some(until) = blocks.last().map(|last| end_of(last.extent.day)) else {
        return Ok((Vec::new(), None));
    };
    let each = tags_of(connection, &blocks).await?;
    let mut common = each[0].clone();
    common.retain(|tag| each.iter().all(|tags| tags.contains(tag)));
    let usable = blocks.into_iter().zip(each).filter_map(|(block, tags)| {
        let own = History { until, tags };
        selection.filters.iter().all(|filter| own.can_apply(filter)).then_some((block, own.tags))
    });
    Ok((usable.collect(), Some(History { until, tags: common })))
}
