//! The rows of one day that no block holds.

use futures_util::TryStreamExt;
use jiff::ToSpan;
use jiff::civil::Date;
use sqlx::{AssertSqlSafe, PgConnection};
use ttft_question::{Selection, SiteId};

use super::Source;
use super::builder::Builder;
use crate::Error;
use crate::selection::{Sql, push_source, start_of};

/// Postgres gathers what is fetched before it sends any, and goes to disk for more than about this.
const FETCH_SAMPLES: usize = 4_096;

pub struct Tail {
    pub day: Date,
    /// `None` if all the day's rows are meant, and none of its blocks.
    pub marked: Option<Marked>,
}

#[derive(Default)]
pub struct Marked {
    batches: Vec<i64>,
    /// Periods that hold all the rows, no more than one for each hour.
    starts: Vec<jiff_sqlx::Timestamp>,
    ends: Vec<jiff_sqlx::Timestamp>,
}

impl Tail {
    /// In order, for the days from `first` to `last` that have one.
    pub async fn list(
        connection: &mut PgConnection,
        site: SiteId,
        (first, last): (Date, Date),
    ) -> Result<Vec<Self>, Error> {
        type Moment = Option<jiff_sqlx::Timestamp>;
        let select = sqlx::query_as(
            "SELECT day, min(earliest), max(latest), array_remove(array_agg(batch), NULL)
             FROM unsealed WHERE site_id = $1 AND day BETWEEN $2 AND $3
             GROUP BY day, date_trunc('hour', earliest AT TIME ZONE 'UTC') ORDER BY day, 2",
        );
        let hours: Vec<(jiff_sqlx::Date, Moment, Moment, Vec<i64>)> = (select.bind(site))
            .bind(jiff_sqlx::Date::from(first))
            .bind(jiff_sqlx::Date::from(last))
            .fetch_all(connection)
            .await?;
        let days = hours.chunk_by(|a, b| a.0.to_jiff() == b.0.to_jiff()).map(|hours| {
            let marked = hours.iter().try_fold(Marked::default(), |mut marked, hour| {
                marked.starts.push(hour.1?);
                marked.ends.push(hour.2?);
                marked.batches.extend(&hour.3);
                Some(marked)
            });
            Self { day: hours[0].0.to_jiff(), marked }
        });
        Ok(days.collect())
    }

    /// Starts reading those of the rows that `selection` picks. It needs a transaction.
    pub async fn open<'a>(
        &self,
        connection: &mut PgConnection,
        selection: &Selection,
        sources: &'a [Source],
    ) -> Result<Reading<'a>, Error> {
        let mut sql = Sql::new("DECLARE tail NO SCROLL CURSOR FOR ");
        if let Some(marked) = &self.marked {
            sql.push("SELECT found.* FROM unnest(").push_bind(&marked.starts);
            sql.push(", ")
                .push_bind(&marked.ends)
                .push(") AS period (earliest, latest), LATERAL (");
        }
        for (at, source) in sources.iter().enumerate() {
            source.push_expression(sql.push(if at == 0 { "SELECT " } else { ", " }));
        }
        let (start, end) = (start_of(self.day), start_of(self.day.saturating_add(1.day())));
        let from = Some(selection.from.map_or(start, |from| from.max(start)));
        let to = Some(selection.to.map_or(end, |to| to.min(end)));
        push_source(&mut sql, &Selection { from, to, ..selection.clone() });
        match &self.marked {
            Some(marked) => sql
                .push(" AND time BETWEEN earliest AND latest AND batch = ANY(")
                .push_bind(&marked.batches)
                .push(") ORDER BY time) AS found"),
            None => sql.push(" ORDER BY time"),
        };
        sql.build().persistent(false).execute(connection).await?;
        Ok(Reading { day: self.day, sources, is_over: false })
    }
}

/// A cursor, which leaves the connection free between blocks.
pub struct Reading<'a> {
    day: Date,
    sources: &'a [Source],
    is_over: bool,
}

impl Reading<'_> {
    /// Up to a block's worth of rows. Call it until it gives `None`.
    pub async fn next(&mut self, connection: &mut PgConnection) -> Result<Option<Builder>, Error> {
        let mut builder = Builder::new(self.day, self.sources);
        while !self.is_over && builder.has_room_for(FETCH_SAMPLES) {
            let expected = builder.samples() + FETCH_SAMPLES;
            let fetch = sqlx::query(AssertSqlSafe(format!("FETCH {FETCH_SAMPLES} FROM tail")));
            let mut rows = fetch.persistent(false).fetch(&mut *connection);
            while let Some(row) = rows.try_next().await? {
                builder.push_row(&row)?;
                // Rows that are already waiting would otherwise keep beacons off this thread.
                tokio::task::coop::consume_budget().await;
            }
            drop(rows);
            self.is_over = builder.samples() < expected;
            if self.is_over {
                sqlx::raw_sql("CLOSE tail").execute(&mut *connection).await?;
            }
        }
        Ok((builder.samples() > 0).then_some(builder))
    }
}
