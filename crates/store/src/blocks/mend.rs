//! Takes deleted rows out of their blocks, so that reports need not read a whole day's rows.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use jiff_sqlx::ToSqlx;
use sqlx::PgConnection;
use ttft_question::{Selection, SiteId, off_the_runtime};

use super::stored::{self, Shelf};
use super::tail::{Batches, Tail};
use super::{Source, marks};
use crate::Error;

/// Call it with the day locked, in the transaction that deleted rows at these `moments`, which are
/// in order. Blocks cannot tell one row from another, so they lose all of each moment, and the rows
/// that remain of it are sealed again.
pub async fn mend(
    connection: &mut PgConnection,
    site: SiteId,
    day: Date,
    moments: &[Timestamp],
) -> Result<(), Error> {
    // Whoever is about to seal these, from a snapshot that still has the rows, must fail.
    let touch = sqlx::query_scalar::<_, bool>(
        "UPDATE unsealed SET samples = samples WHERE site_id = $1 AND day = $2 RETURNING batch IS NULL",
    );
    let is_void = touch.bind(site).bind(day.to_sqlx()).fetch_all(&mut *connection).await?;
    if !is_void.contains(&true) {
        match cut_and_seal(connection, site, day, moments).await {
            Err(Error::DamagedBlock) => marks::void_day(connection, site, day).await?,
            outcome => return outcome,
        }
    }
    let void = stored::list(connection, site, (day, day), &[Shelf::Sealed]).await?;
    stored::delete(connection, &void).await
}

async fn cut_and_seal(
    connection: &mut PgConnection,
    site: SiteId,
    day: Date,
    moments: &[Timestamp],
) -> Result<(), Error> {
    for old in stored::list(connection, site, (day, day), &[Shelf::Sealed]).await? {
        let next = moments.get(moments.partition_point(|at| *at < old.extent.earliest));
        if next.is_none_or(|next| *next > old.extent.latest) {
            continue;
        }
        let times = stored::load(connection, old, &[Source::Time]).await?.times();
        let rows = 0..times.len();
        let kept = Vec::from_iter(rows.filter(|&row| moments.binary_search(&times[row]).is_err()));
        stored::keep_only(connection, site, old, kept, None).await?;
    }

    let sources = Source::sealed();
    let periods = moments.iter().map(|&at| at..at + 1.millisecond()).collect();
    let remaining = Tail::of(day, periods, Batches::Sealed);
    let mut reading = remaining.open(connection, &Selection::all_of(site), &sources).await?;
    while let Some(builder) = reading.next(connection).await? {
        let block = off_the_runtime(|| builder.finish()).await;
        stored::insert(connection, site, &block, None).await?;
    }
    Ok(())
}
