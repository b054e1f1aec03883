//! A filter on a dimension: `country:de,fr`, `cache!=miss`, `release:`, `tag.customer^=ac`.

use std::collections::BTreeSet;
use std::fmt;

use crate::record::check::check_text;
use crate::{Dimension, Invalid, PROMPT_SIZES, Source, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextFilter {
    pub dimension: Dimension,
    pub matching: Matching,
    /// Spelled as [`Dimension::of`] does. `None` stands for a sample without the field.
    pub values: Vec<Option<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    Is,
    IsNot,
    StartsWith,
}

impl TextFilter {
    pub(super) fn read(
        dimension: Dimension,
        matching: Matching,
        list: &str,
    ) -> Result<Self, Invalid> {
        let read = |value: String| {
            let spelled = match matching {
                // It would pick every sample, which a deletion must not do by mistake.
                Matching::StartsWith if value.trim().is_empty() => Err("needs a beginning".into()),
                Matching::StartsWith => check_text(Text::Free, value.as_str().into()),
                _ => spell(&dimension, &value),
            };
            spelled.map_err(|problem| Invalid(format!("{dimension} {problem}, not {value:?}")))
        };
        let values = split_list(list, is_free_text(&dimension)).into_iter().map(read);
        let values = values.collect::<Result<_, _>>()?;
        Ok(Self { dimension, matching, values })
    }

    /// Beginnings, and names that the collector chose, match in any ASCII letter case.
    pub fn ignores_case(&self) -> bool {
        self.matching == Matching::StartsWith
            || matches!(self.dimension, Dimension::Label(label)
                if label.source() == Source::Collector && label.text() == Text::Free)
    }

    pub(super) fn compared_values(&self) -> BTreeSet<Option<String>> {
        let fold =
            |it: &String| if self.ignores_case() { it.to_ascii_lowercase() } else { it.clone() };
        self.values.iter().map(|value| value.as_ref().map(fold)).collect()
    }

    pub fn accepts(&self, value: Option<&str>) -> bool {
        let listed = self.values.iter().any(|wanted| match (wanted.as_deref(), value) {
            (Some(wanted), Some(value)) if self.matching == Matching::StartsWith => {
                value.get(..wanted.len()).is_some_and(|start| start.eq_ignore_ascii_case(wanted))
            }
            (Some(wanted), Some(value)) if self.ignores_case() => {
                wanted.eq_ignore_ascii_case(value)
            }
            (wanted, value) => wanted == value,
        });
        listed != (self.matching == Matching::IsNot)
    }
}

impl fmt::Display for TextFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = |value: &Option<String>| {
            value.as_deref().unwrap_or_default().replace('\\', r"\\").replace(',', r"\,")
        };
        let values = Vec::from_iter(self.values.iter().map(escaped)).join(",");
        let sign = match self.matching {
            Matching::Is => ":",
            Matching::IsNot => "!=",
            Matching::StartsWith => "^=",
        };
        write!(f, "{}{sign}{values}", self.dimension)
    }
}

fn is_free_text(dimension: &Dimension) -> bool {
    match dimension {
        Dimension::Label(label) => label.text() == Text::Free,
        other => matches!(other, Dimension::Tag(_)),
    }
}

/// Commas part the values and a backslash escapes. In free text, ", " is prose: `Amazon.com, Inc.`
fn split_list(list: &str, free_text: bool) -> Vec<String> {
    let (mut values, mut value) = (Vec::new(), String::new());
    let mut chars = list.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => value.push(chars.next_if(|next| matches!(next, ',' | '\\')).unwrap_or(c)),
            ',' if !(free_text && chars.peek() == Some(&' ')) => {
                values.push(std::mem::take(&mut value))
            }
            _ => value.push(c),
        }
    }
    values.push(value);
    values
}

fn spell(dimension: &Dimension, typed: &str) -> Result<Option<String>, String> {
    let plain = typed.trim().to_lowercase();
    let spelled = match dimension {
        _ if plain.is_empty() => return Ok(None),
        Dimension::Label(label) => return check_text(label.text(), typed.into()),
        Dimension::Tag(_) | Dimension::TagNames | Dimension::Path(_) => {
            return check_text(Text::Free, typed.into());
        }
        Dimension::Flag(_) => match plain.as_str() {
            "true" | "yes" | "1" => "true".to_owned(),
            "false" | "no" | "0" => "false".to_owned(),
            _ => return Err("must be true or false".into()),
        },
        Dimension::PromptSize => {
            // In a query string an unescaped plus has become a space, and was trimmed.
            let bands = PROMPT_SIZES.map(|(band, _)| band);
            let band =
                bands.iter().find(|band| band.trim_end_matches('+') == plain.trim_end_matches('+'));
            band.ok_or_else(|| format!("must be one of {}", bands.join(", ")))?.to_string()
        }
        Dimension::Count(_) => {
            plain.parse::<u32>().map_err(|_| "must be a whole number")?.to_string()
        }
        Dimension::Hour => {
            plain.parse::<u8>().ok().filter(|hour| *hour < 24).ok_or("must be 0 to 23")?.to_string()
        }
    };
    Ok(Some(spelled))
}
