//! Finds when the samples with a given id, trace or page may be, so that few rows need be read.
//!
//! An index would do the same, but random keys would make every write slower as it grew.

use std::ops::Range;

use futures_util::TryStreamExt;
use jiff::{Timestamp, ToSpan};
use sqlx::PgConnection;
use sqlx::types::Uuid;
use ttft_question::Selection;

use super::Source;
use super::key::{Key, UNKNOWN};
use super::packed::{CHUNK, Chunk, Packed};
use super::stored::{self, Shelf};
use super::tail::Tail;
use crate::Error;
use crate::selection::days_of;

/// Each costs a query, so with more the closest are joined.
const MOST_PERIODS: usize = 100;

/// In order and apart, they hold all the rows that `selection` picks. `None` if no filter names a
/// key. It needs a snapshot.
pub async fn periods(
    connection: &mut PgConnection,
    selection: &Selection,
) -> Result<Option<Vec<Range<Timestamp>>>, Error> {
    let Some((key, wanted)) = selection.filters.iter().find_map(Key::wanted_by) else {
        return Ok(None);
    };
    let (site, days) = (selection.site, days_of(selection));
    let tails = Tail::list(connection, site, days).await?;
    let mut periods = Vec::from_iter(tails.iter().flat_map(Tail::periods));
    let blocks = stored::list(connection, site, days, &[Shelf::Sealed]).await?;

    let select = sqlx::query_as::<_, (i64, Option<Vec<u8>>)>(
        "SELECT at - 1, (SELECT codes FROM block_columns WHERE block_id = id AND name = $2)
         FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted (id, at)",
    );
    let ids = Vec::<Uuid>::from_iter(blocks.iter().map(|block| block.id));
    let mut columns = select.bind(ids).bind(Source::Key(key).stored_name()).fetch(&mut *connection);
    let mut found = Vec::new();
    while let Some((at, codes)) = columns.try_next().await? {
        let block = blocks[at as usize];
        let Some(codes) = codes else {
            periods.push(block.extent.earliest..block.extent.latest + 1.millisecond());
            continue;
        };
        let codes = Packed::from_bytes(codes, block.extent.samples).ok_or(Error::DamagedBlock)?;
        let rows = rows_with(&codes, block.extent.samples, &wanted);
        found.extend((!rows.is_empty()).then_some((block, rows)));
    }
    drop(columns);

    for (stored, rows) in found {
        let times = stored::load(connection, stored, &[Source::Time]).await?.times();
        periods.extend(rows.into_iter().map(|row| times[row]..times[row] + 1.millisecond()));
        periods = joined(periods);
    }
    Ok(Some(joined(periods)))
}

fn rows_with(codes: &Packed, samples: usize, wanted: &[u32]) -> Vec<usize> {
    let (mut rows, mut chunk) = (Vec::new(), Chunk::of(0));
    for at in 0..samples.div_ceil(CHUNK) {
        codes.unpack(at, &mut chunk);
        for code in wanted.iter().chain([&UNKNOWN]).filter(|code| chunk.contains(code)) {
            let places = (at * CHUNK..samples).zip(chunk.iter());
            rows.extend(places.filter(|(_, own)| *own == code).map(|(row, _)| row));
        }
    }
    rows
}

fn joined(mut periods: Vec<Range<Timestamp>>) -> Vec<Range<Timestamp>> {
    periods.sort_unstable_by_key(|period| period.start);
    let join_within = |periods: &mut Vec<Range<Timestamp>>, gap| {
        periods.dedup_by(|next, kept| {
            let is_close = next.start.duration_since(kept.end) <= gap;
            if is_close {
                kept.end = kept.end.max(next.end);
            }
            is_close
        });
    };
    let mut gap = jiff::SignedDuration::from_millis(1);
    join_within(&mut periods, gap);
    while periods.len() > MOST_PERIODS {
        gap *= 2;
        join_within(&mut periods, gap);
    }
    periods
}
