//! The SQL that picks the samples of a selection.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use sqlx::types::Uuid;
use sqlx::{Postgres, QueryBuilder};
use ttft_question::Selection;
use ttft_sample::{
    Comparison, Dimension, Filter, Matching, NumberFilter, PROMPT_SIZES, TextFilter,
};

pub(crate) type Sql = QueryBuilder<Postgres>;

/// Adds `FROM samples WHERE …`.
pub(crate) fn push_source(sql: &mut Sql, selection: &Selection) {
    sql.push(" FROM samples WHERE site_id = ").push_bind(selection.site);
    for (comparison, bound) in [(" AND time >= ", selection.from), (" AND time < ", selection.to)] {
        if let Some(bound) = bound {
            sql.push(comparison).push_bind(jiff_sqlx::Timestamp::from(bound));
        }
    }
    for filter in &selection.filters {
        match filter {
            Filter::Text(filter) => push_text_filter(sql, filter),
            Filter::Number(filter) => push_number_filter(sql, filter),
            Filter::Id(id) => _ = sql.push(" AND id = ").push_bind(Uuid::from_u128(id.0)),
        }
    }
}

fn push_number_filter(sql: &mut Sql, &NumberFilter { number, comparison, value }: &NumberFilter) {
    let operator = match comparison {
        Comparison::Is => "IS NOT DISTINCT FROM",
        Comparison::IsNot => "IS DISTINCT FROM",
        order => order.sign(),
    };
    sql.push(format_args!(" AND {number} {operator} ")).push_bind(value);
}

/// No label is ever empty, so the empty string can stand for an absent one.
fn push_text_filter(sql: &mut Sql, filter: &TextFilter) {
    let mut values: Vec<_> =
        filter.values.iter().map(|value| value.clone().unwrap_or_default()).collect();
    sql.push(if filter.matching == Matching::IsNot { " AND NOT " } else { " AND " });
    if filter.ignores_case() {
        values.iter_mut().for_each(|value| value.make_ascii_lowercase());
        sql.push("lower");
    }
    sql.push("(coalesce(");
    push_dimension(sql, &filter.dimension);
    let operator = if filter.matching == Matching::StartsWith { "^@" } else { "=" };
    sql.push(format_args!(r#", '') COLLATE "C") {operator} ANY("#)).push_bind(values).push(")");
}

/// The dimension's value as text, spelled as [`Dimension::of`] does.
pub(crate) fn push_dimension(sql: &mut Sql, dimension: &Dimension) {
    match dimension {
        Dimension::Tag(name) => sql.push("tags ->> ").push_bind(name.clone()),
        Dimension::PromptSize => {
            let tokens = format!(
                "coalesce(context_tokens, CASE WHEN coalesce(tool_calls, 0) = 0 THEN input_tokens END,
                     prompt_bytes / {})",
                Dimension::BYTES_PER_TOKEN
            );
            let bands = PROMPT_SIZES
                .iter()
                .rev()
                .map(|(band, fewest)| format!("WHEN {tokens} >= {fewest} THEN '{band}' "));
            sql.push(format_args!("CASE {}END", String::from_iter(bands)))
        }
        Dimension::TagNames => sql.push(
            r#"(SELECT string_agg(name, ',' ORDER BY name COLLATE "C") FROM jsonb_object_keys(tags) name)"#,
        ),
        Dimension::Path(last) => {
            let parts = dimension.parts().into_iter().map(|part| format!("coalesce({part}, '')"));
            let path = Vec::from_iter(parts).join(&format!(" || '{}' || ", Dimension::BETWEEN_PARTS));
            sql.push(format_args!("CASE WHEN {} IS NOT NULL THEN {path} END", last.name()))
        }
        column => sql.push(format_args!("{column}::text")),
    };
}

pub(crate) fn start_of(day: Date) -> Timestamp {
    Offset::UTC.to_timestamp(day.into()).unwrap_or(Timestamp::MAX)
}

pub(crate) fn end_of(day: Date) -> Timestamp {
    day.tomorrow().map_or(Timestamp::MAX, start_of)
}

pub(crate) fn touches(period: &Range<Timestamp>, day: Date) -> bool {
    period.start < end_of(day) && period.end > start_of(day)
}

/// The UTC day, by which samples are kept.
pub fn day_of(moment: Timestamp) -> Date {
    Offset::UTC.to_datetime(moment).date()
}

/// The first and the last day that a selection may have samples of.
pub(crate) fn days_of(selection: &Selection) -> (Date, Date) {
    let first = selection.from.map_or(jiff::civil::date(1, 1, 1), day_of);
    (first, day_of(selection.to.unwrap_or(Timestamp::MAX)))
}

/// The part of a selection that lies in a period.
pub(crate) fn within(selection: &Selection, period: Range<Timestamp>) -> Selection {
    let from = Some(selection.from.map_or(period.start, |from| from.max(period.start)));
    let to = Some(selection.to.map_or(period.end, |to| to.min(period.end)));
    Selection { from, to, ..selection.clone() }
}

pub(crate) fn on_day(selection: &Selection, day: Date) -> Selection {
    within(selection, start_of(day)..end_of(day))
}
