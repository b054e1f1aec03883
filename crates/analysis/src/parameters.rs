//! Reads the parameters that several analyses take, as people type them.

use indexmap::IndexMap;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use ttft_api::MetricParam;
use ttft_sample::{Dimension, Invalid, Number, Unit, plain_name};
use ttft_stats::Percentile;

const DIMENSIONS: usize = 3;
const PERCENTILES: usize = 20;

pub fn read_metric(typed: &Option<String>) -> Result<Number, Invalid> {
    typed.as_deref().map_or(Ok(Number::TtftMs), str::parse)
}

pub fn read_duration(typed: &MetricParam) -> Result<Number, Invalid> {
    Some(read_metric(&typed.metric)?)
        .filter(|metric| metric.unit() == Unit::Milliseconds)
        .ok_or_else(|| Invalid::new("metric", "must be a duration, such as ttft_ms"))
}

pub fn read_wait(typed: &Option<String>) -> Result<Number, Invalid> {
    read_metric(typed)?.as_wait()
}

/// A name or an offset, as browsers report either.
pub fn read_zone(typed: &Option<String>) -> Result<TimeZone, Invalid> {
    let Some(typed) = typed.as_deref().map(str::trim) else { return Ok(TimeZone::UTC) };
    // In a query string, a plus turns into a space unless it was escaped.
    let sign = if typed.starts_with(|first: char| first.is_ascii_digit()) { "+" } else { "" };
    DateTimeParser::new().parse_time_zone(format!("{sign}{typed}")).map_err(|_| {
        Invalid(format!("timezone must be such as Europe/Berlin or +01:00, not {typed:?}"))
    })
}

pub fn read_dimensions(name: &str, list: &str) -> Result<Vec<Dimension>, Invalid> {
    let list = if plain_name(list) == "none" { "" } else { list };
    read_list((name, DIMENSIONS, "dimensions"), list, |typed| match typed.parse::<Dimension>()? {
        id if id.is_id() => {
            Err(Invalid(format!("{id} is an id: it can be filtered by, but not grouped by")))
        }
        dimension => Ok(dimension.in_full()),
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

/// What the time of a metric goes into besides the phases: the parts of `wait_ms`, and then what follows the first token.
pub fn parts(metric: Number) -> impl Iterator<Item = Number> {
    let goes_on = metric.awaits_answer() || metric.needs_a_whole_reply();
    Number::WAIT_PARTS
        .into_iter()
        .chain([Number::ReasoningMs, Number::ToolMs].into_iter().filter(move |_| goes_on))
}

/// A group's value of each dimension by name, and then those of the places that a place lies in.
pub fn spell_key(by: &[Dimension], key: &[Option<String>]) -> IndexMap<String, Option<String>> {
    let (mut own, mut wider) = (IndexMap::new(), Vec::new());
    for (dimension, value) in by.iter().zip(key) {
        let parts = dimension.split(value.as_deref()).into_iter();
        wider.extend(parts.map(|(part, value)| (part.to_string(), value.map(String::from))));
        own.extend(wider.pop());
    }
    for (name, value) in wider {
        let known = own.entry(name).or_default();
        *known = known.take().or(value);
    }
    own
}
