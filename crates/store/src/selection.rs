//! The SQL that picks the samples of a selection.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use sqlx::{Postgres, QueryBuilder};
use ttft_question::Selection;
use ttft_sample::{Dimension, Filter, PROMPT_SIZES};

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
        push_filter(sql, filter);
    }
}

/// No label is ever empty, so the empty string can stand for an absent one.
fn push_filter(sql: &mut Sql, filter: &Filter) {
    let mut values: Vec<_> =
        filter.values.iter().map(|value| value.clone().unwrap_or_default()).collect();
    sql.push(if filter.negated { " AND NOT " } else { " AND " });
    if filter.ignores_case() {
        values.iter_mut().for_each(|value| value.make_ascii_lowercase());
        sql.push("lower");
    }
    sql.push("(coalesce(");
    push_dimension(sql, &filter.dimension);
    sql.push(r#", '') COLLATE "C") = ANY("#).push_bind(values).push(")");
}

/// The dimension's value as text, spelled as [`Dimension::of`] does.
pub(crate) fn push_dimension(sql: &mut Sql, dimension: &Dimension) {
    match dimension {
        Dimension::Tag(name) => sql.push("tags ->> ").push_bind(name.clone()),
        Dimension::PromptSize => {
            let tokens =
                format!("coalesce(input_tokens, prompt_bytes / {})", Dimension::BYTES_PER_TOKEN);
            let bands = PROMPT_SIZES
                .iter()
                .rev()
                .map(|(band, fewest)| format!("WHEN {tokens} >= {fewest} THEN '{band}' "));
            sql.push(format_args!("CASE {}END", String::from_iter(bands)))
        }
        column => sql.push(format_args!("{column}::text")),
    };
}

pub(crate) fn start_of(day: Date) -> Timestamp {
    Offset::UTC.to_timestamp(day.into()).unwrap_or(Timestamp::MAX)
}
