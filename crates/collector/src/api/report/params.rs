//! A report's parameters, as people type them.

use jiff::Timestamp;
use serde::Deserialize;
use ttft_sample::{Dimension, Invalid, Number, plain_name};
use ttft_stats::Percentile;
use ttft_store::{MOST_TALLIES, Selection};
use utoipa::IntoParams;

use super::intervals;

const DIMENSIONS: usize = 3;
const PERCENTILES: usize = 20;
/// Every country fits.
const USUAL_GROUPS: usize = 300;
const MOST_GROUPS: usize = 5_000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReportParams {
    /// Any numeric field; `ttft_ms` by default.
    metric: Option<String>,
    /// Up to three dimensions, with commas; `country` by default. Empty or `none` for only the total.
    // A list, since an empty text would be taken for an absent one.
    #[serde(default)]
    #[param(value_type = Option<String>)]
    by: Vec<String>,
    /// `50,75,90,95,99` by default, and `5` too for `tokens_per_s`.
    percentiles: Option<String>,
    /// Adds a time series with a point for each `5m`, `1h`, `1d` or the like.
    interval: Option<String>,
    /// Whose midnight the intervals start at, such as `Europe/Berlin`; UTC by default.
    timezone: Option<String>,
    /// Adds a histogram to each group.
    #[param(value_type = Option<bool>)]
    histogram: Option<String>,
    /// Exact percentiles, even of more than 100,000 samples.
    #[param(value_type = Option<bool>)]
    exact: Option<String>,
    /// How many groups, the largest first; 300 by default, or as many as fit with an interval.
    #[param(value_type = Option<u32>)]
    limit: Option<String>,
    /// How many groups to skip.
    #[param(value_type = Option<u32>)]
    offset: Option<String>,
    /// `json` or `csv`.
    format: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub selection: Selection,
    /// The selection's bounds.
    pub from: Timestamp,
    pub to: Timestamp,
    pub metric: Number,
    pub by: Vec<Dimension>,
    pub percentiles: Vec<Percentile>,
    /// The start of each point of a series, and then the end of the last.
    pub intervals: Option<Vec<Timestamp>>,
    pub histogram: bool,
    pub exact: bool,
    pub offset: usize,
    pub limit: usize,
}

impl ReportParams {
    pub fn wants_csv(&self) -> Result<bool, Invalid> {
        match self.format.as_deref().map(plain_name).as_deref() {
            None | Some("json") => Ok(false),
            Some("csv") => Ok(true),
            Some(_) => Err(Invalid::new("format", "must be json or csv")),
        }
    }

    pub fn read(
        &self,
        (selection, from, to): (Selection, Timestamp, Timestamp),
    ) -> Result<Request, Invalid> {
        let metric = read_metric(&self.metric)?;
        let bad_tail = metric.higher_is_better().then_some(Percentile::whole(5));
        let zone = intervals::read_zone(self.timezone.as_deref())?;
        let intervals = (self.interval.as_deref())
            .map(|length| intervals::edges(length, zone, from, to))
            .transpose()?;
        let points = intervals.as_ref().map_or(1, |edges| edges.len() - 1);
        let fitting = (MOST_TALLIES / points).min(MOST_GROUPS);
        let limit = read_count("limit", &self.limit)?.unwrap_or(USUAL_GROUPS.min(fitting));
        if !(1..=fitting).contains(&limit) {
            let with = if points > 1 { format!(" with {points} intervals") } else { String::new() };
            return Err(Invalid(format!("limit must be 1 to {fitting}{with}")));
        }
        Ok(Request {
            selection,
            from,
            to,
            metric,
            by: read_dimensions(
                "by",
                &if self.by.is_empty() { "country".into() } else { self.by.join(",") },
            )?,
            percentiles: read_percentiles(&self.percentiles)?
                .unwrap_or_else(|| bad_tail.into_iter().chain(Percentile::DEFAULTS).collect()),
            intervals,
            histogram: read_switch("histogram", &self.histogram)?,
            exact: read_switch("exact", &self.exact)?,
            offset: read_count("offset", &self.offset)?.unwrap_or_default(),
            limit,
        })
    }
}

pub fn read_metric(typed: &Option<String>) -> Result<Number, Invalid> {
    typed.as_deref().map_or(Ok(Number::TtftMs), str::parse)
}

/// Each item once, in the order given.
fn read_list<T: PartialEq>(
    (name, most, what): (&str, usize, &str),
    list: &str,
    read: impl Fn(&str) -> Result<T, Invalid>,
) -> Result<Vec<T>, Invalid> {
    let mut items = Vec::new();
    for typed in list.split(',').filter(|typed| !typed.trim().is_empty()) {
        let item = read(typed)?;
        if !items.contains(&item) {
            items.push(item);
        }
        if items.len() > most {
            return Err(Invalid(format!("{name} takes up to {most} {what}")));
        }
    }
    Ok(items)
}

pub fn read_dimensions(name: &str, list: &str) -> Result<Vec<Dimension>, Invalid> {
    let list = if plain_name(list) == "none" { "" } else { list };
    read_list((name, DIMENSIONS, "dimensions"), list, |typed| match typed.parse::<Dimension>()? {
        id if id.is_id() => {
            Err(Invalid(format!("{id} is an id: it can be filtered by, but not grouped by")))
        }
        dimension => Ok(dimension),
    })
}

/// `None` if none are given.
pub fn read_percentiles(list: &Option<String>) -> Result<Option<Vec<Percentile>>, Invalid> {
    let read =
        |typed: &str| typed.parse::<Percentile>().map_err(|error| Invalid(error.to_string()));
    let list = list.as_deref().unwrap_or_default();
    let percentiles = read_list(("percentiles", PERCENTILES, "values"), list, read)?;
    Ok(Some(percentiles).filter(|percentiles| !percentiles.is_empty()))
}

fn read_switch(name: &str, typed: &Option<String>) -> Result<bool, Invalid> {
    match typed.as_deref().map(plain_name).as_deref() {
        Some("true" | "yes" | "1") => Ok(true),
        None | Some("false" | "no" | "0") => Ok(false),
        Some(_) => Err(Invalid::new(name, "must be true or false")),
    }
}

fn read_count(name: &str, typed: &Option<String>) -> Result<Option<usize>, Invalid> {
    let count = typed.as_deref().map(|typed| typed.trim().parse());
    count.transpose().map_err(|_| Invalid::new(name, "must be a whole number"))
}
