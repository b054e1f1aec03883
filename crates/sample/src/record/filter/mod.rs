//! One `where` condition: `model:gpt-4o`, `cache!=miss`, `tag.customer^=ac`, `ttft_ms>2s`.

mod number;
mod text;

use std::fmt;
use std::str::FromStr;

pub use number::{Comparison, NumberFilter};
pub use text::{Matching, TextFilter};

use super::{Dimension, Invalid, Sample, SampleId, plain_name};
use crate::Number;

/// Each before any that it begins with.
const SIGNS: [(&str, Sign); 12] = [
    (":", Sign::Text(Matching::Is)),
    ("=", Sign::Text(Matching::Is)),
    ("!=", Sign::Text(Matching::IsNot)),
    ("!:", Sign::Text(Matching::IsNot)),
    ("^=", Sign::Text(Matching::StartsWith)),
    (">=", Sign::Order(Comparison::AtLeast)),
    ("<=", Sign::Order(Comparison::AtMost)),
    (">", Sign::Order(Comparison::Above)),
    ("<", Sign::Order(Comparison::Below)),
    ("≥", Sign::Order(Comparison::AtLeast)),
    ("≤", Sign::Order(Comparison::AtMost)),
    ("≠", Sign::Text(Matching::IsNot)),
];

#[derive(Clone, Copy)]
enum Sign {
    Text(Matching),
    Order(Comparison),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Filter {
    Text(TextFilter),
    Number(NumberFilter),
    Id(SampleId),
}

impl Filter {
    /// `None` stands for a sample without the field.
    pub fn among(dimension: Dimension, values: Vec<Option<String>>) -> Self {
        Self::Text(TextFilter { dimension, matching: Matching::Is, values })
    }

    /// The filters that pick one group of a dimension, in a form that can be typed.
    pub fn of_group(dimension: &Dimension, value: Option<&str>) -> Vec<Self> {
        let mut parts = dimension.split(value);
        // Turns without a city are one group, wherever they are.
        parts.drain(..if value.is_none() { parts.len() - 1 } else { 0 });
        let filter =
            |(part, value): (_, Option<&str>)| Self::among(part, vec![value.map(Into::into)]);
        parts.into_iter().map(filter).collect()
    }

    pub fn having(number: Number) -> Self {
        Self::Number(NumberFilter { number, comparison: Comparison::IsNot, value: None })
    }

    pub fn lacking(number: Number) -> Self {
        Self::Number(NumberFilter { number, comparison: Comparison::Is, value: None })
    }

    pub fn dimension(&self) -> Option<&Dimension> {
        if let Self::Text(filter) = self { Some(&filter.dimension) } else { None }
    }

    /// The name of what it looks at.
    pub fn subject(&self) -> String {
        match self {
            Self::Text(filter) => filter.dimension.to_string(),
            Self::Number(filter) => filter.number.to_string(),
            Self::Id(_) => "id".into(),
        }
    }

    pub fn is_on_id(&self) -> bool {
        matches!(self, Self::Id(_)) || self.dimension().is_some_and(Dimension::is_id)
    }

    /// Whether both pick the same samples, however their values are ordered and spelled.
    pub fn means_the_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(one), Self::Text(other)) => {
                (&one.dimension, one.matching, one.compared_values())
                    == (&other.dimension, other.matching, other.compared_values())
            }
            _ => self == other,
        }
    }

    pub fn passes(&self, sample: &Sample) -> bool {
        match self {
            Self::Text(filter) => filter.accepts(filter.dimension.of(sample).as_deref()),
            Self::Number(filter) => filter.accepts(sample[filter.number]),
            Self::Id(id) => sample.id == *id,
        }
    }
}

impl FromStr for Filter {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        let (name, sign, rest) = split(typed).ok_or_else(|| {
            Invalid(format!(
                "the filter {typed:?} needs a form like model:gpt-4o, country:de,fr, cache!=miss \
                 or ttft_ms>2s"
            ))
        })?;
        let number = |number, comparison| NumberFilter::read(number, comparison, rest);
        match (sign, name.parse::<Dimension>(), name.parse::<Number>()) {
            (Sign::Text(Matching::Is), ..) if plain_name(name) == "id" => {
                rest.trim().parse().map(Self::Id)
            }
            (Sign::Text(matching), Ok(dimension), _) => {
                TextFilter::read(dimension, matching, rest).map(Self::Text)
            }
            (Sign::Text(Matching::Is), _, Ok(it)) => number(it, Comparison::Is).map(Self::Number),
            (Sign::Text(Matching::IsNot), _, Ok(it)) => {
                number(it, Comparison::IsNot).map(Self::Number)
            }
            (Sign::Text(_), Err(unknown), _) => Err(unknown),
            (Sign::Order(comparison), _, Ok(it)) => number(it, comparison).map(Self::Number),
            (Sign::Order(comparison), Ok(Dimension::Hour), _) => hours(comparison, rest),
            (Sign::Order(_), Ok(dimension), _) => Err(Invalid(format!(
                "{dimension} is text, which has no order; list its values, as in {dimension}:a,b"
            ))),
            (Sign::Order(_), _, Err(unknown)) => Err(unknown),
        }
    }
}

/// At the first sign, since a value may hold any.
fn split(typed: &str) -> Option<(&str, Sign, &str)> {
    typed.char_indices().find_map(|(at, _)| {
        let (name, rest) = typed.split_at(at);
        SIGNS.iter().find_map(|(spelled, sign)| Some((name, *sign, rest.strip_prefix(spelled)?)))
    })
}

fn hours(comparison: Comparison, typed: &str) -> Result<Filter, Invalid> {
    let limit = typed.trim().parse::<u8>().ok().map(f64::from);
    let passes = |hour: &u8| comparison.holds(Some((*hour).into()), limit);
    match Vec::from_iter((0..24).filter(passes).map(|hour| Some(hour.to_string()))) {
        none if none.is_empty() => Err(Invalid(format!("hour is 0 to 23, so {typed:?} fits none"))),
        hours => Ok(Filter::among(Dimension::Hour, hours)),
    }
}

impl fmt::Display for Filter {
    /// In a form that reads back as the same filter.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(filter) => filter.fmt(f),
            Self::Number(filter) => filter.fmt(f),
            Self::Id(id) => write!(f, "id:{id}"),
        }
    }
}
