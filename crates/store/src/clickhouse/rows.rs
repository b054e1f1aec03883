//! Raw samples. Sorting whole rows would read every column of all that are selected, so a first query
//! reads one column to find how far the wanted rows reach.

use jiff::Timestamp;
use ttft_question::Selection;
use ttft_sample::Sample;

use super::Shards;
use super::columns::{Row, SELECTED, halves};
use super::schema::{DAY_MS, Tables};
use super::sql::{all, selected, value};
use crate::units::millisecond;
use crate::{Cursor, Error, Order, Ranking};

/// How far from its start a page's end is looked for, in turn, before all rows are.
const REACHES_MS: [i64; 3] = [60_000, 3_600_000, 2 * DAY_MS];

impl Shards {
    /// The selection must leave out the values that rank before the cursor's.
    pub async fn first_by(
        &self,
        selection: &Selection,
        ranking: Ranking,
        after: Option<Cursor>,
        limit: usize,
    ) -> Result<Vec<Sample>, Error> {
        let (number, direction) = (ranking.number, ranking.direction());
        let unread = after.map(|cursor| {
            let last = cursor.value.unwrap_or_default();
            format!("({} != {last:?} OR {})", value(number), beyond(cursor, Order::NewestFirst))
        });
        let unread = all([selected(selection), format!("{number} >= 0")].into_iter().chain(unread));
        let order = format!("{number} {direction}");
        let mut values: Vec<(f64,)> = self.first(number.name(), &unread, &order, limit).await?;
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (last, sign) = match ranking.is_greatest_first {
            true => (values.iter().rev().take(limit).next_back(), ">="),
            false => (values.iter().take(limit).next_back(), "<="),
        };
        let Some((last,)) = last else { return Ok(Vec::new()) };
        let first = format!("{unread} AND {number} {sign} {last:?}");
        let order = format!("{order}, time DESC, id_high DESC, id_low DESC");
        let mut samples = self.first_samples(&first, &order, limit).await?;
        ranking.keep_first(&mut samples, limit);
        Ok(samples)
    }

    pub async fn samples(
        &self,
        selection: &Selection,
        order: Order,
        after: Option<Cursor>,
        limit: usize,
    ) -> Result<Vec<Sample>, Error> {
        let (beyond, direction) = order.in_sql();
        let unread = after.map(|cursor| self::beyond(cursor, order));
        let unread = all([selected(selection)].into_iter().chain(unread));
        let start = after.map(|cursor| cursor.time).or(match order {
            Order::OldestFirst => selection.from,
            Order::NewestFirst => selection.to.or(Some(Timestamp::now())),
        });
        let sorted = format!("time {direction}, id_high {direction}, id_low {direction}");

        let mut samples = Vec::new();
        if let Some(end) = self.end_of_page(&unread, order, start, limit).await? {
            samples = self
                .first_samples(&format!("{unread} AND {end} {beyond}= time"), &sorted, limit)
                .await?;
        }
        // It is the last page, or rows were deleted between the two queries.
        if samples.len() < limit {
            samples = self.first_samples(&unread, &sorted, limit).await?;
        }
        samples.sort_by_key(|sample| (sample.time, sample.id));
        if order == Order::NewestFirst {
            samples.reverse();
        }
        samples.truncate(limit);
        Ok(samples)
    }

    /// The time of the page's last sample, if the page is full.
    async fn end_of_page(
        &self,
        unread: &str,
        order: Order,
        start: Option<Timestamp>,
        limit: usize,
    ) -> Result<Option<i64>, Error> {
        let (beyond, direction) = order.in_sql();
        let sign = if order == Order::OldestFirst { 1 } else { -1 };
        let ends =
            start.iter().flat_map(|start| REACHES_MS.map(|ms| millisecond(*start) + sign * ms));
        let near = Vec::from_iter(ends.map(|end| format!("{unread} AND {end} {beyond} time")));
        for condition in near.iter().map(String::as_str).chain([unread]) {
            let mut times: Vec<(i64,)> =
                self.first("time", condition, &format!("time {direction}"), limit).await?;
            times.sort_by_key(|(time,)| sign * time);
            if let Some((end,)) = times.get(limit.saturating_sub(1)) {
                return Ok(Some(*end));
            }
        }
        Ok(None)
    }

    async fn first_samples(
        &self,
        condition: &str,
        order: &str,
        limit: usize,
    ) -> Result<Vec<Sample>, Error> {
        let rows = self.first(&SELECTED, condition, order, limit).await?;
        Ok(rows.into_iter().map(|Row(sample)| sample).collect())
    }

    /// The first rows of each shard.
    async fn first<T: serde::de::DeserializeOwned>(
        &self,
        columns: &str,
        condition: &str,
        order: &str,
        limit: usize,
    ) -> Result<Vec<T>, Error> {
        let select = |Tables { samples, .. }: &Tables| {
            format!(
                "SELECT {columns} FROM {samples} WHERE {condition} ORDER BY {order} LIMIT {limit}"
            )
        };
        self.gather(select).await
    }
}

fn beyond(cursor: Cursor, order: Order) -> String {
    let (beyond, _) = order.in_sql();
    let (time, (high, low)) = (cursor.time.as_millisecond(), halves(cursor.id));
    let id = format!("id_high {beyond} {high} OR id_high = {high} AND id_low {beyond} {low}");
    format!("time {beyond}= {time} AND (time != {time} OR {id})")
}
