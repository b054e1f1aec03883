//! Rows of one day that are read from the table: mostly those that no block holds.

use std::ops::Range;

use futures_util::TryStreamExt;
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use jiff_sqlx::ToSqlx;
use sqlx::{AssertSqlSafe, PgConnection};
use ttft_question::{Selection, SiteId};

use super::Source;
use super::builder::Builder;
use crate::Error;
use crate::selection::{Sql, end_of, on_day, push_source, start_of};

/// Postgres gathers what is fetched before it sends any, and goes to disk for more than about this.
const FETCH_SAMPLES: usize = 4_096;

pub struct Tail {
    pub day: Date,
    /// In order and apart, they hold all the rows.
    periods: Vec<Range<Timestamp>>,
    batches: Batches,
}

pub(super) enum Batches {
    Any,
    Only(Vec<i64>),
    /// Those that no mark names, as of the moment that they are read.
    Sealed,
}

impl Tail {
    pub fn whole(day: Date) -> Self {
        Self::of(day, vec![start_of(day)..end_of(day)], Batches::Any)
    }

    pub(super) fn of(day: Date, periods: Vec<Range<Timestamp>>, batches: Batches) -> Self {
        Self { day, periods, batches }
    }

    /// Of a listed one: whether all the day's rows are meant, and none of its blocks.
    pub fn is_whole_day(&self) -> bool {
        matches!(self.batches, Batches::Any)
    }

    pub fn periods(&self) -> Vec<Range<Timestamp>> {
        self.periods.clone()
    }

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
            let day = hours[0].0.to_jiff();
            let periods =
                hours.iter().map(|it| Some(it.1?.to_jiff()..it.2?.to_jiff() + 1.millisecond()));
            let batches = hours.iter().flat_map(|hour| &hour.3).copied().collect();
            let marked = |periods| Self::of(day, periods, Batches::Only(batches));
            periods.collect::<Option<_>>().map_or_else(|| Self::whole(day), marked)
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
        let ends = self.periods.iter().map(|it| (it.start.to_sqlx(), it.end.to_sqlx()));
        let (starts, ends): (Vec<_>, Vec<_>) = ends.unzip();
        let mut sql = Sql::new("DECLARE tail NO SCROLL CURSOR FOR SELECT found.* FROM unnest(");
        sql.push_bind(starts).push(", ").push_bind(ends);
        sql.push(") AS period (starts, ends), LATERAL (");
        for (at, source) in sources.iter().enumerate() {
            source.push_expression(sql.push(if at == 0 { "SELECT " } else { ", " }));
        }
        push_source(&mut sql, &on_day(selection, self.day));
        sql.push(" AND time >= starts AND time < ends");
        match &self.batches {
            Batches::Any => &mut sql,
            Batches::Only(batches) => sql.push(" AND batch = ANY(").push_bind(batches).push(")"),
            Batches::Sealed => (sql.push(" AND (batch = ANY(ARRAY(SELECT batch FROM unsealed"))
                .push(" WHERE site_id = ")
                .push_bind(selection.site)
                .push(" AND day = ")
                .push_bind(self.day.to_sqlx())
                .push("))) IS NOT TRUE"),
        };
        sql.push(" ORDER BY time) AS found");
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
