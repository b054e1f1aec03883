//! Selections, dimensions and values in the SQL that old and current servers share.

use std::fmt::Display;

use ttft_question::Selection;
use ttft_sample::{
    Comparison, Dimension, Filter, Matching, Number, NumberFilter, PROMPT_SIZES, TextFilter,
};

use super::columns::halves;
use crate::units::{millisecond, scale};

/// A string literal. Every text reaches a query through this.
pub fn text(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
}

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    joined(items, ", ")
}

/// True if there are none.
pub fn all(conditions: impl IntoIterator<Item = String>) -> String {
    or_else(joined(conditions, " AND "), "1")
}

/// False if there are none.
pub fn any(conditions: impl IntoIterator<Item = String>) -> String {
    or_else(joined(conditions, " OR "), "0")
}

fn joined(items: impl IntoIterator<Item = impl Display>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(between)
}

fn or_else(conditions: String, otherwise: &str) -> String {
    if conditions.is_empty() { otherwise.into() } else { format!("({conditions})") }
}

/// Looks `key` up among `pairs`, in a time that does not grow with their number.
pub fn look_up(
    key: &str,
    pairs: impl IntoIterator<Item = (impl Display, i64)>,
    otherwise: i64,
) -> String {
    let (keys, values): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    if keys.is_empty() {
        return otherwise.to_string();
    }
    let (keys, values) = (list(keys), list(values));
    format!("transform({key}, [{keys}], CAST([{values}] AS Array(Int64)), toInt64({otherwise}))")
}

pub fn selected(selection: &Selection) -> String {
    let Selection { site, from, to, filters } = selection;
    all([format!("site_id = {}", site.0)]
        .into_iter()
        .chain(from.map(|from| format!("time >= {}", millisecond(from))))
        .chain(to.map(|to| format!("time < {}", millisecond(to))))
        .chain(filters.iter().map(passes)))
}

pub fn passes(filter: &Filter) -> String {
    match filter {
        Filter::Text(filter) => text_passes(filter),
        Filter::Number(NumberFilter { number, comparison, value: limit }) => {
            let test =
                format!("{} {} {:?}", value(*number), comparison.sign(), limit.unwrap_or(0.0));
            match (comparison, limit) {
                (Comparison::IsNot, None) => format!("{number} >= 0"),
                (_, None) => format!("{number} < 0"),
                (Comparison::IsNot, _) => test,
                _ => format!("({number} >= 0 AND {test})"),
            }
        }
        Filter::Id(id) => {
            let (high, low) = halves(*id);
            format!("(id_high = {high} AND id_low = {low})")
        }
    }
}

fn text_passes(filter: &TextFilter) -> String {
    let mut subject = dimension(&filter.dimension);
    let mut values =
        Vec::from_iter(filter.values.iter().map(|it| text(it.as_deref().unwrap_or_default())));
    if filter.ignores_case() {
        // `lower` too changes only ASCII letters.
        subject = format!("lower({subject})");
        values.iter_mut().for_each(|value| value.make_ascii_lowercase());
    }
    match filter.matching {
        Matching::Is => format!("{subject} IN ({})", list(values)),
        Matching::IsNot => format!("{subject} NOT IN ({})", list(values)),
        Matching::StartsWith => {
            any(values.iter().map(|it| format!("position({subject}, {it}) = 1")))
        }
    }
}

/// No value holds this.
pub const BETWEEN_VALUES: &str = "\u{1f}";

/// Their values as one text.
pub fn dimensions(dimensions: &[Dimension]) -> String {
    match dimensions {
        [] => text(""),
        [one] => dimension(one),
        several => {
            let spaced = several.iter().flat_map(|it| [text(BETWEEN_VALUES), dimension(it)]);
            format!("concat({})", list(spaced.skip(1)))
        }
    }
}

/// The dimension's value as text, spelled as [`Dimension::of`] does, and empty if it is absent.
pub fn dimension(dimension: &Dimension) -> String {
    match dimension {
        Dimension::Label(label) => label.name().into(),
        Dimension::Tag(name) => format!("tag_values[indexOf(tag_names, {})]", text(name)),
        Dimension::TagNames => "arrayStringConcat(tag_names, ',')".into(),
        Dimension::Path(last) => {
            let path =
                joined(dimension.parts(), &format!(", {}, ", text(Dimension::BETWEEN_PARTS)));
            format!("if({} = '', '', concat({path}))", last.name())
        }
        Dimension::Flag(_) => {
            format!("multiIf({dimension} < 0, '', {dimension} = 0, 'false', 'true')")
        }
        Dimension::Count(_) | Dimension::Hour => {
            format!("if({dimension} < 0, '', toString({dimension}))")
        }
        Dimension::PromptSize => {
            let tokens = format!(
                "multiIf(context_tokens >= 0, context_tokens, input_tokens >= 0 AND tool_calls <= 0,
                     input_tokens, prompt_bytes / {})",
                Dimension::BYTES_PER_TOKEN
            );
            let bands = PROMPT_SIZES.iter().rev();
            let bands = bands.map(|(band, fewest)| format!("{tokens} >= {fewest}, '{band}'"));
            format!("multiIf({}, '')", list(bands))
        }
    }
}

/// The very float that the sample had, or a negative one if it had none.
pub fn value(number: Number) -> String {
    match scale(number) {
        Some(scale) => format!("({number} / {scale})"),
        None => number.to_string(),
    }
}
