//! A report's parameters, as people type them.

use jiff::Timestamp;
use ttft_api::ReportParams;
use ttft_question::{MOST_TALLIES, Selection};
use ttft_sample::{Dimension, Invalid, MoreIs, Number, Unit, plain_name};
use ttft_stats::Percentile;

use super::intervals;
use super::order::Order;
use crate::parameters::{read_dimensions, read_metric, read_percentiles, read_zone};

/// Every country fits.
const USUAL_GROUPS: usize = 300;
const MOST_GROUPS: usize = 5_000;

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
    pub heatmap: bool,
    pub exact: bool,
    pub excess: bool,
    pub parts: bool,
    /// `None` for the largest first.
    pub order: Option<Order>,
    pub offset: usize,
    pub limit: usize,
}

impl Request {
    pub fn read(
        typed: &ReportParams,
        (selection, from, to): (Selection, Timestamp, Timestamp),
    ) -> Result<Self, Invalid> {
        let metric = read_metric(&typed.metric)?;
        let bad_tail = (metric.more_is() == MoreIs::Better).then_some(Percentile::whole(5));
        let zone = read_zone(&typed.timezone)?;
        let intervals = (typed.interval.as_deref())
            .map(|length| intervals::edges(length, zone, from, to))
            .transpose()?;
        let points = intervals.as_ref().map_or(1, |edges| edges.len() - 1);
        let fitting = (MOST_TALLIES / points).min(MOST_GROUPS);
        let limit = read_count("limit", &typed.limit)?.unwrap_or(USUAL_GROUPS.min(fitting));
        if !(1..=fitting).contains(&limit) {
            let with = if points > 1 { format!(" with {points} intervals") } else { String::new() };
            return Err(Invalid(format!("limit must be 1 to {fitting}{with}")));
        }
        let min_count = read_count("min_count", &typed.min_count)?.unwrap_or_default() as u64;
        let order =
            typed.order.as_deref().map(|order| Order::read(order, min_count)).transpose()?;
        let excess = read_switch("excess", &typed.excess)?
            || order.as_ref().is_some_and(Order::needs_excess);
        if excess && metric.unit() != Unit::Milliseconds {
            return Err(Invalid::new("excess", "needs a metric that is a duration"));
        }
        let heatmap = read_switch("heatmap", &typed.heatmap)?;
        if heatmap && intervals.is_none() {
            return Err(Invalid::new("heatmap", "needs an interval"));
        }
        Ok(Self {
            excess,
            parts: read_switch("parts", &typed.parts)?,
            order,
            selection,
            from,
            to,
            metric,
            by: read_dimensions(
                "by",
                &if typed.by.is_empty() { "country".into() } else { typed.by.join(",") },
            )?,
            percentiles: read_percentiles(&typed.percentiles)?
                .unwrap_or_else(|| bad_tail.into_iter().chain(Percentile::DEFAULTS).collect()),
            intervals,
            histogram: read_switch("histogram", &typed.histogram)?,
            heatmap,
            exact: read_switch("exact", &typed.exact)?,
            offset: read_count("offset", &typed.offset)?.unwrap_or_default(),
            limit,
        })
    }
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
